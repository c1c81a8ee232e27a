"""How far a model's reading of some reviews can be trusted."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from reviewminer.models.metrics import Accuracy, accuracy, constant_accuracy
from reviewminer.models.model import Model

_FEWEST = 30


@dataclass(frozen=True)
class Trust:
    on_these_sites: bool  # or else on the reviews kept back when the model was trained
    accuracy: Accuracy
    constant_guess: Accuracy  # always the mean stars of the same reviews
    negative_reviews: int  # of 1 or 2 stars
    positive_reviews: int


def trust_in(model: Model, scores: pl.DataFrame) -> Trust | None:
    """Always from texts that the model did not train on, each counted once. None if there are too few."""
    unseen = scores.filter(seen=False).drop_nulls(["rating", "predicted"])
    unseen = unseen.filter(pl.col("fingerprint").is_first_distinct())
    on_these_sites = len(unseen) >= _FEWEST
    if on_these_sites:
        ratings = unseen["rating"].to_numpy()
        measured = accuracy(unseen["predicted"].to_numpy(), ratings, float(ratings.mean()))
    elif model.kept_back and model.kept_back.n >= _FEWEST:
        measured = model.kept_back
        ratings = np.repeat(np.arange(1.0, 6), np.sum(measured.confusion, axis=1))
    else:
        return None
    constant = constant_accuracy(ratings, float(ratings.mean()))
    return Trust(on_these_sites, measured, constant, int((ratings <= 2).sum()), int((ratings >= 4).sum()))
