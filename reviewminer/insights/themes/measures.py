"""Counting themes over any number of reviews, a batch at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from reviewminer.arrays import Floats
from reviewminer.insights.themes.clauses import Clauses
from reviewminer.insights.themes.definitions import Side, Theme
from reviewminer.insights.themes.effect import Ratings, stars_effect
from reviewminer.insights.themes.quotes import Quote, best_candidates, choose_quotes, quote_candidates
from reviewminer.text.tokens import Tokens


@dataclass(frozen=True)
class MeasuredTheme:
    site: str
    label: str
    phrases: tuple[str, ...]
    reviews: int  # those that mention it on this side, rated or not
    share: float  # of all the reviews selected
    mean_stars: float | None
    stars_effect: float | None  # on the site's average; an association, and effects do not add up
    interval: tuple[float, float] | None  # 95%, of `stars_effect`
    quotes: tuple[Quote, ...]


class SideTally:
    """Running sums for the complaints, or for the praise."""

    def __init__(self, themes: Sequence[Theme], side: Side) -> None:
        self._themes, self._side = themes, side
        self._reviews = self._rated = 0
        self._mentioning = np.zeros(len(themes), np.int64)
        self._weights = np.zeros(len(themes))
        self._ratings = [Ratings() for _ in themes]
        self._quotes = pl.DataFrame()
        self.baseline = Ratings()
        """Reviews with a text the model can read, and nothing in it on this side."""

    def add(self, reviews: pl.DataFrame, tokens: Tokens, clauses: Clauses, mentions: pl.DataFrame) -> None:
        """`reviews` needs rating, date, url, title and text."""
        ratings: Floats = reviews["rating"].to_numpy()
        self._reviews += len(reviews)
        self._rated += reviews["rating"].count()
        silent = np.setdiff1d(clauses.rows[~np.isnan(clauses.stars)], clauses.rows[clauses.on(self._side)])
        self.baseline += Ratings.of(ratings[silent])

        mentions = mentions.filter(self._side)
        strongest = mentions.group_by("theme", "row", maintain_order=True).agg(
            weight=(pl.col("stars") - 3).abs().max()
        )
        for (theme,), own in strongest.partition_by("theme", as_dict=True).items():
            self._mentioning[theme] += len(own)
            self._weights[theme] += own["weight"].sum()
            self._ratings[theme] += Ratings.of(ratings[own["row"].to_numpy()])
        candidates = quote_candidates(reviews, tokens, clauses, mentions)
        self._quotes = best_candidates(pl.concat([self._quotes, candidates], how="diagonal"))

    def ranked(self, site: str) -> tuple[MeasuredTheme, ...]:
        """The themes that were mentioned, by how many reviews do so and how strongly."""
        measured = []
        for at in np.argsort(-self._weights, kind="stable").tolist():
            theme, reviews, ratings = self._themes[at], int(self._mentioning[at]), self._ratings[at]
            if reviews:
                effect, interval = stars_effect(ratings, self.baseline, self._rated) or (None, None)
                figures = reviews, reviews / self._reviews, ratings.mean, effect, interval
                quotes = choose_quotes(self._quotes, at)
                measured.append(MeasuredTheme(site, theme.label, theme.phrases, *figures, quotes))
        return tuple(measured)
