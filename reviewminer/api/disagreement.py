"""A second opinion on reviews, from models that did not train on them."""

from collections.abc import Iterator

import polars as pl

from reviewminer.api.models import load_model
from reviewminer.api.scoring import score_frames
from reviewminer.api.survey import at_most
from reviewminer.api.workspace import Workspace
from reviewminer.errors import ModelError
from reviewminer.messages import log
from reviewminer.models.linear import Linear
from reviewminer.models.model import Model
from reviewminer.models.training.trainer import Settings, train_models
from reviewminer.store.store import Store
from reviewminer.text.batches import tokenized

CROSS_FITTED = "cross-fitted"
_FOLDS = 3
_MOST_A_STAR = 15_000
_MOST_UNEVEN = 3
_LEAST_RECALL = 0.7
_BATCH = 20_000


def fair_scores(store: Store, hits: pl.DataFrame, model: Model, workspace: Workspace) -> pl.DataFrame:
    """`hits` with each `predicted` that a model had `seen` replaced, and the `judge` named, or null."""
    hits = hits.with_columns(judge=pl.when(~pl.col("seen")).then(pl.lit(model.name)))
    if hits["seen"].any():
        hits = _judged_by(store, hits, pl.col("seen"), load_model("starter", workspace))
    if hits["seen"].any():
        log.info("The models trained on some of these reviews, so new ones are being fitted without them.")
        lessons = _lessons(store)
        for fold in sorted(set(hits.filter("seen")["fingerprint"] % _FOLDS)):
            in_fold = pl.col("fingerprint") % _FOLDS == fold
            if judge := _fitted(lessons.filter(~in_fold)):
                hits = _judged_by(store, hits, pl.col("seen") & in_fold, judge)
    return hits.with_columns(predicted=pl.when(~pl.col("seen")).then("predicted"))


def _judged_by(store: Store, hits: pl.DataFrame, which: pl.Expr, judge: Model) -> pl.DataFrame:
    scored = score_frames(_texts(store, hits.filter(which)["id"]), [judge], store)
    fresh = pl.concat(frame.filter(seen_0=False).select("id", predicted="predicted_0") for frame in scored)
    return hits.update(fresh.with_columns(seen=False, judge=pl.lit(judge.name)), on="id", include_nulls=True)


def _lessons(store: Store) -> pl.DataFrame:
    """Rated reviews from the whole store. If nearly all were happy, a model would call every text happy."""
    rated = store.read(store.select(None), ["id", "rating"]).drop_nulls()
    rated = at_most(rated.with_columns(star=pl.col("rating").round()), _MOST_A_STAR, "star")
    rated = rated.with_columns(side=(pl.col("rating") - 3).sign())
    fewer = min(len(rated.filter(side=side)) for side in (-1, 1))
    chosen = at_most(rated, _MOST_UNEVEN * fewer + 1, "side")["id"]
    return pl.concat(
        frame.with_columns(fingerprint=tokens.fingerprints)
        for frame, tokens in tokenized(_texts(store, chosen))
    )


def _fitted(lessons: pl.DataFrame) -> Model | None:
    """None if the model cannot tell angry from happy well enough to contradict a reviewer."""
    if lessons.is_empty():
        return None
    try:
        model = train_models([lessons], len(lessons), [Linear.kind], Settings()).models.get(Linear.kind)
    except ModelError:
        return None
    if not model or not (tested := model.kept_back):
        return None
    model.name = CROSS_FITTED
    return model if min(tested.negative_recall or 0, tested.positive_recall or 0) >= _LEAST_RECALL else None


def _texts(store: Store, ids: pl.Series) -> Iterator[pl.DataFrame]:
    for start in range(0, len(ids), _BATCH):
        yield store.reviews_by_id(ids.slice(start, _BATCH).to_list(), ["id", "rating", "title", "text"])
