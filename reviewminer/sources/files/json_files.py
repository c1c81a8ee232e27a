"""JSON lines, streamed, and JSON documents."""

import json
import re
from collections.abc import Iterator
from itertools import chain

import polars as pl

from reviewminer.errors import SourceError
from reviewminer.sources import limits
from reviewminer.sources.files.json_records import (
    MOST_KEYS,
    TOO_DEEP,
    columns_of,
    holds_reviews,
    record_chunk,
    review_list,
)
from reviewminer.sources.files.streams import Stream
from reviewminer.sources.files.table import (
    CHUNK_ROWS,
    CODE_FENCE,
    LINE,
    NotReviews,
    Table,
)

# Numbers stay as they were written, so a long id loses no digits.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
_RECORD_LINE = re.compile(r"^\{.*\}[ \t,]*$", re.M)
_COMMENT_LINE = re.compile(rf"^[ \t]*(?:{CODE_FENCE}|//|#)[^\r\n]*", re.M)
_PLAIN_KEY = re.compile(r"[\w ]{1,60}")
# Surrogates are left to Python, which can mend half of a pair.
_SCALAR = (
    r'(?:"(?:[^"\\\n]|\\[^u\n]|\\u[^dD]|\\u[dD][89abAB]..\\u[dD][c-fC-F])*"'
    r"|-?[0-9]{1,18}(?:\.[0-9]+)?|true|false|null)"
)
# Polars gives a nested value back as JSON, but with its backslashes no longer doubled.
_INNER = _SCALAR.replace(r"\\[^u\n]", r"\\[^u\n\\]")
_SPACE = re.compile(r"[\s,]*")


def read_json(stream: Stream) -> Table:
    head = without_comments(stream.decode(stream.head).replace("\r", "\n"))
    first, _, others = head.strip().partition("\n")
    opens_document = first.startswith("[") or first.rstrip().endswith(("{", "[", ":"))
    if not opens_document and _RECORD_LINE.search(others):
        table = Table(keyed=True)
        return table.fill(_line_chunks(table, stream))
    text = without_comments(stream.decode(stream.whole(limits.WHOLE_FILE_BYTES)))
    table = Table("record", keyed=True)
    return table.fill(_document_chunks(table, text))


def without_comments(text: str) -> str:
    """Whole lines only, which no JSON string can span; the lines keep their numbers."""
    return _COMMENT_LINE.sub("", text)


def _line_chunks(table: Table, stream: Stream) -> Iterator[pl.DataFrame]:
    number = 0
    keys: dict[str, bool] = {}  # whether each holds lists or objects
    for text in stream.texts():
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if (chunk := _read_familiar(text, keys)) is not None and chunk.width:
            yield chunk.with_columns(pl.int_range(number + 1, number + 1 + chunk.height).alias(LINE))
            number += chunk.height
            continue
        numbers, records = [], []
        for line in text.removesuffix("\n").split("\n"):
            number += 1
            try:
                if line := line.strip("\ufeff \t,"):
                    records.append(_DECODER.decode(line))
                    numbers.append(number)
            except json.JSONDecodeError as error:
                if without_comments(line):
                    table.reject(number, f"it is not valid JSON ({error.msg.removesuffix(' at')})")
            except RecursionError:
                table.reject(number, f"it is {TOO_DEEP}")
        if records and holds_reviews(records[0]):  # a page of reviews on each line
            pages = [review_list(record) for record in records]
            numbers = [number for number, page in zip(numbers, pages, strict=True) for _ in page]
            records = list(chain.from_iterable(pages))
        yield record_chunk(table, numbers, records)
        met = {
            key: value
            for record in records
            if isinstance(record, dict)
            for key, value in record.items()
            if value is not None or key not in keys
        }
        keys |= {key: isinstance(met[key], dict | list) for key in met if _PLAIN_KEY.fullmatch(key)}


def _read_familiar(text: str, keys: dict[str, bool]) -> pl.DataFrame | None:
    """Polars is several times as fast, where each line has only keys that we have met, in the same shapes."""
    if not 0 < len(keys) <= MOST_KEYS:
        return None
    nested = [key for key in keys if keys[key]]
    pair = rf'"(?:{"|".join(key for key in keys if not keys[key])})": ?{_SCALAR}'
    if nested:
        pair = rf'(?:{pair}|"(?:{"|".join(nested)})": ?(?:null|{_nest(_nest(_INNER), _INNER)}))'
    if not pl.Series([text]).str.contains(rf"\A(?:\{{{pair}(?:, ?{pair})*\}}\n)+\z").item():
        return None
    try:
        frame = pl.read_ndjson(text.encode(), schema=dict.fromkeys(keys, pl.String))
        inner = [column for key in nested for column in _unnested(frame.get_column(key))]
    except (pl.exceptions.PolarsError, json.JSONDecodeError):
        return None
    columns = {column.name: column for column in frame if not keys[column.name]}
    return pl.DataFrame(columns | dict(inner))


def _nest(*kinds: str) -> str:
    """The pattern of a list or an object of such values."""
    value = f"(?:{'|'.join(kinds)})"
    return rf"[\[{{](?:{value}(?:[,:] ?{value})*)?[\]}}]"


def _unnested(written: pl.Series) -> Iterator[tuple[str, pl.Series]]:
    """The columns within a column of JSON, decoding each distinct value once."""
    distinct = written.drop_nulls().unique().sort()
    records = [{written.name: value} for value in _DECODER.decode(f"[{','.join(distinct.to_list())}]")]
    positions = written.rank("dense") - 1
    return ((name, cells.gather(positions)) for name, cells in columns_of(records).items())


def _document_chunks(table: Table, text: str) -> Iterator[pl.DataFrame]:
    documents, position = [], 0
    try:
        while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            document, position = _DECODER.raw_decode(text, position)
            documents.append(document)
    except json.JSONDecodeError as error:
        raise SourceError(
            f"It is not valid JSON ({error.msg.removesuffix(' at')}, line {error.lineno});"
            " mend it or export it again."
        ) from error
    except RecursionError:
        raise SourceError(f"It is {TOO_DEEP}; export the reviews as a plain list.") from None
    records = [record for record in review_list(documents) if not holds_reviews(record)]
    if not records:
        raise NotReviews("It holds no list of records; give a JSON file with an object for each review.")
    for start in range(0, len(records), CHUNK_ROWS):
        part = records[start : start + CHUNK_ROWS]
        yield record_chunk(table, range(start + 1, start + 1 + len(part)), part)
