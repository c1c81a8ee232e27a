"""How much a theme's reviews move the site's average stars."""

import math
from dataclasses import dataclass

import numpy as np

from reviewminer.arrays import Floats

_FEWEST_TO_COMPARE = 3
_Z95 = 1.96
_PRIOR_SQUARES = 4.0
"""Three reviews that all gave five stars do not prove that every such review would."""


@dataclass(frozen=True)
class Ratings:
    """Sums over the rated reviews of a group."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    @classmethod
    def of(cls, ratings: Floats) -> "Ratings":
        known = ratings[~np.isnan(ratings)]
        return cls(len(known), float(known.sum()), float(np.square(known).sum()))

    def __add__(self, other: "Ratings") -> "Ratings":
        return Ratings(self.count + other.count, self.total + other.total, self.squares + other.squares)

    @property
    def mean(self) -> float | None:
        return self.total / self.count if self.count else None

    @property
    def variance_of_mean(self) -> float:
        spread = self.squares - self.total**2 / self.count
        return (spread + _PRIOR_SQUARES) / max(self.count - 1, 1) / self.count


def stars_effect(theme: Ratings, baseline: Ratings, rated: int) -> tuple[float, tuple[float, float]] | None:
    """The site's average, less what it would be if the theme's reviews were rated like the baseline's.

    Returns it with the ends of its 95% interval, which allows for chance in both means and in the share.
    """
    if theme.mean is None or baseline.mean is None or baseline.count < _FEWEST_TO_COMPARE:
        return None
    share, gap = theme.count / rated, theme.mean - baseline.mean
    variance = share**2 * (theme.variance_of_mean + baseline.variance_of_mean)
    variance += gap**2 * share * (1 - share) / rated
    margin = _Z95 * math.sqrt(variance)
    return share * gap, (share * gap - margin, share * gap + margin)
