"""What is known of English words in general: hashed weights, with no text and no topics.

A small site cannot show that "mouldy" is like "rotten", or that "refund" is a noun.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from reviewminer.arrays import Keys, Weights
from reviewminer.text.lookup import KeyIndex


@dataclass(frozen=True)
class Lexicon:
    phrases: Keys  # sorted: stems, and common pairs of stems
    vectors: NDArray[np.int8]  # a row a phrase; near for phrases used alike
    words: Keys  # sorted
    contexts: NDArray[np.uint8]  # a row a word: its share of uses in each of `grammar`'s contexts, of 255

    def vectors_of(self, phrases: Keys) -> Weights:
        """Unit vectors; all zero for an unknown phrase."""
        return unit(_rows(self.vectors, self.phrases, phrases))

    def contexts_of(self, words: Keys) -> Weights:
        """All zero for an unknown word."""
        return (_rows(self.contexts, self.words, words) / 255).astype(np.float32)


@cache
def lexicon() -> Lexicon:
    with files(__package__).joinpath("lexicon.npz").open("rb") as file, np.load(file) as arrays:
        return Lexicon(**arrays)


def unit(vectors: Weights) -> Weights:
    lengths: Weights = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.maximum(lengths, 1e-9)).astype(np.float32)


def _rows(table: NDArray[np.int8 | np.uint8], keys: Keys, wanted: Keys) -> Weights:
    found = KeyIndex(keys).find(wanted)
    return np.where(found[:, None] >= 0, table[found], 0).astype(np.float32)
