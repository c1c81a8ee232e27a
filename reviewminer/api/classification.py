"""Each site's stars, and the sentiment of its text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

from reviewminer.api.models import load_models
from reviewminer.api.period import select_some
from reviewminer.api.scoring import score_frames
from reviewminer.api.workspace import Workspace
from reviewminer.insights.extremes import extreme_quotes, extreme_reviews
from reviewminer.insights.summary import SiteSentiment, summarize
from reviewminer.messages import progress
from reviewminer.models.model import Model
from reviewminer.store.store import Selection, Store


@dataclass(frozen=True)
class Classification:
    model: str  # the one behind each site's own sentiment fields and quotes
    sites: tuple[SiteSentiment, ...]  # best first


def classify(
    sites: str | Sequence[str] | None = None,
    *,
    since: date | str | None = None,
    until: date | str | None = None,
    model: str | None = None,
    workspace: Workspace | None = None,
) -> Classification:
    """Rank the sites, and read their text with `model`, or else with every trained kind of model."""
    workspace = workspace or Workspace()
    with workspace.open_store() as store:
        selection = select_some(store, sites, since, until)
        models = load_models(model, workspace)
        return classify_scores(store, selection, _scores(store, selection, models), models[0])


def classify_scores(
    store: Store, selection: Selection, scores: Mapping[str, pl.DataFrame], model: Model
) -> Classification:
    extremes = extreme_reviews(scores[model.name])
    texts = store.reviews_by_id(extremes["id"].to_list(), ["id", "title", "text", "url", "rating", "date"])
    quotes = extreme_quotes(extremes.join(texts, on="id", maintain_order="left"), model)
    return Classification(model.name, summarize(scores, selection.sites, quotes))


def _scores(store: Store, selection: Selection, models: Sequence[Model]) -> dict[str, pl.DataFrame]:
    """By model, a few numbers a review. The text is let go batch by batch."""
    facts = ["id", "site", "date", "rating"]
    columns = [*facts, "title", "text"]
    frames, done = [], 0
    for frame in score_frames(store.batches(selection, columns), models, store):
        frames.append(frame.drop("title", "text", "fingerprint").cast({"site": pl.Enum(selection.sites)}))
        done += len(frame)
        progress.info("Scored %s reviews", f"{done:,}")
    scores = pl.concat(frames, rechunk=True)
    return {
        model.name: scores.select(*facts, predicted=f"predicted_{at}", seen=f"seen_{at}")
        for at, model in enumerate(models)
    }
