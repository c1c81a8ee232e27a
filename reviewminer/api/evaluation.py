"""Measuring models on stored reviews that they were not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

from reviewminer.api.models import load_models
from reviewminer.api.scoring import score_frames
from reviewminer.api.workspace import Workspace
from reviewminer.errors import ModelError, UsageError
from reviewminer.models.averager import Averager
from reviewminer.models.metrics import Accuracy, accuracy, constant_accuracy
from reviewminer.models.model import Model
from reviewminer.store.store import Store
from reviewminer.text.tokens import clean


@dataclass(frozen=True)
class Mistake:
    site: str
    rating: float
    predicted: float
    title: str
    text: str
    url: str | None


@dataclass(frozen=True)
class ModelEvaluation(Accuracy):
    trained_on: int  # left out for that reason
    constant_guess: Accuracy  # its training mean, on the reviews it scored
    mistakes: list[Mistake]  # worst first


@dataclass(frozen=True)
class Evaluation:
    reviews: int  # with stars and text
    repeats: int  # left out, since a text counts once
    models: dict[str, ModelEvaluation]


def evaluate(
    sites: str | Sequence[str] | None = None,
    *,
    since: date | str | None = None,
    until: date | str | None = None,
    skip: int = 0,
    limit: int | None = None,
    model: str | Sequence[str] | None = None,
    raw: bool = False,
    mistakes: int = 3,
    workspace: Workspace | None = None,
) -> Evaluation:
    """Measure the models named, or every trained kind. `raw` leaves out the averager's calibration."""
    workspace = workspace or Workspace()
    models = load_models(model, workspace)
    if raw and not any(isinstance(each, Averager) for each in models):
        raise UsageError("--raw is about the averager's calibration; add `--model averager`.")
    models = [each.uncalibrated() if raw and isinstance(each, Averager) else each for each in models]
    with workspace.open_store() as store:
        selection = store.select(sites, since=since, until=until, skip=skip, limit=limit)
        usable = pl.col("rating").is_not_null() & pl.coalesce("text", "title").is_not_null()
        frames = (
            frame.filter(usable) for frame in store.batches(selection, ["id", "rating", "title", "text"])
        )
        parts = [frame.drop("title", "text") for frame in score_frames(frames, models, store)]
        if not parts:
            raise ModelError("None of those reviews has both stars and text; choose or import some that do.")
        scored = pl.concat(parts)
        distinct = scored.filter(pl.col("fingerprint").is_first_distinct())
        results = {each.name: _measure(each, at, distinct, mistakes, store) for at, each in enumerate(models)}
    if all(result.trained_on == len(distinct) for result in results.values()):
        raise ModelError(
            f"Every one of those {len(scored):,} reviews was used to train {', '.join(results)}, so none can"
            " test it; evaluate on another --site, or use `train --limit N` and then `evaluate --skip N`."
        )
    return Evaluation(len(scored), len(scored) - len(distinct), results)


def _measure(model: Model, at: int, scored: pl.DataFrame, mistakes: int, store: Store) -> ModelEvaluation:
    unseen = scored.filter(~pl.col(f"seen_{at}")).select("id", "rating", predicted=f"predicted_{at}")
    answered, mean_stars = unseen.drop_nulls(), model.experience.mean_stars
    error = (pl.col("predicted") - pl.col("rating")).abs()
    worst = answered.filter(error >= 1).sort(-error, "id").head(max(mistakes, 0))
    details = store.reviews_by_id(worst["id"], ["id", "site", "title", "text", "url"])
    return ModelEvaluation(
        **vars(accuracy(unseen["predicted"].to_numpy(), unseen["rating"].to_numpy(), mean_stars)),
        trained_on=len(scored) - len(unseen),
        constant_guess=constant_accuracy(answered["rating"].to_numpy(), mean_stars),
        mistakes=[
            Mistake(site, rating, predicted, clean(title), clean(text), url)
            for _, rating, predicted, site, title, text, url in worst.join(
                details, "id", maintain_order="left"
            ).rows()
        ],
    )
