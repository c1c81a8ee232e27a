"""Means of stars with 95% intervals that stay honest for a handful of identical reviews.

A plain interval around five 5-star reviews has no width. As Agresti and Coull do for shares, the width
is worked out as if two 1-star and two 5-star reviews had been added; the mean shown is the true one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import polars as pl

from reviewminer.arrays import Bounds, Floats, Mask

Z95 = NormalDist().inv_cdf(0.975)
Interval = tuple[float, float]


@dataclass(frozen=True)
class Sums:
    """Of values from 1 to 5."""

    count: int
    total: float
    squares: float

    def padded(self, pairs: int) -> tuple[float, float]:
        """The mean and that mean's variance, with this many 1s and as many 5s added."""
        count = self.count + 2 * pairs
        mean = (self.total + 6 * pairs) / count
        return mean, ((self.squares + 26 * pairs) / count - mean**2) / count

    @property
    def mean(self) -> float | None:
        # Rounded, because the order of adding varies with the threads.
        return round(self.total / self.count, 9) if self.count else None

    @property
    def interval(self) -> Interval | None:
        if not self.count:
            return None
        centre, variance = self.padded(2)
        margin = Z95 * math.sqrt(variance)
        # So large a share of 1s, or of 5s, still goes unseen one time in twenty.
        mean, unseen = self.total / self.count, 1 - 0.05 ** (1 / self.count)
        low = min(centre - margin, mean - unseen * (mean - 1))
        high = max(centre + margin, mean + unseen * (5 - mean))
        return round(max(low, 1.0), 9), round(min(high, 5.0), 9)


def sums(values: pl.Expr) -> pl.Expr:
    """Aggregates to the fields of `Sums`."""
    return pl.struct(count=values.count(), total=values.sum(), squares=(values * values).sum())


@dataclass(frozen=True)
class Gap:
    """A weighted sum of groups' means, such as one group's mean less another's."""

    size: float
    centre: float  # of its interval: as Agresti and Caffo do, each group gains one 1 and one 5
    error: float

    @classmethod
    def of(cls, weighted: Sequence[tuple[float, Sums]]) -> "Gap":
        return cls(
            size=round(sum(weight * group.total / group.count for weight, group in weighted), 9),
            centre=sum(weight * group.padded(1)[0] for weight, group in weighted),
            error=math.sqrt(sum(weight**2 * group.padded(1)[1] for weight, group in weighted)),
        )

    @property
    def chance(self) -> float:
        """Of a gap as wide, either way, if there were truly none. The padding alone never makes one."""
        width = min(abs(self.size), abs(self.centre)) if self.size * self.centre > 0 else 0
        return 2 * NormalDist().cdf(-width / self.error)

    def interval(self, chance: float) -> Interval:
        margin = NormalDist().inv_cdf(1 - chance / 2) * self.error
        return min(self.size, self.centre) - margin, max(self.size, self.centre) + margin


def log_upper_tail(counts: Bounds, trials: Bounds, *, shares: Floats) -> Floats:
    """A close upper bound on the binomial's, which is itself cautious for draws without replacement."""
    log_factorial = np.append(0, np.log(np.arange(1, trials.max(initial=0) + 1)).cumsum())
    ways = log_factorial[trials] - log_factorial[counts] - log_factorial[trials - counts]
    exactly = ways + counts * np.log(shares) + (trials - counts) * np.log1p(-shares)
    next_ratio = (trials - counts) / (counts + 1) * shares / (1 - shares)
    tail = exactly - np.log1p(-next_ratio.clip(max=0.999))
    return np.where(counts > trials * shares, tail.clip(max=0), 0)


def discoveries(chances: Floats, false_share: float) -> Mask:
    """Benjamini and Hochberg's choice among many tests: at most that share is expected to be false."""
    limits = false_share * np.arange(1, len(chances) + 1) / max(len(chances), 1)
    return chances <= float(limits[np.sort(chances) <= limits].max(initial=-1))
