"""Reviews out of the store, as frames in import order."""

from collections.abc import Iterator, Sequence

import polars as pl
from sqlalchemy import ColumnElement, Connection, select

from reviewminer.store.bulk import BATCH_SIZE, fetch, fetch_among
from reviewminer.store.tables import listings, reviews

_OF_LISTING = ("site", "source")


def every_listing(connection: Connection) -> pl.DataFrame:
    return fetch(connection, select(listings.c.id.label("listing_id"), listings.c.site, listings.c.source))


class Reader:
    """Reads the named columns. Site and source are joined in Polars, which saves two strings a row."""

    def __init__(self, connection: Connection, columns: Sequence[str]) -> None:
        self._connection = connection
        self._columns = list(dict.fromkeys(columns))
        stored = ("listing_id" if name in _OF_LISTING else name for name in ["id", *columns])
        self._query = select(*(reviews.c[name] for name in dict.fromkeys(stored)))
        self._listings = every_listing(connection) if set(columns) & set(_OF_LISTING) else None

    def batches(
        self, *where: ColumnElement[bool], skip: int = 0, limit: int | None = None, size: int = BATCH_SIZE
    ) -> Iterator[pl.DataFrame]:
        query = self._query.where(*where).order_by(reviews.c.id)
        page = query.offset(skip)
        while wanted := size if limit is None else min(size, limit):
            batch = self._complete(fetch(self._connection, page.limit(wanted)))
            if batch.height:
                yield batch.select(self._columns)
            if batch.height < wanted:
                return
            page = query.where(reviews.c.id > batch["id"][-1])
            limit = None if limit is None else limit - wanted

    def by_id(self, ids: pl.Series) -> pl.DataFrame:
        """In the order asked, without any that have been removed."""
        found = self._complete(fetch_among(self._connection, self._query, reviews.c.id, ids))
        return ids.to_frame("id").join(found, on="id", maintain_order="left").select(self._columns)

    def _complete(self, frame: pl.DataFrame) -> pl.DataFrame:
        if self._listings is not None:
            frame = frame.join(self._listings, on="listing_id", maintain_order="left")
        if "vanished" in frame.columns:
            frame = frame.with_columns(pl.col("vanished").is_not_null())
        return frame
