"""Finding keys in a sorted table, in about one memory access each."""

import numpy as np

from reviewminer.arrays import Indices, Keys
from reviewminer.kernels import kernel

_BLOCK = 256
_FEW_KEYS = 2_000  # these do not repay building a directory


class KeyIndex:
    """Keys are evenly spread, so their top bits say where in the sorted table to look.

    The lowest `payload_bits` of each entry are not part of its key.
    """

    def __init__(self, entries: Keys, payload_bits: int = 0) -> None:
        self.entries = entries
        self._payload_bits = np.uint64(payload_bits)
        self._directory: Indices | None = None

    def find(self, keys: Keys) -> Indices:
        """Each key's position, or -1."""
        if not len(self.entries):
            return np.full(len(keys), -1, np.int32)
        if self._directory is None and len(keys) <= _FEW_KEYS:
            wanted = keys >> self._payload_bits
            at = self.entries.searchsorted(wanted << self._payload_bits).clip(max=len(self.entries) - 1)
            return np.where(self.entries[at] >> self._payload_bits == wanted, at, -1).astype(np.int32)
        bits = _directory_bits(len(self.entries))
        if self._directory is None:
            self._directory = _directory(self.entries, bits)
        return _find(keys, self.entries, self._payload_bits, self._directory, np.uint64(64 - bits))


def _directory_bits(entries: int) -> int:
    """Sparse for a small table, where a walk costs more than memory; dense for a large one."""
    size = entries.bit_length()
    return max(min(size + 5, 17), min(size + 1, 23), size - 2)


@kernel
def _directory(entries: Keys, bits: int) -> Indices:
    counts = np.zeros((1 << bits) + 1, np.int32)
    shift = np.uint64(64 - bits)
    for entry in entries:
        counts[np.int64(entry >> shift) + 1] += 1
    for slot in range(1 << bits):
        counts[slot + 1] += counts[slot]
    return counts


@kernel
def _find(
    keys: Keys, entries: Keys, payload_bits: np.uint64, directory: Indices, shift: np.uint64
) -> Indices:
    """Walk on from the first entry that has each key's top bits."""
    positions = np.empty(len(keys), np.int32)
    last, nearest = np.uint64(len(entries) - 1), np.empty(_BLOCK, np.uint64)
    for start in range(0, len(keys), _BLOCK):
        block, found = keys[start : start + _BLOCK], positions[start : start + _BLOCK]
        # Loops with no branch let the processor wait for many cache misses at once.
        for i in range(len(block)):
            found[i] = directory[block[i] >> shift]
        for i in range(len(block)):
            nearest[i] = entries[min(np.uint64(found[i]), last)]
        for i in range(len(block)):
            key = block[i] >> payload_bits
            # Two steps are nearly always enough, and these have no branch to mispredict.
            at = min(np.uint64(found[i]) + np.uint64(nearest[i] >> payload_bits < key), last)
            at = min(at + np.uint64(entries[at] >> payload_bits < key), last)
            while entries[at] >> payload_bits < key and at < last:
                at += np.uint64(1)
            found[i] = np.int32(at) | -np.int32(entries[at] >> payload_bits != key)
    return positions
