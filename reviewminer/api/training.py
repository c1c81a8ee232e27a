"""Training models on stored reviews."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import polars as pl

from reviewminer.api.models import check_names, load_linear, save_model
from reviewminer.api.workspace import Workspace
from reviewminer.errors import ModelError, UsageError
from reviewminer.models.files import KINDS
from reviewminer.models.linear import Linear
from reviewminer.models.metrics import Accuracy
from reviewminer.models.training.trainer import Settings, train_models

_LONGEST_NGRAM = 8
_ROWS_A_FETCH = 5_000  # few enough that no worker waits long for the interpreter lock
_MOST_WORDS = 100_000


@dataclass(frozen=True)
class Training:
    reviews: int  # with stars
    texts: int  # different ones, which are what the models learned
    continued_from: str | None
    cross_validated: bool
    models: dict[str, Accuracy]  # by name, on reviews kept back
    constant_guess: Accuracy
    files: dict[str, Path]
    not_built: dict[str, str]  # by kind, a sentence that says why


def train(
    sites: str | Sequence[str] | None = None,
    *,
    since: date | str | None = None,
    until: date | str | None = None,
    skip: int = 0,
    limit: int | None = None,
    model: str | Sequence[str] | None = None,
    name: str | None = None,
    from_scratch: bool = False,
    from_model: str | Path | None = None,
    ngrams: str = "3-5",
    min_uses: int = 1,
    drop_stop_words: bool = False,
    words: int = 1000,
    select: str = "common",
    workspace: Workspace | None = None,
) -> Training:
    """Build and save the kinds of model asked for, by default all three.

    The linear model continues from `from_model` or the starter, unless `from_scratch`.
    """
    workspace = workspace or Workspace()
    kinds = _kinds(model)
    # Of several models, the name itself goes to the first kind: linear, if it is among them.
    names = {kind: name if name is None or kind == kinds[0] else f"{name}-{kind}" for kind in kinds}
    for kind in kinds:
        check_names(kind, names[kind], workspace)
    if from_scratch and from_model:
        raise UsageError("--from-scratch and --from contradict each other; give one.")
    if select not in ("common", "telling"):
        raise UsageError(f"--select takes 'common' or 'telling', not {select!r}.")
    if not 1 <= words <= _MOST_WORDS or min_uses < 1:
        raise UsageError(f"--words must be from 1 to {_MOST_WORDS:,}, and --min-uses at least 1.")
    base = (
        load_linear(from_model or "starter", workspace) if Linear.kind in kinds and not from_scratch else None
    )
    settings = Settings(
        base=base, ngrams=_lengths(ngrams), min_uses=min_uses, drop_stop_words=drop_stop_words,
        words=words, telling_words=select == "telling",
    )  # fmt: skip

    with workspace.open_store() as store:
        selection = store.select(sites, since=since, until=until, skip=skip, limit=limit)
        if not (rated := store.count(selection, rated=True)):
            raise ModelError("None of those reviews has stars to learn from; choose or import some that do.")
        frames = store.batches(selection, ["rating", "title", "text"], _ROWS_A_FETCH)
        trained = train_models(
            (frame.filter(pl.col("rating").is_not_null()) for frame in frames), rated, kinds, settings
        )
    if not trained.models:
        raise ModelError(" ".join(trained.not_built.values()) + " Scrape or import more reviews.")

    files = {
        names[kind] or kind: save_model(built, names[kind], workspace)
        for kind, built in trained.models.items()
    }
    accuracies = {
        names[kind] or kind: built.kept_back for kind, built in trained.models.items() if built.kept_back
    }
    return Training(
        trained.reviews, trained.texts, base.name if base else None, trained.cross_validated,
        accuracies, trained.constant_guess, files, trained.not_built,
    )  # fmt: skip


def _kinds(model: str | Sequence[str] | None) -> list[str]:
    asked = [model] if isinstance(model, str) else list(model or KINDS)
    if unknown := [kind for kind in asked if kind not in KINDS]:
        raise UsageError(f"{unknown[0]!r} is not a kind that can be trained; choose from {', '.join(KINDS)}.")
    return [kind for kind in KINDS if kind in asked]


def _lengths(ngrams: str) -> tuple[int, int]:
    if match := re.fullmatch(r"(\d)(?:\s*[-–]\s*(\d))?", ngrams.strip()):
        shortest, longest = int(match[1]), int(match[2] or match[1])
        if 1 <= shortest <= longest <= _LONGEST_NGRAM:
            return shortest, longest
    raise UsageError(f"--ngrams takes lengths from 1 to {_LONGEST_NGRAM}, such as 3-5 or 2, not {ngrams!r}.")
