"""The store as the rest of reviewminer sees it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sqlalchemy import Connection, func, select

from reviewminer.store import bulk
from reviewminer.store.clues import ClueIndex
from reviewminer.store.database import Database
from reviewminer.store.reading import Reader
from reviewminer.store.removal import Removal, remove_import, remove_site
from reviewminer.store.run import Run, RunKind
from reviewminer.store.selection import Names, Selection, choose, conditions, parse_period
from reviewminer.store.summaries import RunRecord, SiteSummary, history, site_summaries
from reviewminer.store.tables import reviews, scores
from reviewminer.store.upgrade import make_current

__all__ = ["Removal", "Run", "RunRecord", "Selection", "SiteSummary", "Store"]


class Store:
    """Opens a SQLite path or a database URL, creating or upgrading the store there."""

    def __init__(self, address: str) -> None:
        self._database = Database(address)
        self._clues = ClueIndex()
        try:
            make_current(self._database)
        except BaseException:
            self._database.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def select(
        self,
        sites: Names = None,
        *,
        since: date | str | None = None,
        until: date | str | None = None,
        skip: int = 0,
        limit: int | None = None,
    ) -> Selection:
        """Check a command's arguments against the store, and resolve the names of its sites."""
        with self._database.reading() as connection:
            return choose(connection, self._database.label, sites, *parse_period(since, until), skip, limit)

    def count(self, selection: Selection, rated: bool = False) -> int:
        with self._database.reading() as connection:
            chosen = select(reviews.c.rating if rated else reviews.c.id).where(
                *conditions(connection, selection)
            )
            if selection.skip or selection.limit is not None:
                chosen = chosen.order_by(reviews.c.id).offset(selection.skip).limit(selection.limit)
            return connection.execute(select(func.count(chosen.subquery().c[0]))).scalar_one()

    def batches(
        self, selection: Selection, columns: Sequence[str], size: int = bulk.BATCH_SIZE
    ) -> Iterator[pl.DataFrame]:
        """In import order, from one snapshot. Beside a batch's columns: id, first_seen and vanished."""
        with self._database.reading() as connection:
            where = conditions(connection, selection)
            reader = Reader(connection, columns)
            yield from reader.batches(*where, skip=selection.skip, limit=selection.limit, size=size)

    def read(self, selection: Selection, columns: Sequence[str]) -> pl.DataFrame:
        return pl.concat(list(self.batches(selection, columns)) or [self.reviews_by_id([], columns)])

    def reviews_by_id(self, ids: Iterable[int], columns: Sequence[str]) -> pl.DataFrame:
        """In the order asked."""
        with self._database.reading() as connection:
            return Reader(connection, columns).by_id(pl.Series(ids).cast(pl.Int64))

    def sites(
        self, names: Names = None, *, since: date | str | None = None, until: date | str | None = None
    ) -> list[SiteSummary]:
        """In the order asked, or else by name."""
        with self._database.reading() as connection:
            return site_summaries(connection, names, *parse_period(since, until))

    def run(self, kind: RunKind, target: str, site: str | None = None, source: str | None = None) -> Run:
        return Run(self._database, self._clues, kind, target, site, source)

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Runs inside this block count truly, each seeing the ones before, and are then all undone."""
        try:
            with self._database.rehearsing():
                yield
        finally:
            self._clues.clear()  # the rehearsal's ids will be given out again

    def runs(
        self, site: Names = None, *, since: date | str | None = None, until: date | str | None = None
    ) -> list[RunRecord]:
        """Newest first; none for a site that no run has concerned."""
        with self._database.reading() as connection:
            return history(connection, site, *parse_period(since, until))

    def remove_site(self, site: str, *, dry_run: bool = False) -> Removal:
        with self._database.reading() if dry_run else self._database.writing() as connection:
            return remove_site(connection, site, dry_run=dry_run)

    def remove_import(self, run_id: int, *, dry_run: bool = False) -> Removal:
        with self._database.reading() if dry_run else self._database.writing() as connection:
            return remove_import(connection, run_id, dry_run=dry_run)

    def cached_scores(self, model: str, text_keys: NDArray[np.int64]) -> pl.DataFrame:
        """The `text_key` and `stars` of those texts that this model has scored."""
        with self._database.reading() as connection:
            return _cached(connection, model, pl.Series(text_keys, dtype=pl.Int64))

    def cache_scores(self, model: str, text_keys: NDArray[np.int64], stars: NDArray[np.floating]) -> None:
        rows = pl.DataFrame(
            {"text_key": text_keys, "stars": stars}, {"text_key": pl.Int64, "stars": pl.Float64}
        )
        with self._database.writing() as connection:
            cached = _cached(connection, model, rows["text_key"])
            fresh = rows.unique("text_key").join(cached, on="text_key", how="anti")
            bulk.insert(connection, scores, fresh.fill_nan(None).with_columns(model=pl.lit(model)))


def _cached(connection: Connection, model: str, text_keys: pl.Series) -> pl.DataFrame:
    query = select(scores.c.text_key, scores.c.stars).where(scores.c.model == model)
    return bulk.fetch_among(connection, query, scores.c.text_key, text_keys)
