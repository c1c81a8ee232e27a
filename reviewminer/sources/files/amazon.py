"""The two formats peculiar to Amazon's review sets: Kaggle's database and SNAP's blocks of "key: value"."""

import re
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import polars as pl

from reviewminer.errors import SourceError
from reviewminer.sources.files.streams import Stream
from reviewminer.sources.files.table import CHUNK_ROWS, LINE, NotReviews, Table, strings

SQLITE_MAGIC = b"SQLite format 3\0"
SNAP_KEY = re.compile(r"(?:product|review)/\w+:")
_KAGGLE_COLUMNS = (
    "Id",
    "ProductId",
    "ProfileName",
    "HelpfulnessNumerator",
    "Score",
    "Time",
    "Summary",
    "Text",
)


def read_kaggle_database(path: Path) -> Table:
    try:
        with closing(
            sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, check_same_thread=False)
        ) as database:
            present = {
                name.lower() for (name,) in database.execute("SELECT name FROM pragma_table_info('Reviews')")
            }
            if not present >= {name.lower() for name in _KAGGLE_COLUMNS}:
                raise NotReviews(
                    "It is a SQLite database without the Reviews table of Kaggle's Amazon Fine Food Reviews;"
                    " export its reviews as CSV and import that."
                )
            return Table("row", keyed=True).fill(_kaggle_chunks(database))
    except sqlite3.Error as error:
        raise SourceError(f"The database cannot be read ({error}); download or copy it again.") from error


def _kaggle_chunks(database: sqlite3.Connection) -> Iterator[pl.DataFrame]:
    """SQLite joins each column of a chunk into one value, which spares Python an object for every cell."""
    joined = ", ".join(
        f"CAST(group_concat(ifnull({name}, ''), :between) AS BLOB)" for name in _KAGGLE_COLUMNS
    )
    ids = f"SELECT rowid AS position FROM Reviews WHERE rowid > :after ORDER BY rowid LIMIT {CHUNK_ROWS}"
    chunk = f"rowid > :after AND rowid <= (SELECT max(position) FROM ({ids}))"
    query = f"SELECT count(*), max(rowid), {joined} FROM Reviews WHERE {chunk}"
    first, after, between = 1, -(2**63), "\x1f"
    while True:
        rows, last, *values = database.execute(query, {"after": after, "between": between}).fetchone()
        if not rows:
            return
        columns = [_as_text(value or b"").str.split(between).explode() for value in values]
        if any(len(column) != rows for column in columns):  # some review holds the separator
            between = secrets.token_hex()
            continue
        lines = pl.int_range(first, first + rows, eager=True)
        yield pl.DataFrame({LINE: lines, **dict(zip(_KAGGLE_COLUMNS, columns, strict=True))})
        first, after = first + rows, last


def _as_text(value: bytes) -> pl.Series:
    text = pl.Series([value]).cast(pl.String, strict=False)
    return pl.Series([value.decode(errors="replace")]) if text.has_nulls() else text


def read_snap(stream: Stream) -> Table:
    return Table(keyed=True).fill(_snap_chunks(stream))


def _snap_chunks(stream: Stream) -> Iterator[pl.DataFrame]:
    starts: list[int] = []
    records: list[dict[str, str]] = []
    number, key = 0, ""
    for text in stream.texts():
        for line in re.split(r"\r\n?|\n", text.removesuffix("\n").removesuffix("\r")):
            number += 1
            if match := SNAP_KEY.match(line):
                key = match[0][:-1]
                if not records or key in records[-1]:
                    starts.append(number)
                    records.append({})
                records[-1][key] = line[match.end() :]
            elif records and line.strip():  # a value that spills onto another line
                records[-1][key] += "\n" + line
        # The last record may go on in the next block.
        yield _snap_chunk(starts[:-1], records[:-1])
        del starts[:-1], records[:-1]
    yield _snap_chunk(starts, records)


def _snap_chunk(starts: list[int], records: list[dict[str, str]]) -> pl.DataFrame:
    keys = dict.fromkeys(key for record in records for key in record)
    columns = {key: strings([record.get(key) for record in records]) for key in keys}
    return pl.DataFrame({LINE: pl.Series(starts, dtype=pl.Int64), **columns})
