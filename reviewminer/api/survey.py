"""The reviews that a summary is about, and a few numbers on each."""

from collections.abc import Sequence
from datetime import date

import polars as pl

from reviewminer.api.scoring import score_frames
from reviewminer.errors import StoreError
from reviewminer.messages import progress
from reviewminer.models.model import Model
from reviewminer.store.store import Selection, Store

_FACTS = ("id", "site", "source", "date", "rating")


def select_some(
    store: Store, sites: str | Sequence[str] | None, since: date | str | None, until: date | str | None
) -> Selection:
    """As `store.select`, but days that hold no review are an error rather than a page of dashes."""
    selection = store.select(sites, since=since, until=until)
    if (selection.since or selection.until) and not store.count(selection):
        raise StoreError("No review is dated within those days; `reviewminer sites` shows each site's dates.")
    return selection


def read_scores(store: Store, selection: Selection, models: Sequence[Model]) -> list[pl.DataFrame]:
    """For each model: id, site, source, date, rating, fingerprint, predicted and seen.

    The text is let go batch by batch, which leaves about 50 bytes a review.
    """
    names = {"site": pl.Enum(selection.sites), "source": pl.Categorical()}
    frames, done = [], 0
    for frame in score_frames(store.batches(selection, [*_FACTS, "title", "text"]), models, store):
        frames.append(frame.drop("title", "text").cast(pl.Schema(names)).rechunk())
        done += len(frame)
        progress.info("Scored %s reviews", f"{done:,}")
    scores = pl.concat(frames, rechunk=True)
    return [
        scores.select(*_FACTS, "fingerprint", predicted=f"predicted_{at}", seen=f"seen_{at}")
        for at in range(len(models))
    ]


def at_most(reviews: pl.DataFrame, count: int, *keys: str) -> pl.DataFrame:
    """The same sample of each group every time, in the order given."""
    return reviews.filter(pl.int_range(pl.len()).shuffle(seed=0).over(keys) < count)
