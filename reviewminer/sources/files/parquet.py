"""Parquet files, a slice at a time."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from reviewminer.errors import SourceError
from reviewminer.sources.files.table import CHUNK_ROWS, LINE, Table


def read_parquet(path: Path) -> Table:
    try:
        return Table("row").fill(
            _chunks(pl.scan_parquet(path.resolve(), glob=False, hive_partitioning=False))
        )
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise SourceError("It is a damaged Parquet file; export or copy it again.") from error


def _chunks(rows: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    height = rows.select(pl.len()).collect().item()
    step = 5 * CHUNK_ROWS  # each slice decodes a whole row group
    for start in range(0, max(height, 1), step):
        part = rows.slice(start, step).collect()
        columns = {name: cells for column in part for name, cells in _as_text(column.name, column)}
        lines = pl.int_range(start + 1, start + 1 + part.height, eager=True)
        yield from pl.DataFrame({LINE: lines, **columns}).iter_slices(CHUNK_ROWS)


def _as_text(name: str, column: pl.Series) -> Iterator[tuple[str, pl.Series]]:
    if isinstance(column.dtype, pl.Struct):
        for field in column.struct.unnest():
            yield from _as_text(f"{name}.{field.name}", field)
    elif column.dtype == pl.List(pl.String):
        yield name, column.list.join("\n")
    elif not column.dtype.is_nested() and column.dtype != pl.Duration:
        yield name, column.cast(pl.String, strict=False)
