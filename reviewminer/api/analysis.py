"""Scoring any text, without opening the store."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from reviewminer.api.models import load_model
from reviewminer.api.workspace import Workspace
from reviewminer.errors import UsageError
from reviewminer.models.model import Evidence, Model
from reviewminer.models.sentiment import sentiment_of
from reviewminer.text.tokens import Tokens, tokenize

LONGEST_TEXT = 1_000_000
_TEXTS_A_BATCH = 1_000
_PHRASES_SHOWN = 8


@dataclass(frozen=True)
class Pull:
    phrase: str
    weight: float  # above 0 towards five stars; comparable within one model


@dataclass(frozen=True)
class Analysis:
    stars: float | None  # None if the model does not know enough of the text
    sentiment: str
    evidence: list[Pull]  # strongest first
    model: str
    trained_on: bool  # whether this very text was among its training reviews


def analyze(text: str, *, model: str | Model | None = None, workspace: Workspace | None = None) -> Analysis:
    """Score one text. In a loop, pass the result of `load_model` to read the model only once."""
    return next(analyze_many([text], model=model, workspace=workspace))


def analyze_many(
    texts: Iterable[str], *, model: str | Model | None = None, workspace: Workspace | None = None
) -> Iterator[Analysis]:
    """One analysis a text, in order, worked out in batches."""
    loaded = model if isinstance(model, Model) else load_model(model, workspace)
    remaining = iter([texts] if isinstance(texts, str) else texts)
    while batch := list(islice(remaining, _TEXTS_A_BATCH)):
        if others := [type(text).__name__ for text in batch if not isinstance(text, str | None)]:
            raise UsageError(f"A text must be a string, not a {others[0]}; `analyze_many` takes several.")
        if any(len(text or "") > LONGEST_TEXT for text in batch):
            raise UsageError(f"A text is longer than the limit of {LONGEST_TEXT:,} characters; split it up.")
        tokens = tokenize(batch)
        evidence, seen = loaded.evidence(tokens), loaded.seen(tokens).tolist()
        for row, score in enumerate(loaded.score(tokens).tolist()):
            stars = None if math.isnan(score) else score
            pulls = [] if stars is None else _strongest(tokens, evidence, row)
            yield Analysis(stars, sentiment_of(stars), pulls, loaded.name, seen[row])


def _strongest(tokens: Tokens, evidence: Evidence, row: int) -> list[Pull]:
    phrases = evidence.phrases
    span = slice(*phrases.bounds[row : row + 2])
    firsts, lasts, weights = phrases.firsts[span], phrases.lasts[span], evidence.weights[span]
    pulls: dict[str, float] = {}  # several features can come from one phrase
    for at in np.argsort(-np.abs(weights), kind="stable")[: 2 * _PHRASES_SHOWN].tolist():
        if not math.isnan(weights[at]):
            phrase = " ".join(tokens.phrase(firsts[at], lasts[at]).split())
            pulls[phrase] = pulls.get(phrase, 0.0) + float(weights[at])
    strongest = sorted(pulls, key=lambda phrase: -abs(pulls[phrase]))[:_PHRASES_SHOWN]
    return [Pull(phrase, round(pulls[phrase], 3)) for phrase in strongest]
