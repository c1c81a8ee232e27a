"""Names for the NumPy arrays that the parts pass around."""

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Flags = NDArray[np.uint8]
Indices = NDArray[np.int32]
Bounds = NDArray[np.int64]
"""Row i of a ragged array is `values[bounds[i] : bounds[i + 1]]`."""
Floats = NDArray[np.float64]
Weights = NDArray[np.float32]
Mask = NDArray[np.bool_]


def row_sums(values: NDArray[np.generic], bounds: Bounds) -> Floats:
    """Unlike `np.add.reduceat` alone, gives 0 for an empty row."""
    sums = np.zeros(len(bounds) - 1)
    filled = bounds[1:] > bounds[:-1]
    sums[filled] = np.add.reduceat(values, bounds[:-1][filled], dtype=np.float64)
    return sums


def union(first: Keys, second: Keys) -> Keys:
    """Sorted and distinct; `np.union1d` hashes, which is far slower."""
    both = np.sort(np.append(first, second))
    return np.delete(both, np.flatnonzero(both[1:] == both[:-1]))


def row_numbers(bounds: Bounds) -> Bounds:
    """The row that each value belongs to."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
