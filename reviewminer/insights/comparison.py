"""Sites side by side, only ever on one source and over the same days."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import combinations, compress

import numpy as np
import polars as pl

from reviewminer.insights.figures import NO_REVIEWS, Figures, figures_by
from reviewminer.insights.intervals import Gap, Sums, discoveries, sums
from reviewminer.insights.themes import SIDES, Side, Theme

_FEWEST_TO_JUDGE = 10
_FALSE_SHARE = 0.05
_LEAST_MENTIONED = 0.01


@dataclass(frozen=True)
class ComparedSite(Figures):
    site: str
    left_out: int  # its reviews on this source that are outside the period, or undated


@dataclass(frozen=True)
class ThemeRow:
    label: str
    side: Side
    reviews: dict[str, int]  # by site
    shares: dict[str, float | None]  # of the site's scored reviews
    absent: tuple[str, ...]  # the sites whose reviews all but never bring it up, for good or ill


@dataclass(frozen=True)
class Verdict:
    """One site is clearly better than another."""

    better: str
    worse: str
    measure: str  # "stars", "text", or a theme's side
    label: str | None  # the theme's


@dataclass(frozen=True)
class Overlap:
    """Sites that share a source and a period. One that shares them with no other stands alone."""

    source: str
    sites: tuple[str, ...]
    since: date | None  # None for sites with no dates at all
    until: date | None

    def reviews(self, scores: pl.DataFrame, *, any_day: bool = False) -> pl.DataFrame:
        own = scores.filter(pl.col("site").is_in(self.sites), source=self.source)
        return (
            own.filter(pl.col("date").is_between(self.since, self.until))
            if self.since and not any_day
            else own
        )


@dataclass(frozen=True)
class Panel:
    """The figures of an `Overlap`."""

    source: str
    since: date | None
    until: date | None
    sites: tuple[ComparedSite, ...]
    themes: tuple[ThemeRow, ...]
    judged: tuple[str, ...]  # the sites with enough reviews for a verdict, if two or more have
    verdicts: tuple[Verdict, ...]


def overlaps(scores: pl.DataFrame, sites: Sequence[str]) -> list[Overlap]:
    """On each source, every largest set of sites whose dates overlap, and the undated. Largest first."""
    ends = scores.group_by("source", "site").agg(first=pl.col("date").min(), last=pl.col("date").max())
    found = []
    for (source,), own in sorted(ends.partition_by("source", as_dict=True, include_key=False).items()):
        spans = own.drop_nulls().rows_by_key("site", unique=True)
        on_day = {
            day: tuple(site for site in sites if site in spans and spans[site][0] <= day <= spans[site][1])
            for day, _ in sorted(spans.values())
        }
        for since, group in on_day.items():
            if not any(set(group) < set(other) for other in on_day.values()):
                found.append(Overlap(source, group, since, min(spans[site][1] for site in group)))
        if undated := set(own["site"]) - spans.keys():
            found.append(Overlap(source, tuple(site for site in sites if site in undated), None, None))
    return sorted(found, key=lambda overlap: -len(overlap.sites))


def panel(
    overlap: Overlap, scores: pl.DataFrame, themes: Sequence[Theme], mentions: pl.DataFrame | None
) -> Panel:
    """`mentions` has id, theme, complaint and praise."""
    shared = overlap.reviews(scores)
    figures = figures_by(shared, ["site"])
    totals = dict(overlap.reviews(scores, any_day=True)["site"].value_counts().rows())
    sites = []
    for site in overlap.sites:
        inside = figures.get((site,), NO_REVIEWS)
        sites.append(ComparedSite(**vars(inside), site=site, left_out=totals[site] - inside.reviews))
    rows = () if mentions is None else _theme_rows(shared, sites, themes, mentions)
    return Panel(
        overlap.source, overlap.since, overlap.until, tuple(sites), rows, *_judge(shared, sites, rows)
    )


def _theme_rows(
    reviews: pl.DataFrame, sites: Sequence[ComparedSite], themes: Sequence[Theme], mentions: pl.DataFrame
) -> tuple[ThemeRow, ...]:
    mentioned = mentions.join(reviews.drop_nulls("predicted").select("id", "site"), on="id")
    brought_up = _by_theme_and_site(mentioned)
    rows = []
    for side in SIDES:
        counts = _by_theme_and_site(mentioned.filter(side))
        for at in sorted({theme for theme, _ in counts}):
            own = {each.site: counts[at, each.site] for each in sites}
            shares = {each.site: own[each.site] / each.scored if each.scored else None for each in sites}
            absent = (
                each.site for each in sites if brought_up[at, each.site] < _LEAST_MENTIONED * each.scored
            )
            rows.append(ThemeRow(themes[at].label, side, own, shares, tuple(absent)))
    return tuple(rows)


def _by_theme_and_site(mentions: pl.DataFrame) -> Counter[tuple[int, str]]:
    counts = mentions.group_by("theme", "site").len()
    return Counter({(theme, site): count for theme, site, count in counts.iter_rows()})


def _judge(
    reviews: pl.DataFrame, sites: Sequence[ComparedSite], themes: Sequence[ThemeRow]
) -> tuple[tuple[str, ...], tuple[Verdict, ...]]:
    totals = reviews.group_by("site").agg(stars=sums(pl.col("rating")), text=sums(pl.col("predicted")))
    measures: dict[tuple[str, str | None], dict[str, Sums]] = {
        (measure, None): {site: Sums(**row) for site, row in totals.select("site", measure).iter_rows()}
        for measure in ("stars", "text")
    }
    for row in themes:
        if row.side == "praise" and row.absent:
            continue  # an insurer is no worse than a clothes shop for want of praise for its fit
        # A share is a mean too: 5 for each review that is good news on the theme, 1 for each that is not.
        good = {
            each.site: row.reviews[each.site]
            if row.side == "praise"
            else each.scored - row.reviews[each.site]
            for each in sites
        }
        measures[row.side, row.label] = {
            each.site: Sums(
                each.scored, each.scored + 4 * good[each.site], each.scored + 24 * good[each.site]
            )
            for each in sites
        }

    tried, chances, judged = [], [], set()
    for subject, by_site in measures.items():
        enough = [
            each.site for each in sites if each.reviews and by_site[each.site].count >= _FEWEST_TO_JUDGE
        ]
        for one, other in combinations(enough, 2):
            gap = Gap.of([(1, by_site[one]), (-1, by_site[other])])
            tried.append(Verdict(one, other, *subject) if gap.size > 0 else Verdict(other, one, *subject))
            chances.append(gap.chance)
            judged.update(enough)
    clear = compress(tried, discoveries(np.array(chances), _FALSE_SHARE))
    return tuple(each.site for each in sites if each.site in judged), tuple(clear)
