"""Counting words in one-star and five-star reviews, and choosing the classifier's words."""

import numpy as np

from reviewminer.arrays import Bounds, Floats, Keys, row_numbers
from reviewminer.errors import ModelError
from reviewminer.models.bayes import Bayes
from reviewminer.models.training.corpus import Batch, Corpus
from reviewminer.models.training.rows import RowBuilder
from reviewminer.models.training.spool import Spool
from reviewminer.text.ngrams import Phrases, distinct_words
from reviewminer.text.stopwords import STOP_WORDS, among
from reviewminer.text.tokens import WORD, Tokens

_LEAST_REVIEWS_A_CLASS = 2
_LONGEST_SPELLING = 40


class BayesLearner:
    def __init__(self, spool: Spool, words: int, telling: bool) -> None:
        self._builder, self._words, self._telling = RowBuilder(spool), words, telling
        self._spellings: list[str] = []

    def prepare(self, batch: Batch) -> tuple[Tokens, Phrases]:
        tokens = batch.tokens
        wanted = (tokens.flags & WORD).astype(np.bool_) & ~among(tokens, STOP_WORDS)
        wanted &= np.isin(batch.ratings, (1, 5))[row_numbers(tokens.bounds)]
        return tokens, distinct_words(tokens, wanted & (tokens.ends - tokens.starts <= _LONGEST_SPELLING))

    def add(self, prepared: tuple[Tokens, Phrases]) -> None:
        tokens, words = prepared
        numbers = self._builder.add(words.keys, words.bounds)
        new = np.flatnonzero(numbers >= len(self._spellings))
        first_uses = words.firsts[new[np.unique(numbers[new], return_index=True)[1]]]
        self._spellings += [tokens.phrase(at, at).lower().replace("’", "'") for at in first_uses.tolist()]

    def build(self, corpus: Corpus) -> tuple[Bayes, Floats]:
        rows = self._builder.finish()

        def fit(fold: int | None) -> Bayes:
            used = corpus.without(fold)
            classes = np.select([used & (corpus.ratings == 1), used & (corpus.ratings == 5)], [0, 1], -1)
            reviews = np.bincount(classes[classes >= 0], minlength=2)
            if reviews.min() < _LEAST_REVIEWS_A_CLASS:
                raise ModelError(
                    f"it needs at least {_LEAST_REVIEWS_A_CLASS} each of one-star and five-star reviews,"
                    f" and there are {reviews[0]:,} and {reviews[1]:,}"
                )
            uses = rows.count(classes, 2).astype(np.int64)
            chosen = self._choose(rows.keys, uses, reviews)
            words = [self._spellings[number] for number in chosen]
            return Bayes.from_counts(corpus.experience(fold), rows.keys[chosen], words, uses[chosen], reviews)

        return fit(None), corpus.out_of_fold(fit)

    def _choose(self, keys: Keys, uses: Bounds, reviews: Bounds) -> Bounds:
        """Word numbers, in the order of their keys."""
        totals = uses.sum(axis=1)
        merit = totals.astype(np.float64)
        if self._telling:  # chi-squared
            gap = uses[:, 0] / reviews[0] - uses[:, 1] / reviews[1]
            merit = gap**2 / np.maximum(merit * (reviews.sum() - merit), 1)
        chosen = np.lexsort((keys, -merit, totals == 0))[: min(self._words, np.count_nonzero(totals))]
        if not len(chosen):
            raise ModelError("the one-star and five-star reviews hold nothing but stop words")
        return chosen[np.argsort(keys[chosen])]
