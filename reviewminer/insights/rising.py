"""Complaints that the latest reviews make more often than earlier ones did."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from reviewminer.arrays import Bounds, Floats
from reviewminer.insights.extremes import shorten
from reviewminer.insights.grievances import Grievances
from reviewminer.insights.intervals import discovery_cutoff
from reviewminer.insights.periods import Period
from reviewminer.insights.themes.quotes import Quote

_FALSE_SHARE = 0.05
_EARLIER_PERIODS = 6
_FULL_ENOUGH = 20  # reviews; fewer in a period that has just begun would hide the one before
_FEWEST, _LEAST_GROWTH = 4, 1.5
_WORTH_TESTING = 1e-3
_NEW_GROWTH = 20
_MOST_GROUPS, _MOST_TRIED, _MOST_PHRASES, _QUOTES = 10, 200, 10, 3


@dataclass(frozen=True)
class Rising:
    site: str
    label: str
    phrases: tuple[str, ...]
    new: bool  # all but unheard of in the earlier periods
    reviews: int
    share: float
    reviews_before: int
    share_before: float  # had the sources been mixed as they are now
    quotes: tuple[Quote, ...]


def split_periods(periods: Sequence[Period]) -> tuple[list[Period], list[Period]]:
    """The earlier periods and the latest, to be set against each other."""
    filled = [period for period in periods if period.reviews]
    just_begun = len(filled) > 2 and periods[-1].partial and periods[-1].reviews < _FULL_ENOUGH
    latest = 2 if just_begun and periods[-2].reviews else 1
    return filled[:-latest][-_EARLIER_PERIODS:], filled[-latest:]


def rising_complaints(
    site: str, reviews: pl.DataFrame, grievances: Grievances
) -> tuple[tuple[Rising, ...], pl.DataFrame]:
    """Clearest first, and a row and label for each review that makes one of them or complains of a theme.

    `reviews` has a row for each of the grievances' reviews: source, latest, url, rating and date.
    """
    # By chance alone, a review is among the latest as often as its source's reviews are.
    chance = pl.col("latest").mean().over("source")
    reviews = reviews.with_columns(expected=chance, odds=chance / (1 - chance))
    uses = grievances.uses.hstack(reviews.select("latest", "expected", "odds")[grievances.uses["row"]])
    rising, labelled = [], []
    for group in _groups(uses):
        rising.append(_describe(site, group, reviews, grievances))
        labelled.append(group.select("row", label=pl.lit(rising[-1].label)))
    labels = pl.Series([theme.label for theme in grievances.themes], dtype=pl.String)
    themed = uses.filter(words=0)
    labelled.append(themed.select("row", label=labels.gather(themed["key"])))
    return tuple(rising), pl.concat(labelled).unique()


def _tested(uses: pl.DataFrame) -> pl.DataFrame:
    latest = pl.col("latest")
    keys = uses.group_by("key").agg(
        pl.col("words").first(), pl.col("expected").mean(),
        reviews=pl.len(), now=latest.sum(), before=pl.col("odds").filter(~latest).sum(),
    )  # fmt: skip
    # A phrase too rare ever to stand out would only raise the bar for the others.
    keys = keys.filter(pl.col("reviews") >= _FEWEST, pl.col("expected") ** pl.col("reviews") < _WORTH_TESTING)
    counts = (keys[name].cast(pl.Int64).to_numpy() for name in ("now", "reviews"))
    surprise = -_log_upper_tail(*counts, shares=keys["expected"].to_numpy())
    return keys.with_columns(surprise=surprise.round(6), chance=np.exp(-surprise))


def _log_upper_tail(counts: Bounds, trials: Bounds, *, shares: Floats) -> Floats:
    """A close upper bound on the binomial's, which is itself cautious for draws without replacement."""
    log_factorial = np.append(0, np.log(np.arange(1, trials.max(initial=0) + 1)).cumsum())
    ways = log_factorial[trials] - log_factorial[counts] - log_factorial[trials - counts]
    exactly = ways + counts * np.log(shares) + (trials - counts) * np.log1p(-shares)
    next_ratio = (trials - counts) / (counts + 1) * shares / (1 - shares)
    tail = exactly - np.log1p(-next_ratio.clip(max=0.999))
    return np.where(counts > trials * shares, tail.clip(max=0), 0)


def _groups(uses: pl.DataFrame) -> list[pl.DataFrame]:
    """The clearest phrase leads a group. The next must still stand out without that group's reviews."""
    tested = _tested(uses)
    cutoff = discovery_cutoff(tested["chance"].to_numpy(), _FALSE_SHARE)
    grown = (pl.col("now") >= _FEWEST) & (pl.col("now") >= _LEAST_GROWTH * pl.col("before"))
    found = tested.filter(pl.col("chance") <= cutoff, grown)
    found = found.sort("surprise", "words", "key", descending=True).head(_MOST_TRIED)
    uses = uses.join(found.select("key", "surprise"), on="key", maintain_order="right_left")
    groups: list[pl.DataFrame] = []
    unexplained = uses
    while len(groups) < _MOST_GROUPS:
        standing = _tested(unexplained).filter(pl.col("chance") <= cutoff, grown)
        if standing.is_empty():
            break
        leader = standing.sort("surprise", "words", "key", descending=True)["key"][0]
        led = pl.col("row").is_in(uses.filter(pl.col("key") == pl.lit(leader, pl.UInt64))["row"].implode())
        groups.append(_followers(uses, led, leader))
        unexplained = unexplained.join(groups[-1], on="row", how="anti")
        uses = uses.join(groups[-1], on="key", how="anti", maintain_order="left")
    return groups


def _followers(uses: pl.DataFrame, led: pl.Expr, leader: int) -> pl.DataFrame:
    """The leader's uses, and those of the phrases that now mostly come with it and are no broader."""
    latest, leads = pl.col("latest"), pl.col("key") == pl.lit(leader, pl.UInt64)
    with_it = (led.filter(latest).mean() > 0.5) & (led.mean() > 1 / 3) & (pl.col("words").first() > 0)
    group = uses.filter(leads | with_it.over("key"))
    return group.sort(leads, descending=True, maintain_order=True)


def _describe(site: str, group: pl.DataFrame, reviews: pl.DataFrame, grievances: Grievances) -> Rising:
    once = group.unique("row", keep="first", maintain_order=True)
    now, before, whole = once.filter("latest"), once.filter(latest=False), int(reviews["latest"].sum())
    label, phrases = _wording(group.filter("latest"), grievances)
    expected = float(before["odds"].sum())
    return Rising(
        site, label, phrases, len(now) >= _NEW_GROWTH * expected, len(now), len(now) / whole,
        len(before), expected / whole, _quotes(now, reviews, grievances),
    )  # fmt: skip


def _wording(uses: pl.DataFrame, grievances: Grievances) -> tuple[str, tuple[str, ...]]:
    """A theme keeps its name. Otherwise the fullest common phrase, and one more if that is a lone word."""
    if not uses["words"][0]:
        theme = grievances.themes[uses["key"][0]]
        return theme.label, theme.phrases
    fullness: dict[str, float] = {}
    for own in uses.partition_by("key"):
        spans = own.select("first", "last").head(50).iter_rows()
        forms = Counter(" ".join(grievances.tokens.phrase(*span).lower().split()) for span in spans)
        fullness[forms.most_common(1)[0][0]] = own["surprise"][0] * min(own["words"][0], 2.2) ** 1.5
    phrases = list(fullness)
    leading = phrases[0].split()
    label = max((each for each in phrases if set(leading) & set(each.split())), key=fullness.__getitem__)
    if " " not in label and (others := [each for each in phrases if label not in each]):
        label += " / " + max(others, key=fullness.__getitem__)
    return label, tuple(phrases[:_MOST_PHRASES])


def _quotes(uses: pl.DataFrame, reviews: pl.DataFrame, grievances: Grievances) -> tuple[Quote, ...]:
    """The phrase's sentences: negative, and short enough to show whole if possible."""
    tokens = grievances.tokens
    bounds = tokens.sentence_bounds()
    sentence = bounds.searchsorted(uses["last"].to_numpy(), side="right") - 1
    opening, closing = bounds[sentence], bounds[sentence + 1] - 1
    awkward = np.abs(np.log((tokens.ends[closing] - tokens.starts[opening]) / 80))
    quotes: dict[str, Quote] = {}
    for at in np.argsort(uses["stars"].fill_null(3).to_numpy() + 2 * awkward, kind="stable")[:30].tolist():
        text = shorten(tokens.phrase(opening[at], closing[at]))
        quotes.setdefault(text, Quote(text, *reviews.select("url", "rating", "date").row(uses["row"][at])))
    return tuple(quotes.values())[:_QUOTES]
