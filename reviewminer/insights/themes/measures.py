"""Counting themes over any number of reviews, a batch at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from reviewminer.arrays import Bounds, Floats
from reviewminer.insights.intervals import Gap, Interval, Sums
from reviewminer.insights.quotes import Quote
from reviewminer.insights.themes.clauses import Clauses, judge_clauses
from reviewminer.insights.themes.definitions import SIDES, Side, Theme
from reviewminer.insights.themes.matching import mentions_in
from reviewminer.insights.themes.quotes import best_candidates, choose_quotes, quote_candidates
from reviewminer.models.model import Model
from reviewminer.text.tokens import Tokens

_FEWEST_TO_COMPARE = 3


@dataclass(frozen=True)
class MeasuredTheme:
    site: str
    label: str
    phrases: tuple[str, ...]
    reviews: int  # those that mention it on this side, rated or not
    share: float  # of all the reviews selected
    mean_stars: float | None
    stars_effect: float | None  # on the site's average; an association, and effects do not add up
    interval: Interval | None  # 95%, of `stars_effect`
    quotes: tuple[Quote, ...]


@dataclass(frozen=True)
class SideTally:
    """Sums for the complaints, or for the praise. Ratings are summed as count, total and squares."""

    reviews: Bounds  # these three have a row a theme
    weights: Floats
    ratings: Floats
    silent_ratings: Floats  # of the reviews that were scored and say nothing on this side
    quotes: pl.DataFrame

    def __add__(self, other: "SideTally") -> "SideTally":
        return SideTally(
            self.reviews + other.reviews,
            self.weights + other.weights,
            self.ratings + other.ratings,
            self.silent_ratings + other.silent_ratings,
            best_candidates(pl.concat([self.quotes, other.quotes])),
        )

    @property
    def baseline(self) -> Sums:
        return _sums(self.silent_ratings)


@dataclass(frozen=True)
class Tally:
    reviews: int
    rated: int
    unscored: int
    trained_on: int
    sides: dict[Side, SideTally]

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.reviews + other.reviews,
            self.rated + other.rated,
            self.unscored + other.unscored,
            self.trained_on + other.trained_on,
            {side: self.sides[side] + other.sides[side] for side in SIDES},
        )

    def ranked(self, side: Side, themes: Sequence[Theme], site: str) -> tuple[MeasuredTheme, ...]:
        """The themes mentioned on a side, by how many reviews mention them and how strongly."""
        tally, measured = self.sides[side], []
        quoted: set[str] = set()
        for at in np.argsort(-tally.weights, kind="stable")[: np.count_nonzero(tally.reviews)].tolist():
            theme, reviews, ratings = themes[at], int(tally.reviews[at]), _sums(tally.ratings[at])
            effect, interval = stars_effect(ratings, tally.baseline, self.rated)
            figures = reviews, reviews / self.reviews, ratings.mean, effect, interval
            quotes = choose_quotes(tally.quotes.filter(theme=at), theme.label, quoted)
            quoted.update(quote.text for quote in quotes)
            measured.append(MeasuredTheme(site, theme.label, theme.phrases, *figures, quotes))
        return tuple(measured)


def tally_batch(reviews: pl.DataFrame, tokens: Tokens, themes: Sequence[Theme], model: Model) -> Tally:
    """`reviews` needs rating, date, url, title and text."""
    clauses = judge_clauses(tokens, model)
    uses = mentions_in(tokens, themes, clauses)
    sides = {
        side: _tally_side(side, reviews, tokens, clauses, uses.filter(side), len(themes)) for side in SIDES
    }
    unscored, trained_on = int((~clauses.scored).sum()), int(model.seen(tokens).sum())
    return Tally(len(reviews), reviews["rating"].count(), unscored, trained_on, sides)


def stars_effect(theme: Sums, baseline: Sums, rated: int) -> tuple[float, Interval] | tuple[None, None]:
    """The site's average, less what it would be if the theme's reviews were rated like the baseline's.

    Its 95% interval allows for chance in both means and in the theme's share.
    """
    if not theme.count or baseline.count < _FEWEST_TO_COMPARE:
        return None, None
    share = theme.count / rated
    gap = Gap.of([(share, theme), (-share, baseline)])
    error = math.sqrt(gap.error**2 + gap.size**2 * (1 - share) / theme.count)
    return gap.size, replace(gap, error=error).interval(0.05)


def _tally_side(
    side: Side, reviews: pl.DataFrame, tokens: Tokens, clauses: Clauses, uses: pl.DataFrame, themes: int
) -> SideTally:
    powers = np.nan_to_num(reviews["rating"].to_numpy()[:, None] ** [0, 1, 2])
    powers[:, 0] = reviews["rating"].is_not_null().to_numpy()
    silent = clauses.scored.copy()
    silent[clauses.rows[clauses.on(side)]] = False
    strongest = uses.group_by("theme", "row", maintain_order=True).agg((pl.col("stars") - 3).abs().max())
    theme, row, weight = (column.to_numpy() for column in strongest)
    return SideTally(
        reviews=np.bincount(theme, minlength=themes),
        weights=np.bincount(theme, weight, themes).astype(np.float64),
        ratings=np.column_stack([np.bincount(theme, power, themes) for power in powers[row].T]),
        silent_ratings=powers[silent].sum(axis=0),
        quotes=quote_candidates(reviews, tokens, clauses, uses),
    )


def _sums(powers: Floats) -> Sums:
    count, total, squares = powers.tolist()
    return Sums(int(count), total, squares)
