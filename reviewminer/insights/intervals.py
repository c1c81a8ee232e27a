"""Means of stars with 95% intervals that stay honest for a handful of identical reviews.

A plain interval around five 5-star reviews has no width. As Agresti and Coull do for shares, the width
is worked out as if two 1-star and two 5-star reviews had been added; the mean shown is the true one.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import polars as pl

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
        return round(max(centre - margin, 1.0), 9), round(min(centre + margin, 5.0), 9)


def sums(values: pl.Expr) -> pl.Expr:
    """Aggregates to the fields of `Sums`."""
    return pl.struct(count=values.count(), total=values.sum(), squares=(values * values).sum())
