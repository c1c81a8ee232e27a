"""The stars and the sentiment of groups of reviews, every group in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from reviewminer.insights.intervals import Interval, Sums, sums
from reviewminer.models.sentiment import NEGATIVE_BELOW, POSITIVE_ABOVE


@dataclass(frozen=True)
class Figures:
    """Stars are the reviewers' own. From `mean_predicted` on, it is one model's reading of the text."""

    reviews: int
    rated: int
    histogram: tuple[int, ...]  # 1 to 5 stars
    mean_stars: float | None
    stars_interval: Interval | None
    mean_predicted: float | None
    predicted_interval: Interval | None
    positive: int
    neutral: int
    negative: int
    unscored: int
    trained_on: int  # how many of these reviews the model was trained on

    @property
    def scored(self) -> int:
        return self.reviews - self.unscored


NO_REVIEWS = Figures(0, 0, (0,) * 5, None, None, None, None, 0, 0, 0, 0, 0)


def figures_by(scores: pl.DataFrame | pl.LazyFrame, keys: Sequence[str]) -> dict[tuple[Any, ...], Figures]:
    """`scores` has the keys, and rating, predicted and seen."""
    rating, predicted = pl.col("rating"), pl.col("predicted")
    groups = (
        scores.lazy()
        .group_by(keys)
        .agg(
            *(((rating + 0.5).floor() == stars).sum().alias(str(stars)) for stars in range(1, 6)),
            reviews=pl.len(),
            stars=sums(rating),
            text=sums(predicted),
            positive=(predicted > POSITIVE_ABOVE).sum(),
            negative=(predicted < NEGATIVE_BELOW).sum(),
            seen=pl.col("seen").sum(),
        )
    )
    return {tuple(row[key] for key in keys): _figures(row) for row in groups.collect().iter_rows(named=True)}


def _figures(row: dict[str, Any]) -> Figures:
    stars, text = Sums(**row["stars"]), Sums(**row["text"])
    return Figures(
        reviews=row["reviews"],
        rated=stars.count,
        histogram=tuple(row[str(stars)] for stars in range(1, 6)),
        mean_stars=stars.mean,
        stars_interval=stars.interval,
        mean_predicted=text.mean,
        predicted_interval=text.interval,
        positive=row["positive"],
        neutral=text.count - row["positive"] - row["negative"],
        negative=row["negative"],
        unscored=row["reviews"] - text.count,
        trained_on=row["seen"],
    )
