"""A file's rows as text, kept so that every decision can rest on the whole file."""

import io
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO

import polars as pl

from reviewminer.errors import SourceError
from reviewminer.messages import progress
from reviewminer.reviews.ratings import BLANKS
from reviewminer.sources import limits

LINE = "\0line"
"""The column of line numbers, under a name that no header can have."""
UNDECODABLE = "\ufdd0"
"""A Unicode noncharacter, standing for bytes that the file's encoding does not allow."""
CODE_FENCE = "```"
"""Comes along with data copied out of a chat or a wiki."""
CHUNK_ROWS = 20_000
_CHUNK_BYTES = 12_000_000
_MEMORY_BYTES = 32_000_000
_SAMPLE_SIZE = 1_000
_REJECTIONS_KEPT = 1_000

Joiner = Callable[..., pl.Expr]
Kept = pl.Series | tuple[int, int]  # in memory, or its offset and length in the temporary file


class NotReviews(SourceError):
    """The file is something else, so a folder's import passes over it."""


class CutShort(SourceError):
    """The file ends too soon. What came before is sound."""


@dataclass(frozen=True)
class Rejection:
    line: int | None  # None on a page
    reason: str
    unit: str = "line"  # a sheet has rows, and a JSON document records

    def __str__(self) -> str:
        return f"{self.unit} {self.line}: {self.reason}" if self.line else self.reason


class Table:
    """Chunks of string columns. Past a size they wait in a temporary file, which leaves no trace."""

    def __init__(
        self, unit: str = "line", *, sheet: str | None = None, delimited: bool = False, keyed: bool = False
    ) -> None:
        self._unit = unit
        self.sheet = sheet
        self.columns: list[str] = []
        self.has_header = True
        self.delimited = delimited  # a null cell is one that its row stops short of
        self.keyed = keyed  # each record names its own fields, so there are no headers or empty rows
        self.height = 0
        self.cut_short: str | None = None
        self.rejected = 0
        self.rejections: list[Rejection] = []
        self._chunks: list[dict[str, Kept]] = []
        self._joined: dict[str, tuple[Sequence[str], Joiner]] = {}
        self._samples: dict[str, pl.Series] = {}
        self._bytes = 0
        self._spill: IO[bytes] | None = None

    def fill(self, chunks: Iterator[pl.DataFrame]) -> "Table":
        waiting: list[pl.DataFrame] = []
        try:
            for chunk in read_ahead(chunks):
                waiting.append(chunk)
                size = sum(part.estimated_size() for part in waiting)
                if sum(map(len, waiting)) >= CHUNK_ROWS or size > _CHUNK_BYTES:
                    self._add(waiting)
                    waiting = []
        except CutShort as error:
            self.cut_short = str(error)
        if waiting:
            self._add(waiting)
        return self

    def reject(self, line: int, reason: str) -> None:
        self.rejected += 1
        self.rejections.append(Rejection(line, reason, self._unit))
        if len(self.rejections) > 2 * _REJECTIONS_KEPT:
            self.rejections = self.first_rejections()

    def first_rejections(self) -> list[Rejection]:
        return sorted(self.rejections, key=lambda rejection: rejection.line or 0)[:_REJECTIONS_KEPT]

    def join(self, name: str, columns: Sequence[str], joiner: Joiner) -> str:
        """Let `name` stand for one column made from several."""
        self._joined[name] = columns, joiner
        return name

    def other_than(self, names: Iterable[str]) -> list[str]:
        """The columns that are neither among these nor joined into one of them."""
        taken = {part for name in names for part in self._parts_of(name)}
        return [column for column in self.columns if column not in taken]

    def _parts_of(self, name: str) -> Sequence[str]:
        return self._joined[name][0] if name in self._joined else [name]

    def frames(self, columns: Iterable[str]) -> Iterator[pl.DataFrame]:
        """Each chunk's line numbers and these columns, null where the chunk lacks one."""
        wanted = list(dict.fromkeys(columns))
        for chunk in self._chunks:
            lines = self._load(chunk[LINE])
            yield pl.DataFrame(
                {LINE: lines, **{name: self._cells(chunk, name, len(lines)) for name in wanted}}
            )

    def values(self, column: str) -> Iterator[pl.Series]:
        return (frame.get_column(column) for frame in self.frames([column]))

    def sample(self, column: str) -> pl.Series:
        """Values that are not blank, spread over the first chunks that have enough of them."""
        if column not in self._samples:
            found = pl.Series(dtype=pl.String)
            for values in self.values(column):
                values = values.filter(values != "")
                values = values.gather_every(len(values) // _SAMPLE_SIZE + 1).str.strip_chars()
                found.append(values.filter(~values.str.head(8).str.to_lowercase().is_in(BLANKS)))
                if len(found) >= _SAMPLE_SIZE // 3:
                    break
            self._samples[column] = found
        return self._samples[column]

    def first_rows(self, *columns: str) -> pl.DataFrame:
        """Those of the first chunk that have all these columns."""
        return next(self.frames(columns), pl.DataFrame()).drop_nulls()

    def last_row(self) -> tuple[int | None, dict[str, str]]:
        """The line of the last row that is not empty, and its cells that are not."""
        for chunk in reversed(self._chunks):
            rows = pl.DataFrame({name: self._load(kept) for name, kept in chunk.items()})
            for row in rows.reverse().iter_rows(named=True):
                line = row.pop(LINE)
                if cells := {name: cell.strip() for name, cell in row.items() if cell and cell.strip()}:
                    return line, cells
        return None, {}

    def close(self) -> None:
        if self._spill:
            self._spill.close()

    def _add(self, parts: list[pl.DataFrame]) -> None:
        chunk = pl.concat(parts, how="diagonal")
        self.columns = [name for name in dict.fromkeys([*self.columns, *chunk.columns]) if name != LINE]
        check_width(len(self.columns))
        self.height += chunk.height
        self._bytes += int(chunk.estimated_size())
        self._chunks.append({column.name: self._keep(column) for column in chunk})
        progress.info("Read %s rows", f"{self.height:,}")

    def _keep(self, column: pl.Series) -> Kept:
        if self._bytes <= _MEMORY_BYTES:
            return column
        self._spill = self._spill or tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        start = self._spill.seek(0, io.SEEK_END)
        column.to_frame("cells").write_ipc(self._spill)
        return start, self._spill.tell() - start

    def _cells(self, chunk: dict[str, Kept], name: str, height: int) -> pl.Series:
        if name in self._joined:
            parts, joiner = self._joined[name]
            return pl.select(
                joiner(*(pl.lit(self._cells(chunk, part, height)) for part in parts))
            ).to_series()
        if name in chunk:
            return self._load(chunk[name])
        return pl.Series(dtype=pl.String).extend_constant(None, height)

    def _load(self, kept: Kept) -> pl.Series:
        if isinstance(kept, pl.Series):
            return kept
        assert self._spill
        self._spill.seek(kept[0])
        return pl.read_ipc(self._spill.read(kept[1])).to_series()


def read_ahead(frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Make the next frame on another core while the caller works on this one."""
    with ThreadPoolExecutor(1) as worker:
        coming = worker.submit(next, frames, None)
        while (frame := coming.result()) is not None:
            coming = worker.submit(next, frames, None)
            yield frame


def check_width(columns: int) -> None:
    if columns > limits.COLUMN_COUNT:
        raise NotReviews(f"It has more than {limits.COLUMN_COUNT:,} columns; save just the reviews' own.")


def strings(values: Sequence[str | None]) -> pl.Series:
    try:
        return pl.Series(values, dtype=pl.String)
    except UnicodeEncodeError:  # half of an emoji, as JSON can spell it
        mended = [
            text and text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for text in values
        ]
        return pl.Series(mended, dtype=pl.String)


def chunk_of(
    names: Sequence[str], lines: Sequence[int], rows: Sequence[Sequence[str | None]]
) -> pl.DataFrame:
    """Rows that are all as wide as `names`."""
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return pl.DataFrame(
        {LINE: pl.Series(lines, dtype=pl.Int64), **dict(zip(names, map(strings, columns), strict=True))}
    )


def each_distinct(values: pl.Series, function: Callable[[str], object], dtype: pl.DataType) -> pl.Series:
    """Apply a function once to each distinct value. Nulls stay null."""
    distinct = values.drop_nulls().unique()
    results = pl.Series([function(value) for value in distinct.to_list()], dtype=dtype)
    return values.replace_strict(distinct, results, default=None, return_dtype=dtype)
