"""Word n-grams inside sentences."""

from dataclasses import dataclass

import numpy as np

from reviewminer.arrays import Bounds, Flags, Indices, Keys, Mask
from reviewminer.kernels import kernel
from reviewminer.text.keys import join
from reviewminer.text.tokens import OPENS_SENTENCE, WORD, Tokens


@dataclass(frozen=True)
class Phrases:
    """Keyed runs of tokens; `tokens.phrase(firsts[i], lasts[i])` gives the words of key i."""

    keys: Keys
    firsts: Indices
    lasts: Indices
    bounds: Bounds  # a row a review


def ngrams(tokens: Tokens, shortest: int, longest: int, wanted: Mask | None = None) -> Phrases:
    """Punctuation is passed over. With `wanted`, only n-grams that hold a wanted token are kept.

    A single word's key is its token's key.
    """
    wanted = np.ones(len(tokens.keys), np.bool_) if wanted is None else wanted
    return Phrases(*_ngrams(tokens.keys, tokens.flags, tokens.bounds, wanted, shortest, longest))


@kernel
def _ngrams(
    words: Keys, flags: Flags, word_bounds: Bounds, wanted: Mask, shortest: int, longest: int
) -> tuple[Keys, Indices, Indices, Bounds]:
    most = len(words) * (longest - shortest + 1)
    keys, firsts, lasts = np.empty(most, np.uint64), np.empty(most, np.int32), np.empty(most, np.int32)
    bounds = np.zeros(len(word_bounds), np.int64)
    # Entry n describes the run of n + 1 words that ends at the current word.
    run_keys, run_firsts = np.zeros(longest, np.uint64), np.zeros(longest, np.int32)
    count = length = 0
    last_wanted = -1
    for review in range(len(word_bounds) - 1):
        for at in range(word_bounds[review], word_bounds[review + 1]):
            if flags[at] & OPENS_SENTENCE:
                length = 0
            if not flags[at] & WORD:
                continue
            length = min(length + 1, longest)
            for n in range(length - 1, 0, -1):
                run_keys[n], run_firsts[n] = join(run_keys[n - 1], words[at]), run_firsts[n - 1]
            run_keys[0], run_firsts[0] = words[at], at
            if wanted[at]:
                last_wanted = at
            for n in range(shortest - 1, length):
                if run_firsts[n] <= last_wanted:
                    keys[count], firsts[count], lasts[count] = run_keys[n], run_firsts[n], at
                    count += 1
        bounds[review + 1] = count
    return keys[:count], firsts[:count], lasts[:count], bounds


def once_each(keys: Keys, bounds: Bounds) -> tuple[Keys, Indices, Bounds]:
    """Each row's first use of each key, where that was, and the new bounds. Overwrites `keys`."""
    longest = int(np.diff(bounds).max(initial=0))
    return _once_each(keys, bounds, 8 << longest.bit_length())


@kernel
def _once_each(keys: Keys, bounds: Bounds, slots: int) -> tuple[Keys, Indices, Bounds]:
    # A slot holds one more than a kept key's position; any from an earlier row counts as empty.
    table, wrap, one = np.zeros(slots, np.uint32), np.uint64(slots - 1), np.uint32(1)
    kept, kept_bounds = np.empty(len(keys), np.int32), np.zeros(len(bounds), np.int64)
    count = np.uint32(0)
    for row in range(len(bounds) - 1):
        start, at = count, bounds[row]
        for key in keys[bounds[row] : bounds[row + 1]]:
            slot = key & wrap
            while table[slot] > start and keys[table[slot] - one] != key:
                slot = (slot + np.uint64(1)) & wrap
            if table[slot] <= start:
                keys[count], kept[count] = key, at
                count = np.uint32(count + one)
                table[slot] = count
            at += 1
        kept_bounds[row + 1] = count
    return keys[:count], kept[:count], kept_bounds


def distinct_words(tokens: Tokens, wanted: Mask) -> Phrases:
    """Each review's wanted tokens, once each."""
    positions = np.flatnonzero(wanted).astype(np.int32)
    keys, kept, bounds = once_each(tokens.keys.take(positions), positions.searchsorted(tokens.bounds))
    positions = positions.take(kept)
    return Phrases(keys, positions, positions, bounds)
