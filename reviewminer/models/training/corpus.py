"""The training reviews: each text counted once, and some kept back to measure the models on."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import polars as pl

from reviewminer.arrays import Bounds, Floats, Keys, Mask
from reviewminer.errors import ModelError
from reviewminer.messages import progress
from reviewminer.models.familiarity import Familiarity, meaningful
from reviewminer.models.model import Experience, Model, TrainedModel
from reviewminer.models.training.numbering import Numbering
from reviewminer.models.training.rows import RowBuilder
from reviewminer.models.training.spool import Spool
from reviewminer.parallel import in_parallel
from reviewminer.text.batches import tokenized
from reviewminer.text.ngrams import distinct_words
from reviewminer.text.tokens import Tokens

FOLDS = 5
"""Folds 0 to 4 are each kept back in turn."""
NEVER_KEPT_BACK, UNUSED = FOLDS, FOLDS + 1
"""The two other folds. A repeated or wordless text is unused."""

# Known words come from a sample this large, which bounds the work and the uses that a word needs.
_VOCABULARY_REVIEWS = 200_000
_CROSS_VALIDATE_UP_TO = 5_000
_KEPT_BACK_SHARE, _MOST_KEPT_BACK = 0.1, 10_000


@dataclass(frozen=True)
class Batch:
    tokens: Tokens
    ratings: Floats
    folds: Bounds


class Learner(Protocol):
    def prepare(self, batch: Batch) -> Any:
        """The part of reading a batch that may run on any thread."""

    def add(self, prepared: Any) -> None:
        """The part that must run in order."""

    def build(self, corpus: "Corpus") -> tuple[TrainedModel, Floats]:
        """The model of every review, and scores for the kept-back ones from models without them."""


class Corpus:
    def __init__(
        self, frames: Iterable[pl.DataFrame], expected: int, learners: Iterable[Learner], spool: Spool
    ) -> None:
        """Read frames of rating, title and text, passing each batch to the learners."""
        self.cross_validated = expected <= _CROSS_VALIDATE_UP_TO
        self._share = min(_KEPT_BACK_SHARE, _MOST_KEPT_BACK / expected)
        self._sample_one_in = expected // _VOCABULARY_REVIEWS + 1
        word_rows = RowBuilder(spool)
        self._experiences: dict[int | None, Experience] = {}
        self._kept_texts: list[tuple[str | None, ...]] = []

        def prepare(batch: Batch) -> tuple[Batch, Any, list[Any]]:
            sampled = batch.tokens.fingerprints % np.uint64(self._sample_one_in) == 0
            words = distinct_words(
                batch.tokens, meaningful(batch.tokens) & np.repeat(sampled, np.diff(batch.tokens.bounds))
            )
            return batch, words, [learner.prepare(batch) for learner in learners]

        def add(prepared: tuple[Batch, Any, list[Any]]) -> tuple[Keys, Floats, Bounds]:
            batch, words, parts = prepared
            word_rows.add(words.keys, words.bounds)
            for learner, part in zip(learners, parts, strict=True):
                learner.add(part)
            return batch.tokens.fingerprints, batch.ratings, batch.folds

        columns, read = [], 0
        # One thread of its own keeps `add` in order, and leaves this one free to fetch.
        for added in in_parallel(add, in_parallel(prepare, self._batches(frames)), threads=1):
            columns.append(added)
            read += len(added[0])
            progress.info("Read %s of %s reviews", f"{read:,}", f"{expected:,}")
        fingerprints, ratings, folds = map(np.concatenate, zip(*columns, strict=True))
        self._words = word_rows.finish()
        self.fingerprints: Keys = fingerprints
        self.ratings: Floats = ratings
        self.folds: Bounds = folds
        self.kept_back: Mask = folds < FOLDS

    def _batches(self, frames: Iterable[pl.DataFrame]) -> Iterator[Batch]:
        texts = Numbering()
        for frame, tokens in tokenized(frames):
            met = len(texts.keys)
            numbers = texts.number(tokens.fingerprints)
            is_first = numbers > np.maximum.accumulate(np.append(met - 1, numbers[:-1]))
            # By text, so that the split does not depend on the order of the reviews.
            chance = (tokens.fingerprints & np.uint64(0xFFFFFF)) / 0x1000000
            if self.cross_validated:
                folds = (chance * FOLDS).astype(np.int64)
            else:
                folds = np.where(chance < self._share, 0, NEVER_KEPT_BACK)
            folds[~is_first | tokens.wordless] = UNUSED
            # Copied out, since part of a frame would keep the whole batch's text alive.
            kept = np.flatnonzero(folds < FOLDS)
            self._kept_texts += zip(*(frame[name][kept].to_list() for name in ("title", "text")), strict=True)
            yield Batch(tokens, frame["rating"].to_numpy(), folds)

    def without(self, fold: int | None) -> Mask:
        """The reviews to learn from when this fold, or none, is kept back."""
        return (self.folds != UNUSED) & (self.folds != fold)  # type: ignore[no-any-return]

    def experience(self, fold: int | None) -> Experience:
        if fold not in self._experiences:
            used = self.without(fold)
            if not used.any():
                raise ModelError("none of the rated reviews has any text")
            uses = self._words.count(np.where(used, 0, -1), 1)[:, 0]
            familiarity = Familiarity.learn(self._words.keys, uses, int(used.sum()) // self._sample_one_in)
            mean_stars = float(self.ratings[used].mean())
            self._experiences[fold] = Experience(np.sort(self.fingerprints[used]), mean_stars, familiarity)
        return self._experiences[fold]

    @cached_property
    def _kept_tokens(self) -> list[Tokens]:
        frame = pl.DataFrame(self._kept_texts, {"title": pl.String, "text": pl.String}, orient="row")
        return [tokens for _, tokens in tokenized([frame])]

    def score_kept_back(self, model: Model) -> Floats:
        return np.concatenate([np.empty(0), *in_parallel(model.score, self._kept_tokens)])

    def out_of_fold(self, fit: Callable[[int | None], TrainedModel]) -> Floats:
        """Score each kept-back review with a model fitted without its fold."""
        folds = self.folds[self.kept_back]
        scores = np.full(len(folds), np.nan)
        for fold in np.unique(folds).tolist():
            try:
                scores[folds == fold] = self.score_kept_back(fit(fold))[folds == fold]
            except ModelError:  # too little is left without this fold, so it stays unscored
                continue
        return scores
