"""CSV and its kin, streamed. Polars reads the blocks that are flawless, and `csv` goes through the rest."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import polars as pl

from reviewminer.sources import limits
from reviewminer.sources.files.header import HEAD_ROWS, Header, find_header
from reviewminer.sources.files.streams import Stream
from reviewminer.sources.files.table import CODE_FENCE, LINE, Table, chunk_of

_DELIMITERS = ",;\t|"
_HEAD_CHARACTERS = 300_000
_CELL_CHARACTERS = 20 * limits.REVIEW_CHARACTERS
_WIDEST_FOR_POLARS = 200
_ESCAPED_QUOTE = re.compile(r'\\"[^",;\t|\r\n]')
_DOUBLED_QUOTE = re.compile(r'[^\\",;\t|\r\n]""')


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    backslashes: bool = False  # quotes are written \" as databases do

    def records(self, lines: list[str], final: bool) -> Iterator[tuple[int, int, list[str] | None]]:
        """Each record's first line, the line after its last, and its cells (None if a quote is left open).

        Unless these are the file's `final` lines, a record that runs past them is left out.
        """
        start = 0
        while start < len(lines):
            offset = start
            reader = csv.reader(
                map(lines.__getitem__, range(start, len(lines))), delimiter=self.delimiter, strict=True,
                skipinitialspace=True, escapechar="\\" if self.backslashes else None,
            )  # fmt: skip
            try:
                for cells in reader:
                    yield start, offset + reader.line_num, cells
                    start = offset + reader.line_num
            except csv.Error as error:
                if not final and "end of data" in str(error):
                    return
                # Only this line is spent: an open quote must not swallow the rows below it.
                yield start, start + 1, self._as_typed(lines[start])
                start += 1

    def _as_typed(self, line: str) -> list[str] | None:
        """A line whose quotes were typed as part of its text, and not doubled."""
        mark = re.escape(self.delimiter)
        cells = re.findall(rf' *"(.*?)" *{mark}|([^{mark}]*){mark}', line.rstrip("\r\n") + self.delimiter)
        left_open = any(bare.lstrip().startswith('"') and bare.count('"') % 2 for _, bare in cells)
        if left_open and self.delimiter != "\t":  # tab-separated files often know no quoting
            return None
        return [quoted.replace('""', '"') or bare for quoted, bare in cells]


def read_delimited(stream: Stream, asked_for: Collection[str]) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), _CELL_CHARACTERS))
    table = Table(delimited=True)
    return table.fill(_Reader(table, stream.texts(), asked_for).chunks())


class _Reader:
    def __init__(self, table: Table, texts: Iterator[str], asked_for: Collection[str]) -> None:
        self._table = table
        first = next(texts, "")
        head = _lines(first[:_HEAD_CHARACTERS])
        self._dialect, header, above = _sniff(head, len(first) <= _HEAD_CHARACTERS, asked_for)
        self._names = table.columns = header.names
        table.has_header = header.present
        self._texts = chain([first[sum(map(len, head[:above])) :]], texts)
        self._line = above + 1

    def chunks(self) -> Iterator[pl.DataFrame]:
        rest = ""
        for text in self._texts:
            text = rest + text
            if self._is_flawless(records := _whole_records(text)):
                yield self._read_flawless(records)
                text = text[len(records) :]
            chunk, rest = self._read_carefully(text, final=False)
            if chunk.height:
                yield chunk
        yield self._read_carefully(rest, final=True)[0]

    def _is_flawless(self, text: str) -> bool:
        """Whether every record has each cell and quote in its place."""
        if self._dialect.backslashes or not 1 < len(self._names) <= _WIDEST_FOR_POLARS:
            return False
        mark = rf"\x{ord(self._dialect.delimiter):02x}"
        cell = rf'(?:"(?:[^"]|"")*"|[^"\r\n{mark}]*)'
        record = rf"{cell}(?:{mark}{cell}){{{len(self._names) - 1}}}\r?\n"
        return bool(pl.Series([text]).str.contains(rf"\A(?:{record})+\z").item())

    def _read_flawless(self, text: str) -> pl.DataFrame:
        frame = pl.read_csv(
            b"\n".join([self._dialect.delimiter.encode() * (len(self._names) - 1), text.encode()]),
            has_header=False, skip_lines=1, separator=self._dialect.delimiter,
            schema={str(position): pl.String for position in range(len(self._names))},
        ).fill_null("")  # fmt: skip
        spans = (
            frame.select(pl.sum_horizontal(pl.all().str.count_matches(r"\r\n?|\n")) + 1)
            .to_series()
            .cast(pl.Int64)
        )
        lines = spans.cum_sum() - spans + self._line
        self._line += int(spans.sum())
        return pl.DataFrame({LINE: lines, **dict(zip(self._names, frame, strict=True))})

    def _read_carefully(self, text: str, final: bool) -> tuple[pl.DataFrame, str]:
        """A chunk, and the text of a record that the next block finishes. Missing cells are null."""
        lines, width = _lines(text), len(self._names)
        numbers: list[int] = []
        rows: list[list[str] | list[str | None]] = []
        end = 0
        for start, end, cells in self._dialect.records(lines, final):  # noqa: B007
            if cells is None:
                self._table.reject(
                    self._line + start, "a quote is opened and never closed, or a cell is far too long"
                )
            elif len(cells) > width and any(map(str.strip, cells[width:])):
                self._table.reject(
                    self._line + start, f"it has {len(cells)} cells where {width} are expected"
                )
            elif cells and not cells[0].startswith(CODE_FENCE):
                numbers.append(self._line + start)
                rows.append(cells if len(cells) == width else [*cells, *[None] * width][:width])
        self._line += end
        return chunk_of(self._names, numbers, rows), "".join(lines[end:])


def _whole_records(text: str) -> str:
    """Without a last record whose quoted cell runs on past the text."""
    end, quotes = len(text), text.count('"')
    while quotes % 2:
        start = text.rfind("\n", 0, text.rfind('"', 0, end)) + 1
        end, quotes = start, quotes - text.count('"', start, end)
    return text[:end]


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _sniff(lines: list[str], final: bool, asked_for: Collection[str]) -> tuple[_Dialect, Header, int]:
    """The dialect that gives the best header and the most even rows, and the lines above the data."""
    text = "".join(lines)
    dialects = [_Dialect(delimiter) for delimiter in _DELIMITERS if delimiter in text + ",\t"]
    if _ESCAPED_QUOTE.search(text) and not _DOUBLED_QUOTE.search(text):
        dialects = [_Dialect(dialect.delimiter, backslashes=True) for dialect in dialects] + dialects
    trials = []
    for dialect in dialects:
        records = list(islice(dialect.records(lines, final), 10 * HEAD_ROWS))
        rows = [cells or [] for _, _, cells in records]
        header = find_header(rows[:HEAD_ROWS], asked_for)
        widths = Counter(len(row) for row in rows[header.rows_above_data :] if row)
        divides, named = len(header.names) > 1, header.fields_named
        evenness = widths[len(header.names)] / max(widths.total(), 1) if divides or named else 0
        is_table = divides and evenness > (0.5 if named >= 2 else 0.7)
        rank = (is_table and named >= 2, named >= 2, is_table, named, evenness)
        above = records[header.rows_above_data - 1][1] if header.rows_above_data else 0
        trials.append((rank, dialect, header, above))
    return max(trials, key=lambda trial: trial[0])[1:]
