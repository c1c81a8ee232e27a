"""Whether the latest period really differs from what came before, and which complaints account for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Literal

import polars as pl

from reviewminer.insights.intervals import Gap, Interval, Sums, sums
from reviewminer.insights.periods import EARLIER_PERIODS, Period, names_of, within

Verdict = Literal["real", "within chance", "too few reviews", "no shared source"]
_MEASURES = {"stars": "rating", "text": "predicted"}

_CHANCE = 0.01  # strict, because the question is asked again every period
_FEWEST, _STEADY = 5, 100  # reviews
_WIDEST_USEFUL = 1.2  # stars; "no change" means nothing with a wider interval
_MOST_POOLED = 3  # periods
_MOST_DRIVERS, _LEAST_PART = 4, 0.1
_SIGNED_WEIGHT = pl.when("latest").then("weight").otherwise(-pl.col("weight"))


@dataclass(frozen=True)
class Driver:
    label: str
    share_before: float
    share: float
    stars_effect: float  # its part of the change; an association, and the parts overlap


@dataclass(frozen=True)
class Change:
    latest: tuple[str, ...]  # the last period, or the last three if it is too thin to judge alone
    before: tuple[str, ...]  # the last earlier period with reviews, or several if that has few
    empty_between: int
    verdict: Verdict
    measure: str = "stars"  # or "text", where there are too few stars
    sources: tuple[str, ...] = ()  # each is compared with itself, so a change in their mix is no change
    sources_left_out: tuple[str, ...] = ()
    difference: float | None = None
    interval: Interval | None = None  # 99%
    drivers: tuple[Driver, ...] = ()


def latest_change(scores: pl.DataFrame, periods: Sequence[Period], complaints: pl.DataFrame) -> Change | None:
    """`complaints` has an id and a label for each complaint in the reviews that `scores` marks as `read`."""
    filled = [period for period in periods if period.reviews][-1 - EARLIER_PERIODS :]
    if len(filled) < 2:
        return None
    change = _change(scores, periods, filled[:-1], filled[-1:], complaints)
    pooled = sum(period in filled for period in periods[-_MOST_POOLED:])
    if change.verdict == "too few reviews" and 1 < pooled < len(filled):
        wider = _change(scores, periods, filled[:-pooled], filled[-pooled:], complaints)
        if wider.verdict in ("real", "within chance"):
            return wider
    return change


def _change(
    scores: pl.DataFrame,
    periods: Sequence[Period],
    before: Sequence[Period],
    latest: Sequence[Period],
    complaints: pl.DataFrame,
) -> Change:
    while sum(period.reviews for period in before[1:]) >= _STEADY * len(latest):
        before = before[1:]
    empty_between = periods.index(latest[0]) - periods.index(before[-1]) - 1
    compared = names_of(latest), names_of(before), empty_between
    both = scores.filter(within([*before, *latest])).with_columns(latest=within(latest))
    if shared_sources(both).is_empty():
        return Change(*compared, "no shared source")
    for measure, column in _MEASURES.items():
        known = _weighted(shared_sources(both.with_columns(value=column).drop_nulls("value"), _FEWEST))
        if known.is_empty():
            continue
        gap = _gap(known)
        low, high = gap.interval(_CHANCE)
        verdict: Verdict = "too few reviews" if high - low > _WIDEST_USEFUL else "within chance"
        drivers: tuple[Driver, ...] = ()
        if gap.chance < _CHANCE:
            verdict, drivers = "real", _drivers(_weighted(known.filter("read")), complaints, gap.size)
        used = set(known["source"].unique())
        sources = tuple(sorted(used)), tuple(sorted(set(both["source"].unique()) - used))
        return Change(*compared, verdict, measure, *sources, gap.size, (low, high), drivers)
    return Change(*compared, "too few reviews")


def shared_sources(reviews: pl.DataFrame, fewest: int = 1) -> pl.DataFrame:
    """The reviews of sources that have some both among the `latest` and before."""
    latest = pl.col("latest")
    return reviews.filter((pl.min_horizontal(latest.sum(), (~latest).sum()) >= fewest).over("source"))


def _weighted(reviews: pl.DataFrame) -> pl.DataFrame:
    """Each period's weights add up to 1, and give each source the same part in both."""
    latest, weight = pl.col("latest"), pl.col("weight")
    information = (latest.sum() * latest.not_().mean()).over("source")
    weighted = reviews.with_columns(weight=information / pl.len().over("source", "latest"))
    return weighted.with_columns(weight / weight.sum().over("latest"))


def _gap(reviews: pl.DataFrame) -> Gap:
    value = pl.col("value")
    groups = reviews.group_by("source", "latest").agg(weight=_SIGNED_WEIGHT.sum(), sums=sums(value))
    gap = Gap.of([(row["weight"], Sums(**row["sums"])) for row in groups.iter_rows(named=True)])
    # A few reviews that happen to agree look surer than they are; the spread of both periods shows it.
    pooled = (pl.col("weight") ** 2 * value.var(ddof=0).over("source")).sum().sqrt()
    return replace(gap, error=max(gap.error, reviews.select(pooled).item()))


def _drivers(reviews: pl.DataFrame, complaints: pl.DataFrame, difference: float) -> tuple[Driver, ...]:
    """How much more each complaint pulls the mean away from its earlier value than it did then."""
    latest, weight = pl.col("latest"), pl.col("weight")
    earlier = reviews.filter(~latest).select(weight.dot("value")).item()
    complained = reviews.join(complaints, on="id")
    effect = (_SIGNED_WEIGHT * (pl.col("value") - earlier)).sum()
    part = (effect / difference).round(9)
    parts = complained.group_by("label").agg(
        share_before=weight.filter(~latest).sum(), share=weight.filter(latest).sum(), effect=effect, part=part
    )
    moved_with_it = (pl.col("share") - pl.col("share_before")) * difference < 0
    ranked = parts.filter(pl.col("part") >= _LEAST_PART, moved_with_it).sort(-pl.col("part"), "label")
    drivers = []
    for driver in starmap(Driver, ranked.drop("part").iter_rows()):
        # It must tell of reviews that those before it do not, or one fault would be listed under many names.
        own = complained.filter(label=driver.label)
        if own.select(part).item() >= _LEAST_PART:
            drivers.append(driver)
            complained = complained.join(own, on="id", how="anti")
    return tuple(drivers[:_MOST_DRIVERS])
