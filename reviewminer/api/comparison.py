"""Several sites side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import polars as pl

from reviewminer.api.models import load_model
from reviewminer.api.survey import at_most, read_scores, select_some
from reviewminer.api.themes import theme_mentions
from reviewminer.api.workspace import Workspace
from reviewminer.errors import UsageError
from reviewminer.insights.comparison import Panel, overlaps, panel
from reviewminer.insights.themes import Theme, find_themes, read_themes
from reviewminer.models.model import Model
from reviewminer.store.store import Selection, Store
from reviewminer.text.batches import tokenize_frame

_MOST_SITES = 20
_THEMES_A_SIDE = 6
_SAMPLE_A_SITE = 1000


@dataclass(frozen=True)
class Comparison:
    model: str
    sites: tuple[str, ...]
    panels: tuple[Panel, ...]
    reviews: int  # in all, whether in a panel or not
    unscored: int
    trained_on: int


def compare(
    sites: Sequence[str],
    *,
    themes_file: str | Path | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    model: str | None = None,
    workspace: Workspace | None = None,
) -> Comparison:
    """A panel for each source and common period, with verdicts only inside a panel."""
    workspace = workspace or Workspace()
    given = read_themes(themes_file) if themes_file else None
    with workspace.open_store() as store:
        selection = select_some(store, sites, since, until)
        if not sites or not 2 <= len(selection.sites) <= _MOST_SITES:
            raise UsageError(
                f"Name 2 to {_MOST_SITES} different sites to compare; `classify` ranks them all."
            )
        scorer = load_model(model, workspace)
        (scores,) = read_scores(store, selection, [scorer])
        return compare_scores(store, selection, scores, given, scorer)


def compare_scores(
    store: Store, selection: Selection, scores: pl.DataFrame, given: Sequence[Theme] | None, model: Model
) -> Comparison:
    panels = []
    for overlap in overlaps(scores, selection.sites):
        themes: Sequence[Theme] = ()
        mentions = None
        if len(overlap.sites) > 1:
            themes = given or _shared_themes(store, overlap.reviews(scores), overlap.sites, model)
            days = replace(selection, sites=overlap.sites, since=overlap.since, until=overlap.until)
            mentions = theme_mentions(store, days, themes, model)
        panels.append(panel(overlap, scores, themes, mentions))
    counts = len(scores), scores["predicted"].null_count(), int(scores["seen"].sum())
    return Comparison(model.name, selection.sites, tuple(panels), *counts)


def _shared_themes(store: Store, scores: pl.DataFrame, sites: Sequence[str], model: Model) -> list[Theme]:
    """From about as many reviews of each site, or the largest would choose them."""
    ids = at_most(scores.drop_nulls("predicted"), _SAMPLE_A_SITE, "site")["id"].to_list()
    tokens = tokenize_frame(store.reviews_by_id(ids, ["title", "text"]))
    return find_themes(tokens, model, top=_THEMES_A_SIDE, sites=sites)
