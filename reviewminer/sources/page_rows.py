"""From the strings that a page gives for each review to a batch."""

import re
from dataclasses import asdict, dataclass

import polars as pl

from reviewminer.messages import counted, log
from reviewminer.reviews.batch import COLUMNS, conform
from reviewminer.reviews.dates import AmbiguousDates, parse_dates
from reviewminer.reviews.ratings import parse_rating

_COUNT = re.compile(r"[^\d-]*(\d{1,3}(?:[,.\s]\d{3}){1,2}|\d{1,9})(?:\.00?)?(?![kKM+]\b)\D*")
_RAW_COLUMNS = {**COLUMNS, "date": pl.String(), "edited": pl.String()}


@dataclass
class Row:
    source_id: str | None = None
    product: str | None = None
    rating: str | None = None
    best: float | None = None
    worst: float | None = None
    date: str | None = None
    edited: str | None = None
    title: str | None = None
    text: str | None = None
    author: str | None = None
    url: str | None = None
    helpful: int | None = None
    verified: bool | None = None
    reply: str | None = None
    replied: bool | None = None


def to_batch(
    rows: list[Row], source: str, site: str | None, language: str | None = None
) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """The reviews, and the reason for each row that is not one."""
    records, rejected, unrated = [], [], []
    for number, row in enumerate(rows, 1):
        has_words = row.text or row.title
        try:
            rating = parse_rating(row.rating or "", best=row.best, worst=row.worst)
        except ValueError as error:
            if not has_words:
                rejected.append(f"review {number}: {error}")
                continue
            rating = None
            unrated.append(str(error))
        if has_words or rating is not None:
            records.append({**asdict(row), "rating": rating, "source": source, "site": site})
        elif row.author or row.date:  # with not even these, it is a blank template
            rejected.append(f"review {number}: it has neither stars nor text")
    if unrated:
        log.warning("Kept %s without stars: %s.", counted(len(unrated), "review"), unrated[0].rstrip("."))
    frame = pl.DataFrame(records, schema=_RAW_COLUMNS)
    frame = frame.with_columns(_dates(frame[name], language).alias(name) for name in ("date", "edited"))
    return conform(frame), tuple(rejected)


def _dates(values: pl.Series, language: str | None) -> pl.Series:
    try:
        return parse_dates(values, language=language)
    except AmbiguousDates:
        if (language or "").lower() == "en-us":
            return parse_dates(values, day_first=False)
        log.warning("Day and month cannot be told apart on this page, so its reviews are kept undated.")
        return values.clear(len(values)).cast(pl.Datetime("us"))


def whole_number(value: object) -> int | None:
    """A count as pages write it: 1234, "1,234", "1 234" or "(1234 reviews)"."""
    found = _COUNT.fullmatch(str(value))
    return int(re.sub(r"\D", "", found[1])) if found else None
