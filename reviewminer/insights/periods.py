"""A site's dated reviews by week, month or quarter."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

import polars as pl

from reviewminer.errors import UsageError
from reviewminer.insights.figures import NO_REVIEWS, Figures, figures_by

EARLIER_PERIODS = 6
"""The latest period is set against at most this many."""
_LENGTHS = {"week": "1w", "month": "1mo", "quarter": "1q"}


@dataclass(frozen=True)
class Period(Figures):
    site: str
    period: str  # such as 2024-05, 2024-Q2, or the Monday that starts a week
    start: date
    end: date
    days: int  # those within the site's first and last review
    partial: bool
    per_day: float


def check_unit(by: str | None) -> None:
    if by is not None and by not in _LENGTHS:
        raise UsageError(f"--by takes week, month or quarter, not {by!r}.")


def usual_unit(days: pl.Series) -> str:
    return "week" if days.drop_nulls().dt.month_start().n_unique() == 1 else "month"


def periods_of(site: str, scores: pl.DataFrame, by: str) -> tuple[Period, ...]:
    """From the first review to the last, empty periods included. Every review must have a date."""
    if scores.is_empty():
        return ()
    length, day = _LENGTHS[by], pl.col("date")
    figures = figures_by(scores.with_columns(start=day.dt.truncate(length)), ["start"])
    first, last = scores.select(first=day.min(), last=day.max()).row(0)
    starts = pl.date_range(min(figures)[0], pl.lit(last).dt.offset_by(length), length)
    periods = []
    for start, following in pairwise(pl.select(starts).to_series()):
        own, end = figures.get((start,), NO_REVIEWS), following - timedelta(1)
        days = (min(end, last) - max(start, first)).days + 1
        periods.append(
            Period(
                **vars(own), site=site, period=_name(start, by), start=start, end=end,
                days=days, partial=start < first or end > last, per_day=own.reviews / days,
            )
        )  # fmt: skip
    return tuple(periods)


def within(periods: Sequence[Period]) -> pl.Expr:
    return pl.col("date").is_between(periods[0].start, periods[-1].end)


def names_of(periods: Sequence[Period]) -> tuple[str, ...]:
    return tuple(period.period for period in periods)


def _name(start: date, by: str) -> str:
    if by == "quarter":
        return f"{start.year}-Q{(start.month + 2) // 3}"
    return f"{start:%Y-%m}" if by == "month" else str(start)
