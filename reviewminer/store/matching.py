"""Recognising a stored review that arrives again by another route, and so under another key."""

from collections.abc import Iterator
from typing import Literal

import polars as pl
from sqlalchemy import Connection, and_, or_, select

from reviewminer.reviews.batch import UNKNOWN_SOURCE
from reviewminer.store.bulk import BATCH_SIZE, among, fetch
from reviewminer.store.deliveries import Met
from reviewminer.store.identity import has_long_text, named_author
from reviewminer.store.reading import Reader
from reviewminer.store.tables import listings, reviews
from reviewminer.text.markup import strip_markup

VAGUE_SOURCES = (UNKNOWN_SOURCE, "schema")
"""These do not name a platform, so their reviews may be any platform's."""
CUT_MARK = r"(?i)\s*[\[(]?(?:\.{3}|…)[\])]?\s*(?:(?:read|see|show) )?(?:more)?$"

_OPENING = 40  # folded characters
_MOST_CANDIDATES = 24  # for one review and one clue, so that thousands of look-alikes stay linear
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")
_COMPARED = ("site", "source", "source_id", "product", "rating", "date", "author", "title", "text", "url")


def _clue(*parts: pl.Expr | str, given: pl.Expr) -> pl.Expr:
    return pl.when(given).then(pl.struct("site", *parts).hash())


_dated = pl.col("date").is_not_null()
_signed = _dated & pl.col("signed") & pl.col("rating").is_not_null()
# Surest first. A clue only proposes pairs; `_same_review` judges them.
_CLUES = {
    "everything": _clue("text", "date", "rating", "product", "author", given=_dated | pl.col("long")),
    "text and day": _clue("text", "date", "rating", given=_dated),
    "long text": _clue("text", given=pl.col("long")),
    "author and day": _clue("author", "date", "rating", given=_signed),
    "opening": _clue(pl.col("text").str.head(_OPENING), given=pl.col("text").str.len_chars() >= _OPENING),
}


def _stored(name: str) -> pl.Expr:
    return pl.col(f"{name}_stored")


def _same(*names: str) -> pl.Expr:
    return pl.all_horizontal(pl.col(name) == _stored(name) for name in names).fill_null(False)


def _conflict(*names: str) -> pl.Expr:
    return pl.any_horizontal(pl.col(name) != _stored(name) for name in names).fill_null(False)


_both_have_ids = pl.col("has_id") & _stored("has_id")
_routes_may_meet = (
    pl.when(_same("source"))
    .then(~_both_have_ids)
    .otherwise(pl.col("source").is_in(VAGUE_SOURCES) | _stored("source").is_in(VAGUE_SOURCES))
)


def _same_review() -> pl.Expr:
    text, other = pl.col("text"), _stored("text")
    opens_alike = text.str.head(_OPENING) == other.str.head(_OPENING)
    one_is_cut = (pl.col("cut") & other.str.starts_with(text)) | (
        _stored("cut") & text.str.starts_with(other)
    )
    long_text = (pl.col("long") | _stored("long")) & (_same("text") | (opens_alike & one_is_cut))
    short_text = (
        text.eq_missing(other) & _same("date") & ~_conflict("rating", "author", "title") & ~_both_have_ids
    )
    # Without ids, one source's records differ only if they are different reviews.
    one_route = _same("source") & ~pl.col("has_id") & ~_stored("has_id")
    differ = _conflict("rating", "date", "author", "title", "url") | (
        _conflict("text") & ~long_text.fill_null(False)
    )
    evidence = long_text | (pl.col("signed") & _same("author", "date", "rating")) | short_text
    return _same("site") & _routes_may_meet & ~_conflict("product") & ~(one_route & differ) & evidence


def _fold(texts: pl.Series) -> pl.Series:
    """Without markup, case, spaces and punctuation, which each route treats in its own way."""
    marked = texts.str.contains("[<&]").arg_true()
    plain = texts.clone().scatter(marked, pl.Series(map(strip_markup, texts.gather(marked)), dtype=pl.String))
    tight = plain.str.replace_all(" ", "", literal=True).str.to_lowercase()
    return tight.str.replace_all(r"[\s\p{P}]+", "").replace("", None)


def _comparable(rows: pl.DataFrame, label: str) -> pl.DataFrame:
    uncut = pl.col("text").str.replace(CUT_MARK, "")
    frame = rows.select(label, *_COMPARED).with_columns(
        signed=named_author.is_not_null(),
        text=uncut,
        cut=uncut.str.len_bytes() < pl.col("text").str.len_bytes(),
        long=has_long_text,
        has_id=pl.col("source_id").is_not_null(),
    )
    return frame.with_columns(_fold(frame[name]) for name in ("author", "title", "text"))


class Matcher:
    """Keeps only hashes of the stored reviews, and only of those that an arrival could be."""

    def __init__(self, met: Met, last_id: int) -> None:
        self._met = met
        self._last_id = last_id  # later reviews are this run's own
        self._routes_seen: set[tuple[str, str, bool]] = set()
        self._loaded: set[tuple[int, bool]] = set()
        self._index: dict[str, pl.DataFrame] = {}

    def pairs(self, connection: Connection, arrivals: pl.DataFrame) -> dict[int, int]:
        """The stored review's id for each `row` that has a match; no review is matched twice."""
        self._load(connection, arrivals)
        matches: dict[int, int] = {}
        if not self._index or arrivals.is_empty():
            return matches
        waiting = _comparable(arrivals, "row")
        reader = Reader(connection, ["id", *_COMPARED])
        taken: set[int] = set()
        for clue in _CLUES:
            for proposed in self._propose(clue, waiting, taken):
                stored = _comparable(reader.by_id(proposed["id"].unique()), "id")
                judged = proposed.join(waiting, on="row").join(stored, on="id", suffix="_stored")
                agreement = pl.sum_horizontal(_same(name) for name in _COMPARED)
                best_first = judged.filter(_same_review()).sort(-agreement.cast(pl.Int64), "row", "id")
                for row, review in best_first.select("row", "id").iter_rows():
                    if row not in matches and review not in taken:
                        matches[row] = review
                        taken.add(review)
            waiting = waiting.filter(~pl.col("row").is_in(list(matches)))
        return matches

    def _propose(self, clue: str, waiting: pl.DataFrame, taken: set[int]) -> Iterator[pl.DataFrame]:
        """Pairs of `row` and `id` that share the clue."""
        asked = waiting.select("row", clue=_CLUES[clue]).drop_nulls()
        index = self._index[clue]
        free = index[_spans(index, asked["clue"].unique().sort()).explode().drop_nulls()]
        free = free.filter(~self._met.has(free["id"]) & ~free["id"].is_in(list(taken)))
        # The nth of many look-alikes is offered the stored ones from the nth on.
        first, end = (free["clue"].search_sorted(asked["clue"], side).cast(pl.Int64) for side in _SIDES)
        nth = pl.int_range(pl.len()).over("clue")
        start = pl.max_horizontal(
            "first", pl.min_horizontal(pl.col("first") + nth, pl.col("end") - _MOST_CANDIDATES)
        )
        places = (
            asked.with_columns(first=first, end=end)
            .filter(pl.col("first") < pl.col("end"))
            .select("row", place=pl.int_ranges(start, pl.min_horizontal(start + _MOST_CANDIDATES, "end")))
            .explode("place")
        )
        yield from places.select("row", id=free["id"].gather(places["place"])).iter_slices(BATCH_SIZE)

    def _load(self, connection: Connection, arrivals: pl.DataFrame) -> None:
        routes = arrivals.select("site", "source", has_id=pl.col("source_id").is_not_null()).unique()
        if not self._last_id or set(routes.rows()) <= self._routes_seen:
            return
        self._routes_seen.update(routes.rows())
        stored = fetch(connection, select(listings)).join(
            pl.DataFrame({"has_id": [False, True]}), how="cross"
        )
        reachable = routes.join(stored, on="site", suffix="_stored").filter(_routes_may_meet)
        wanted = set(reachable.select("id", "has_id_stored").rows()) - self._loaded
        self._loaded |= wanted
        with_id, without_id = (
            among(reviews.c.listing_id, [listing for listing, has_id in wanted if has_id == kind])
            for kind in (True, False)
        )
        source_id = reviews.c.source_id
        where = or_(and_(with_id, source_id.is_not(None)), and_(without_id, source_id.is_(None)))
        in_listings = among(reviews.c.listing_id, [listing for listing, _ in wanted])
        batches = Reader(connection, ["id", *_COMPARED]).batches(
            in_listings, where, reviews.c.id <= self._last_id
        )
        parts = [_comparable(batch, "id").select("id", **_CLUES) for batch in batches]
        for clue in _CLUES if parts else ():
            earlier = [self._index[clue]] if clue in self._index else []
            added = [part.select("id", clue=clue).drop_nulls() for part in parts]
            self._index[clue] = pl.concat(earlier + added).sort("clue", "id")


def _spans(index: pl.DataFrame, clues: pl.Series) -> pl.Series:
    return pl.int_ranges(*(index["clue"].search_sorted(clues, side) for side in _SIDES), eager=True)
