"""How close predicted stars came to the reviewers' own."""

from dataclasses import dataclass

import numpy as np

from reviewminer.arrays import Floats, Mask


@dataclass(frozen=True)
class Accuracy:
    """Polarity sets 1-2 stars against 4-5. A figure is None when no review bears on it."""

    n: int  # reviews scored
    unscored: int
    rmse: float | None
    polarity: float | None
    balanced: float | None
    negative_recall: float | None
    positive_recall: float | None
    rmse_with_unscored: float | None  # as if the unscored had been given the constant guess
    confusion: list[list[int]]  # a row for each given star, a column for each predicted star


def accuracy(predicted: Floats, ratings: Floats, constant_guess: float) -> Accuracy:
    scored = ~np.isnan(predicted)
    guesses, stars = predicted[scored], ratings[scored]
    negative, positive = stars <= 2, stars >= 4
    right = (guesses >= 3) == positive
    negative_recall, positive_recall = _share(right[negative]), _share(right[positive])
    both = negative_recall is not None and positive_recall is not None
    cells = (_whole_star(stars) - 1) * 5 + _whole_star(guesses) - 1
    return Accuracy(
        n=len(stars),
        unscored=len(ratings) - len(stars),
        rmse=_rmse(guesses, stars),
        polarity=_share(right[negative | positive]),
        balanced=float(right[negative].mean() + right[positive].mean()) / 2 if both else None,
        negative_recall=negative_recall,
        positive_recall=positive_recall,
        rmse_with_unscored=_rmse(np.where(scored, predicted, constant_guess), ratings),
        confusion=np.bincount(cells.astype(np.int64), minlength=25).reshape(5, 5).tolist(),
    )


def constant_accuracy(ratings: Floats, constant_guess: float) -> Accuracy:
    return accuracy(np.full(len(ratings), constant_guess), ratings, constant_guess)


def clearly_worse(predicted: Floats, rival: Floats, ratings: Floats) -> bool:
    """Whether the squared errors exceed the rival's by two standard errors, where both gave a score."""
    gaps = (predicted - ratings) ** 2 - (rival - ratings) ** 2
    gaps = gaps[~np.isnan(gaps)]
    return len(gaps) > 1 and bool(gaps.mean() > 2 * gaps.std(ddof=1) / np.sqrt(len(gaps)))


def _whole_star(stars: Floats) -> Floats:
    return np.floor(stars + 0.5)


def _share(right: Mask) -> float | None:
    return float(right.mean()) if len(right) else None


def _rmse(predicted: Floats, ratings: Floats) -> float | None:
    return float(np.sqrt(np.mean((predicted - ratings) ** 2))) if len(ratings) else None
