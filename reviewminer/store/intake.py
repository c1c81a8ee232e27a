"""Storing one batch: each review is new, known, an edit, or a match from another route."""

from collections import defaultdict
from datetime import datetime

import polars as pl
from sqlalchemy import Connection, exists, select

from reviewminer.reviews.outcome import Tally
from reviewminer.store import bulk, versions
from reviewminer.store.clues import ClueIndex
from reviewminer.store.deliveries import Met
from reviewminer.store.identity import Keys
from reviewminer.store.matching import match
from reviewminer.store.reading import Reader, every_listing
from reviewminer.store.tables import aliases, listings, reviews, superseded

_MERGED = ["id", "key", "listing_id", "source", "source_id", *versions.FIELDS]


class Intake:
    """One run's way into the reviews table. `live` data, from a scrape, always wins."""

    def __init__(self, met: Met, clues: ClueIndex, started: datetime, *, live: bool) -> None:
        self._met = met
        self._started = started
        self._live = live
        self._keys = Keys(pages=live)
        self._clues = clues
        self._last_id = 0
        self._last_id_of_others = 0  # this run's own reviews need no clues

    def add(self, connection: Connection, batch: pl.DataFrame) -> Tally:
        if (last_id := bulk.last_id(connection, "review")) != self._last_id:  # others have added reviews
            self._last_id = self._last_id_of_others = last_id
        rows = with_listings(connection, batch.with_columns(self._keys.of(batch))).with_row_index("row")
        rows = rows.join(_ids_by_key(connection, rows["key"]), on="key", how="left", maintain_order="left")
        known = rows.filter(pl.col("id").is_not_null())
        if self._live:  # a walk believes the first version that it meets
            known = known.filter(~self._met.has(known["id"]) & pl.col("id").is_first_distinct())
            self._clear_vanished(connection, known["id"])
        self._met.add(connection, known["id"])

        unknown = rows.filter(pl.col("id").is_null()).drop("id")
        first = unknown["key"].is_first_distinct()
        arrivals = unknown.filter(first)
        pairs = match(connection, arrivals, self._clues, self._met, self._last_id_of_others)
        is_match = arrivals["row"].is_in(list(pairs))
        matches = arrivals.filter(is_match).with_columns(
            id=pl.Series([pairs[r] for r in sorted(pairs)], dtype=pl.Int64)
        )
        new = self._insert(connection, arrivals.filter(~is_match))
        self._merge(connection, matches, first_meeting=True)
        placed = pl.concat([new, matches]).select("key", "id")
        self._met.add(connection, placed["id"])

        if self._live:
            self._clear_vanished(connection, matches["id"])
        else:
            known = pl.concat([known, unknown.filter(~first).join(placed, on="key", maintain_order="left")])
        updated = self._merge(connection, known, first_meeting=False)
        return Tally(
            new.height, updated, batch.height - new.height - updated - matches.height, matches.height
        )

    def _insert(self, connection: Connection, rows: pl.DataFrame) -> pl.DataFrame:
        ids = bulk.take_ids(connection, "review", rows.height)
        self._last_id += rows.height
        rows = rows.with_columns(id=pl.int_range(ids.start, ids.stop))
        stored = rows.drop("row", "site", "source").with_columns(first_seen=self._started)
        bulk.insert(connection, reviews, stored)
        return rows

    def _merge(self, connection: Connection, rows: pl.DataFrame, *, first_meeting: bool) -> int:
        """Bring what these rows add into their stored reviews, and count the rows that changed one."""
        if rows.is_empty():
            return 0
        # Columns that the batch leaves empty cannot differ, and most batches differ in nothing.
        if not first_meeting:
            filled = [name for name in versions.FIELDS if rows[name].null_count() < rows.height]
            stored = Reader(connection, ["id", *filled]).by_id(rows["id"])
            news = (pl.col(name).is_not_null() & pl.col(name).ne_missing(stored[name]) for name in filled)
            rows = rows.filter(pl.any_horizontal(False, *news))
            if rows.is_empty():
                return 0

        stored = Reader(connection, _MERGED).by_id(rows["id"].unique())
        before = {review["id"]: review for review in stored.iter_rows(named=True)}
        after = dict(before)
        recorded = bulk.fetch(
            connection, select(superseded).where(bulk.among(superseded.c.review_id, stored["id"]))
        )
        digests: dict[int, set[int]] = defaultdict(set)
        for review_id, digest in recorded.iter_rows():
            digests[review_id].add(digest)

        merge = versions.matched if first_meeting else versions.edited
        changes, other_keys = 0, []
        for arrival in rows.iter_rows(named=True):
            review = after[arrival["id"]]
            merged = after[review["id"]] = merge(review, arrival, digests[review["id"]], live=self._live)
            changes += merged != review
            if first_meeting:
                other_keys.append(
                    (arrival["key"] if merged["key"] == review["key"] else review["key"], review["id"])
                )

        changed = pl.DataFrame([r for r in after.values() if r != before[r["id"]]], stored.schema)
        bulk.update(connection, reviews, changed.drop("source"))
        bulk.insert(connection, aliases, pl.DataFrame(other_keys, ["key", "review_id"], orient="row"))
        every = [(review_id, digest) for review_id, found in digests.items() for digest in found]
        unrecorded = pl.DataFrame(every, recorded.schema, orient="row").join(
            recorded, recorded.columns, "anti"
        )
        bulk.insert(connection, superseded, unrecorded)
        return changes

    @staticmethod
    def _clear_vanished(connection: Connection, ids: pl.Series) -> None:
        marked = reviews.update().where(bulk.among(reviews.c.id, ids), reviews.c.vanished.is_not(None))
        connection.execute(marked.values(vanished=None))


def with_listings(connection: Connection, batch: pl.DataFrame) -> pl.DataFrame:
    names = ["site", "source"]
    stored = every_listing(connection)
    missing = (
        batch.select(names).unique(maintain_order=True).join(stored, names, "anti", maintain_order="left")
    )
    ids = bulk.take_ids(connection, "listing", missing.height)
    missing = missing.select(pl.int_range(ids.start, ids.stop).alias("listing_id"), *names)
    bulk.insert(connection, listings, missing.rename({"listing_id": "id"}))
    return batch.join(pl.concat([stored, missing]), names, maintain_order="left")


def _ids_by_key(connection: Connection, keys: pl.Series) -> pl.DataFrame:
    found = []
    for key, review in ((reviews.c.key, reviews.c.id), (aliases.c.key, aliases.c.review_id)):
        # Listing every key is slow, and the keys of a file's next ids usually lie in an empty stretch.
        any_near = connection.scalar(select(exists().where(key.between(keys.min(), keys.max()))))
        query = select(key, review.label("id")).where(bulk.among(key, keys if any_near else ()))
        found.append(bulk.fetch(connection, query))
    return pl.concat(found)
