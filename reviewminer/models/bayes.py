"""NLTK's Naive Bayes classifier over the presence or absence of words: one star against five."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from reviewminer.arrays import Bounds, Floats, Keys, row_sums
from reviewminer.models.model import Arrays, Evidence, Experience, TrainedModel
from reviewminer.text.lookup import KeyIndex
from reviewminer.text.ngrams import distinct_words
from reviewminer.text.tokens import Tokens

LABELS = ("negative", "positive")


def smoothing(reviews: int) -> Any:
    """An estimator for NLTK that adds to each class in proportion to its size.

    NLTK's own adds the same to both, so a word seen only in the larger class can favour the smaller.
    """
    from nltk.probability import LidstoneProbDist

    return lambda counts, bins=None: LidstoneProbDist(counts, counts.N() / reviews, 2)


def _classifier(words: Sequence[str], uses: Bounds, reviews: Bounds) -> Any:
    from nltk import FreqDist, NaiveBayesClassifier  # slow to import, and scoring needs only arrays

    estimate, sizes = smoothing(int(reviews.sum())), reviews.tolist()
    by_word = {
        (label, word): estimate(FreqDist({True: count, False: size - count}))
        for word, counts in zip(words, uses.tolist(), strict=True)
        for label, count, size in zip(LABELS, counts, sizes, strict=True)
    }
    return NaiveBayesClassifier(estimate(FreqDist(dict(zip(LABELS, sizes, strict=True)))), by_word)


class Bayes(TrainedModel):
    kind = "bayes"

    def __init__(self, experience: Experience, arrays: Arrays) -> None:
        super().__init__(experience, arrays)
        self._index = KeyIndex(arrays["keys"])
        self.words: list[str] = arrays["words"].tolist()
        absent, present = arrays["log_odds"].T
        self._with_no_word = float(arrays["prior"] + absent.sum())
        self._pull: Floats = present - absent

    @classmethod
    def from_counts(
        cls, experience: Experience, keys: Keys, words: Sequence[str], uses: Bounds, reviews: Bounds
    ) -> "Bayes":
        """`uses[i]` counts the one-star and five-star reviews that hold word i, out of `reviews`."""
        classifier = _classifier(words, uses, reviews)
        prior, by_word = classifier._label_probdist, classifier._feature_probdist
        log_odds = [
            [
                by_word["positive", word].logprob(has) - by_word["negative", word].logprob(has)
                for has in (False, True)
            ]
            for word in words
        ]
        arrays = {
            "keys": keys,
            "words": np.array(words),
            "uses": uses,
            "reviews": reviews,
            "prior": np.array(prior.logprob("positive") - prior.logprob("negative")),
            "log_odds": np.array(log_odds),
        }
        return cls(experience, arrays)

    @cached_property
    def classifier(self) -> Any:
        """The `nltk.NaiveBayesClassifier`; its feature sets map each of `words` to True or False."""
        return _classifier(self.words, self.arrays["uses"], self.arrays["reviews"])

    def informative_words(self) -> list[tuple[str, float, int]]:
        """NLTK's most informative features: each word, its pull, and its training reviews."""
        position = {word: at for at, word in enumerate(self.words)}
        return [
            (word, float(self._pull[position[word]]), int(self.arrays["uses"][position[word]].sum()))
            for word, present in self.classifier.most_informative_features(2 * len(self.words))
            if present
        ]

    def guess(self, tokens: Tokens) -> Floats:
        evidence = self.evidence(tokens)
        bounds = evidence.phrases.bounds
        log_odds = self._with_no_word + row_sums(evidence.weights, bounds)
        return np.where(np.diff(bounds) > 0, 1 + 4 / (1 + np.exp2(-log_odds.clip(-500, 500))), np.nan)

    def evidence(self, tokens: Tokens) -> Evidence:
        positions = self._index.find(tokens.keys)
        phrases = distinct_words(tokens, positions >= 0)
        return Evidence(phrases, self._pull.take(positions.take(phrases.firsts)))
