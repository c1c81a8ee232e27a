"""Taking a site, or what one import added, out of the store."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from sqlalchemy import ColumnElement, Connection, exists, select

from reviewminer.errors import StoreError, UsageError
from reviewminer.store.bulk import BATCH_SIZE, among, fetch, fetch_among, last_id
from reviewminer.store.deliveries import delivered
from reviewminer.store.selection import resolve_sites
from reviewminer.store.summaries import RunRecord, run_records
from reviewminer.store.tables import (
    aliases,
    deliveries,
    listings,
    reviews,
    run_sites,
    runs,
    scores,
    superseded,
)


@dataclass(frozen=True)
class Removal:
    site: str | None
    run: RunRecord | None
    removed: int
    kept: int = 0  # the import's reviews that another scrape or import also delivered


def remove_site(connection: Connection, typed: str, *, dry_run: bool) -> Removal:
    # A scrape that found nothing leaves only its record, and that can be removed too.
    [site] = resolve_sites(typed, set(connection.scalars(select(run_sites.c.site))))
    its_listings = select(listings.c.id).where(listings.c.site == site)
    ids = fetch(connection, select(reviews.c.id).where(reviews.c.listing_id.in_(its_listings)))["id"]
    if not dry_run:
        _delete_reviews(connection, ids)
        connection.execute(listings.delete().where(listings.c.site == site))
        its_runs = select(run_sites.c.run_id).where(run_sites.c.site == site)
        shared = select(run_sites.c.run_id).where(run_sites.c.site != site)
        _delete_runs(connection, among(runs.c.id, list(connection.scalars(its_runs.except_(shared)))))
        connection.execute(run_sites.delete().where(run_sites.c.site == site))
    return Removal(site, None, len(ids))


def remove_import(connection: Connection, run_id: int, *, dry_run: bool) -> Removal:
    found = run_records(connection, runs.c.id == run_id) if 0 < run_id <= last_id(connection, "run") else []
    if not found:
        raise StoreError(f"The store has no run {run_id}; `reviewminer runs` lists them.")
    if found[0].kind != "import":
        raise UsageError(f"Run {run_id} is a scrape, not an import; remove its whole site with --site.")
    its_own = pl.Series(np.flatnonzero(delivered(connection, deliveries.c.run_id == run_id)))
    stored = fetch_among(connection, select(reviews.c.id), reviews.c.id, its_own)["id"]
    ids = stored.filter(~delivered(connection, deliveries.c.run_id != run_id)[stored.to_numpy()])
    if not dry_run:
        _delete_reviews(connection, ids)
        _delete_runs(connection, runs.c.id == run_id)
        unused = ~exists().where(reviews.c.listing_id == listings.c.id)
        unstated = listings.c.stated_total.is_(None) | listings.c.site.not_in(select(run_sites.c.site))
        connection.execute(listings.delete().where(unused, unstated))
    return Removal(None, found[0], len(ids), len(stored) - len(ids))


def _delete_reviews(connection: Connection, ids: pl.Series) -> None:
    for part in ids.sort().to_frame().iter_slices(BATCH_SIZE):
        for column in (aliases.c.review_id, superseded.c.review_id, reviews.c.id):
            connection.execute(column.table.delete().where(among(column, part["id"])))
    # Scores are keyed by a text's hash and belong to no one site, so they go only with the last review.
    connection.execute(scores.delete().where(~select(reviews.c.id).exists()))


def _delete_runs(connection: Connection, which: ColumnElement[bool]) -> None:
    for table in (deliveries, run_sites):
        connection.execute(table.delete().where(table.c.run_id.in_(select(runs.c.id).where(which))))
    connection.execute(runs.delete().where(which))
