"""A sparse matrix of which reviews hold which keys, built and read a chunk at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reviewminer.arrays import Bounds, Indices, Keys
from reviewminer.kernels import compiled
from reviewminer.models.training.numbering import Numbering
from reviewminer.models.training.spool import Spool

_MOST_KEYS = 1 << 24
_WINDOW_ENTRIES = 1 << 27


@dataclass(frozen=True)
class Chunk:
    reviews: Bounds  # each row's position in the corpus
    bounds: Bounds
    offset: int


class Rows:
    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._numbering = Numbering(_MOST_KEYS)
        self._chunks: list[Chunk] = []
        self._reviews = 0

    @property
    def keys(self) -> Keys:
        return self._numbering.keys

    def add(self, keys: Keys, bounds: Bounds) -> Indices:
        """Append a row a review, and return the keys' numbers."""
        numbers = self._numbering.number(keys)
        reviews = np.arange(self._reviews, self._reviews + len(bounds) - 1)
        self._chunks.append(Chunk(reviews, bounds, self._spool.put(numbers)))
        self._reviews += len(reviews)
        return numbers

    def _read(self, chunk: Chunk, into: Indices) -> Indices:
        self._spool.fill(into[: chunk.bounds[-1]], chunk.offset)
        return into[: chunk.bounds[-1]]

    def count(self, classes: Bounds, class_count: int) -> Indices:
        """For each key, how many reviews of each class hold it. Class -1 is left out."""
        counts = np.zeros((len(self.keys), class_count), np.int32)
        buffer = np.empty(max(chunk.bounds[-1] for chunk in self._chunks), np.int32)
        for chunk in self._chunks:
            compiled(_count)(self._read(chunk, buffer), chunk.bounds, classes[chunk.reviews], counts)
        return counts

    def windows(self, renumbered: Indices) -> Iterator[tuple[Bounds, Indices, Bounds]]:
        """Random groups of chunks, each as large as memory allows: reviews, key numbers and bounds.

        Keys take their `renumbered` number, and are dropped where that is -1.
        """
        entries = sum(int(chunk.bounds[-1]) for chunk in self._chunks)
        order = np.random.default_rng(0).permutation(len(self._chunks))
        for group in np.array_split(order, min(entries // _WINDOW_ENTRIES + 1, len(order))):
            chunks = [self._chunks[at] for at in group]
            numbers = np.empty(sum(chunk.bounds[-1] for chunk in chunks), np.int32)
            ends, filled = [np.zeros(1, np.int64)], 0
            for chunk in chunks:
                kept = compiled(_renumber)(self._read(chunk, numbers[filled:]), chunk.bounds, renumbered)
                ends.append(kept + filled)
                filled += kept[-1]
            yield np.concatenate([chunk.reviews for chunk in chunks]), numbers, np.concatenate(ends)
            del numbers


def _count(numbers: Indices, bounds: Bounds, classes: Bounds, counts: Indices) -> None:
    for row in range(len(classes)):
        if classes[row] >= 0:
            for number in numbers[bounds[row] : bounds[row + 1]]:
                if number >= 0:
                    counts[number, classes[row]] += 1


def _renumber(numbers: Indices, bounds: Bounds, renumbered: Indices) -> Bounds:
    """In place; returns where each row now ends."""
    ends, count = np.empty(len(bounds) - 1, np.int64), 0
    for row in range(len(ends)):
        for at in range(bounds[row], bounds[row + 1]):
            number = renumbered[numbers[at]] if numbers[at] >= 0 else -1
            numbers[count] = number
            count += int(number >= 0)
        ends[row] = count
    return ends
