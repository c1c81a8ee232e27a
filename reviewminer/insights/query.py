"""Literal search terms, matched over folded text."""

import re
from collections.abc import Sequence

import polars as pl

from reviewminer.insights.quotes import shorten
from reviewminer.text.tokens import clean

_SAME = dict.fromkeys("’‘ʼ`´′", "'") | dict.fromkeys("“”„", '"') | dict.fromkeys("–—‐‑", "-")
_LETTERS = {"ß": "ss", "ς": "σ", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_ACCENTS = "[\u0300-\u036f\u00ad\u200b\ufe0f]"  # and marks that do not show
_TERM = re.compile(r'"([^"]*)"|([^\s"]+)')


def fold(texts: pl.Series) -> pl.Series:
    """Without case, accents or curly quotes."""
    texts = texts.str.to_lowercase()
    unusual = (texts.str.len_bytes() != texts.str.len_chars()).arg_true()
    plain = texts.gather(unusual).str.replace_many(_SAME).str.normalize("NFKD").str.to_lowercase()
    plain = plain.str.replace_all(_ACCENTS, "").str.replace_many(_LETTERS).str.normalize("NFC")
    return texts.scatter(unusual, plain)


def patterns(query: str) -> list[str]:
    """A word is found anywhere, even inside another. Words in double quotes must start a word, in order."""
    folded = fold(pl.Series([query.encode(errors="replace").decode()])).item()
    found = []
    for phrase, word in _TERM.findall(folded):
        if words := (phrase or word).split():
            start = r"(?-u:\b)" if re.match("[a-z0-9]", phrase) else ""
            found.append(start + r"\s+".join(map(pl.escape_regex, words)))
    return list(dict.fromkeys(found)) or (['"'] if '"' in folded else [])


def plain_text(texts: pl.Series) -> pl.Series:
    marked = texts.str.contains_any(["<", "&"]).arg_true()
    return texts.clone().scatter(marked, pl.Series(map(clean, texts.gather(marked)), dtype=pl.String))


def matching(reviews: pl.DataFrame, wanted: Sequence[str]) -> pl.DataFrame:
    """The reviews that have every pattern in their title or text."""
    if not wanted:
        return reviews
    whole = reviews.select(pl.concat_str("title", "text", separator="\n", ignore_nulls=True)).to_series()
    rows = fold(plain_text(whole)).to_frame("folded").with_row_index()
    for pattern in wanted:
        if not rows.is_empty():
            rows = rows.filter(pl.col("folded").str.contains(pattern))
    return reviews[rows["index"]]


def excerpts(texts: pl.Series, wanted: Sequence[str], length: int) -> pl.Series:
    """The stretch of each text that shows its first match."""
    lines = texts.fill_null("").str.replace_all(r"\s+", " ")
    # Counted in the folded text, which is near enough as long as the original.
    places = fold(lines).str.replace(f"(?:{'|'.join(wanted)}).*", "").str.len_chars()
    shown = []
    for line, place in zip(lines, places, strict=True):
        start = min(place - length // 3, len(line) - length + 2) if place < len(line) else 0
        if start > 0:
            line = "…" + line[max(line.find(" ", start, place) + 1, start) :]
        shown.append(shorten(line, length))
    return pl.Series(shown, dtype=pl.String)
