"""Each site's stars, and the sentiment of its text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

from reviewminer.api.models import load_models
from reviewminer.api.survey import read_scores, select_some
from reviewminer.api.workspace import Workspace
from reviewminer.insights.extremes import extreme_quotes, extreme_reviews
from reviewminer.insights.summary import SiteSentiment, summarize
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
        scores = dict(zip((each.name for each in models), read_scores(store, selection, models), strict=True))
        return classify_scores(store, selection, scores, models[0])


def classify_scores(
    store: Store, selection: Selection, scores: Mapping[str, pl.DataFrame], model: Model
) -> Classification:
    extremes = extreme_reviews(scores[model.name])
    texts = store.reviews_by_id(extremes["id"].to_list(), ["id", "title", "text", "url", "rating", "date"])
    quotes = extreme_quotes(extremes.join(texts, on="id", maintain_order="left"), model)
    return Classification(model.name, summarize(scores, selection.sites, quotes))
