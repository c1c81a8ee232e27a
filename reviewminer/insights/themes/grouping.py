"""Gathering phrases that say the same into groups."""

from collections.abc import Callable
from typing import cast

import numpy as np
import polars as pl

from reviewminer.arrays import Bounds, Floats, Keys, Weights
from reviewminer.insights.themes.candidates import NONE
from reviewminer.insights.themes.lexicon import lexicon, unit
from reviewminer.insights.themes.vocabulary import DURATION, Vocabulary
from reviewminer.text.keys import join

_join_each = cast(Callable[[Keys, Keys], Keys], join)  # its arithmetic suits arrays too

_ALIKE = 0.36  # the mean cosine between two groups' phrases
_SAME = 0.54  # the cosine between two groups' centres
_SITE_WEIGHT = 0.3
_STRETCH = 24  # tokens


def meanings(phrases: pl.DataFrame, uses: pl.DataFrame, vocabulary: Vocabulary) -> Weights:
    """A vector for each phrase, from its own words and from the company it keeps on this site."""
    stems, company = _company(phrases, uses)
    if not vocabulary.english:
        return _centred(company)
    opener, head = phrases["opener"].to_numpy(), phrases["head"].to_numpy()
    vectors_of, keys = lexicon().vectors_of, vocabulary.keys
    opens = (opener != NONE) & (vocabulary.roles[opener] >= DURATION)
    parts = vectors_of(keys[head]) + vectors_of(keys[opener]) * opens[:, None]
    pairs = vectors_of(_join_each(keys[opener], keys[head])) * (opener != NONE)[:, None]
    own = _centred(np.where(pairs.any(axis=1, keepdims=True), pairs, parts))
    company = _centred(company @ vectors_of(keys[stems]))
    return np.hstack([(1 - _SITE_WEIGHT) ** 0.5 * own, _SITE_WEIGHT**0.5 * company])


def group(vectors: Weights, weights: Floats) -> list[list[int]]:
    """Merge the most alike groups until none are alike. Weighty phrases decide what a group is like."""
    groups = _merge([[place] for place in range(len(weights))], vectors, weights, _ALIKE, lambda mean: mean)
    # Broad groups are seldom alike phrase by phrase, though their centres may show that they say the same.
    return _merge(groups, vectors, weights, _SAME, unit)


def _merge(
    start: list[list[int]],
    vectors: Weights,
    weights: Floats,
    threshold: float,
    scale: Callable[[Weights], Weights],
) -> list[list[int]]:
    groups = dict(enumerate(start))
    totals = np.array([weights[members].sum() for members in groups.values()])
    centres = np.array([weights[members] @ vectors[members] for members in groups.values()]) / totals[:, None]
    alike = scale(centres) @ scale(centres).T
    np.fill_diagonal(alike, -np.inf)
    while True:
        kept, merged = divmod(int(alike.argmax()), len(totals))
        if alike[kept, merged] < threshold:
            return [sorted(members) for members in groups.values()]
        pair = [kept, merged]
        centres[kept], totals[kept] = np.average(centres[pair], 0, totals[pair]), totals[pair].sum()
        groups[kept] += groups.pop(merged)
        alike[merged] = alike[:, merged] = -np.inf
        alike[kept] = alike[:, kept] = np.where(
            np.isinf(alike[kept]), -np.inf, scale(centres) @ scale(centres[kept])
        )


def _company(phrases: pl.DataFrame, uses: pl.DataFrame) -> tuple[Bounds, Weights]:
    """The stems near these phrases, and how much oftener than chance each is near each phrase."""
    # A clause with no punctuation can be any length, so it is cut into stretches.
    uses = uses.with_columns(stretch=(pl.col("last") - pl.col("first").min().over("clause")) // _STRETCH)
    near = (
        uses.join(phrases.select("phrase").with_row_index("number"), on="phrase")
        .join(uses.filter(opener=NONE).select("clause", "stretch", stem="head"), on=["clause", "stretch"])
        .group_by("number", "stem")
        .len()
    )
    stems, column = np.unique(near["stem"].to_numpy(), return_inverse=True)
    counts = np.zeros((len(phrases), len(stems)), np.float32)
    counts[near["number"].to_numpy(), column] = near["len"].to_numpy()
    expected = counts.sum(axis=1, keepdims=True) * counts.sum(axis=0) / counts.sum()
    return stems, np.log(np.maximum(counts / (expected + 0.3), 1)) * np.log1p(counts)


def _centred(vectors: Weights) -> Weights:
    """Less what they all have in common, such as being complaints. A few phrases cannot show that."""
    vectors = unit(vectors)
    known = vectors.any(axis=1, keepdims=True)
    return unit(vectors - known * vectors.sum(axis=0) / np.float32(len(vectors) + 20))
