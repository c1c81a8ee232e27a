"""The reviews within decoded JSON, at any depth, and their keys as columns. Dots join nested keys."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any

import polars as pl

from reviewminer.errors import SourceError
from reviewminer.sources import limits
from reviewminer.sources.files import vocabulary
from reviewminer.sources.files.table import LINE, Table, check_width, strings

Record = dict[str, Any]

TOO_DEEP = f"nested more than {limits.JSON_DEPTH} levels deep"
_LIST_ITEMS_READ = 2
MOST_KEYS = 200
_DOMAIN = re.compile(r"[\w.-]+\.(?!json)[a-z]{2,}", re.I)


def holds_reviews(record: object) -> bool:
    return isinstance(record, dict) and isinstance(record.get("reviews"), list)


def review_list(document: object) -> list[Any]:
    """Of all the lists in a document, those at the path that looks most like reviews, and its equals."""
    found: defaultdict[tuple[str, ...], list[Any]] = defaultdict(list)

    def visit(value: object, path: tuple[str, ...], parent: Record, depth: int) -> None:
        if depth > limits.JSON_DEPTH:
            raise SourceError(f"It is {TOO_DEEP}; export the reviews as a plain list.")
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
        names = columns_of([item for item in found[path][:50] if isinstance(item, dict)], lists=False)
        fields = {field for name in names for field, score in vocabulary.scores(name).items() if score >= 2}
        called_reviews = bool(path) and vocabulary.meanings(path[-1]) == {"review"}
        return (
            2 * len(fields & {"text", "rating"}) + ("date" in fields) + 2 * called_reviews,
            called_reviews,
            len(found[path]),
        )

    visit(document, (), {}, 0)
    if not found:
        return []
    ranks = {path: likeness(path) for path in found}
    best = max(ranks, key=ranks.__getitem__)
    beside = [path for path in found if path[:-1] == best[:-1] and path[-1:] not in ((), ("",))]
    alike = [path for path in beside if ranks[path][:2] == ranks[best][:2]]
    if best not in alike or len(alike) == 1:
        return found[best]
    # A list for each page, shop or verdict. Its key becomes a column.
    column = "site" if all(_DOMAIN.fullmatch(path[-1]) for path in alike) else "list"
    return [
        {column: path[-1]} | item if isinstance(item, dict) else item
        for path in alike
        for item in found[path]
    ]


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
    by_column = any(vocabulary.scores(key).keys() & {"text", "rating"} for key in list(value)[:MOST_KEYS])
    if not by_column:
        return parts if isinstance(parts[0], dict) and not any(map(vocabulary.scores, value)) else []
    if isinstance(parts[0], list):
        even = len(parts) > 1 and len(set(map(len, parts))) == 1
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)] if even else []
    indexed = all(key.isdecimal() for key in parts[0])
    return [{name: column.get(key) for name, column in value.items()} for key in parts[0]] if indexed else []


def record_chunk(table: Table, numbers: Sequence[int], records: Sequence[Any]) -> pl.DataFrame:
    if set(map(type, records)) - {dict}:
        for number, record in zip(numbers, records, strict=True):
            if not isinstance(record, dict):
                table.reject(number, "it is not a JSON object")
        numbers = [
            number for number, record in zip(numbers, records, strict=True) if isinstance(record, dict)
        ]
        records = [record for record in records if isinstance(record, dict)]
    columns = columns_of(records)
    names = strings(list(columns)).str.replace_all("\0", "")
    return pl.DataFrame(
        {LINE: pl.Series(numbers, dtype=pl.Int64), **dict(zip(names, columns.values(), strict=True))}
    )


def columns_of(
    records: Sequence[Record], prefix: str = "", depth: int = 0, lists: bool = True
) -> dict[str, pl.Series]:
    if depth > limits.JSON_DEPTH:
        raise SourceError(f"It is {TOO_DEEP}; export the reviews as a plain list.")
    keys = dict.fromkeys(chain.from_iterable(records))
    if depth and len(keys) > MOST_KEYS:  # these keys are data, not the names of columns
        return {}
    check_width(len(keys))
    columns: dict[str, pl.Series] = {}
    for key in keys:
        values = [record.get(key) for record in records]
        kinds = set(map(type, values))
        if kinds & {dict, list}:
            nested = [_as_record(value, lists) for value in values]
            columns |= columns_of(nested, f"{prefix}{key}.", depth + 1, lists)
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
