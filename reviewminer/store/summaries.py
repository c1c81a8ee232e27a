"""What the store holds for each site, and the history of its scrapes and imports."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time

import polars as pl
from sqlalchemy import ColumnElement, Connection, func, select

from reviewminer.reviews.outcome import Outcome, Tally
from reviewminer.store.bulk import fetch
from reviewminer.store.selection import Names, Selection, conditions, resolve_sites, say_undated, site_names
from reviewminer.store.tables import listings, reviews, run_sites, runs


@dataclass(frozen=True)
class RunRecord:
    """One scrape or import. Times are UTC."""

    id: int
    kind: str
    target: str
    site: str | None  # None unless it concerned exactly one
    sites: tuple[str, ...]
    source: str | None
    started: datetime
    finished: datetime | None
    outcome: Outcome
    detail: str
    tally: Tally


@dataclass(frozen=True)
class SiteSummary:
    site: str
    reviews: int
    rated: int
    mean_stars: float | None
    first_date: date | None
    last_date: date | None
    sources: tuple[str, ...]
    stated_total: int | None
    stored_of_stated: int | None  # from the sources that state a total, less the vanished
    vanished: int
    last_run: RunRecord | None


def run_records(connection: Connection, *where: ColumnElement[bool]) -> list[RunRecord]:
    """Newest first."""
    sites = defaultdict(list)
    chosen = run_sites.c.run_id.in_(select(runs.c.id).where(*where))
    for run_id, site in sorted(connection.execute(select(run_sites).where(chosen))):
        sites[run_id].append(site)
    return [
        RunRecord(
            id=run.id,
            kind=run.kind,
            target=run.target,
            site=sites[run.id][0] if len(sites[run.id]) == 1 else None,
            sites=tuple(sites[run.id]),
            source=run.source,
            started=run.started,
            finished=run.finished,
            outcome=Outcome(run.outcome),
            detail=run.detail,
            tally=Tally(run.new, run.updated, run.known, run.matched),
        )
        for run in connection.execute(select(runs).where(*where).order_by(runs.c.id.desc()))
    ]


def history(connection: Connection, sites: Names, since: date | None, until: date | None) -> list[RunRecord]:
    where: list[ColumnElement[bool]] = []
    if names := site_names(sites):
        where.append(runs.c.id.in_(select(run_sites.c.run_id).where(run_sites.c.site.in_(names))))
    if since:
        where.append(runs.c.started >= datetime.combine(since, time.min))
    if until:
        where.append(runs.c.started <= datetime.combine(until, time.max))
    return run_records(connection, *where)


def site_summaries(
    connection: Connection, names: Names, since: date | None, until: date | None
) -> list[SiteSummary]:
    every = fetch(connection, select(listings))
    sites = resolve_sites(names, set(every["site"]))
    chosen = every.filter(pl.col("site").is_in(sites))
    selection = Selection(sites, since, until)
    say_undated(connection, selection)
    figures = select(
        reviews.c.listing_id.label("id"),
        func.count().label("reviews"),
        func.count(reviews.c.rating).label("rated"),
        func.sum(reviews.c.rating).label("stars"),
        func.min(reviews.c.date).label("first_date"),
        func.max(reviews.c.date).label("last_date"),
        func.count(reviews.c.vanished).label("vanished"),
    ).where(*conditions(connection, selection))
    per_listing = chosen.join(fetch(connection, figures.group_by(reviews.c.listing_id)), on="id", how="left")
    stated = pl.col("stated_total").is_not_null()
    per_site = per_listing.group_by("site").agg(
        pl.col("reviews", "rated", "vanished").sum(),
        pl.col("first_date").min(),
        pl.col("last_date").max(),
        # Rounded, because each database adds in its own order.
        mean_stars=(pl.col("stars").sum() / pl.col("rated").sum()).round(9).fill_nan(None),
        sources=pl.col("source").filter(stated | (pl.col("reviews") > 0)).sort(),
        stated_total=pl.when(stated.any()).then(pl.col("stated_total").sum()),
        stored_of_stated=pl.when(stated.any()).then(
            (pl.col("reviews") - pl.col("vanished")).filter(stated).sum()
        ),
    )
    latest = select(func.max(run_sites.c.run_id)).group_by(run_sites.c.site)
    last_runs = {
        site: run for run in reversed(run_records(connection, runs.c.id.in_(latest))) for site in run.sites
    }
    rows = {row["site"]: row for row in per_site.iter_rows(named=True)}
    for site, row in rows.items():
        row.update(sources=tuple(row["sources"]), last_run=last_runs.get(site))
        if since or until:  # the site's own total covers every day
            row.update(stated_total=None, stored_of_stated=None)
    return [SiteSummary(**rows[site]) for site in sites]
