"""Everything about a table that could be read in two ways, settled before any review is given out."""

import re
from dataclasses import dataclass, field

import polars as pl

from reviewminer.errors import SourceError
from reviewminer.reviews.batch import UNKNOWN_SOURCE
from reviewminer.reviews.dates import AmbiguousDates, is_day_first, may_be_year_first, year_last_dates
from reviewminer.sources.files import evidence, vocabulary
from reviewminer.sources.files.layouts import Layout, layout_of, platform_of
from reviewminer.sources.files.mapping import choose_columns
from reviewminer.sources.files.scale import Scale, check_one_scale, find_scale, with_stated_scale
from reviewminer.sources.files.table import NotReviews, Table

_LINK_NAMES = ({"url"}, {"business", "url"}, {"review", "url"})
_TOTALS = re.compile(r"(?:(?:grand )?total[es]?|summe|sum|gesamt|average|mean|avg)(?: rating)?:?", re.I)
_FIGURE = re.compile(r"[\d.,]+")


@dataclass(frozen=True)
class Settings:
    """What the user said about the files. Whatever is left out is worked out from each."""

    site: str | None = None
    source: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    day_first: bool | None = None
    scale: Scale | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Survey:
    layout: Layout
    columns: dict[str, str]
    scale: Scale
    day_first: bool | None
    gives_days: bool  # so that a date that cannot be read is its row's fault
    source: str
    totals_line: int | None
    notes: list[str]


def survey(table: Table, settings: Settings) -> Survey:
    if not table.height and not table.rejected:
        raise NotReviews(table.cut_short or "It holds no rows of reviews; check that the export finished.")
    if not table.columns:
        raise SourceError(f"Nothing in it can be read ({table.first_rejections()[0]}); export it again.")
    layout = layout_of(table.columns)
    notes: list[str] = []
    overridden = {name: "" for name in ("site", "source") if getattr(settings, name)}
    columns = choose_columns(table, layout, settings.columns | overridden, notes)

    five_points = "rating" not in columns or layout.exported or layout.source == "amazon"
    if not (five_points or settings.scale):
        columns["rating"] = with_stated_scale(table, columns["rating"])
    scale = settings.scale or (Scale() if five_points else find_scale(table, columns["rating"]))
    if scale.best == 10 and not settings.scale and "source" in columns:
        check_one_scale(table, columns["rating"], columns["source"])
    if scale.best != 5:
        span = "out of" if scale.worst is None else f"from {scale.worst:g} to"
        notes.append(f"Ratings {span} {scale.best:g} were converted to 1 to 5 stars.")
    totals_line = None if layout.ours else _totals_line(table, columns)
    if totals_line:
        notes.append("The last row holds totals, and was left out.")
    return Survey(
        layout=layout,
        columns=columns,
        scale=scale,
        day_first=_day_first(table, columns) if settings.day_first is None else settings.day_first,
        gives_days="date" in columns and evidence.date_share(table.sample(columns["date"])) > 0,
        source=settings.source or _linked_platform(table, columns) or layout.source or UNKNOWN_SOURCE,
        totals_line=totals_line,
        notes=notes,
    )


def _day_first(table: Table, columns: dict[str, str]) -> bool | None:
    names = list(dict.fromkeys(columns[field] for field in ("date", "edited") if field in columns))
    if names and (stated := vocabulary.stated_day_first(names[0])) is not None:
        return stated
    parts = [year_last_dates(values) for name in names for values in table.values(name)]
    if not parts:
        return None
    dates = pl.concat(parts)
    if may_be_year_first(dates):
        raise SourceError(
            f"The dates in {names[0]!r} may start with a two-digit year; save them with four-digit years,"
            " or give --day-first or --month-first if the year comes last."
        )
    try:
        return is_day_first(dates)
    except AmbiguousDates as error:
        raise SourceError(
            f"Day and month cannot be told apart in {names[0]!r} (as in {error.example!r});"
            " give --day-first or --month-first."
        ) from error


def _linked_platform(table: Table, columns: dict[str, str]) -> str | None:
    """The one platform that the links to the reviews, or to the business's page, lead to."""
    names = [name for name in table.columns if vocabulary.meanings(name) in _LINK_NAMES]
    for candidates in ([columns["url"]] if "url" in columns else [], names):
        links = {link[:60] for name in candidates for link in table.sample(name)}
        if len(platforms := set(map(platform_of, links))) == 1:
            return platforms.pop()
    return None


def _totals_line(table: Table, columns: dict[str, str]) -> int | None:
    """A last row of nothing but a label such as "Total" and figures."""
    line, cells = table.last_row()
    label, *figures = sorted(cells.values(), key=lambda cell: not _TOTALS.fullmatch(cell)) or [""]
    if not (figures and _TOTALS.fullmatch(label) and all(map(_FIGURE.fullmatch, figures))):
        return None
    # "Average" beside whole or half stars is somebody's review.
    is_writing = label in (cells.get(columns.get(field, "")) for field in ("title", "text"))
    is_verdict = label.lower() in ("average", "mean") and not any(map(evidence.is_average, figures))
    return None if is_writing and is_verdict else line
