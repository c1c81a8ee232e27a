"""Stored reviews with a model's scores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import polars as pl

from reviewminer.models.model import Model
from reviewminer.models.sentiment import NEGATIVE_BELOW, POSITIVE_ABOVE
from reviewminer.models.transformer import Transformer
from reviewminer.parallel import in_parallel
from reviewminer.store.store import Selection, Store
from reviewminer.text.batches import slices, tokenize_frame

Result = TypeVar("Result")

_ROWS_A_BATCH = 20_000


def sentiment(predicted: pl.Expr) -> pl.Expr:
    return (
        pl.when(predicted.is_null())
        .then(pl.lit("unscored"))
        .when(predicted < NEGATIVE_BELOW)
        .then(pl.lit("negative"))
        .when(predicted > POSITIVE_ABOVE)
        .then(pl.lit("positive"))
        .otherwise(pl.lit("neutral"))
    )


def cache_in(store: Store, models: Sequence[Model]) -> bool:
    """Have the store keep the scores of those models slow enough to need it. True if there is one."""
    transformers = [model for model in models if isinstance(model, Transformer)]
    for transformer in transformers:
        transformer.cache = store
    return bool(transformers)


def map_slices(
    work: Callable[[pl.DataFrame], Result],
    frames: Iterable[pl.DataFrame],
    models: Sequence[Model],
    store: Store,
) -> Iterator[Result]:
    """Do work that uses these models on each slice of the frames, in order."""
    # A transformer uses every core by itself, and its cache belongs to this thread.
    return map(work, slices(frames)) if cache_in(store, models) else in_parallel(work, slices(frames))


def score_frames(
    frames: Iterable[pl.DataFrame], models: Sequence[Model], store: Store
) -> Iterator[pl.DataFrame]:
    """Add `fingerprint`, and for model i `predicted_i` (null if unscored) and `seen_i`.

    The frames need title and text, and are tokenized once for all the models.
    """

    def score(frame: pl.DataFrame) -> pl.DataFrame:
        tokens = tokenize_frame(frame)
        columns = [pl.Series("fingerprint", tokens.fingerprints)]
        for at, model in enumerate(models):
            columns.append(pl.Series(f"predicted_{at}", model.score(tokens), nan_to_null=True))
            columns.append(pl.Series(f"seen_{at}", model.seen(tokens)))
        return frame.hstack(columns)

    waiting: list[pl.DataFrame] = []
    for scored in map_slices(score, frames, models, store):
        waiting.append(scored)
        if sum(map(len, waiting)) >= _ROWS_A_BATCH:
            yield pl.concat(waiting)
            waiting = []
    if waiting:
        yield pl.concat(waiting)


def scored_batches(
    store: Store, selection: Selection, columns: Sequence[str], model: Model
) -> Iterator[pl.DataFrame]:
    """The columns asked for, with `predicted`, `sentiment` and `seen` (the model trained on it)."""
    frames = store.batches(selection, list(dict.fromkeys([*columns, "title", "text"])))
    for frame in score_frames(frames, [model], store):
        yield frame.select(
            *columns, predicted="predicted_0", sentiment=sentiment(pl.col("predicted_0")), seen="seen_0"
        )
