"""Our own exports, which `import` reads back exactly."""

import io
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

import polars as pl

from reviewminer.sources.files.formulas import neutralised

Batches = Iterable[pl.DataFrame]
_PARQUET_GROUP_ROWS = 50_000


def write_json_lines(batches: Batches, schema: pl.Schema, file: IO[bytes]) -> None:
    for batch in batches:
        # Through a buffer, so that a closed pipe or a full disk is Python's own error and not Polars'.
        batch.write_ndjson(lines := io.BytesIO())
        file.write(lines.getbuffer())


def write_csv(batches: Batches, schema: pl.Schema, file: IO[bytes]) -> None:
    file.write(",".join(schema).encode() + b"\n")
    for batch in batches:
        batch.with_columns(neutralised(pl.col(pl.String))).write_csv(
            lines := io.BytesIO(), include_header=False
        )
        file.write(lines.getbuffer())


def write_parquet(batches: Batches, schema: pl.Schema, file: IO[bytes]) -> None:
    """Polars streams into Parquet only from files, so the batches wait in some."""
    with tempfile.TemporaryDirectory() as folder:
        parts = [Path(folder, "0")]
        schema.to_frame().write_ipc(parts[0])
        for batch in batches:
            parts.append(Path(folder, str(len(parts))))
            batch.write_ipc(parts[-1])
        whole = Path(folder, "whole")
        pl.scan_ipc(parts, glob=False).sink_parquet(whole, row_group_size=_PARQUET_GROUP_ROWS)
        with whole.open("rb") as written:
            shutil.copyfileobj(written, file)


WRITERS = {"jsonl": write_json_lines, "csv": write_csv, "parquet": write_parquet}
