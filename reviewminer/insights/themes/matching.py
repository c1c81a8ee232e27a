"""Where themes are mentioned."""

from collections.abc import Sequence
from functools import lru_cache, reduce

import numpy as np
import polars as pl

from reviewminer.insights.themes.clauses import Clauses, judge_clauses
from reviewminer.insights.themes.definitions import Theme
from reviewminer.insights.themes.terms import phrase_terms, to_terms
from reviewminer.models.model import Model
from reviewminer.text.keys import join
from reviewminer.text.lookup import KeyIndex
from reviewminer.text.ngrams import ngrams
from reviewminer.text.tokens import Tokens


def mentions(tokens: Tokens, themes: Sequence[Theme], model: Model) -> pl.DataFrame:
    """A row for each use of a theme's phrase, in the order of the text.

    row: the review. theme, phrase: places in `themes` and in that theme's phrases.
    in_label: the theme's label has that phrase's words.
    first, last: the phrase's tokens. clause: its number in the batch.
    stars: the model's score for the clause, null if it has none.
    complaint, praise: how the clause is judged, on the sides that the theme counts on.
    """
    return mentions_in(tokens, themes, judge_clauses(tokens, model))


def mentions_in(tokens: Tokens, themes: Sequence[Theme], clauses: Clauses) -> pl.DataFrame:
    phrases = _phrase_table(tuple(themes))
    terms = to_terms(tokens)
    keys = KeyIndex(np.unique(phrases["key"].to_numpy()))
    wanted = KeyIndex(np.unique(phrases["last_term"].to_numpy())).find(terms.tokens.keys) >= 0
    uses = []
    for reading in (terms.tokens, terms.without_quantities()):
        runs = ngrams(reading, 1, max(phrases["length"], default=1), wanted)
        frame = pl.DataFrame({"key": runs.keys, "first": runs.firsts, "last": runs.lasts})
        uses.append(frame.filter(keys.find(runs.keys) >= 0))
    found = pl.concat(uses).unique(["key", "last"], keep="first").sort("last", "first", "key")
    clause = clauses.bounds.searchsorted(found["last"].to_numpy(), side="right") - 1
    found = found.with_columns(
        row=clauses.rows[clause],
        clause=clause,
        stars=pl.Series(clauses.stars[clause], nan_to_null=True),
        complaint=clauses.on("complaint")[clause],
        praise=clauses.on("praise")[clause],
    )
    return found.join(phrases, on="key", maintain_order="left_right").select(
        *("row", "theme", "phrase", "in_label", "first", "last", "clause", "stars"),
        complaint=pl.col("complaint") & pl.col("counts_complaints"),
        praise=pl.col("praise") & pl.col("counts_praise"),
    )


@lru_cache(maxsize=1)
def _phrase_table(themes: tuple[Theme, ...]) -> pl.DataFrame:
    rows = []
    with np.errstate(over="ignore"):  # keys wrap around on purpose
        for number, theme in enumerate(themes):
            sides = theme.counts_as("complaint"), theme.counts_as("praise")
            label, *phrases = phrase_terms([theme.label, *theme.phrases])
            for place, terms in enumerate(phrases):
                if terms:
                    key = int(reduce(join, map(np.uint64, terms)))
                    rows.append((key, terms[-1], len(terms), number, place, set(terms) <= set(label), *sides))
    schema = {
        "key": pl.UInt64,
        "last_term": pl.UInt64,
        "length": pl.Int32,
        "theme": pl.Int32,
        "phrase": pl.Int32,
        "in_label": pl.Boolean,
        "counts_complaints": pl.Boolean,
        "counts_praise": pl.Boolean,
    }
    return pl.DataFrame(rows, schema, orient="row").unique(
        ["key", "theme"], keep="first", maintain_order=True
    )
