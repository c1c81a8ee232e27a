"""Stable 64-bit keys. Saved models depend on every bit of this arithmetic."""

import numpy as np

from reviewminer.kernels import helper

EMPTY = np.uint64(0xCBF29CE484222325)
_PRIME = np.uint64(0x100000001B3)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@helper
def spell(key: np.uint64, code: int) -> np.uint64:
    """Add one character to a word (FNV-1a)."""
    return (key ^ np.uint64(code)) * _PRIME


@helper
def join(key: np.uint64, following: np.uint64) -> np.uint64:
    """Add one key to a sequence of keys. Every bit of the result is well mixed."""
    mixed = (key * _PRIME ^ following) * _GOLDEN
    mixed = (mixed ^ mixed >> _HALF) * _GOLDEN
    return mixed ^ mixed >> _HALF
