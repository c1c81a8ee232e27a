"""JSON lines, streamed, and JSON documents with their reviews at any depth. Dots join nested keys."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import polars as pl

from reviewminer.errors import SourceError
from reviewminer.sources import limits
from reviewminer.sources.files import vocabulary
from reviewminer.sources.files.streams import Stream
from reviewminer.sources.files.table import (
    CHUNK_ROWS,
    CODE_FENCE,
    LINE,
    NotReviews,
    Table,
    check_width,
    strings,
)

Record = dict[str, Any]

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
_SPACE = re.compile(r"[\s,]*")
_TOO_DEEP = f"nested more than {limits.JSON_DEPTH} levels deep"
_LIST_ITEMS_READ = 2
_NESTED_KEYS_READ = 200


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
    keys: list[str] = []
    for text in stream.texts():
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if (flat := _read_flat(text, keys)) is not None:
            yield flat.with_columns(pl.int_range(number + 1, number + 1 + flat.height).alias(LINE))
            number += flat.height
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
                table.reject(number, f"it is {_TOO_DEEP}")
        if records and _holds_reviews(records[0]):  # a page of reviews on each line
            pages = [_review_list(record) for record in records]
            numbers = [number for number, page in zip(numbers, pages, strict=True) for _ in page]
            records = list(chain.from_iterable(pages))
        yield (chunk := _chunk(table, numbers, records))
        keys = [key for key in dict.fromkeys(keys + chunk.columns) if _PLAIN_KEY.fullmatch(key)]


def _read_flat(text: str, keys: list[str]) -> pl.DataFrame | None:
    """Polars is several times as fast, where every line is a flat object of keys that we have met."""
    if not 0 < len(keys) <= _NESTED_KEYS_READ:
        return None
    pair = rf'"(?:{"|".join(keys)})": ?{_SCALAR}'
    if pl.Series([text]).str.contains(rf"\A(?:\{{{pair}(?:, ?{pair})*\}}\n)+\z").item():
        with suppress(pl.exceptions.PolarsError):
            return pl.read_ndjson(text.encode(), schema=dict.fromkeys(keys, pl.String))
    return None


def _holds_reviews(record: object) -> bool:
    return isinstance(record, dict) and isinstance(record.get("reviews"), list)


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
        raise SourceError(f"It is {_TOO_DEEP}; export the reviews as a plain list.") from None
    records = [record for record in _review_list(documents) if not _holds_reviews(record)]
    if not records:
        raise NotReviews("It holds no list of records; give a JSON file with an object for each review.")
    for start in range(0, len(records), CHUNK_ROWS):
        part = records[start : start + CHUNK_ROWS]
        yield _chunk(table, range(start + 1, start + 1 + len(part)), part)


def _review_list(document: object) -> list[Any]:
    """Of all the lists in a document, those at the one path that looks most like reviews."""
    found: defaultdict[tuple[str, ...], list[Any]] = defaultdict(list)

    def visit(value: object, path: tuple[str, ...], parent: Record, depth: int) -> None:
        if depth > limits.JSON_DEPTH:
            raise SourceError(f"It is {_TOO_DEEP}; export the reviews as a plain list.")
        if isinstance(value, dict):
            if rows := _rows_within(value):
                visit(rows, (*path, ""), parent, depth + 1)
            for key, inner in value.items():
                if isinstance(inner, dict | list):
                    visit(inner, (*path, key), value, depth + 1)
        elif isinstance(value, list):
            if any(isinstance(item, dict) for item in value):
                context = _context(parent)
                found[path] += (
                    context | item if context and isinstance(item, dict) else item for item in value
                )
            for item in value:
                if isinstance(item, dict | list):
                    visit(item, path, parent, depth + 1)

    def likeness(path: tuple[str, ...]) -> tuple[int, bool, int]:
        names = _columns([item for item in found[path][:50] if isinstance(item, dict)], lists=False)
        fields = {field for name in names for field, score in vocabulary.scores(name).items() if score >= 2}
        called_reviews = bool(path) and vocabulary.meanings(path[-1]) == {"review"}
        return (
            2 * len(fields & {"text", "rating"}) + ("date" in fields) + 2 * called_reviews,
            called_reviews,
            len(found[path]),
        )

    visit(document, (), {}, 0)
    return found[max(found, key=likeness)] if found else []


def _context(parent: Record) -> Record:
    """What the object round a list of reviews says they are about."""
    context = {}
    for key, value in parent.items():
        words = vocabulary.meanings(key)
        if words & {"business", "product", "site", "asin"} and not isinstance(value, list):
            context[key] = value
        elif words in ({"name"}, {"title"}) and isinstance(value, str):
            context[f"parent.{key}"] = value
    return context


def _rows_within(value: Record) -> list[Any]:
    """The rows of a table that is kept by column, or by id, as pandas and Firebase write them."""
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        return [dict(zip(names, row, strict=False)) for row in value["data"] if isinstance(row, list)]
    parts = list(value.values())
    if (
        not parts
        or not isinstance(parts[0], dict | list)
        or any(type(part) is not type(parts[0]) for part in parts)
    ):
        return []
    by_column = any(
        vocabulary.scores(key).keys() & {"text", "rating"} for key in list(value)[:_NESTED_KEYS_READ]
    )
    if not by_column:
        return parts if isinstance(parts[0], dict) and not any(map(vocabulary.scores, value)) else []
    if isinstance(parts[0], list):
        even = len(parts) > 1 and len(set(map(len, parts))) == 1
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)] if even else []
    indexed = all(key.isdecimal() for key in parts[0])
    return [{name: column.get(key) for name, column in value.items()} for key in parts[0]] if indexed else []


def _chunk(table: Table, numbers: Sequence[int], records: Sequence[Any]) -> pl.DataFrame:
    if set(map(type, records)) - {dict}:
        for number, record in zip(numbers, records, strict=True):
            if not isinstance(record, dict):
                table.reject(number, "it is not a JSON object")
        numbers = [
            number for number, record in zip(numbers, records, strict=True) if isinstance(record, dict)
        ]
        records = [record for record in records if isinstance(record, dict)]
    columns = _columns(records)
    names = strings(list(columns)).str.replace_all("\0", "")
    return pl.DataFrame(
        {LINE: pl.Series(numbers, dtype=pl.Int64), **dict(zip(names, columns.values(), strict=True))}
    )


def _columns(
    records: Sequence[Record], prefix: str = "", depth: int = 0, lists: bool = True
) -> dict[str, pl.Series]:
    if depth > limits.JSON_DEPTH:
        raise SourceError(f"It is {_TOO_DEEP}; export the reviews as a plain list.")
    keys = dict.fromkeys(chain.from_iterable(records))
    if depth and len(keys) > _NESTED_KEYS_READ:  # these keys are data, not the names of columns
        return {}
    check_width(len(keys))
    columns: dict[str, pl.Series] = {}
    for key in keys:
        values = [record.get(key) for record in records]
        kinds = set(map(type, values))
        if kinds & {dict, list}:
            nested = [_as_record(value, lists) for value in values]
            columns |= _columns(nested, f"{prefix}{key}.", depth + 1, lists)
        if kinds - {str, type(None)}:
            values = list(map(_as_text, values))
        if kinds - {dict, type(None)} or dict not in kinds:
            columns[prefix + key] = strings(values)
    return columns


def _as_record(value: object, lists: bool) -> Record:
    if lists and isinstance(value, list):
        return {
            str(index): item for index, item in enumerate(value[:_LIST_ITEMS_READ]) if isinstance(item, dict)
        }
    return value if isinstance(value, dict) else {}


def _as_text(value: object) -> str | None:
    if isinstance(value, list):  # paragraphs
        return "\n".join(item for item in value if isinstance(item, str))
    return None if value is None or isinstance(value, dict) else str(value)
