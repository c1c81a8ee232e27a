"""A rising curve from raw scores, which huddle near the mean, to the stars that go with them."""

import numpy as np

from reviewminer.arrays import Floats

IDENTITY = np.array([[1.0, 5.0], [1.0, 5.0]])
_REVIEWS_A_POINT, _MOST_POINTS = 20, 40


def fit_curve(raw: Floats, ratings: Floats) -> Floats:
    """Two rows, raw scores and their stars: isotonic regression over equal-sized groups."""
    order = np.argsort(raw, kind="stable")[: np.count_nonzero(~np.isnan(raw))]
    points = min(len(order) // _REVIEWS_A_POINT, _MOST_POINTS)
    pools: list[Floats] = []  # count, sum of raw scores, sum of stars
    for group in np.array_split(order, points) if points else ():
        pool = np.array([len(group), raw[group].sum(), ratings[group].sum()])
        while pools and (pools[-1][1:] / pools[-1][0] >= pool[1:] / pool[0]).any():
            pool += pools.pop()
        pools.append(pool)
    if len(pools) < 2:
        return IDENTITY
    totals = np.array(pools).T
    curve: Floats = totals[1:] / totals[0]
    return curve


def apply_curve(curve: Floats, raw: Floats) -> Floats:
    stars: Floats = np.interp(raw, curve[0], curve[1])
    return stars


def cross_calibrated(raw: Floats, ratings: Floats, parts: int = 5) -> Floats:
    """Each score calibrated by a curve that did not see it, for an honest accuracy figure."""
    stars, part_of = np.empty(len(raw)), np.arange(len(raw)) % parts
    for part in range(parts):
        others = part_of != part
        stars[~others] = apply_curve(fit_curve(raw[others], ratings[others]), raw[~others])
    return stars
