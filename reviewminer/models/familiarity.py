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


def meaningful(tokens: Tokens) -> Mask:
    return (tokens.flags & (WORD | EMOJI)).astype(np.bool_)


@dataclass(frozen=True)
class Familiarity:
    words: Keys  # sorted
    least_share: float

    @classmethod
    def learn(cls, words: Keys, uses: Indices, reviews: int) -> "Familiarity":
        """From the number of training reviews that use each word."""
        least = _LEAST_USES if reviews >= 20 else 1
        # Words that would still be known had any one review been left out.
        expected_share = uses[uses > least].sum() / max(uses.sum(), 1)
        return cls(np.sort(words[uses >= least]), min(_USUAL_SHARE, _ALLOWANCE * float(expected_share)))

    def with_words_of(self, other: "Familiarity") -> "Familiarity":
        return Familiarity(union(self.words, other.words), self.least_share)

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.words)

    def knows(self, tokens: Tokens) -> Mask:
        is_word = (tokens.flags & WORD).astype(np.bool_)
        known = self._index.find(tokens.keys) >= 0
        # A known emoji can carry a review, but a row of unknown ones says nothing against its words.
        known &= meaningful(tokens)
        counted = row_sums(known, tokens.bounds)
        return (counted > 0) & (counted >= self.least_share * row_sums(is_word | known, tokens.bounds))
