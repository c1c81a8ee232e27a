"""Choosing the column for each field of a review, from names and values together."""

from collections.abc import Mapping

import polars as pl

from reviewminer.errors import SourceError, UsageError
from reviewminer.reviews.batch import COLUMNS
from reviewminer.reviews.dates import parse_dates
from reviewminer.sources.files import evidence, vocabulary
from reviewminer.sources.files.layouts import Layout
from reviewminer.sources.files.table import NotReviews, Table

# In the order they choose: a column goes to one field only.
FIELDS = (
    "rating", "text", "title", "date", "edited", "reply", "source", "site", "source_id", "product", "author",
    "url", "helpful", "verified",
)  # fmt: skip
_WEIGHTY = ("rating", "text", "title", "date", "reply", "site")
_ALIASES = {"id": "source_id", "stars": "rating", "link": "url"}
_BUSINESS_ID = {"business", "id"}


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
    chosen = {field: _find(table, typed) for field, typed in choices.items() if typed}
    if layout.ours:
        chosen = {name: name for name in table.columns if name in COLUMNS and name not in choices} | chosen
    else:
        _Chooser(table, layout, chosen, notes).choose([field for field in FIELDS if field not in choices])
    if not chosen.keys() & {"text", "rating"} and not choices.get("title"):
        raise NotReviews(
            f"No column holds review text or ratings ({_listed(table)});"
            " if one does, name it with --column text=HEADER or --column rating=HEADER."
        )
    return {field: chosen[field] for field in COLUMNS if field in chosen}


class _Chooser:
    def __init__(self, table: Table, layout: Layout, chosen: dict[str, str], notes: list[str]) -> None:
        self._table, self._layout, self._chosen, self._notes = table, layout, chosen, notes
        self._scores = {column: vocabulary.scores(column) for column in table.columns}

    def choose(self, fields: list[str]) -> None:
        for column in self._table.columns:
            if vocabulary.compact(column) == self._layout.id_column and "source_id" in fields:
                self._chosen["source_id"] = column
        self._score_businesses()
        for field in fields:
            if field not in self._chosen:
                self._settle(field, self._best_named(field))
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

    def _score(self, field: str) -> float:
        return self._scores[self._chosen[field]].get(field, 0) if field in self._chosen else 0

    def _free(self) -> list[str]:
        return [column for column in self._table.columns if column not in self._chosen.values()]

    def _score_businesses(self) -> None:
        """Scrapers repeat the business's page, or its bare "name" or "title", beside each review."""
        ids = [column for column in self._table.columns if vocabulary.meanings(column) == _BUSINESS_ID]
        for column in self._table.columns:
            words = vocabulary.meanings(column)
            if "url" in words and evidence.are_profile_links(self._table.sample(column)):
                self._scores[column] = self._scores[column] | {"site": 5}
            elif words in ({"name"}, {"title"}) and ids and self._goes_with(column, ids[0]):
                self._scores[column] = {"site": 3}
            elif (words == {"name"} and self._hardly_varies(column)) or (
                words == {"business"} and self._all_differ(column)
            ):
                self._scores[column] = {}
        if any(scores.get("site", 0) >= 2 for scores in self._scores.values()):
            self._scores |= {column: {} for column in ids}  # else it stands in for the product

    def _first_rows(self, *columns: str) -> pl.DataFrame:
        return next(self._table.frames(columns), pl.DataFrame()).drop_nulls()

    def _goes_with(self, column: str, business_id: str) -> bool:
        rows = self._first_rows(column, business_id)
        if rows.is_empty():
            return False
        pairs = rows.select(pl.nth(1, 2)).n_unique()
        return pairs == rows.get_column(business_id).n_unique() < rows.height

    def _hardly_varies(self, column: str) -> bool:
        values = self._table.sample(column)
        return len(values) >= 10 and values.n_unique() <= len(values) / 10

    def _all_differ(self, column: str) -> bool:
        values = self._table.sample(column)
        return len(values) >= 3 and values.n_unique() > 0.8 * len(values)

    def _best_named(self, field: str) -> list[str]:
        named = {
            column: self._scores[column][field] for column in self._free() if field in self._scores[column]
        }
        if field == "url":  # a business's page is often the only link, and has been taken for the site
            named = {column: score for column, score in named.items() if not self._hardly_varies(column)}
        if field == "rating":  # "reviews" may be stars, but is more often a count
            sample = self._table.sample
            named = {
                c: score for c, score in named.items() if score >= 2 or evidence.plainly_is(field, sample(c))
            }
        least = 2 if field in ("site", "source_id", "title") else 0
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
            is_category = field in ("text", "title") and self._hardly_varies(column)
            return 3 - (is_category or (field == "rating" and evidence.are_averages(values))), score
        if score < vocabulary.STRONG - (field == "date"):
            return None
        if values.is_empty():
            return (0, score) if field in ("rating", "text", "title", "reply") else None
        # A column plainly so named is kept even so, and its bad values are reported row by row.
        plainly_named = vocabulary.meanings(column) - {"review"} in ({field}, {field, "text"})
        return (1, score) if plainly_named and field in ("rating", "text", "date") else None

    def _identifies(self, column: str) -> bool:
        """An id shared by different reviews is a product's or a person's."""
        content = [self._chosen[field] for field in ("text", "rating") if field in self._chosen]
        rows = self._first_rows(column, *content)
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
        option = f"--column {field}={self._table.columns.index(rivals[0]) + 1}"
        if field in _WEIGHTY:
            raise SourceError(
                f"{doubt}; choose with --column {field}={self._table.columns.index(first) + 1} or {option}."
            )
        self._notes.append(f"{doubt}; the first was taken, and {option} takes the other.")

    def _agree(self, field: str, first: str, second: str) -> bool:
        for frame in self._table.frames([first, second]):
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


def _find(table: Table, typed: str) -> str:
    if typed.isdecimal() and 1 <= int(typed) <= len(table.columns):
        return table.columns[int(typed) - 1]
    if typed in table.columns:
        return typed
    alike = [column for column in table.columns if vocabulary.compact(column) == vocabulary.compact(typed)]
    if len(alike) == 1:
        return alike[0]
    raise ColumnNotFound(
        f"It has no column {typed!r} ({_listed(table)}); give --column a header, or a position from 1."
    )


def _listed(table: Table) -> str:
    if not table.has_header:
        return f"it has no header, and positions run from 1 to {len(table.columns)}"
    shown = ", ".join(repr(column[:30]) for column in table.columns[:12])
    return f"its columns are {shown}{', ...' if len(table.columns) > 12 else ''}"
