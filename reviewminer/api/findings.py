"""Everything that a report says."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import polars as pl

from reviewminer.api.classification import classify_scores
from reviewminer.api.comparison import Comparison, compare_scores
from reviewminer.api.models import load_model
from reviewminer.api.survey import read_scores, select_some
from reviewminer.api.themes import ThemeReport, choose_themes, measure_themes
from reviewminer.api.trends import Trend, site_trend
from reviewminer.api.workspace import Workspace
from reviewminer.insights.periods import check_unit
from reviewminer.insights.summary import SiteSentiment
from reviewminer.insights.themes import read_themes
from reviewminer.insights.trust import Trust, trust_in
from reviewminer.store.store import SiteSummary

_MOST_IN_DETAIL = 6


@dataclass(frozen=True)
class SiteFindings:
    sentiment: SiteSentiment
    themes: ThemeReport
    trend: Trend


@dataclass(frozen=True)
class Findings:
    written: date
    since: date | None
    until: date | None
    model: str
    sites: tuple[SiteSentiment, ...]  # all of them, best first
    details: tuple[SiteFindings, ...]  # the sites named, or else the largest few
    comparison: Comparison | None  # of those
    stored: tuple[SiteSummary, ...]  # over all days
    trust: Trust | None


def findings(
    sites: str | Sequence[str] | None = None,
    *,
    by: str | None = None,
    themes_file: str | Path | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    model: str | None = None,
    workspace: Workspace | None = None,
) -> Findings:
    """What `write_report` puts on its page. With no sites named, the six largest are looked at closely."""
    check_unit(by)
    workspace = workspace or Workspace()
    given = read_themes(themes_file) if themes_file else None
    with workspace.open_store() as store:
        selection = select_some(store, sites, since, until)
        scorer = load_model(model, workspace)
        (scores,) = read_scores(store, selection, [scorer])
        ranked = classify_scores(store, selection, {scorer.name: scores}, scorer).sites
        sentiments = {each.site: each for each in ranked if each.reviews}
        chosen = [site for site in selection.sites if site in sentiments]
        if not sites:
            chosen = sorted(chosen, key=lambda site: -sentiments[site].reviews)[:_MOST_IN_DETAIL]

        details = []
        for site in chosen:
            own = replace(selection, sites=(site,))
            themes = given or choose_themes(store, own, scorer)
            trend = site_trend(store, site, scores.filter(site=site), by, themes, scorer)
            details.append(SiteFindings(sentiments[site], measure_themes(store, own, themes, scorer), trend))
        comparison = None
        if len(chosen) > 1:
            compared = replace(selection, sites=tuple(chosen)), scores.filter(pl.col("site").is_in(chosen))
            comparison = compare_scores(store, *compared, given, scorer)
        stored = tuple(store.sites(selection.sites))
    return Findings(
        date.today(), selection.since, selection.until, scorer.name,
        ranked, tuple(details), comparison, stored, trust_in(scorer, scores),
    )  # fmt: skip
