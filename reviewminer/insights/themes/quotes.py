"""Choosing short, verbatim quotes that make a theme's point."""

import datetime
from dataclasses import dataclass

import numpy as np
import polars as pl

from reviewminer.insights.themes.clauses import Clauses
from reviewminer.text.tokens import OPENS_SENTENCE, Tokens

QUOTES = 3
_CANDIDATES = 12
_IDEAL_LENGTH, _LONGEST = 70, 160


@dataclass(frozen=True)
class Quote:
    text: str
    url: str | None
    rating: float | None
    date: datetime.date | None


def quote_candidates(
    reviews: pl.DataFrame, tokens: Tokens, clauses: Clauses, mentions: pl.DataFrame
) -> pl.DataFrame:
    """The best few clauses of a batch for each theme, with their merit."""
    spoken = mentions.group_by("theme", "clause", maintain_order=True).agg(pl.col("row", "stars").first())
    clause = spoken["clause"].to_numpy()
    opening, closing = clauses.bounds[clause], clauses.bounds[clause + 1] - 1
    length = tokens.ends[closing] - tokens.starts[opening]
    shape = 0.3 * (tokens.flags[opening] & OPENS_SENTENCE > 0) - np.abs(np.log(length / _IDEAL_LENGTH))
    best = best_candidates(
        spoken.with_columns(
            opening=opening, closing=closing, merit=(pl.col("stars") - 3).abs() + pl.Series(shape)
        )
    )
    quotes = [tokens.phrase(*span)[:_LONGEST] for span in best.select("opening", "closing").iter_rows()]
    return best.select("theme", "merit", text=pl.Series(quotes, dtype=pl.String)).hstack(
        reviews.select("url", "rating", "date")[best["row"]]
    )


def best_candidates(candidates: pl.DataFrame) -> pl.DataFrame:
    ranked = candidates.sort("merit", descending=True, maintain_order=True)
    return ranked.filter(pl.int_range(pl.len()).over("theme") < _CANDIDATES)


def choose_quotes(candidates: pl.DataFrame, theme: int) -> tuple[Quote, ...]:
    own = candidates.filter(theme=theme).select("text", "url", "rating", "date")
    return tuple(Quote(*row) for row in own.head(QUOTES).iter_rows())
