"""Which reviews each run met."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, select

from reviewminer.store import bulk
from reviewminer.store.tables import deliveries


class Met:
    """The reviews that one run has met so far, as a flag for each id."""

    def __init__(self, run_id: int) -> None:
        self._run_id = run_id
        self._flags = np.zeros(0, np.bool_)

    def has(self, ids: pl.Series) -> pl.Series:
        numbers = ids.to_numpy()
        if (needed := int(numbers.max(initial=0)) + 1) > len(self._flags):
            self._flags = np.pad(self._flags, (0, 2 * needed - len(self._flags)))
        return pl.Series(self._flags[numbers])

    def add(self, connection: Connection, ids: pl.Series) -> None:
        fresh = ids.filter(~self.has(ids)).unique().sort()
        self._flags[fresh.to_numpy()] = True
        spans = (
            fresh.to_frame("id")
            .group_by(span=pl.col("id") - pl.int_range(pl.len()))
            .agg(first_review=pl.col("id").min(), last_review=pl.col("id").max())
        )
        bulk.insert(connection, deliveries, spans.drop("span").with_columns(run_id=self._run_id))


def delivered(connection: Connection, by: ColumnElement[bool]) -> NDArray[np.bool_]:
    """A flag for each id ever given out: did any of these runs meet that review?"""
    flags = np.zeros(bulk.last_id(connection, "review") + 1, np.bool_)
    spans = select(deliveries.c.first_review, deliveries.c.last_review).where(by).distinct()
    for first, last in connection.execute(spans):
        flags[first : last + 1] = True
    return flags
