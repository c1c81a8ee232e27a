"""Dense numbers for keys, in the order they are first met, and how often each was met."""

import numpy as np

from reviewminer.arrays import Indices, Keys
from reviewminer.kernels import compiled

_BLOCK = 256
_KEY, _USES = 0, 1


class Numbering:
    def __init__(self, most: int = 1 << 30) -> None:
        """Once `most` keys are known, a new one gets -1: by then the common ones have all been met."""
        self._most = most
        self._known = np.zeros((1, 2), np.uint64)  # side by side, so that one cache miss fetches both
        self._slots = np.full(2, -1, np.int32)
        self._count = 0

    @property
    def keys(self) -> Keys:
        return self._known[: self._count, _KEY]

    @property
    def uses(self) -> Keys:
        return self._known[: self._count, _USES]

    def number(self, keys: Keys) -> Indices:
        needed = min(self._count + len(keys), self._most)
        if needed > len(self._known):
            self._grow(min(2 << needed.bit_length(), 1 << (self._most - 1).bit_length()))
        numbers, self._count = compiled(_number)(keys, self._slots, self._known, self._count, self._most)
        return numbers

    def _grow(self, room: int) -> None:
        keys, uses = self.keys.copy(), self.uses
        self._known, self._slots, self._count = (
            np.zeros((room, 2), np.uint64),
            np.full(2 * room, -1, np.int32),
            0,
        )
        self.number(keys)
        self.uses[:] = uses


def _number(keys: Keys, slots: Indices, known: Keys, count: int, most: int) -> tuple[Indices, int]:
    numbers, wrap = np.empty(len(keys), np.int32), np.uint64(len(slots) - 1)
    nearest, misses = np.empty(_BLOCK, np.uint64), np.empty(_BLOCK, np.uint32)
    for start in range(0, len(keys), _BLOCK):
        block, found, missed = keys[start : start + _BLOCK], numbers[start : start + _BLOCK], 0
        # Loops with no branch let the processor wait for many cache misses at once.
        for i in range(len(block)):
            found[i] = slots[block[i] & wrap]
        for i in range(len(block)):
            nearest[i] = known[np.uint32(max(found[i], 0)), _KEY]
        for i in range(len(block)):
            misses[missed] = i
            missed += int((found[i] < 0) | (nearest[i] != block[i]))
        for i in misses[:missed]:
            slot = block[i] & wrap
            while slots[slot] >= 0 and known[np.uint32(slots[slot]), _KEY] != block[i]:
                slot = (slot + np.uint64(1)) & wrap
            if slots[slot] < 0 and count < most:
                slots[slot], known[count, _KEY] = count, block[i]
                count += 1
            found[i] = slots[slot]
        for number in found:
            if number >= 0:
                known[np.uint32(number), _USES] += np.uint64(1)
    return numbers, count
