"""Complaints that the latest reviews make more often than earlier ones did."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from reviewminer.insights.intervals import discoveries, log_upper_tail
from reviewminer.insights.periods import EARLIER_PERIODS, Period
from reviewminer.insights.quotes import Quote, shorten
from reviewminer.insights.themes import Grievances, choose_quotes, stems_of

_FALSE_SHARE = 0.05
_FULL_ENOUGH = 20  # reviews; fewer in a period that has just begun would hide the one before
_FEWEST, _LEAST_GROWTH = 4, 1.5
_WORTH_TESTING = 1e-3
_NEW_GROWTH = 20
_FULLNESS, _LONGEST_LABEL = {1: 1.0, 2: 2.5, 3: 2.7}, 36  # by words; in characters
_CLEAREST = ("complains", "surprise", "words", "key")
_MOST_GROUPS, _MOST_TRIED, _MOST_PHRASES, _CANDIDATES = 10, 500, 10, 20


@dataclass(frozen=True)
class Rising:
    site: str
    label: str
    phrases: tuple[str, ...]
    complaint: bool  # if not, the model reads it as neutral, which it also does with faults it does not know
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
    return filled[:-latest][-EARLIER_PERIODS:], filled[-latest:]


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
        if rising[-1].complaint:
            labelled.append(group.select("row", label=pl.lit(rising[-1].label)))
    labels = pl.Series([theme.label for theme in grievances.themes], dtype=pl.String)
    themed = uses.filter(words=0)
    labelled.append(themed.select("row", label=labels.gather(themed["key"])))
    return tuple(rising), pl.concat(labelled).unique()


def _tested(uses: pl.DataFrame) -> pl.DataFrame:
    latest = pl.col("latest")
    keys = uses.group_by("key").agg(
        pl.col("words", "complains").first(), pl.col("expected").mean(),
        reviews=pl.len(), now=latest.sum(), before=pl.col("odds").filter(~latest).sum(),
    )  # fmt: skip
    # A phrase too rare ever to stand out would only raise the bar for the others.
    keys = keys.filter(pl.col("reviews") >= _FEWEST, pl.col("expected") ** pl.col("reviews") < _WORTH_TESTING)
    counts = (keys[name].cast(pl.Int64).to_numpy() for name in ("now", "reviews"))
    surprise = -log_upper_tail(*counts, shares=keys["expected"].to_numpy())
    return keys.with_columns(surprise=surprise.round(6), chance=np.exp(-surprise))


def _groups(uses: pl.DataFrame) -> list[pl.DataFrame]:
    """The clearest complaint leads a group. The next must stand out without that group's reviews."""
    tested = _tested(uses)
    # The few themes, the complaining phrases and the neutral ones each get a third of the risk.
    family = (pl.col("words") == 0) + pl.col("complains").cast(pl.Int32)
    tested = tested.with_columns(tries=3 * pl.len().over(family))
    weighted = tested.select(pl.col("chance") * pl.col("tries") / pl.len()).to_series().to_numpy()
    grown = (pl.col("now") >= _FEWEST) & (pl.col("now") >= _LEAST_GROWTH * pl.col("before"))
    found = tested.filter(discoveries(weighted, _FALSE_SHARE)).filter(grown)
    found = found.sort(_CLEAREST, descending=True).head(_MOST_TRIED)
    uses = uses.join(found.select("key", "surprise"), on="key", maintain_order="right_left")
    groups: list[pl.DataFrame] = []
    unexplained = uses
    while len(groups) < _MOST_GROUPS:
        # Counted by the group, or one complaint's many phrases would lower the bar for all the rest.
        clear = pl.col("chance") * pl.col("tries") <= _FALSE_SHARE * (len(groups) + 1)
        standing = _tested(unexplained).join(found.select("key", "tries"), on="key").filter(clear, grown)
        if standing.is_empty():
            break
        leader = standing.sort(_CLEAREST, descending=True)["key"].head(1)
        in_either_tone = pl.concat([leader, ~leader])
        groups.append(_with_followers(uses, pl.col("key").is_in(in_either_tone.implode())))
        unexplained = unexplained.join(groups[-1], on="row", how="anti")
        uses = uses.join(groups[-1], on="key", how="anti", maintain_order="left")
    return groups


def _with_followers(uses: pl.DataFrame, leads: pl.Expr) -> pl.DataFrame:
    """The leader's uses, and those of phrases that now mostly come with it and are no broader."""
    latest, led = pl.col("latest"), pl.col("row").is_in(uses.filter(leads)["row"].implode())
    with_it = (led.filter(latest).mean() > 0.5) & (led.mean() > 1 / 3) & (pl.col("words").first() > 0)
    group = uses.filter(leads | with_it.over("key"))
    return group.sort(leads, descending=True, maintain_order=True)


def _describe(site: str, group: pl.DataFrame, reviews: pl.DataFrame, grievances: Grievances) -> Rising:
    once = group.unique("row", keep="first", maintain_order=True)
    now, before, whole = once.filter("latest"), once.filter(latest=False), int(reviews["latest"].sum())
    sentences = _sentences(now, reviews, grievances)
    label, phrases = _wording(group.filter("latest"), grievances, " ".join(sentences["text"]).lower())
    expected = float(before["odds"].sum())
    return Rising(
        site=site,
        label=label,
        phrases=phrases,
        complaint=group["complains"][0],
        new=len(now) >= _NEW_GROWTH * expected,
        reviews=len(now),
        share=len(now) / whole,
        reviews_before=len(before),
        share_before=expected / whole,
        quotes=choose_quotes(sentences, label),
    )


def _wording(uses: pl.DataFrame, grievances: Grievances, said: str) -> tuple[str, tuple[str, ...]]:
    """A theme keeps its name. Otherwise the fullest common phrase, and another that adds to it."""
    fullness: dict[str, float] = {}
    for own in uses.filter(pl.col("words") > 0).partition_by("key"):
        spans = own.select("first", "last").head(50).iter_rows()
        forms = Counter(" ".join(grievances.tokens.phrase(*span).lower().split()) for span in spans)
        weight = own["surprise"][0] * _FULLNESS[own["words"][0]]
        fullness.setdefault(forms.most_common(1)[0][0], weight)
    phrases = list(fullness)[:_MOST_PHRASES]
    if not uses["words"][0]:
        theme = grievances.themes[uses["key"][0]]
        return theme.label, tuple(dict.fromkeys([*phrases, *theme.phrases]))
    label = max((each for each in fullness if _overlap(each, phrases[0])), key=fullness.__getitem__)
    others = [each for each in fullness if not _overlap(each, label) and len(label + each) <= _LONGEST_LABEL]
    if others:
        other = max(others, key=fullness.__getitem__)
        label = f"{label} {other}" if f"{label} {other}" in said else f"{label} / {other}"
    return label, tuple(phrases)


def _overlap(one: str, other: str) -> bool:
    return not set(stems_of(one.split())).isdisjoint(stems_of(other.split()))


def _sentences(uses: pl.DataFrame, reviews: pl.DataFrame, grievances: Grievances) -> pl.DataFrame:
    """Candidates for quotes: negative, and short enough to show whole if possible."""
    tokens = grievances.tokens
    bounds = tokens.sentence_bounds()
    sentence = bounds.searchsorted(uses["last"].to_numpy(), side="right") - 1
    opening, closing = bounds[sentence], bounds[sentence + 1] - 1
    awkward = np.abs(np.log((tokens.ends[closing] - tokens.starts[opening]) / 80))
    faults = uses.select(pl.col("stars").fill_null(3) + pl.col("place").log1p()).to_series() + 2 * awkward
    best = np.argsort(faults.to_numpy(), kind="stable")[:_CANDIDATES]
    texts = pl.Series(shorten(tokens.phrase(opening[at], closing[at])) for at in best)
    return reviews[uses["row"][best]].with_columns(text=texts, merit=-faults[best])
