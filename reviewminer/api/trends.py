"""How each site's reviews change over time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import polars as pl

from reviewminer.api.models import load_model
from reviewminer.api.survey import at_most, read_scores, select_some
from reviewminer.api.themes import choose_themes
from reviewminer.api.workspace import Workspace
from reviewminer.insights.change import Change, latest_change, shared_sources
from reviewminer.insights.figures import NO_REVIEWS, Figures, figures_by
from reviewminer.insights.periods import Period, check_unit, names_of, periods_of, usual_unit, within
from reviewminer.insights.rising import Rising, rising_complaints, split_periods
from reviewminer.insights.themes import Theme, find_grievances, read_themes
from reviewminer.models.model import Model
from reviewminer.store.store import Store
from reviewminer.text.batches import tokenize_frame

_MOST_A_SIDE = 15_000


@dataclass(frozen=True)
class RisingTest:
    """Which reviews were searched for rising complaints."""

    latest: tuple[str, ...]
    earlier: tuple[str, ...]
    reviews: int
    reviews_before: int


@dataclass(frozen=True)
class SiteTrend(Figures):
    site: str
    by: str
    undated: int  # in no period
    change: Change | None  # None without two periods to compare
    rising_test: RisingTest | None


@dataclass(frozen=True)
class Trend:
    """Periods and rising complaints are in order of site."""

    model: str
    sites: tuple[SiteTrend, ...]
    periods: tuple[Period, ...]
    rising: tuple[Rising, ...]


def trend(
    sites: str | Sequence[str] | None = None,
    *,
    by: str | None = None,
    themes_file: str | Path | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    model: str | None = None,
    workspace: Workspace | None = None,
) -> Trend:
    """Each site by "week", "month" or "quarter"; by default months, or weeks if there is only one month."""
    check_unit(by)
    workspace = workspace or Workspace()
    given = read_themes(themes_file) if themes_file else None
    with workspace.open_store() as store:
        selection = select_some(store, sites, since, until)
        scorer = load_model(model, workspace)
        (scores,) = read_scores(store, selection, [scorer])
        trends = []
        for site in selection.sites:
            own = scores.filter(site=site)
            themes: Sequence[Theme] = ()
            if own["date"].count():
                themes = given or choose_themes(store, replace(selection, sites=(site,)), scorer)
            trends.append(site_trend(store, site, own, by, themes, scorer))
    return Trend(
        scorer.name,
        tuple(each.sites[0] for each in trends),
        tuple(period for each in trends for period in each.periods),
        tuple(complaint for each in trends for complaint in each.rising),
    )


def site_trend(
    store: Store, site: str, scores: pl.DataFrame, by: str | None, themes: Sequence[Theme], model: Model
) -> Trend:
    dated = scores.drop_nulls("date")
    by = by or usual_unit(dated["date"])
    periods = periods_of(site, dated, by)
    earlier, latest = split_periods(periods)
    rising: tuple[Rising, ...] = ()
    test, complaints = None, pl.DataFrame(schema={"id": pl.Int64, "label": pl.String})
    if earlier:
        # Only what the model can read, or a run of stars-only reviews would dilute every rate.
        read = dated.filter(within(earlier + latest)).drop_nulls("predicted")
        read = shared_sources(at_most(read.with_columns(latest=within(latest)), _MOST_A_SIDE, "latest"))
        now = int(read["latest"].sum())
        test = RisingTest(names_of(latest), names_of(earlier), now, len(read) - now)
        if now:
            texts = store.reviews_by_id(read["id"].to_list(), ["id", "title", "text", "url"])
            read = read.join(texts, on="id", maintain_order="left")
            grievances = find_grievances(tokenize_frame(read), read["rating"], themes, model, site)
            rising, labelled = rising_complaints(site, read, grievances)
            complaints = labelled.select("label", id=read["id"].gather(labelled["row"]))
        dated = dated.with_columns(
            read=pl.col("predicted").is_null() | pl.col("id").is_in(read["id"].implode())
        )
    whole = figures_by(scores, ["site"]).get((site,), NO_REVIEWS)
    summary = SiteTrend(
        **vars(whole), site=site, by=by, undated=len(scores) - len(dated),
        change=latest_change(dated, periods, complaints), rising_test=test,
    )  # fmt: skip
    return Trend(model.name, (summary,), periods, rising)
