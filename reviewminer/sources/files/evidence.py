"""What a column's values say about it."""

import re
from contextlib import suppress

import polars as pl

from reviewminer.reviews.dates import AmbiguousDates, parse_dates
from reviewminer.reviews.ratings import read_rating
from reviewminer.reviews.sites import profiled_site
from reviewminer.sources.files.layouts import platform_of
from reviewminer.sources.files.table import each_distinct

TRUE = (
    "true",
    "yes",
    "y",
    "1",
    "1.0",
    "t",
    "verified",
    "verified purchase",
    "verified buyer",
    "ja",
    "oui",
    "sí",
    "wahr",
)
FALSE = ("false", "no", "n", "0", "0.0", "f", "unverified", "not verified", "nein", "non", "falsch")
_LINK = r"^(?:https?://|www\.)\S+$"
_NOT_WORDS = rf"(?i){_LINK}|^(?:true|false|[0-9\s.,:/+tz-]+|[0-9a-f-]{{16,}})$"
_COUNTER = r"^\D{0,12}0*[0-9]{1,6}(?:\.0)?$"
_LEAST_ID = 10_000
_DATES_TRIED = 40


def share(matches: pl.Series) -> float:
    return _mean(matches)


def fits(field: str, values: pl.Series) -> bool:
    """Whether values, none of them blank, could be this field's."""
    match field:
        case "text" | "title" | "reply":
            return share(values.str.contains(_NOT_WORDS)) <= 0.5 and rating_share(values) <= 0.5
        case "rating":
            return rating_share(values) >= 0.5
        case "date" | "edited":
            return date_share(values) >= 0.3
        case "url":
            return share(values.str.contains(_LINK)) > 0.5
        case "helpful":
            return share(values.str.contains(r"^[0-9]|^One ")) > 0.5
        case "verified":
            return share(values.str.to_lowercase().is_in(TRUE + FALSE)) > 0.5
        case "author":
            return share(values.str.contains(f"(?i){_LINK}|^(?:true|false|[0-9]{{1,3}})$")) < 0.5
        case "source":
            return any(map(platform_of, values.unique()))
        case "source_id":
            return _are_ids(values)
        case "site":
            return share(values.str.contains(r"(?i)^(?:true|false|[0-9.]+)$")) < 0.5
    return True


def rating_share(values: pl.Series) -> float:
    return share(rating_numbers(values).is_not_null())


def date_share(values: pl.Series) -> float:
    values = values.gather_every(len(values) // _DATES_TRIED + 1)
    values = values.set(values.str.len_chars() > 100, None)
    try:
        return share(parse_dates(values).is_not_null())
    except AmbiguousDates:
        return 1.0


def plainly_is(field: str, values: pl.Series) -> bool:
    """Whether the values could hardly be anything else, so that no name is needed."""
    match field:
        case "text":
            return _words(values) >= 3 and values.n_unique() > len(values) / 2 and fits(field, values)
        case "rating":
            numbers = rating_numbers(values).drop_nulls().to_list()
            if len(numbers) < 0.9 * len(values) or not numbers:
                return False
            if share(values.str.contains(r"^[0-9.,]+$")) < 0.5:
                return True  # "4 stars", "★★★★☆"
            counts_rows = len(numbers) > 2 and numbers == list(range(1, len(numbers) + 1))
            stars = share(pl.Series(numbers).is_in([half / 2 for half in range(2, 11)]))
            return stars >= 0.9 and max(numbers) >= 4 and not counts_rows
        case "date":
            # A bare number could be an id, and prose would send dateparser through every language.
            written = values.str.contains(
                r"^(?:1[0-9]{9}(?:[0-9]{3})?|[0-9].{0,12}[-/. ].{1,30})$|^\w+ [0-9]{1,2}, "
            )
            return share(written) > 0.8 and date_share(values) > 0.8
    return False


def are_profile_links(values: pl.Series) -> bool:
    return bool(len(values)) and all(map(profiled_site, values.unique()))


def hardly_vary(values: pl.Series) -> bool:
    return len(values) >= 10 and values.n_unique() <= len(values) / 10


def mean_length(values: pl.Series) -> float:
    return _mean(values.str.len_chars())


def _words(values: pl.Series) -> float:
    """The mean number of words, taking two Chinese or Japanese characters for one."""
    counts = values.str.count_matches(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|[\p{L}&&\P{Han}]{2,}")
    return _mean(counts)


def rating_numbers(values: pl.Series) -> pl.Series:
    """The number in each value that reads as a rating, on whatever scale."""

    def number(value: str) -> float | None:
        with suppress(ValueError):
            if (reading := read_rating(value)) and -5 <= reading[0] <= 100:
                return reading[0]
        return None

    return each_distinct(values.set(values.str.len_chars() > 60, None), number, pl.Float64())


def is_average(figure: str) -> bool:
    """People give whole and half stars."""
    return bool(re.fullmatch(r"\d[.,](?![05]0*$)\d+", figure))


def are_averages(values: pl.Series) -> bool:
    return sum(map(is_average, values)) > len(values) / 2


def _are_ids(values: pl.Series) -> bool:
    """Small numbers, with a prefix or without, start again in the next file, unless high and scattered."""
    numbers = values.str.extract(r"^\D*([0-9]{1,18})$").cast(pl.Int64)
    if share(values.str.contains(_COUNTER)) > 0.2 or mean_length(values) < 6:
        steps = numbers.sort().diff().drop_nulls()
        evenly_spaced = share(steps == 1) > 0.5 or share(steps.diff().drop_nulls() == 0) > 0.5
        return bool((numbers.fill_null(0) >= _LEAST_ID).all()) and not evenly_spaced
    return not (len(values) > 2 and share(numbers.diff().drop_nulls() == 1) > 0.9)


def _mean(numbers: pl.Series) -> float:
    return int(numbers.sum()) / len(numbers) if len(numbers) else 0.0
