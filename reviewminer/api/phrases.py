"""A model's most telling phrases. Most models keep only keys, so the words come from stored reviews."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from reviewminer.api.models import load_models
from reviewminer.api.workspace import Workspace
from reviewminer.arrays import row_numbers
from reviewminer.errors import UsageError
from reviewminer.models.bayes import Bayes
from reviewminer.models.model import Model
from reviewminer.text.batches import tokenized
from reviewminer.text.tokens import WORD, Tokens

_MOST_REVIEWS = 20_000


@dataclass(frozen=True)
class Phrase:
    phrase: str
    weight: float  # above 0 towards five stars; comparable within one model
    reviews: int  # that hold it, among those read; for Bayes, among its training reviews


@dataclass(frozen=True)
class TellingPhrases:
    negative: list[Phrase]
    positive: list[Phrase]


def phrases(
    sites: str | Sequence[str] | None = None,
    *,
    since: date | str | None = None,
    until: date | str | None = None,
    model: str | None = None,
    top: int = 10,
    workspace: Workspace | None = None,
) -> dict[str, TellingPhrases]:
    """By model name. A large selection is read as an even sample of 20,000 reviews."""
    if top < 1:
        raise UsageError("--top must be at least 1.")
    workspace = workspace or Workspace()
    models = load_models(model, workspace)
    with workspace.open_store() as store:
        selection = store.select(sites, since=since, until=until)
        ids = store.read(selection, ["id"])["id"]
        sample = store.reviews_by_id(ids.gather_every(len(ids) // _MOST_REVIEWS + 1), ["title", "text"])
    batches = [tokens for _, tokens in tokenized([sample])]
    return {each.name: _telling(each, batches, top) for each in models}


def _telling(model: Model, batches: list[Tokens], top: int) -> TellingPhrases:
    if isinstance(model, Bayes):
        words = [
            Phrase(word, round(weight, 3), reviews) for word, weight, reviews in model.informative_words()
        ]
        return TellingPhrases(
            [word for word in words if word.weight < 0][:top],
            [word for word in words if word.weight > 0][:top],
        )
    if not batches:
        return TellingPhrases([], [])
    uses = pl.concat(_uses(model, tokens, at) for at, tokens in enumerate(batches))
    # The shortest use is the plainest wording; a rare phrase's weight is trusted less.
    ranked = (
        uses.sort(pl.col("last") - pl.col("first"), maintain_order=True)
        .group_by("key")
        .agg(pl.col("batch", "first", "last", "weight").first(), reviews=pl.struct("batch", "row").n_unique())
        .sort(pl.col("weight") * pl.col("reviews") / (pl.col("reviews") + 10), "key")
    )
    return TellingPhrases(
        _distinct(ranked.filter(pl.col("weight") < 0), batches, top),
        _distinct(ranked.filter(pl.col("weight") > 0).reverse(), batches, top),
    )


def _uses(model: Model, tokens: Tokens, batch: int) -> pl.DataFrame:
    evidence = model.evidence(tokens)
    found = evidence.phrases
    readable = (tokens.flags[found.firsts] & tokens.flags[found.lasts] & WORD).astype(np.bool_)
    columns = {"key": found.keys, "first": found.firsts, "last": found.lasts, "weight": evidence.weights}
    frame = pl.DataFrame({**columns, "row": row_numbers(found.bounds)})
    return frame.filter(readable & ~np.isnan(evidence.weights)).with_columns(batch=batch)


def _distinct(ranked: pl.DataFrame, batches: list[Tokens], top: int) -> list[Phrase]:
    """The first phrases, passing over one that holds or is part of an earlier one."""
    chosen: dict[str, Phrase] = {}
    for _, batch, first, last, weight, reviews in ranked.head(20 * top).iter_rows():
        phrase = " ".join(batches[batch].phrase(first, last).lower().split())
        padded = f" {phrase} "
        if not any(padded in earlier or earlier in padded for earlier in chosen):
            chosen[padded] = Phrase(phrase, round(weight, 3), reviews)
    return list(chosen.values())[:top]
