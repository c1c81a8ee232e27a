"""Writing stored reviews to a file that `import` reads back exactly."""

import gzip
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import IO, cast

import polars as pl

from reviewminer.api.workspace import Workspace
from reviewminer.atomic import atomic_write
from reviewminer.errors import UsageError
from reviewminer.messages import counted, progress
from reviewminer.reviews.batch import COLUMNS
from reviewminer.sources.files.amazon import SQLITE_MAGIC
from reviewminer.sources.files.writing import WRITERS
from reviewminer.store.store import Selection, Store

_FORMAT_OF_SUFFIX = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".parquet": "parquet",
    ".pq": "parquet",
}
_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".tsv", ".zip", ".sqlite", ".db", ".html", ".xml")
_SCORES = {"predicted": pl.Float64(), "sentiment": pl.String()}


@dataclass(frozen=True)
class ExportResult:
    reviews: int
    format: str


def export(
    output: str | os.PathLike[str] | IO[bytes],
    sites: str | Sequence[str] | None = None,
    *,
    since: date | str | None = None,
    until: date | str | None = None,
    format: str | None = None,
    model: str | None = None,
    authors: bool = True,
    workspace: Workspace | None = None,
) -> ExportResult:
    """Write to a path, whole or not at all, or to an open binary file.

    The format is "jsonl", "csv" or "parquet"; by default the path's suffix decides, and ".gz" compresses.
    """
    workspace = workspace or Workspace()
    path = Path(output).expanduser() if isinstance(output, str | os.PathLike) else None
    if path:
        _check_target(path)  # before the store is open: closing a SQLite file drops all our locks on it
    format = _format(format, path)
    schema = pl.Schema({name: dtype for name, dtype in COLUMNS.items() if authors or name != "author"})
    written = 0

    def counted_batches(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        nonlocal written
        for batch in batches:
            yield batch.select(pl.col(name).cast(dtype) for name, dtype in schema.items())
            written += batch.height
            progress.info("Exported %s", counted(written, "review"))

    with workspace.open_store() as store, ExitStack() as files:
        selection = store.select(sites, since=since, until=until)
        batches = _batches(store, selection, schema.names(), model, workspace)
        if model is not None:
            schema.update(_SCORES)
        file = _open(path, files) if path else cast(IO[bytes], output)
        WRITERS[format](counted_batches(batches), schema, file)
    return ExportResult(written, format)


def _batches(
    store: Store, selection: Selection, columns: list[str], model: str | None, workspace: Workspace
) -> Iterator[pl.DataFrame]:
    if model is None:
        return store.batches(selection, columns)
    from reviewminer.api.models import load_model  # a plain export need not wait for Numba
    from reviewminer.api.scoring import scored_batches

    return scored_batches(store, selection, columns, load_model(model, workspace))


def _format(asked: str | None, path: Path | None) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix if path else ""
    if asked is None and suffix in _OTHER_FORMATS:
        raise UsageError(f"An export cannot be {suffix}; end the file's name in .jsonl, .csv or .parquet.")
    format = (asked or _FORMAT_OF_SUFFIX.get(suffix, "jsonl")).lower()
    if format not in WRITERS:
        raise UsageError(f"{asked!r} is not a format; choose from {', '.join(WRITERS)}.")
    return format


def _check_target(path: Path) -> None:
    if path.is_dir():
        raise UsageError(f"{path} is a folder; give --output a file's name.")
    if _is_part_of_database(path):
        raise UsageError(
            f"{path} belongs to a database, which an export would destroy; give --output another name."
        )


def _open(path: Path, files: ExitStack) -> IO[bytes]:
    file = files.enter_context(atomic_write(path))
    if path.suffix.lower() != ".gz":
        return file
    return cast(IO[bytes], files.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0)))


def _is_part_of_database(path: Path) -> bool:
    database = Path(re.sub(r"-(?:wal|shm|journal)$", "", str(path.resolve())))
    if not database.is_file():
        return False
    with database.open("rb") as file:
        return file.read(len(SQLITE_MAGIC)) == SQLITE_MAGIC
