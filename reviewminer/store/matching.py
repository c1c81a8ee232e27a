"""Recognising a stored review that arrives again by another route, and so under another key."""

import polars as pl
from sqlalchemy import Connection, select

from reviewminer.reviews.batch import UNKNOWN_SOURCE
from reviewminer.store.bulk import BATCH_SIZE, fetch
from reviewminer.store.clues import CLUES, COMPARED, OPENING, ClueIndex, comparable
from reviewminer.store.deliveries import Met
from reviewminer.store.reading import Reader
from reviewminer.store.tables import listings

VAGUE_SOURCES = (UNKNOWN_SOURCE, "schema")
"""These do not name a platform, so their reviews may be any platform's."""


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
    opens_alike = text.str.head(OPENING) == other.str.head(OPENING)
    one_is_cut = (pl.col("cut") & other.str.starts_with(text)) | (
        _stored("cut") & text.str.starts_with(other)
    )
    long_text = (pl.col("long") | _stored("long")) & (_same("text") | (opens_alike & one_is_cut))
    short_text = (
        text.eq_missing(other) & _same("date") & ~_conflict("rating", "author", "title") & ~_both_have_ids
    )
    # Without ids, one source's records differ only if they are different reviews.
    one_route = _same("source") & ~pl.col("has_id") & ~_stored("has_id")
    days_apart = (pl.col("date") - _stored("date")).dt.total_days().abs().fill_null(0)
    differ = _conflict("rating", "author", "title", "url") | (
        # One export's time zone can put a review a day from another's.
        pl.when(long_text).then(days_apart > 1).otherwise(_conflict("text", "date"))
    )
    evidence = long_text | (pl.col("signed") & _same("author", "date", "rating")) | short_text
    return _same("site") & _routes_may_meet & ~_conflict("product") & ~(one_route & differ) & evidence


def match(
    connection: Connection, arrivals: pl.DataFrame, index: ClueIndex, met: Met, last_id: int
) -> dict[int, int]:
    """For each `row` that has one, the id of its match: one to one, up to `last_id`, and not yet met."""
    matches: dict[int, int] = {}
    if arrivals.is_empty() or not last_id:
        return matches
    index.load(connection, _reachable_groups(connection, arrivals), last_id)
    if not index:
        return matches
    waiting = comparable(arrivals, "row")
    reader = Reader(connection, ["id", *COMPARED])
    agreement = pl.sum_horizontal(_same(name) for name in COMPARED).cast(pl.Int64)
    taken: set[int] = set()
    for clue in CLUES:
        proposed = index.propose(clue, waiting, lambda ids: met.has(ids) | ids.is_in(list(taken)))
        for pairs in proposed.iter_slices(BATCH_SIZE):
            stored = comparable(reader.by_id(pairs["id"].unique()), "id")
            judged = pairs.join(waiting, on="row").join(stored, on="id", suffix="_stored")
            best_first = judged.filter(_same_review()).sort(-agreement, "row", "id")
            for row, review in best_first.select("row", "id").iter_rows():
                if row not in matches and review not in taken:
                    matches[row] = review
                    taken.add(review)
        waiting = waiting.filter(~pl.col("row").is_in(list(matches)))
    return matches


def _reachable_groups(connection: Connection, arrivals: pl.DataFrame) -> list[tuple[int, bool]]:
    routes = arrivals.select("site", "source", has_id=pl.col("source_id").is_not_null()).unique()
    groups = fetch(connection, select(listings)).join(pl.DataFrame({"has_id": [False, True]}), how="cross")
    reachable = routes.join(groups, on="site", suffix="_stored").filter(_routes_may_meet)
    return reachable.select("id", "has_id_stored").unique().rows()
