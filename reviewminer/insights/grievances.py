"""Every short phrase that reviews use while complaining, however rare."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import polars as pl

from reviewminer.insights.themes import Theme, generic
from reviewminer.insights.themes.clauses import judge_clauses
from reviewminer.insights.themes.matching import mentions_in
from reviewminer.insights.themes.terms import NOT, stems_of, to_terms
from reviewminer.models.model import Model
from reviewminer.text.ngrams import ngrams
from reviewminer.text.stopwords import STOP_WORDS
from reviewminer.text.tokens import WORD, Tokens

_LONGEST_PHRASE = 3
_GRAMMAR = -1
_EMPTY, _FILLER, _VAGUE, _TOPIC = 0, 1, 2, 3
"""How much a word says. A phrase must say as much as a topic does, and not start or end with grammar."""
_DOUBTFUL_BELOW = 3.3


@dataclass(frozen=True)
class Grievances:
    tokens: Tokens
    themes: Sequence[Theme]
    uses: pl.DataFrame
    """A row for each review and key: a phrase's key, or a theme's place in `themes`.

    row: the review. first, last: the phrase's tokens. stars: of its clause alone. words: 0 for a theme.
    """


def find_grievances(tokens: Tokens, themes: Sequence[Theme], model: Model, site: str) -> Grievances:
    terms, clauses = to_terms(tokens), judge_clauses(tokens, model)
    listed = _listed_words() | dict.fromkeys(stems_of(re.split(r"[\W_]+", site)), _EMPTY)
    says = [
        listed.get(stem, _TOPIC if stem.isalpha() and not stem.endswith("li") else _EMPTY)
        for stem in terms.stems
    ]
    is_word = terms.tokens.flags & WORD > 0
    said = np.array(says, np.int8)[terms.word_of] * is_word

    # Without the rest of its review, or a complaint added to a happy one would be outvoted.
    stars = model.score(replace(tokens, bounds=clauses.bounds))
    complains = clauses.on("complaint") | (stars < _DOUBTFUL_BELOW) & clauses.scored[clauses.rows]
    clause_of = np.repeat(np.arange(len(stars)), np.diff(clauses.bounds))
    runs = ngrams(terms.tokens, 1, _LONGEST_PHRASE, complains[clause_of] & (said > _FILLER))
    firsts, lasts = runs.firsts, runs.lasts

    def total(values: np.typing.ArrayLike) -> np.typing.NDArray[np.int32]:
        running = np.append(np.int32(0), np.cumsum(values, dtype=np.int32))
        return running[lasts + 1] - running[firsts]

    whole = (said[firsts] != _GRAMMAR) & (said[lasts] != _GRAMMAR) & (clause_of[firsts] == clause_of[lasts])
    phrases = pl.DataFrame(
        {
            "key": runs.keys,
            "first": firsts,
            "last": lasts,
            "clause": clause_of[lasts],
            "words": total(is_word),
        }
    ).filter(whole & (total(said.clip(0)) >= _TOPIC))
    known = mentions_in(tokens, themes, clauses).filter("complaint")
    known = known.select(pl.col("theme").alias("key"), "first", "last", "clause", words=0).cast(
        phrases.schema
    )
    uses = pl.concat([known, phrases])
    clause = uses["clause"].to_numpy()
    uses = uses.with_columns(row=clauses.rows[clause], stars=pl.Series(stars[clause], nan_to_null=True))
    return Grievances(
        tokens, themes, uses.drop("clause").unique(["key", "row"], keep="first", maintain_order=True)
    )


@cache
def _listed_words() -> dict[str, int]:
    lists = [
        (f"{generic.GRAMMAR} {generic.OPINION}", _EMPTY),
        (f"{generic.FILLER} {NOT}", _FILLER),
        (f"{generic.VAGUE} {generic.OUTCOMES}", _VAGUE),
        (f"{STOP_WORDS} but", _GRAMMAR),
    ]
    return {stem: says for words, says in lists for stem in stems_of(words.replace("'", "").split())}
