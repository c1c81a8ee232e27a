"""Finding keys in a sorted table, in about one memory access each."""

import numpy as np

from reviewminer.arrays import Indices, Keys
from reviewminer.kernels import kernel

_BLOCK = 256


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
        if self._directory is None and len(keys) > 2_000:  # a few keys do not repay building it
            self._directory = _directory(self.entries, _directory_bits(len(self.entries)))
        if self._directory is None:
            lowest = keys >> self._payload_bits << self._payload_bits
            return _find(
                keys, self.entries, self._payload_bits, self.entries.searchsorted(lowest).astype(np.int32)
            )
        slots = keys >> np.uint64(64 - _directory_bits(len(self.entries)))
        return _find(keys, self.entries, self._payload_bits, self._directory.take(slots.view(np.int64)))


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
def _find(keys: Keys, entries: Keys, payload_bits: np.uint64, positions: Indices) -> Indices:
    """Walk on from each key's starting position."""
    if len(entries) == 0:
        return np.full(len(keys), -1, np.int32)
    last, nearest = np.uint64(len(entries) - 1), np.empty(_BLOCK, np.uint64)
    for start in range(0, len(keys), _BLOCK):
        block, found = keys[start : start + _BLOCK], positions[start : start + _BLOCK]
        # A loop with no branch lets the processor wait for many cache misses at once.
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
