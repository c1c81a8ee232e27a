"""Choosing the column for each field of a review, from names and values together."""

from collections.abc import Mapping
from itertools import islice

import polars as pl

from reviewminer.errors import SourceError, UsageError
from reviewminer.reviews.batch import COLUMNS
from reviewminer.reviews.dates import parse_dates
from reviewminer.sources.files import cells, evidence, vocabulary
from reviewminer.sources.files.layouts import Layout
from reviewminer.sources.files.scoring import column_scores
from reviewminer.sources.files.table import NotReviews, Table

# In the order they choose: a column goes to one field only.
FIELDS = (
    "rating", "text", "title", "date", "edited", "reply", "source", "site", "source_id", "product", "author",
    "url", "helpful", "verified",
)  # fmt: skip
_WEIGHTY = ("rating", "text", "title", "date", "reply", "site")
_ALIASES = {"id": "source_id", "stars": "rating", "link": "url"}
_LEAST_SCORES = {"site": 2, "source_id": 2, "title": 2, "author": 1.5}


class ColumnNotFound(UsageError):
    """`--column` names something that this table lacks."""


def checked_choices(columns: Mapping[str, str | int | None]) -> dict[str, str]:
    """The user's choices by field; an empty one leaves its field out."""
    choices = {}
    for typed, column in columns.items():
        field = _ALIASES.get(typed.strip().lower(), typed.strip().lower())
        if field not in FIELDS:
            raise UsageError(f"{typed!r} is not a field of a review; choose from {', '.join(FIELDS)}.")
        choices[field] = "" if column is None else str(column).strip()
    return choices


def choose_columns(
    table: Table, layout: Layout, choices: Mapping[str, str], notes: list[str]
) -> dict[str, str]:
    """The column for each field that has one. What the user should know is added to `notes`."""
    chosen = {field: _find(table, field, typed) for field, typed in choices.items() if typed}
    if layout.ours:
        chosen = {name: name for name in table.columns if name in COLUMNS and name not in choices} | chosen
    else:
        _Chooser(table, layout, chosen, notes).choose([field for field in FIELDS if field not in choices])
    if not chosen.keys() & {"text", "rating"} and not choices.get("title"):
        raise NotReviews(
            f"No column holds review text or ratings ({_listed(table)});"
            " if one does, name it with --column text=HEADER or --column rating=HEADER."
        )
    notes += (
        f"No {field} column was found; if there is one, name it with --column {field}=HEADER."
        for field in ("rating", "text")
        if field not in chosen and field not in choices
    )
    return {field: chosen[field] for field in COLUMNS if field in chosen}


class _Chooser:
    def __init__(self, table: Table, layout: Layout, chosen: dict[str, str], notes: list[str]) -> None:
        self._table, self._layout, self._chosen, self._notes = table, layout, chosen, notes
        self._scores = column_scores(table)

    def choose(self, fields: list[str]) -> None:
        known = {name: field for field, name in self._layout.columns.items() if field in fields}
        for column in self._table.columns:
            if field := known.get(vocabulary.compact(column)):
                self._chosen[field] = column
        for field in fields:
            if field not in self._chosen:
                self._settle(field, self._best_named(field))
            if field == "text":
                self._add_pros_and_cons()
        self._choose_by_values([field for field in ("rating", "text", "date") if field in fields])
        if "date" in fields and "date" not in self._chosen and "edited" in self._chosen:
            self._chosen["date"] = self._chosen["edited"]
        if (
            "text" in fields
            and "rating" not in self._chosen
            and self._score("text") < vocabulary.STRONG - 0.5
        ):
            self._chosen.pop("text", None)  # could describe anything
        stars_alone = "rating" in fields and self._chosen.keys() & {"rating", "text", "title"} == {"rating"}
        if stars_alone and evidence.are_averages(self._table.sample(self._chosen["rating"])):
            del self._chosen["rating"]  # a list of products or businesses

    def _add_pros_and_cons(self) -> None:
        """Either side alone would tilt every finding."""
        sides = [
            column
            for column in self._free()
            if self._scores[column].get("side", 0) >= 2 and evidence.fits("text", self._table.sample(column))
        ]
        if len(sides) > 1:
            parts = [self._chosen["text"], *sides] if self._score("text") > 2 else sides
            self._chosen["text"] = joined = _joined(self._table, parts)
            self._scores[joined] = {"text": vocabulary.STRONG}

    def _score(self, field: str) -> float:
        return self._scores.get(self._chosen.get(field, ""), {}).get(field, 0)

    def _free(self) -> list[str]:
        return self._table.other_than(self._chosen.values())

    def _best_named(self, field: str) -> list[str]:
        sample = self._table.sample
        named = {
            column: self._scores[column][field] for column in self._free() if field in self._scores[column]
        }
        if field == "url":  # a business's page is often the only link, and has been taken for the site
            named = {
                column: score for column, score in named.items() if not evidence.hardly_vary(sample(column))
            }
        if field in ("rating", "text"):  # "reviews" may be either, but is more often a count
            named = {
                c: score for c, score in named.items() if score >= 2 or evidence.plainly_is(field, sample(c))
            }
        least = _LEAST_SCORES.get(field, 0)
        ranks = {
            column: rank
            for column, score in named.items()
            if score >= least and (rank := self._rank(field, column, score))
        }
        return [column for column, rank in ranks.items() if rank == max(ranks.values())]

    def _rank(self, field: str, column: str, score: float) -> tuple[int, float] | None:
        values = self._table.sample(column)
        if (
            len(values)
            and evidence.fits(field, values)
            and (field != "source_id" or self._identifies(column))
        ):
            is_category = field in ("text", "title") and evidence.hardly_vary(values)
            is_average = field == "rating" and evidence.are_averages(values)
            if is_average and "product" in vocabulary.meanings(column):
                return None
            return 3 - (is_category or is_average), score
        if score < vocabulary.STRONG - (field == "date"):
            return None
        if values.is_empty():
            return (0, score) if field in ("rating", "text", "title", "reply") else None
        # A column plainly so named is kept even so, and its bad values are reported row by row.
        plainly_named = vocabulary.meanings(column) - {"review"} in ({field}, {field, "text"})
        return (1, score) if plainly_named and field in ("rating", "text", "title", "date") else None

    def _identifies(self, column: str) -> bool:
        """An id shared by different reviews is a product's or a person's."""
        content = [self._chosen[field] for field in ("text", "rating") if field in self._chosen]
        rows = self._table.first_rows(column, *content)
        rows = rows.filter(rows.get_column(column) != "").select(pl.nth(range(1, rows.width)))
        versions, ids = rows.n_unique(), rows.get_column(column).n_unique()
        named_for_reviews = "review" in vocabulary.meanings(column)
        return ids == versions or (named_for_reviews and ids > versions / 2) or ids >= 0.98 * versions

    def _choose_by_values(self, fields: list[str]) -> None:
        """For a table with no header, or one in a language that the vocabulary lacks."""
        for field in fields:
            if field in self._chosen or (field == "date" and not self._chosen.keys() & {"rating", "text"}):
                continue
            unnamed = [
                c for c in self._free() if all(word.startswith("?") for word in vocabulary.meanings(c))
            ]
            if field == "date" and self._score("text") + self._score("rating"):
                continue  # we read this header's language, and it names no column as the review's date
            likely = [column for column in unnamed if evidence.plainly_is(field, self._table.sample(column))]
            if field == "text":
                lengths = {column: evidence.mean_length(self._table.sample(column)) for column in likely}
                likely = [column for column in likely if 2 * lengths[column] > max(lengths.values())]
                if "rating" not in self._chosen:
                    continue
            self._settle(field, likely)
            if likely:
                self._notes.append(f"The {field} column was recognised by its values alone.")
        if "rating" in fields and not self._score("rating") and "text" not in self._chosen:
            self._chosen.pop("rating", None)  # small numbers alone could be anything

    def _settle(self, field: str, likely: list[str]) -> None:
        if not likely:
            return
        if field in ("date", "edited"):  # a form that cannot be misread goes first
            likely.sort(
                key=lambda column: -evidence.share(self._table.sample(column).str.contains("^[0-9]{4}"))
            )
        first = self._chosen[field] = likely[0]
        rivals = [column for column in likely[1:] if not self._agree(field, first, column)]
        if not rivals:
            return
        doubt = f"Columns {first!r} and {rivals[0]!r} are equally likely to be the {field}"
        positions = [str(self._table.columns.index(column) + 1) for column in (first, *rivals)]
        one, other = (f"--column {field}={position}" for position in positions[:2])
        if field in _WEIGHTY:
            together = f", or join them with --column text={'+'.join(positions)}" if field == "text" else ""
            raise SourceError(f"{doubt}; choose with {one} or {other}{together}.")
        self._notes.append(f"{doubt}; the first was taken, and {other} takes the other.")

    def _agree(self, field: str, first: str, second: str) -> bool:
        frames = self._table.frames([first, second])
        for frame in islice(frames, 1) if field in ("date", "edited") else frames:  # dates are slow to read
            one, other = (frame.get_column(name).fill_null("").str.strip_chars() for name in (first, second))
            if field in ("date", "edited"):
                days = [
                    (parse_dates(one, day_first=order) - parse_dates(other, day_first=order)).dt.total_hours()
                    for order in (True, False)
                ]
                same = ((days[0].abs() <= 24) | (days[1].abs() <= 24)).fill_null(
                    days[0].is_null() & days[1].is_null()
                )
            elif field == "rating":
                same = evidence.rating_numbers(one).eq_missing(evidence.rating_numbers(other))
            else:
                same = one == other
            if not (same | (other == "")).all():
                return False
        return True


def _joined(table: Table, columns: list[str]) -> str:
    return table.join(" + ".join(columns), columns, cells.paragraphs)


def _find(table: Table, field: str, typed: str) -> str:
    if typed.isdecimal() and 1 <= int(typed) <= len(table.columns):
        return table.columns[int(typed) - 1]
    if typed in table.columns:
        return typed
    alike = [column for column in table.columns if vocabulary.compact(column) == vocabulary.compact(typed)]
    if len(alike) == 1:
        return alike[0]
    if field == "text" and "+" in typed:
        return _joined(table, [_find(table, field, part.strip()) for part in typed.split("+")])
    raise ColumnNotFound(
        f"It has no column {typed!r} ({_listed(table)}); give --column a header, or a position from 1."
    )


def _listed(table: Table) -> str:
    if not table.has_header:
        return f"it has no header, and positions run from 1 to {len(table.columns)}"
    shown = ", ".join(repr(column[:60]) for column in table.columns[:12])
    return f"its columns are {shown}{', ...' if len(table.columns) > 12 else ''}"
