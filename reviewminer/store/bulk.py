"""Frames to and from the database. SQLAlchemy writes each statement; the driver alone moves the rows."""

from collections.abc import Iterable
from operator import itemgetter
from typing import Any, TypeAlias

import polars as pl
from sqlalchemy import (
    Boolean,
    ColumnElement,
    Connection,
    Date,
    DateTime,
    Double,
    Executable,
    Integer,
    Select,
    Table,
    Text,
    bindparam,
    literal_column,
)

from reviewminer.store.tables import counters

Query: TypeAlias = "Select[*tuple[Any, ...]]"

BATCH_SIZE = 20_000
_DTYPES: dict[type, pl.DataType] = {
    Text: pl.String(),
    Integer: pl.Int64(),
    Double: pl.Float64(),
    Boolean: pl.Boolean(),
    Date: pl.Date(),
    DateTime: pl.Datetime("us"),
}
_FORMATS: dict[object, str] = {pl.Date(): "%Y-%m-%d", pl.Datetime("us"): "%Y-%m-%d %H:%M:%S%.f"}


def among(column: ColumnElement[Any], numbers: Iterable[int] | pl.Series) -> ColumnElement[bool]:
    """`column IN (...)`, with the integers written out: binding thousands is slow, and limited."""
    listed = pl.Series(numbers, dtype=pl.Int64).sort().cast(pl.String).str.join(",").item()
    return column.bool_op("IN")(literal_column(f"({listed or 'NULL'})"))


def fetch(connection: Connection, query: Query) -> pl.DataFrame:
    with connection.execute(query) as result:
        assert result.cursor is not None
        rows = result.cursor.fetchall()
    return pl.DataFrame(
        _series(name, list(map(itemgetter(position), rows)), column)
        for position, (name, column) in enumerate(query.selected_columns.items())
    )


def fetch_among(
    connection: Connection, query: Query, column: ColumnElement[Any], numbers: pl.Series
) -> pl.DataFrame:
    """The query's rows in which the column holds one of the numbers, however many those are."""
    distinct = numbers.unique().sort()
    return pl.concat(
        fetch(connection, query.where(among(column, distinct.slice(start, BATCH_SIZE))))
        for start in range(0, max(len(distinct), 1), BATCH_SIZE)
    )


def _series(name: str, values: list[Any], column: ColumnElement[Any]) -> pl.Series:
    dtype = next(dtype for kind, dtype in _DTYPES.items() if isinstance(column.type, kind))
    if not (dtype.is_temporal() or dtype == pl.Boolean):
        return pl.Series(name, values, dtype)
    # SQLite hands back dates as text and flags as integers.
    series = pl.Series(name, values)
    if series.dtype == pl.String:
        return series.str.strptime(pl.Date if dtype == pl.Date else pl.Datetime("us"), _FORMATS[dtype])
    return series.cast(dtype)


def insert(connection: Connection, table: Table, rows: pl.DataFrame) -> None:
    # Binding a null is slow, and most sources leave several columns empty.
    filled = [column.name for column in rows if column.null_count() < rows.height]
    statement = table.insert().values({name: bindparam(name) for name in filled})
    _execute_many(connection, statement, rows)


def update(connection: Connection, table: Table, rows: pl.DataFrame) -> None:
    """Set the frame's columns in the rows that have its ids."""
    values: dict[str, Any] = {name: bindparam(name) for name in rows.columns if name != "id"}
    statement = table.update().where(table.c.id == bindparam("which")).values(values)
    _execute_many(connection, statement, rows.rename({"id": "which"}))


def _execute_many(connection: Connection, statement: Executable, rows: pl.DataFrame) -> None:
    if rows.is_empty():
        return
    compiled = statement.compile(connection)  # type: ignore[attr-defined]
    columns = [
        (column.dt.to_string(_FORMATS[column.dtype]) if column.dtype.is_temporal() else column).to_list()
        for column in rows.select(compiled.positiontup)
    ]
    cursor = connection.connection.cursor()
    cursor.executemany(str(compiled), zip(*columns, strict=True))  # type: ignore[arg-type]
    cursor.close()


def take_ids(connection: Connection, counter: str, count: int = 1) -> range:
    column = counters.c[counter]
    connection.execute(counters.update().values({column: column + count}))
    last = last_id(connection, counter)
    return range(last - count + 1, last + 1)


def last_id(connection: Connection, counter: str) -> int:
    return int(connection.execute(counters.select()).one()._mapping[counter])
