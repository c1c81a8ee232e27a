"""A table of text made into batches of reviews, with each bad row rejected for its reason."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from reviewminer.errors import SourceError, UsageError
from reviewminer.messages import counted
from reviewminer.reviews.batch import UNKNOWN_SOURCE, conform
from reviewminer.reviews.dates import AmbiguousDates, is_day_first, parse_dates, year_last_dates
from reviewminer.reviews.ratings import parse_rating
from reviewminer.reviews.sites import site_name
from reviewminer.sources import limits
from reviewminer.sources.files import cells, evidence, formulas, vocabulary
from reviewminer.sources.files.layouts import layout_of, platform_of
from reviewminer.sources.files.mapping import choose_columns
from reviewminer.sources.files.scale import Scale, find_scale
from reviewminer.sources.files.table import LINE, UNDECODABLE, NotReviews, Rejection, Table, each_distinct

_WRITING = ("title", "text", "reply")
_CONTENT = ("rating", "title", "text")
# "3 weeks ago" or "March 2024" is no fault of its row, but it does not give a day.
_VAGUE_DATE = (
    r"(?i)\b(?:ago|today|yesterday|now|last|hace|hoy|ayer|il y a|hier|aujourd|vor|heute|gestern|fa|oggi|ieri"
    r"|há|atrás|hoje|ontem|geleden|gisteren|sedan|siden|temu|lalu|önce|назад|вчера|сегодня|unknown)\b|前|昨|전$"
    r"|^[0-9]{1,2} ?[hdwmy]$|^(?:\p{L}{3,}\.?[ ,-]+(?:de )?|[0-9]{1,2}/)?(?:19|20)[0-9]{2}(?:-[01][0-9])?$"
    r"|^(?:\p{L}{3,9}\.? [0-9]{1,2}|[0-9]{1,2}\.? \p{L}{3,9})$"
    r"|^(?:0|nat|0000-00-00.*|1970-01-01.*|0001-01-01.*)$"
)


@dataclass(frozen=True)
class Settings:
    """What the user said about the files. Whatever is left out is worked out from each."""

    site: str | None = None
    source: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    day_first: bool | None = None
    scale: Scale | None = None
    encoding: str | None = None


class Conversion:
    """Everything that could be ambiguous is settled on creation, before any review is given out."""

    def __init__(self, table: Table, settings: Settings, file_site: str) -> None:
        self.table, self._settings, self._file_site = table, settings, file_site
        self.sheet, self.cut_short = table.sheet, table.cut_short
        self.notes: list[str] = []
        if not table.height and not table.rejected:
            raise NotReviews(
                table.cut_short or "It holds no rows of reviews; check that the export finished."
            )
        if not table.columns:
            raise SourceError(f"Nothing in it can be read ({table.first_rejections()[0]}); export it again.")
        self._layout = layout_of(table.columns)
        overridden = {name: "" for name in ("site", "source") if getattr(settings, name)}
        self.columns = choose_columns(table, self._layout, settings.columns | overridden, self.notes)
        self._scale = self._find_scale()
        self._day_first = self._find_date_order()
        self._source = settings.source or self._linked_platform() or self._layout.source or UNKNOWN_SOURCE
        self._strict_dates = (
            "date" in self.columns and evidence.date_share(table.sample(self.columns["date"])) > 0
        )
        self._undated = 0
        self._named_by_file = False

    def batches(self) -> Iterator[pl.DataFrame]:
        for frame in self.table.frames(self.columns.values()):
            written = pl.DataFrame(
                {LINE: frame[LINE], **{name: frame[column] for name, column in self.columns.items()}}
            )
            batch = self._convert(written)
            if batch.height:
                yield batch
        if self._undated:
            self.notes.append(
                f"{counted(self._undated, 'review')} left undated: {self.columns['date']!r} gives no"
                " exact day."
            )
        if self._named_by_file:
            self.notes.append(
                f"The site {self._file_site} is named after the file; --site gives another name."
            )

    def rejections(self) -> tuple[int, list[Rejection]]:
        return self.table.rejected, self.table.first_rejections()

    def _find_scale(self) -> Scale:
        if "rating" not in self.columns:
            return Scale()
        known = self._layout.exported or self._layout.source == "amazon"
        scale = self._settings.scale or (Scale() if known else find_scale(self.table, self.columns["rating"]))
        if scale.best != 5:
            self.notes.append(f"Ratings out of {scale.best:g} were converted to 1 to 5 stars.")
        return scale

    def _find_date_order(self) -> bool | None:
        columns = {self.columns[name] for name in ("date", "edited") if name in self.columns}
        if self._settings.day_first is not None or not columns:
            return self._settings.day_first
        if (
            "date" in self.columns
            and (stated := vocabulary.stated_day_first(self.columns["date"])) is not None
        ):
            return stated
        dates = [
            year_last_dates(values) for column in sorted(columns) for values in self.table.values(column)
        ]
        try:
            return is_day_first(pl.concat(dates)) if dates else None
        except AmbiguousDates as error:
            raise SourceError(
                f"Day and month cannot be told apart in {min(columns)!r} (as in {error.example!r});"
                " give --day-first or --month-first."
            ) from error

    def _linked_platform(self) -> str | None:
        """The one platform that the links to the reviews, or to the business's page, lead to."""
        links = [self.table.sample(self.columns["url"])] if "url" in self.columns else []
        if not links or links[0].is_empty():
            pages = ({"url"}, {"business", "url"}, {"review", "url"})
            links = [
                self.table.sample(column)
                for column in self.table.columns
                if vocabulary.meanings(column) in pages
            ]
        platforms = {platform_of(link) for column in links for link in column.str.head(60).unique()}
        return platforms.pop() if len(platforms) == 1 else None

    def _convert(self, written: pl.DataFrame) -> pl.DataFrame:
        rows = self._tidied(written)
        present = [name for name in _CONTENT if name in self.columns]
        fields = pl.col(*self.columns)
        faults: list[pl.Expr] = [
            pl.when(pl.any_horizontal(fields.str.contains(UNDECODABLE, literal=True)))
            .then(pl.lit("it has bytes that are not text in the file's encoding, which --encoding can name")),
            pl.when(pl.max_horizontal(fields.str.len_chars()) > limits.REVIEW_CHARACTERS)
            .then(pl.lit(f"it is longer than {limits.REVIEW_CHARACTERS:,} characters")),
        ]  # fmt: skip
        values: dict[str, pl.Series | pl.Expr] = {}
        if "rating" in self.columns:
            values["rating"], problems = self._ratings(rows["rating"])
            faults.append(pl.lit(problems))
        if "edited" in self.columns:
            values["edited"] = parse_dates(rows["edited"], day_first=self._day_first)
        if "date" in self.columns:
            values["date"] = dates = parse_dates(rows["date"], day_first=self._day_first).dt.date()
            if self._strict_dates:
                unreadable = pl.lit(dates).is_null() & ~pl.col("date").str.contains(_VAGUE_DATE)
                faults.append(pl.when(unreadable).then("'" + pl.col("date").str.head(40) + "' is not a date"))
        if not self._layout.exported:
            faults.append(
                pl.when(pl.all_horizontal(pl.col(present).is_null())).then(
                    pl.lit("it has no rating and no text")
                )
            )
        rows = rows.with_columns(
            fault=pl.coalesce("fault", *faults),
            dated=pl.col("date").is_not_null() if "date" in self.columns else False,
            **values,
        )
        for line, reason in rows.select(LINE, "fault").drop_nulls().iter_rows():
            self.table.reject(line, reason)
        rows = rows.filter(pl.col("fault").is_null())
        batch = conform(rows.with_columns(**self._lesser_fields(rows)))
        self._undated += int((rows["dated"] & batch["date"].is_null()).sum())
        return batch

    def _tidied(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Blank cells made null, without empty rows and repeats of the header."""
        fields = pl.col(*self.columns)
        fault = pl.lit(None, pl.String)
        if self.table.delimited:
            essential = [name for name in ("rating", "text") if name in self.columns]
            cut = (
                pl.all_horizontal(pl.col(essential).is_null())
                if "rating" not in essential
                else pl.col("rating").is_null()
            )
            fault = pl.when(cut if essential else False).then(pl.lit("it has too few cells"))
        rows = rows.with_columns(fault=fault)
        if self._layout.exported and self.table.delimited:
            rows = rows.with_columns(formulas.restored(fields))
        if self._layout.exported:
            rows = rows.with_columns(pl.when(fields != "").then(fields))
        else:
            rows = rows.with_columns(self._tidied_column(name) for name in self.columns)
        rows = rows.filter(pl.any_horizontal(fields.is_not_null()))
        if self.table.has_header and len(self.columns) > 1:
            like_header = [
                pl.col(name).str.strip_prefix("\ufeff").eq_missing(column)
                for name, column in self.columns.items()
            ]
            rows = rows.filter(pl.sum_horizontal(like_header) < 2)
        return rows

    def _tidied_column(self, name: str) -> pl.Expr:
        column = pl.col(name).str.replace_all("\0", "", literal=True)
        if name in _WRITING and not self._layout.ours:
            column = column.str.replace_all("\r\n?", "\n")
        if name in ("title", "text") or (self._layout.ours and name in ("site", "author", "reply")):
            column = column.str.strip_chars()  # "None" and "-" are things that people write
            return pl.when(column != "").then(column).alias(name)
        return cells.unless_blank(column).alias(name)

    def _ratings(self, written: pl.Series) -> tuple[pl.Series, pl.Series]:
        problems: dict[str, str] = {}

        def stars(value: str) -> float | None:
            try:
                return parse_rating(value, best=self._scale.best, worst=self._scale.worst)
            except ValueError as error:
                problems[value] = str(error)
                return None

        return each_distinct(written, stars, pl.Float64()), each_distinct(written, problems.get, pl.String())

    def _lesser_fields(self, rows: pl.DataFrame) -> dict[str, pl.Series | pl.Expr]:
        converters = {"helpful": cells.count, "verified": cells.flag, "replied": cells.flag}
        if not self._layout.exported:
            converters["source_id"] = cells.identifier
        values: dict[str, pl.Series | pl.Expr] = {
            name: convert(pl.col(name)) for name, convert in converters.items() if name in self.columns
        }
        if self._layout.holds_html:
            values |= {
                name: cells.without_markup(rows[name]) for name in ("title", "text") if name in self.columns
            }
        if "reply" in self.columns and not self._layout.ours:
            values |= {"reply": cells.reply_texts(rows["reply"]), "replied": pl.lit(False)}
        return values | {"site": self._sites(rows), "source": self._sources(rows)}

    def _sites(self, rows: pl.DataFrame) -> pl.Series | pl.Expr:
        given = self._settings.site or self._layout.site
        if "site" not in self.columns:
            self._named_by_file = not given
            return pl.lit(given or self._file_site)
        sites = each_distinct(rows["site"], _site_or_none, pl.String())
        self._named_by_file |= not given and sites.has_nulls()
        return sites.fill_null(given or self._file_site)

    def _sources(self, rows: pl.DataFrame) -> pl.Series | pl.Expr:
        if "source" not in self.columns:
            return pl.lit(self._source)
        # In other people's files the column may also hold "email" or "organic", which are not platforms.
        trusted = self._layout.id_column == "sourceid" or "source" in self._settings.columns
        name = str if self._layout.exported else partial(source_name, known_only=not trusted)
        return each_distinct(rows["source"], name, pl.String()).fill_null(self._source)


def source_name(typed: str, known_only: bool = False) -> str | None:
    return platform_of(typed) or (None if known_only else typed.strip().lower() or None)


def _site_or_none(typed: str) -> str | None:
    try:
        return site_name(typed)
    except UsageError:
        return None
