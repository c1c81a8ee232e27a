"""A sparse matrix of which reviews hold which keys, built and read a chunk at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reviewminer.arrays import Bounds, Indices, Keys
from reviewminer.kernels import compiled
from reviewminer.models.training.numbering import Numbering
from reviewminer.models.training.spool import Spool
from reviewminer.parallel import in_parallel

_MOST_KEYS = 1 << 24
_WINDOW_ENTRIES = 1 << 25


@dataclass(frozen=True)
class Chunk:
    reviews: Bounds  # each row's position in the corpus
    bounds: Bounds
    offset: int

    def read(self, spool: Spool, into: Indices | None = None) -> Indices:
        numbers = np.empty(self.bounds[-1], np.int32) if into is None else into[: self.bounds[-1]]
        spool.fill(numbers, self.offset)
        return numbers


@dataclass(frozen=True)
class Rows:
    keys: Keys  # by number
    spool: Spool
    chunks: list[Chunk]

    def count(self, classes: Bounds, class_count: int) -> Indices:
        """For each key, how many reviews of each class hold it. Class -1 is left out."""

        def count_in(chunks: list[Chunk]) -> Indices:
            counts = np.zeros((len(self.keys), class_count), np.int32)
            for chunk in chunks:
                compiled(_count)(chunk.read(self.spool), chunk.bounds, classes[chunk.reviews], counts)
            return counts

        even, odd = in_parallel(count_in, (self.chunks[::2], self.chunks[1::2]))
        return even + odd

    def windows(self) -> Iterator[tuple[Bounds, Indices, Bounds]]:
        """Random groups of chunks, each as large as memory allows: reviews, key numbers and bounds."""
        sizes = np.array([chunk.bounds[-1] for chunk in self.chunks])
        order = np.random.default_rng(0).permutation(len(sizes))
        groups = np.array_split(order, min(sizes.sum() // _WINDOW_ENTRIES + 1, len(sizes)))
        numbers = np.empty(max(sizes[group].sum() for group in groups), np.int32)
        for group in groups:
            bounds = [np.zeros(1, np.int64)]
            for at in group:
                self.chunks[at].read(self.spool, numbers[bounds[-1][-1] :])
                bounds.append(self.chunks[at].bounds[1:] + bounds[-1][-1])
            yield np.concatenate([self.chunks[at].reviews for at in group]), numbers, np.concatenate(bounds)


class RowBuilder:
    def __init__(self, spool: Spool) -> None:
        self.numbering = Numbering(_MOST_KEYS)
        self._spool = spool
        self._chunks: list[Chunk] = []
        self._reviews = 0

    def add(self, keys: Keys, bounds: Bounds) -> Indices:
        """Append a row a review, and return the keys' numbers."""
        numbers = self.numbering.number(keys)
        reviews = np.arange(self._reviews, self._reviews + len(bounds) - 1)
        self._chunks.append(Chunk(reviews, bounds, self._spool.put(numbers)))
        self._reviews += len(reviews)
        return numbers

    def finish(self, kept: Bounds | None = None) -> Rows:
        """The rows with only the `kept` key numbers, renumbered in that order. The builder is spent."""
        kept = np.arange(len(self.numbering.keys)) if kept is None else kept
        renumbered = np.full(len(self.numbering.keys) + 1, -1, np.int32)  # the last is for number -1
        renumbered[kept] = np.arange(len(kept))
        keys = self.numbering.keys[kept]
        del self.numbering

        def compact(chunk: Chunk) -> Chunk:
            numbers = renumbered.take(chunk.read(self._spool))
            bounds = compiled(_drop_negatives)(numbers, chunk.bounds)
            return Chunk(chunk.reviews, bounds, self._spool.put(numbers[: bounds[-1]], chunk.offset))

        return Rows(keys, self._spool, list(in_parallel(compact, self._chunks)))


def _count(numbers: Indices, bounds: Bounds, classes: Bounds, counts: Indices) -> None:
    for row in range(len(classes)):
        if classes[row] >= 0:
            for number in numbers[bounds[row] : bounds[row + 1]]:
                counts[np.uint32(number), np.uint32(classes[row])] += 1


def _drop_negatives(numbers: Indices, bounds: Bounds) -> Bounds:
    """In place; returns the new bounds."""
    new_bounds, count = np.zeros(len(bounds), np.int64), np.uint64(0)
    for row in range(1, len(bounds)):
        for number in numbers[bounds[row - 1] : bounds[row]]:
            numbers[count] = number
            count += np.uint64(number >= 0)
        new_bounds[row] = count
    return new_bounds
