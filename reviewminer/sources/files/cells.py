"""Columns of text made into the values of a review's fields."""

import ast
import json

import polars as pl

from reviewminer.reviews.ratings import BLANKS
from reviewminer.sources.files import evidence, vocabulary
from reviewminer.sources.files.table import strings
from reviewminer.text.markup import strip_markup

_LONGEST_RECORD = 20_000
_EMPTY_BOX = r"^\s*No (?:Positive|Negative)\s*$"  # in Booking.com's data


def unless_blank(cells: pl.Expr) -> pl.Expr:
    cells = cells.str.strip_chars()
    return pl.when((cells.str.len_bytes() > 4) | ~cells.str.head(4).str.to_lowercase().is_in(BLANKS)).then(
        cells
    )


def paragraphs(*parts: pl.Expr) -> pl.Expr:
    """One text from a form's several boxes, without those left empty."""
    filled = (pl.when(~part.str.contains(_EMPTY_BOX)).then(unless_blank(part)) for part in parts)
    return pl.concat_str(filled, separator="\n", ignore_nulls=True)


def out_of(ratings: pl.Expr, best: pl.Expr) -> pl.Expr:
    """A bare rating and the top of its scale as one value, such as "8/10"."""
    stated = pl.concat_str(ratings, best, separator="/")
    return pl.when(stated.str.contains(r"^[0-9., ]+/[0-9., ]+$")).then(stated).otherwise(ratings)


def identifier(cells: pl.Expr) -> pl.Expr:
    """Spreadsheets add ".0" to a number, and round a long one to "1.23E+11", which identifies nothing."""
    return pl.when(~cells.str.contains(r"^[0-9][.,][0-9]+[Ee]\+[0-9]+$")).then(
        cells.str.replace(r"^([0-9]+)\.0$", "${1}")
    )


def count(cells: pl.Expr) -> pl.Expr:
    """From "1,024", "3.0", "2/3" or "One person found this helpful"."""
    cells = cells.str.normalize("NFKC").str.replace("^One ", "1 ")
    digits = cells.str.extract(r"^([0-9]{1,3}(?:[,.][0-9]{3})+\b|[0-9]+)")
    return digits.str.replace_all("[,.]", "").cast(pl.Int64, strict=False)


def flag(cells: pl.Expr) -> pl.Expr:
    word = cells.str.strip_chars().str.to_lowercase()
    return pl.when(word.is_in(evidence.TRUE)).then(True).when(word.is_in(evidence.FALSE)).then(False)


def without_stars(titles: pl.Series) -> pl.Series:
    """Amazon's pages keep the stars inside the title's element, and scrapers take both."""
    return titles.str.replace(r"^[1-5][.,]0 out of 5 stars", "")


def unix_lines(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all("\r\n?", "\n") if texts.str.contains("\r", literal=True).any() else texts


def without_markup(texts: pl.Series) -> pl.Series:
    texts = texts.str.replace_all("<br />", "\n")  # nearly all of it, and quick
    marked = texts.str.contains(r"</?[a-zA-Z][^<>]*>|&#?[0-9a-zA-Z]+;").arg_true()
    return texts.scatter(marked, strings([strip_markup(text) for text in texts.gather(marked).to_list()]))


def reply_texts(replies: pl.Series) -> pl.Series:
    """Scrapers often write a whole record, as JSON or a Python dictionary, into the reply's cell."""
    records = replies.str.contains(r"""^\{(?:\s*["']|\})""").arg_true()
    return replies.scatter(
        records, strings([_text_of(record) for record in replies.gather(records).to_list()])
    )


def _text_of(written: str) -> str | None:
    for parse in (json.loads, ast.literal_eval):
        try:
            record = parse(written[:_LONGEST_RECORD])
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(record, dict):
            texts = (
                value for key, value in record.items() if vocabulary.scores(str(key)).get("text", 0) >= 2
            )
            return next((text for text in texts if isinstance(text, str)), written if record else None)
    return written
