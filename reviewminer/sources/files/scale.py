"""The scale of a column of ratings, judged from all of it."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from reviewminer.errors import SourceError, UsageError
from reviewminer.reviews.ratings import read_rating
from reviewminer.sources.files.cells import out_of
from reviewminer.sources.files.table import Table
from reviewminer.sources.files.vocabulary import compact

_IN_HEADER = re.compile(r"(?:\b([01]) ?(?:-|–|to) ?|/ ?|out.of.)(5|10|100)\b", re.I)
_NET_PROMOTER = re.compile(r"\bnps(?![a-z])|net.promoter", re.I)
_BEST_COLUMN = re.compile(
    r"(?:review)?(?:rating)?(?:bestrating|outof|max(?:rating|score)|(?:rating|score)(?:max|range|scale))"
)
_TYPED = re.compile(r"(?:(-?\d+(?:\.\d+)?) ?- ?)?(\d+(?:\.\d+)?)")


@dataclass(frozen=True)
class Scale:
    best: float = 5
    worst: float | None = None


def typed_scale(typed: str | float) -> Scale:
    """From "10" or "0-10"."""
    match = _TYPED.fullmatch(str(typed).strip())
    if not match or float(match[2]) <= float(match[1] or 1):
        raise UsageError(f"{typed!r} is not a scale; give the best rating or a range, such as 10 or 0-100.")
    return Scale(float(match[2]), float(match[1]) if match[1] else None)


def with_stated_scale(table: Table, column: str) -> str:
    """The ratings, joined to the column that gives the best possible one if the table has such."""
    tops = [name for name in table.columns if _BEST_COLUMN.fullmatch(compact(name)) and name != column]
    return table.join(f"{column} / {tops[0]}", [column, tops[0]], out_of) if tops else column


def check_one_scale(table: Table, column: str, source_column: str) -> None:
    """For a file read as ten-point: that it does not also hold a five-point platform."""
    highest: dict[str, float] = {}
    for frame in table.frames([source_column, column]):
        for source, value in frame.select(source_column, column).drop_nulls().unique().iter_rows():
            with suppress(ValueError):
                if (reading := read_rating(value)) and reading[1] is None:
                    highest[source] = max(highest.get(source, 0), reading[0])
    if low := sorted(source for source, number in highest.items() if number <= 5):
        raise SourceError(
            f"The ratings in {column!r} go up to 10, but those from {low[0]!r} only to 5; put each"
            " platform in a file of its own, or give --scale 10 if all are out of 10."
        )


def find_scale(table: Table, column: str) -> Scale:
    """A few high ratings among five-point ones are slips, which reject their rows."""
    if stated := _IN_HEADER.search(column):
        return typed_scale(f"{stated[1]}-{stated[2]}" if stated[1] else stated[2])
    if _NET_PROMOTER.search(column):
        return Scale(10, 0)
    written: Counter[str] = Counter()
    for values in table.values(column):
        written.update(dict(values.drop_nulls().alias("rating").value_counts().iter_rows()))
    bare: Counter[float] = Counter()
    tops: Counter[float] = Counter()
    for value, count in written.items():
        with suppress(ValueError):
            if reading := read_rating(value):
                number, top = reading
                (tops if top else bare)[top or number] += count
    if tops.total() > bare.total():
        return Scale(tops.most_common(1)[0][0])

    high = Counter({number: count for number, count in bare.items() if 5 < number <= 10})
    beyond = sum(count for number, count in bare.items() if 10 < number <= 100)
    total = bare.total()
    if beyond > 1 and beyond > total / 2:
        raise SourceError(f"The ratings in {column!r} go above 10; give their range, as in --scale 0-100.")
    low = sum(count for number, count in bare.items() if number < 1 and number != 0.5)
    if low and (max(bare) <= 1 or (max(bare) < 5 and low >= max(3, total / 20))):
        span = f"{min(bare):g}-{max(1, *bare):g}"
        raise SourceError(
            f"The ratings in {column!r} run from {min(bare):g} to {max(bare):g}, unlike stars;"
            f" give their range, as in --scale {span}, or leave them out with --column rating=."
        )
    share = high.total() / max(total, 1)
    if (high.total() > 1 and share >= 0.5 and max(high) >= 8) or (len(high) >= 3 and share >= 0.1):
        return Scale(10)
    if not high or (high.total() == 1 and total > 2) or (len(high) <= 2 and share <= 0.05):
        return Scale()
    raise SourceError(
        f"{high.total():,} of the {total:,} ratings in {column!r} are above 5, so the scale is unclear;"
        " give --scale 10, or --scale 5 to reject those rows."
    )
