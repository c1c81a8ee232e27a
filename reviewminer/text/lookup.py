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
    size = len(entries)
    if size == 0:
        return np.full(len(keys), -1, np.int32)
    nearest = np.empty(_BLOCK, np.uint64)
    for block in range(0, len(keys), _BLOCK):
        stop = min(block + _BLOCK, len(keys))
        # A loop with no branch lets the processor wait for many cache misses at once.
        for i in range(block, stop):
            nearest[i - block] = entries[min(positions[i], size - 1)]
        for i in range(block, stop):
            key, at, entry = keys[i] >> payload_bits, positions[i], nearest[i - block] >> payload_bits
            while entry < key and at + 1 < size:
                at += 1
                entry = entries[at] >> payload_bits
            positions[i] = at if entry == key and at < size else -1
    return positions
