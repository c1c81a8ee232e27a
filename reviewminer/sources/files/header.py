"""Finding the header among a sheet's first rows, under any titles and empty rows."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import median_high

from reviewminer.sources.files import vocabulary
from reviewminer.sources.files.table import check_width

HEAD_ROWS = 100
_VALUE = re.compile(r"[-+]?\d[\d\s.,:/+TZ-]*$|[★☆⭐]+$|https?://|.{200}", re.S)
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Header:
    names: list[str]
    rows_above_data: int
    present: bool
    fields_named: int = 0


def find_header(rows: Sequence[Sequence[str]], asked_for: Collection[str] = ()) -> Header:
    """`asked_for` holds the headers that the user named, which need not mean anything to us."""
    filled = {
        index: cells
        for index, row in enumerate(rows)
        if (cells := [cell.strip() for cell in row if cell.strip()])
    }
    if not filled:
        return Header([], len(rows), present=False)
    check_width(max(map(len, rows)))
    usual = median_high(map(len, filled.values()))
    labels = [index for index, cells in filled.items() if _are_labels(cells)]
    named = {index: _fields_named(filled[index], asked_for) for index in labels}
    best = max(labels, key=lambda index: (named[index], len(filled[index]) > 1), default=None)
    if best is not None and (named[best] >= 2 or (named[best] and usual == 1)):
        return _header_at(rows, best, named[best])

    # In a language we do not know, the header is the last row of words above the first row of values.
    start = next(
        index for index, cells in filled.items() if index not in labels or len(cells) >= min(usual, 2)
    )
    values_start = next((index for index in filled if index not in labels), None)
    if start in labels:
        unlike_the_rest = values_start is not None and len(labels) <= max(start + 1, len(filled) / 2)
        if named[start] or unlike_the_rest or _lacks_digits(rows, start):
            return _header_at(rows, start, named[start])
    width = max(len(rows[index]) for index in filled)
    return Header(_distinct_names([""] * width), start, present=False)


def _are_labels(cells: Sequence[str]) -> bool:
    numbered_by_pandas = len(cells) > 1 and cells == [str(number) for number in range(len(cells))]
    values = sum(bool(_VALUE.match(cell)) for cell in cells)
    return numbered_by_pandas or values <= len(cells) // 8


def _lacks_digits(rows: Sequence[Sequence[str]], index: int) -> bool:
    """Whether some column has words here and a number in every row below, such as "4 stars"."""
    for position, cell in enumerate(rows[index]):
        below = [row[position] for row in rows[index + 1 :] if len(row) > position and row[position].strip()]
        if below and cell.strip() and not _DIGIT.search(cell) and all(map(_DIGIT.search, below)):
            return True
    return False


def _fields_named(cells: Sequence[str], asked_for: Collection[str]) -> int:
    wanted = {vocabulary.compact(name) for name in asked_for if not name.isdecimal()} - {""}
    fields = {field for cell in cells for field, score in vocabulary.scores(cell).items() if score >= 2.5}
    plain_cells = sum(max(vocabulary.scores(cell).values(), default=0) >= 2.5 for cell in cells)
    return min(len(fields), plain_cells) + 2 * sum(vocabulary.compact(cell) in wanted for cell in cells)


def _header_at(rows: Sequence[Sequence[str]], index: int, named: int) -> Header:
    return Header(_distinct_names(rows[index]), index + 1, present=True, fields_named=named)


def _distinct_names(cells: Sequence[str]) -> list[str]:
    uses: Counter[str] = Counter()
    names = []
    for position, cell in enumerate(cells, 1):
        name = " ".join(cell.replace("\0", "").replace("\ufeff", "").split())
        names.append(f"{name} (column {position})".lstrip() if not name or uses[name] else name)
        uses[name] += 1
    return names
