"""Dense numbers for keys, in the order they are first met."""

import numpy as np

from reviewminer.arrays import Indices, Keys
from reviewminer.kernels import compiled

_BLOCK = 256


class Numbering:
    def __init__(self, most: int = 2**31 - 1) -> None:
        """Once `most` keys are known, a new one gets -1: by then the common ones have all been met."""
        self._most = most
        self._keys = np.zeros(1, np.uint64)
        self._slots = np.full(2, -1, np.int32)
        self._count = 0

    @property
    def keys(self) -> Keys:
        return self._keys[: self._count]

    def number(self, keys: Keys) -> Indices:
        needed = min(self._count + len(keys), self._most)
        if needed > len(self._keys):
            known, room = self.keys, 2 << needed.bit_length()
            room = min(room, 1 << (self._most - 1).bit_length())
            self._keys, self._slots, self._count = (
                np.zeros(room, np.uint64),
                np.full(2 * room, -1, np.int32),
                0,
            )
            self.number(known)
        numbers, self._count = compiled(_number)(keys, self._slots, self._keys, self._count, self._most)
        return numbers


def _number(keys: Keys, slots: Indices, known: Keys, count: int, most: int) -> tuple[Indices, int]:
    numbers, wrap = np.empty(len(keys), np.int32), np.uint64(len(slots) - 1)
    misses = np.empty(_BLOCK, np.int64)
    for block in range(0, len(keys), _BLOCK):
        stop, missed = min(block + _BLOCK, len(keys)), 0
        # Loops with no branch let the processor wait for many cache misses at once.
        for i in range(block, stop):
            numbers[i] = slots[keys[i] & wrap]
        for i in range(block, stop):
            misses[missed] = i
            missed += int((numbers[i] < 0) | (known[np.uint64(max(numbers[i], 0))] != keys[i]))
        for i in misses[:missed]:
            slot = keys[i] & wrap
            while slots[slot] >= 0 and known[slots[slot]] != keys[i]:
                slot = (slot + np.uint64(1)) & wrap
            if slots[slot] < 0 and count < most:
                slots[slot], known[count] = count, keys[i]
                count += 1
            numbers[i] = slots[slot]
    return numbers, count
