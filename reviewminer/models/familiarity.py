"""Knowing when not to answer: a model scores only text whose words it mostly knows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reviewminer.arrays import Indices, Keys, Mask, row_sums, union
from reviewminer.text.lookup import KeyIndex
from reviewminer.text.tokens import EMOJI, WORD, Tokens

_USUAL_SHARE = 0.7
# A model trained on few reviews knows fewer words of any text, and asks less in proportion.
_ALLOWANCE = 0.72
_LEAST_USES = 2
# A large corpus has stray reviews in every language, and a handful teaches nothing of what their words
# mean. So this part of the share, which makes just over half of a text, must be common words.
_COMMON_PART, _REVIEWS_A_COMMON_USE = 0.72, 15_000


def meaningful(tokens: Tokens) -> Mask:
    return (tokens.flags & (WORD | EMOJI)).astype(np.bool_)


@dataclass(frozen=True)
class Familiarity:
    words: Keys  # sorted
    common: Mask  # which of those words
    least_share: float

    @classmethod
    def learn(cls, words: Keys, uses: Indices, reviews: int) -> "Familiarity":
        """From how many of these training reviews use each word."""
        least = _LEAST_USES if reviews >= 20 else 1
        # Words that would still be known had any one review been left out.
        expected_share = float(uses[uses > least].sum() / max(uses.sum(), 1))
        known = np.flatnonzero(uses >= least)
        known = known[np.argsort(words[known])]
        common = uses[known] >= reviews // _REVIEWS_A_COMMON_USE
        return cls(words[known], common, min(_USUAL_SHARE, _ALLOWANCE * expected_share))

    def with_words_of(self, other: "Familiarity") -> "Familiarity":
        words = union(self.words, other.words)
        common = np.isin(words, np.append(self.words[self.common], other.words[other.common]))
        return Familiarity(words, common, self.least_share)

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.words)

    def knows(self, tokens: Tokens) -> Mask:
        positions = self._index.find(tokens.keys)
        known = positions >= 0
        common = np.append(self.common, False).take(positions)  # position -1 means "not found"
        # A known emoji can carry a review, but a row of unknown ones says nothing against its words.
        counted = (tokens.flags & WORD).astype(np.bool_) | known
        needed = self.least_share * row_sums(counted, tokens.bounds)
        known_words, common_words = row_sums(known, tokens.bounds), row_sums(common, tokens.bounds)
        return (known_words > 0) & (known_words >= needed) & (common_words >= _COMMON_PART * needed)
