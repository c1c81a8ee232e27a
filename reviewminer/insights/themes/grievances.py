"""Every short phrase that reviews use outside their praise, however rare."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from reviewminer.arrays import Bounds, Indices, Mask, row_numbers
from reviewminer.insights.themes import generic
from reviewminer.insights.themes.clauses import happy_odds, judge_clauses
from reviewminer.insights.themes.definitions import Theme
from reviewminer.insights.themes.matching import mentions_in
from reviewminer.insights.themes.terms import NOT, by_stem, stems_of, to_terms
from reviewminer.models.model import Model
from reviewminer.text.ngrams import ngrams
from reviewminer.text.stopwords import STOP_WORDS
from reviewminer.text.tokens import WORD, Tokens

_LONGEST_PHRASE = 3
_STOP, _EMPTY, _FILLER, _VAGUE, _TOPIC = range(-1, 4)
"""How much a word says. A phrase must say as much as a topic does."""
_COMPLAINS_BELOW, _PRAISES_ABOVE = 0.8, 2.5
"""Of a clause's `happy_odds`."""


@dataclass(frozen=True)
class Grievances:
    tokens: Tokens
    themes: Sequence[Theme]
    uses: pl.DataFrame
    """A row for each review and key. A phrase has one key in complaints and another in neutral clauses.

    row: the review. first, last: the phrase's tokens. stars: of its clause alone. complains.
    words: 0 for a theme, whose key is its place in `themes`. place: of the phrase in its theme.
    """


def find_grievances(
    tokens: Tokens, ratings: pl.Series, themes: Sequence[Theme], model: Model, site: str
) -> Grievances:
    clauses = judge_clauses(tokens, model)
    # Without the rest of its review, or a complaint added to a happy one would be outvoted.
    stars, odds = happy_odds(tokens, model, clauses.bounds)
    praises = odds > _PRAISES_ABOVE
    # A new fault comes in words that the model may not know; low stars still give it away.
    unhappy = (ratings.fill_null(3) <= 2).to_numpy()[clauses.rows] & ~(praises & clauses.on("praise"))
    complains = clauses.on("complaint") | (odds < _COMPLAINS_BELOW) | unhappy

    clause_of = row_numbers(clauses.bounds)
    phrases = _phrases(tokens, site, clause_of, (complains | ~praises)[clause_of])
    known = mentions_in(tokens, themes, clauses).filter("complaint").sort("phrase", maintain_order=True)
    known = known.select(pl.col("theme").alias("key"), "first", "last", "clause", words=0, place="phrase")
    uses = pl.concat([known.cast(phrases.schema), phrases])
    clause, keys = uses["clause"].to_numpy(), uses["key"].to_numpy()
    uses = uses.drop("clause").with_columns(
        key=np.where(complains[clause], keys, ~keys),
        row=clauses.rows[clause],
        stars=pl.Series(stars[clause], nan_to_null=True),
        complains=complains[clause],
    )
    return Grievances(tokens, themes, uses.unique(["key", "row"], keep="first", maintain_order=True))


def _phrases(tokens: Tokens, site: str, clause_of: Bounds, wanted: Mask) -> pl.DataFrame:
    terms = to_terms(tokens)
    listed = _listed_words() | dict.fromkeys(stems_of(re.split(r"[\W_]+", site)), _EMPTY)
    says = [
        listed.get(stem, _TOPIC if word.isalpha() and not word.endswith("ly") else _EMPTY)
        for word, stem in zip(terms.words, terms.stems, strict=True)
    ]
    is_word = terms.tokens.flags & WORD > 0
    said = np.array(says, np.int8)[terms.word_of] * is_word
    opens = np.array([stem in (NOT, "too") for stem in terms.stems], np.bool_)[terms.word_of]
    runs = ngrams(terms.tokens, 1, _LONGEST_PHRASE, wanted & (said >= _VAGUE))
    firsts, lasts = runs.firsts, runs.lasts

    def total(values: ArrayLike) -> Indices:
        running = np.append(np.int32(0), np.cumsum(values, dtype=np.int32))
        return running[lasts + 1] - running[firsts]

    # Neighbours need only be more than grammar ("charged twice"); the ends of a longer run must both tell.
    least = np.where(lasts - firsts > 1, _VAGUE, _EMPTY)
    whole = ((said[firsts] >= least) | opens[firsts]) & (said[lasts] >= least) & ~opens[lasts]
    whole &= (clause_of[firsts] == clause_of[lasts]) & (total(said.clip(0)) >= _TOPIC)
    columns = {"key": runs.keys, "first": firsts, "last": lasts, "clause": clause_of[lasts]}
    return pl.DataFrame(columns | {"words": total(is_word)}).filter(whole).with_columns(place=0)


@cache
def _listed_words() -> dict[str, int]:
    return by_stem(
        {
            _EMPTY: f"{generic.GRAMMAR} {generic.OPINION}",
            _FILLER: f"{generic.FILLER} {NOT} too",
            _VAGUE: f"{generic.VAGUE} {generic.OUTCOMES} {generic.DURATIONS}",
            _STOP: f"{STOP_WORDS} but",
        }
    )
