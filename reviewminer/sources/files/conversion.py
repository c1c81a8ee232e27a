"""A table of text made into batches of reviews, with each bad row rejected for its reason."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from reviewminer.messages import counted
from reviewminer.reviews.batch import COLUMNS, conform
from reviewminer.reviews.dates import parse_dates
from reviewminer.reviews.ratings import parse_rating
from reviewminer.reviews.sites import site_of
from reviewminer.sources import limits
from reviewminer.sources.files import cells, formulas
from reviewminer.sources.files.layouts import OUR_IDS, source_name
from reviewminer.sources.files.survey import Settings, survey
from reviewminer.sources.files.table import LINE, UNDECODABLE, Rejection, Table, each_distinct, read_ahead

Values = dict[str, pl.Series | pl.Expr]

# "3 weeks ago" or "March 2024" is no fault of its row, but it does not give a day.
_VAGUE_DATE = (
    r"(?i)\b(?:ago|today|yesterday|now|last|hace|hoy|ayer|il y a|hier|aujourd|vor|heute|gestern|fa|oggi|ieri"
    r"|há|atrás|hoje|ontem|geleden|gisteren|sedan|siden|temu|lalu|önce|назад|вчера|сегодня|unknown)\b|前|昨|전$"
    r"|^[0-9]{1,2} ?[hdwmy]$|^(?:\p{L}{3,}\.?[ ,-]+(?:de )?|[0-9]{1,2}/)?(?:19|20)[0-9]{2}(?:-[01][0-9])?$"
    r"|^(?:\p{L}{3,9}\.? [0-9]{1,2}|[0-9]{1,2}\.? \p{L}{3,9})$"
    r"|^(?:0|nat|0000-00-00.*|1970-01-01.*|0001-01-01.*)$"
)


class Conversion:
    def __init__(self, table: Table, settings: Settings, file_site: str) -> None:
        self._table, self._settings, self._file_site = table, settings, file_site
        self._survey = survey(table, settings)
        self._layout = self._survey.layout
        self.sheet, self.cut_short = table.sheet, table.cut_short
        self.columns, self.notes = self._survey.columns, self._survey.notes
        self.unused = table.other_than(self.columns.values())
        self.named_after_file = False
        self._undated = 0

    def batches(self) -> Iterator[pl.DataFrame]:
        batches = read_ahead(map(self._convert, self._table.frames(self.columns.values())))
        yield from (batch for batch in batches if batch.height)
        if self._undated:
            reviews = counted(self._undated, "review")
            self.notes.append(f"{reviews} left undated: {self.columns['date']!r} gives no exact day.")

    def rejections(self) -> tuple[int, list[Rejection]]:
        return self._table.rejected, self._table.first_rejections()

    def _convert(self, frame: pl.DataFrame) -> pl.DataFrame:
        rows = self._tidied(frame)
        values: Values = {"dated": pl.col("date").is_not_null() if "date" in self.columns else pl.lit(False)}
        faults = [pl.col("fault"), *self._faults_of_text()]
        if "rating" in self.columns:
            values["rating"], problems = self._ratings(rows["rating"])
            faults.append(pl.lit(problems))
        if "edited" in self.columns:
            values["edited"] = parse_dates(rows["edited"], day_first=self._survey.day_first)
        if "date" in self.columns:
            values["date"] = days = parse_dates(rows["date"], day_first=self._survey.day_first).dt.date()
            if self._survey.gives_days and days.null_count() > rows["date"].null_count():
                unreadable = pl.lit(days).is_null() & ~pl.col("date").str.contains(_VAGUE_DATE)
                reason = "'" + pl.col("date").str.head(40) + "' is not a date that a review can have"
                faults.append(pl.when(unreadable).then(reason))
        rows = rows.with_columns(fault=pl.coalesce(faults), **values)
        for line, reason in rows.select(LINE, "fault").drop_nulls().iter_rows():
            self._table.reject(line, reason)
        rows = rows.filter(pl.col("fault").is_null())
        batch = conform(rows.with_columns(**self._lesser_fields(rows)))
        self._undated += int((rows["dated"] & batch["date"].is_null()).sum())
        return batch

    def _tidied(self, frame: pl.DataFrame) -> pl.DataFrame:
        """A column for each field, with blanks made null, and without the rows that are not reviews."""
        rows = pl.DataFrame(
            {LINE: frame[LINE]} | {name: frame[column] for name, column in self.columns.items()}
        )
        fields = pl.col(*self.columns)
        # A row may stop short of its last columns, as typed ones do, but not of the one that matters most.
        needed = next(name for name in ("rating", "text", "title") if name in self.columns)
        stops_short = pl.col(needed).is_null() & self._table.delimited
        tidy = rows.lazy().with_columns(fault=_fault(stops_short, "it has too few cells"))
        if self._layout.exported and self._table.delimited:
            tidy = tidy.with_columns(formulas.restored(fields))
        tidy = tidy.with_columns(self._unless_blank(name).alias(name) for name in self.columns)
        if not self._table.keyed:
            tidy = tidy.filter(pl.any_horizontal(fields.is_not_null()))
            like_header = (
                pl.col(name).str.strip_prefix("\ufeff") == column for name, column in self.columns.items()
            )
            if not self._layout.exported:  # files joined end to end repeat their header
                tidy = tidy.filter(pl.sum_horizontal(like_header) < 2)
        return tidy.filter(pl.col(LINE).ne_missing(self._survey.totals_line)).collect()

    def _unless_blank(self, name: str) -> pl.Expr:
        # "None" and "-" are things that people write.
        if name in ("title", "text") or (self._layout.exported and COLUMNS[name] == pl.String):
            return pl.when(pl.col(name).str.contains(r"[^\s\x00]")).then(name)
        return cells.unless_blank(pl.col(name))

    def _faults_of_text(self) -> Iterator[pl.Expr]:
        fields = pl.col(*self.columns)
        yield _fault(
            pl.any_horizontal(fields.str.contains(UNDECODABLE, literal=True)),
            "it has bytes that are not text in the file's encoding, which --encoding can name",
        )
        yield _fault(
            pl.max_horizontal(fields.str.len_chars()) > limits.REVIEW_CHARACTERS,
            f"it is longer than the limit of {limits.REVIEW_CHARACTERS:,} characters",
        )
        content = [name for name in ("rating", "title", "text") if name in self.columns]
        yield _fault(pl.all_horizontal(pl.col(content).is_null()), "it has no rating and no text")

    def _ratings(self, written: pl.Series) -> tuple[pl.Series, pl.Series]:
        """Each row's stars, and each row's fault."""
        scale = self._survey.scale
        problems: dict[str, str] = {}

        def stars(value: str) -> float | None:
            try:
                return parse_rating(value, best=scale.best, worst=scale.worst)
            except ValueError as error:
                problems[value] = str(error)
                return None

        return each_distinct(written, stars, pl.Float64()), each_distinct(written, problems.get, pl.String())

    def _lesser_fields(self, rows: pl.DataFrame) -> Values:
        converters = {"helpful": cells.count, "verified": cells.flag, "replied": cells.flag}
        if not self._layout.ours:
            converters["source_id"] = cells.identifier
        values: Values = {name: to(pl.col(name)) for name, to in converters.items() if name in self.columns}
        if not self._layout.ours:
            writing = {
                name: cells.unix_lines(rows[name]) for name in ("title", "text", "reply") if name in rows
            }
            if self._layout.holds_html:
                writing = {name: cells.without_markup(texts) for name, texts in writing.items()}
            if "title" in writing:
                writing["title"] = cells.without_stars(writing["title"])
            values |= writing
            if "reply" in writing:
                values |= {"reply": cells.reply_texts(writing["reply"]), "replied": pl.lit(False)}
        elif "reply" in self.columns and "replied" not in self.columns:
            values["replied"] = pl.lit(False)
        return values | {"site": self._sites(rows), "source": self._sources(rows)}

    def _sites(self, rows: pl.DataFrame) -> pl.Series | pl.Expr:
        given = self._settings.site or self._layout.site
        if "site" not in self.columns:
            self.named_after_file = not given
            return pl.lit(given or self._file_site)
        sites = each_distinct(rows["site"], site_of, pl.String())
        self.named_after_file |= not given and sites.has_nulls()
        return sites.fill_null(given or self._file_site)

    def _sources(self, rows: pl.DataFrame) -> pl.Series | pl.Expr:
        if "source" not in self.columns:
            return pl.lit(self._survey.source)
        # In other people's files the column may also hold "email" or "organic", which are not platforms.
        trusted = self._layout.columns == OUR_IDS or "source" in self._settings.columns
        name = str if self._layout.exported else partial(source_name, known_only=not trusted)
        return each_distinct(rows["source"], name, pl.String()).fill_null(self._survey.source)


def _fault(condition: pl.Expr, reason: str) -> pl.Expr:
    return pl.when(condition).then(pl.lit(reason))
