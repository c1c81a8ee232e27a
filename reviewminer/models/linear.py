"""The default model: a five-way softmax over word and phrase keys. Its score is the expected stars."""

import numpy as np
from numpy.typing import NDArray

from reviewminer.arrays import Bounds, Floats, Indices, Weights
from reviewminer.kernels import kernel
from reviewminer.models.linear_features import feature_keys, feature_phrases
from reviewminer.models.model import Arrays, Evidence, Experience, TrainedModel
from reviewminer.text.lookup import KeyIndex
from reviewminer.text.tokens import Tokens

STARS = np.arange(1.0, 6.0)
SCALE, EFFORT, COLUMNS = 5, 6, 7
"""A feature's row: a weight for each star, its scale, and the root of its summed squared gradients."""
# Numba cannot read half precision, so it looks each value up by its bits.
_HALF_VALUES = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)


class Linear(TrainedModel):
    kind = "linear"

    def __init__(self, experience: Experience, arrays: Arrays) -> None:
        super().__init__(experience, arrays)
        self.index = KeyIndex(arrays["keys"])
        self.table = arrays["table"].reshape(len(arrays["keys"]), COLUMNS)
        self.bias = arrays["bias"].reshape(COLUMNS)

    def guess(self, tokens: Tokens) -> Floats:
        keys, bounds = feature_keys(tokens)
        sums = _sum_rows(self.index.find(keys), self.table.view(np.uint16), _HALF_VALUES, bounds)
        length = np.sqrt(sums[:, SCALE:])
        logits = sums[:, :SCALE] / np.where(length > 0, length, np.nan) + self.bias[:SCALE]
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        stars: Floats = (odds * STARS).sum(axis=1) / odds.sum(axis=1)
        return stars.clip(1, 5)

    def evidence(self, tokens: Tokens) -> Evidence:
        phrases = feature_phrases(tokens)
        positions = self.index.find(phrases.keys)
        rows = self.table[positions].astype(np.float64)
        pull = (rows[:, :SCALE] * (STARS - 3)).mean(axis=1) * rows[:, SCALE]
        return Evidence(phrases, np.where(positions >= 0, pull, np.nan))


@kernel
def _sum_rows(positions: Indices, table: NDArray[np.uint16], values: Weights, bounds: Bounds) -> Floats:
    """For each review, its scaled weights summed by star, then its squared length."""
    sums = np.zeros((len(bounds) - 1, SCALE + 1))
    known, scales = np.empty(len(positions), np.uint32), np.empty(len(positions), np.uint16)
    for review in range(len(bounds) - 1):
        count = np.uint64(0)
        for position in positions[bounds[review] : bounds[review + 1]]:  # without a branch to mispredict
            known[count] = np.uint32(position)
            count += np.uint64(position >= 0)
        for at in range(count):  # a short loop first, so that its cache misses overlap
            scales[at] = table[known[at], SCALE]
        one = two = three = four = five = squares = np.float64(0)
        for at in range(count):
            row, scale = known[at], np.float64(values[scales[at]])
            one += scale * values[table[row, 0]]
            two += scale * values[table[row, 1]]
            three += scale * values[table[row, 2]]
            four += scale * values[table[row, 3]]
            five += scale * values[table[row, 4]]
            squares += scale * scale
        sums[review] = (one, two, three, four, five, squares)
    return sums
