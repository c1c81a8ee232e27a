"""Tokenizing a stream of review frames on every core."""

from collections.abc import Iterable, Iterator

import polars as pl

from reviewminer.parallel import in_parallel
from reviewminer.text.tokens import Tokens, tokenize

_SLICE_BYTES = 1 << 20  # a slice's arrays then stay in the processor's cache


def slices(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Cut frames into pieces that each hold about the same amount of text."""
    for frame in frames:
        sizes = frame["text"].str.len_bytes().fill_null(0).cast(pl.Int64) + 100
        start = 0
        for length in (sizes.cum_sum() // _SLICE_BYTES).rle().struct.field("len"):
            yield frame.slice(start, length)
            start += length


def tokenize_frame(frame: pl.DataFrame) -> Tokens:
    return tokenize(frame["text"].to_list(), frame["title"].to_list())


def tokenized(frames: Iterable[pl.DataFrame]) -> Iterator[tuple[pl.DataFrame, Tokens]]:
    return in_parallel(lambda frame: (frame, tokenize_frame(frame)), slices(frames))
