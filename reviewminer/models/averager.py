"""The n-gram averager: a text's raw score is the mean of its known n-grams' mean stars."""

import numpy as np

from reviewminer.arrays import Floats, Keys, row_sums
from reviewminer.models.calibration import IDENTITY, apply_curve
from reviewminer.models.model import Arrays, Evidence, Experience, TrainedModel
from reviewminer.text.lookup import KeyIndex
from reviewminer.text.ngrams import ngrams
from reviewminer.text.tokens import Tokens

# An entry is the top 48 bits of an n-gram's key over its mean stars: half the memory of two arrays.
VALUE_BITS = 16
STEPS_A_STAR = 1440 * 8  # halves, tenths and a ten-point scale's ninths are all exact


class Averager(TrainedModel):
    kind = "averager"

    def __init__(self, experience: Experience, arrays: Arrays) -> None:
        super().__init__(experience, arrays)
        self._index = KeyIndex(arrays["entries"], VALUE_BITS)
        self._shortest, self._longest = map(int, arrays["lengths"])
        self._curve = arrays["curve"]

    def uncalibrated(self) -> "Averager":
        return self.with_arrays(curve=IDENTITY)

    def _steps(self, keys: Keys) -> np.ndarray[tuple[int], np.dtype[np.uint16]]:
        """Each n-gram's value in steps, or 0 if it is unknown."""
        positions = self._index.find(keys)
        steps = self._index.entries.take(positions).astype(np.uint16)
        steps *= positions >= 0
        return steps

    def guess(self, tokens: Tokens) -> Floats:
        phrases = ngrams(tokens, self._shortest, self._longest)
        steps = self._steps(phrases.keys)
        known = row_sums(steps > 0, phrases.bounds)
        raw = row_sums(steps, phrases.bounds) / np.where(known > 0, known, np.nan) / STEPS_A_STAR
        return apply_curve(self._curve, raw)

    def evidence(self, tokens: Tokens) -> Evidence:
        phrases = ngrams(tokens, self._shortest, self._longest)
        steps = self._steps(phrases.keys)
        # The raw score that the curve calls three stars, so that a pull's sign agrees with the verdict.
        neutral = np.interp(3, self._curve[1], self._curve[0])
        return Evidence(phrases, np.where(steps > 0, steps / STEPS_A_STAR - neutral, np.nan))
