"""Finding the few stored reviews that an arrival might be, among millions, from hashes alone."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import polars as pl
from sqlalchemy import Connection

from reviewminer.reviews.batch import has_long_text
from reviewminer.store.bulk import among
from reviewminer.store.identity import named_author
from reviewminer.store.reading import Reader
from reviewminer.store.tables import reviews
from reviewminer.text.markup import strip_markup

CUT_MARK = r"(?i)\s*[\[(]?(?:\.{3}|…)[\])]?\s*(?:(?:read|see|show) )?(?:more)?$"

OPENING = 40  # folded characters
_MOST_CANDIDATES = 24  # for one review and one clue, so that thousands of look-alikes stay linear
COMPARED = ("site", "source", "source_id", "product", "rating", "date", "author", "title", "text", "url")


def _clue(*parts: pl.Expr | str, given: pl.Expr) -> pl.Expr:
    return pl.when(given).then(pl.struct("site", *parts).hash())


_dated = pl.col("date").is_not_null()
_signed = _dated & pl.col("signed") & pl.col("rating").is_not_null()
# Surest first. A clue only proposes pairs; matching.py judges them.
CLUES = {
    "everything": _clue("text", "date", "rating", "product", "author", given=_dated | pl.col("long")),
    "text and day": _clue("text", "date", "rating", given=_dated),
    "long text": _clue("text", given=pl.col("long")),
    "author and day": _clue("author", "date", "rating", given=_signed),
    "opening": _clue(pl.col("text").str.head(OPENING), given=pl.col("text").str.len_chars() >= OPENING),
}


def _fold(texts: pl.Series) -> pl.Series:
    """Without markup, case, spaces and punctuation, which each route treats in its own way."""
    marked = texts.str.contains("[<&]").arg_true()
    plain = texts.clone().scatter(marked, pl.Series(map(strip_markup, texts.gather(marked)), dtype=pl.String))
    tight = plain.str.replace_all(" ", "", literal=True).str.to_lowercase()
    return tight.str.replace_all(r"[\s\p{P}]+", "").replace("", None)


def comparable(rows: pl.DataFrame, label: str) -> pl.DataFrame:
    uncut = pl.col("text").str.replace(CUT_MARK, "")
    frame = rows.select(label, *COMPARED).with_columns(
        signed=named_author.is_not_null(),
        text=uncut,
        cut=uncut.str.len_bytes() < pl.col("text").str.len_bytes(),
        long=has_long_text,
        has_id=pl.col("source_id").is_not_null(),
    )
    return frame.with_columns(_fold(frame[name]) for name in ("author", "title", "text"))


class ClueIndex:
    """Loaded only as needed, and kept from run to run so that a folder of files reads the store once."""

    def __init__(self) -> None:
        self._loaded_up_to: dict[tuple[int, bool], int] = {}
        self._sorted: dict[str, pl.DataFrame] = {}

    def __bool__(self) -> bool:
        return bool(self._sorted)

    def clear(self) -> None:
        self._loaded_up_to.clear()
        self._sorted.clear()

    def load(self, connection: Connection, groups: Iterable[tuple[int, bool]], last_id: int) -> None:
        """A group is a listing's reviews with a source id, or those without."""
        behind = defaultdict(list)
        for listing, has_id in groups:
            if (loaded := self._loaded_up_to.get((listing, has_id), 0)) < last_id:
                behind[has_id, loaded].append(listing)
        reader = Reader(connection, ["id", *COMPARED])
        parts = [
            comparable(batch, "id").select("id", **CLUES)
            for (has_id, loaded), listings in behind.items()
            for batch in reader.batches(
                among(reviews.c.listing_id, listings),
                reviews.c.id.between(loaded + 1, last_id),
                reviews.c.source_id.is_not(None) if has_id else reviews.c.source_id.is_(None),
            )
        ]
        for clue in CLUES if parts else ():
            earlier = [self._sorted[clue]] if clue in self._sorted else []
            added = [part.select(pl.col("id").cast(pl.Int32), clue=clue).drop_nulls() for part in parts]
            self._sorted[clue] = pl.concat(earlier + added).sort("clue")
        for (has_id, _), listings in behind.items():
            self._loaded_up_to.update({(listing, has_id): last_id for listing in listings})

    def propose(
        self, clue: str, waiting: pl.DataFrame, is_taken: Callable[[pl.Series], pl.Series]
    ) -> pl.DataFrame:
        """Pairs of `row` and `id` that share the clue."""
        asked = waiting.select("row", clue=CLUES[clue]).drop_nulls()
        index = self._sorted[clue]
        sharing = pl.int_ranges(*_bounds(index, asked["clue"].unique()), eager=True).explode().drop_nulls()
        free = index[sharing].cast({"id": pl.Int64}).sort("clue", "id")
        free = free.filter(~is_taken(free["id"]))
        first, end = _bounds(free, asked["clue"])
        # The nth of many look-alikes is offered the stored ones from the nth on.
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
        return places.select("row", id=free["id"].gather(places["place"]))


def _bounds(index: pl.DataFrame, clues: pl.Series) -> tuple[pl.Series, pl.Series]:
    search = index["clue"].search_sorted
    return search(clues, "left").cast(pl.Int64), search(clues, "right").cast(pl.Int64)
