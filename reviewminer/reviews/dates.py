"""Dates as people and programs write them, made into UTC timestamps a column at a time."""

import re
from datetime import datetime, timedelta
from functools import cache, lru_cache

import polars as pl

from reviewminer.errors import SourceError

_TIME = (
    r"(?:[t ,@]+(?:at )?(?<hour>[0-9]{1,2})[:.](?<minute>[0-9]{2})(?:[:.](?<second>[0-9]{2}(?:\.[0-9]+)?))?"
    r" ?(?<half>[ap])?(?:\.?m\.?)? ?(?:utc|gmt)?"
    r"(?: ?(?<sign>[+-])(?<zone_hours>[0-9]{1,2}):?(?<zone_minutes>[0-9]{2})?)?)?"
)
_YEAR = r"(?<year>[0-9]{4}|[0-9]{2})\b"
_MONTHS = (
    "jan(?:uary)?", "feb(?:ruary)?", "mar(?:ch)?", "apr(?:il)?", "may", "june?", "july?", "aug(?:ust)?",
    "sep(?:t|tember)?", "oct(?:ober)?", "nov(?:ember)?", "dec(?:ember)?",
)  # fmt: skip
_MONTH = rf"(?<month>{'|'.join(_MONTHS)})"
_MONTH_NUMBERS = {name[:3]: str(number) for number, name in enumerate(_MONTHS, 1)}
_DAY = r"(?<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_YEAR_FIRST = (
    r"^[^0-9]*(?<year>[0-9]{4})[-/.年년] ?(?<month>[0-9]{1,2})[-/.月월] ?(?<day>[0-9]{1,2})日?"
    rf"{_TIME}(?:[^0-9]|$)"
)
_YEAR_LAST = rf"^[^0-9]*(?<day>[0-9]{{1,2}})[-/. ] ?(?<month>[0-9]{{1,2}})[-/., ] ?{_YEAR}"
_UNAMBIGUOUS = (
    _YEAR_FIRST,
    r"^(?<year>(?:19|20)[0-9]{2})(?<month>[0-9]{2})(?<day>[0-9]{2})(?:$|t[0-9]{4}|[0-9]{6}$)",
    rf"(?:^|[^0-9:]){_DAY}(?: of)?[-/. ]*{_MONTH}[-/., ]+{_YEAR}(?:{_TIME})(?:[^:]|$)",
    rf"\b{_MONTH}[-/. ]+{_DAY}(?: [0-9:]{{8}}(?: \S+)?)?[-/., ]+{_YEAR}(?:{_TIME})(?:[^:]|$)",
)
# The date within a sentence in another language. Relative dates hold no year, so never reach dateparser.
_WRITTEN = (
    r"(?:^|[^0-9])([0-9]{1,2}[^0-9]{3,25}[0-9]{4}|\p{L}+\.? [0-9]{1,2},? [0-9]{4}"
    r"|[0-9]{4}\.? \p{L}+\.? [0-9]{1,2})\b"
)
_MAYBE_MONTH_FIRST = re.compile(r"(?:en(?![-_](?:gb|au|nz|ie|in))|es[-_]us|fil|zh|ja|ko)\b", re.I)
_TIMESTAMP = pl.Datetime("us")
_EARLIEST = datetime(1971, 1, 1)  # 1970 is a placeholder
_MOST_AHEAD = timedelta(days=366)  # a later day is a slip, and would pass for the latest period
_YEARS_APART = 5
_SPREADSHEET_DAYS_TO_1970 = 25_569


class AmbiguousDates(SourceError):
    """Day and month cannot be told apart."""

    def __init__(self, example: str) -> None:
        super().__init__(f"Day and month cannot be told apart in dates such as {example!r}.")
        self.example = example


def parse_dates(
    values: pl.Series, *, day_first: bool | None = None, language: str | None = None
) -> pl.Series:
    """Null for what is blank, relative or unreadable.

    The order of day and month comes from `day_first`, else from the values, else from `language`.
    """
    written = values.cast(pl.String).alias("written")
    table = written.drop_nulls().unique(maintain_order=True).to_frame()
    table = table.select("written", text="written", moment=_from_iso(pl.col("written")))
    read = [table.drop_nulls("moment")]
    table = table.filter(pl.col("moment").is_null()).with_columns(text=_folded(pl.col("text")))
    for pattern in (None, *_UNAMBIGUOUS):
        if table.height:
            table = table.with_columns(moment=_from_pattern(pattern) if pattern else _from_number())
            read.append(table.drop_nulls("moment"))
            table = table.filter(pl.col("moment").is_null())
    if table.height:
        if day_first is None:
            day_first = is_day_first(table["written"], language)
        table = table.with_columns(moment=_year_last(day_first))
        in_words = table["text"].str.extract(_WRITTEN).set(table["moment"].is_not_null(), None)
        translated = pl.Series(
            [words and _translated(words, language) for words in in_words], dtype=_TIMESTAMP
        )
        table = table.with_columns(pl.col("moment").fill_null(translated))
    plausible = pl.col("moment").is_between(_EARLIEST, datetime.now() + _MOST_AHEAD)
    known = pl.concat([*read, table]).filter(plausible)
    moments = written.to_frame().join(known, on="written", how="left", maintain_order="left")["moment"]
    return moments.alias(values.name)


def year_last_dates(values: pl.Series) -> pl.Series:
    """The distinct dates such as 03/04/2024, without their times: all that `is_day_first` needs."""
    dates = values.filter(values.str.contains(r"^\D*\d\d?\D")).to_frame("text")  # quick, and rules out most
    return dates.select(
        _folded(pl.col("text")).str.extract(_YEAR_LAST, 0).drop_nulls().unique(maintain_order=True)
    )["text"]


def may_be_year_first(dates: pl.Series) -> bool:
    """Whether dates such as 24/01/13 all make sense that way too, and then span fewer years."""
    parts = dates.str.extract_groups(r"(?<first>\d+)\D+(?<month>\d+)\D+(?<last>\d+)").struct.unnest()
    first, month, last = (column.cast(pl.Int32).to_list() for column in parts)
    if not first or max(month) > 12 or max(last) > 31 or 2000 + max(first) > datetime.now().year:
        return False
    return bool(max(last) - min(last) > max(first) - min(first) + _YEARS_APART)


def is_day_first(values: pl.Series, language: str | None = None) -> bool | None:
    """What a whole column shows; None where the order makes no difference."""
    dates = year_last_dates(values).to_frame("text")
    dates = dates.with_columns(by_day=_year_last(True), by_month=_year_last(False))
    only_by_day = dates.filter(pl.col("by_day").is_not_null() & pl.col("by_month").is_null()).height
    only_by_month = dates.filter(pl.col("by_month").is_not_null() & pl.col("by_day").is_null()).height
    if bool(only_by_day) != bool(only_by_month):
        return bool(only_by_day)
    either = dates.filter(pl.col("by_day") != pl.col("by_month"))
    if either.is_empty():
        return None
    if language and not only_by_month and not _MAYBE_MONTH_FIRST.match(language):
        return True
    raise AmbiguousDates(either["text"][0])


def _folded(text: pl.Expr) -> pl.Expr:
    return (
        text.str.head(120)
        .str.normalize("NFKC")
        .str.to_lowercase()
        .str.replace_all(r"\s+", " ")
        .str.strip_chars()
    )


def _from_iso(text: pl.Expr) -> pl.Expr:
    """The commonest form of timestamp, which needs no pattern and so is much quicker."""
    plain = pl.when(text.str.contains("^[0-9]{4}-")).then(text.str.strip_suffix("Z"))
    spaced = plain.str.replace("T", " ", literal=True)
    return spaced.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="us", strict=False)


@cache
def _from_number() -> pl.Expr:
    """Unix time in any unit, or a spreadsheet's count of days. Their sizes tell them apart."""
    number = pl.col("text").str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    # "1.30386E+09" is what a spreadsheet left of a timestamp: hours or weeks out.
    number = pl.when(~pl.col("text").str.contains(r"^[0-9][.,]?[0-9]{0,6}e")).then(number)
    microseconds = pl.coalesce(
        pl.when(number.is_between(30_000, 70_000)).then((number - _SPREADSHEET_DAYS_TO_1970) * 86_400e6),
        *(
            pl.when((number / unit).is_between(3e8, 4e9)).then(number * (1e6 / unit))
            for unit in (1, 1e3, 1e6, 1e9)
        ),
    )
    return microseconds.round().cast(pl.Int64).cast(_TIMESTAMP)


def _year_last(day_first: bool | None) -> pl.Expr:
    by_day = _YEAR_LAST + _TIME
    by_month = by_day.replace("<day>", "<_>").replace("<month>", "<day>").replace("<_>", "<month>")
    if day_first is None:
        return pl.coalesce(_from_pattern(by_day), _from_pattern(by_month))
    return _from_pattern(by_day if day_first else by_month)


@cache
def _from_pattern(pattern: str) -> pl.Expr:
    parts = pl.col("text").str.extract_groups(pattern).struct

    def part(name: str) -> pl.Expr:
        return parts.field(name) if f"<{name}>" in pattern else pl.lit(None, pl.String)

    def amount(name: str) -> pl.Expr:
        return part(name).cast(pl.Float64).fill_null(0)

    year = part("year").cast(pl.Int32)
    year = pl.when(year >= 100).then(year).when(year >= 80).then(year + 1900).otherwise(year + 2000)
    month = part("month").str.head(3).replace(_MONTH_NUMBERS)
    day = pl.concat_str(year, month, part("day"), separator="-").str.to_date("%Y-%m-%d", strict=False)
    afternoon = (part("half") == "p").cast(pl.Int32)
    hour = (amount("hour") % 12 + 12 * afternoon).fill_null(amount("hour"))
    zone = (amount("zone_hours") * 60 + amount("zone_minutes")) * pl.when(part("sign") == "-").then(
        -1
    ).otherwise(1)
    seconds = (hour * 60 + amount("minute") - zone) * 60 + amount("second")
    return day.cast(_TIMESTAMP) + (seconds * 1e6).round().cast(pl.Int64).cast(pl.Duration("us"))


@lru_cache(maxsize=50_000)
def _translated(words: str, language: str | None) -> datetime | None:
    from dateparser import parse  # takes most of a second to load
    from dateparser.data.languages_info import language_order

    # Croatian and Polish give "listopad" to different months, so a known language goes first.
    code = (language or "")[:2].lower()
    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "RETURN_AS_TIMEZONE_AWARE": False}
    moment: datetime | None = (
        parse(words, languages=[code], settings=settings) if code in language_order else None
    )
    return moment or parse(words, settings=settings)
