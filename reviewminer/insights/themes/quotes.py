"""Choosing short, verbatim quotes that make a theme's point."""

from collections.abc import Set

import numpy as np
import polars as pl

from reviewminer.insights.quotes import LONGEST_QUOTE, Quote
from reviewminer.insights.themes import generic
from reviewminer.insights.themes.clauses import Clauses
from reviewminer.insights.themes.terms import phrase_terms
from reviewminer.text.stopwords import among
from reviewminer.text.tokens import OPENS_SENTENCE, Tokens

_QUOTES, _CANDIDATES = 3, 20
_IDEAL_LENGTH = 65  # characters
_REACH = 10  # tokens kept on each side of the phrase, when its clause is too long to quote


def quote_candidates(
    reviews: pl.DataFrame, tokens: Tokens, clauses: Clauses, uses: pl.DataFrame
) -> pl.DataFrame:
    """A batch's best few clauses for each theme: theme, merit, two keys and the fields of a quote."""
    spoken = uses.group_by("theme", "clause", maintain_order=True).agg(
        pl.col("row", "stars", "first", "last").first(),
        pl.col("phrase").min(),
        hits=pl.col("phrase").n_unique(),
        in_label=pl.col("phrase").filter("in_label").n_unique(),
    )
    clause, row = spoken["clause"].to_numpy(), spoken["row"].to_numpy()
    opening, closing = clauses.bounds[clause], clauses.bounds[clause + 1] - 1
    opens_sentence = np.append(tokens.flags & OPENS_SENTENCE > 0, True)
    keys_so_far = np.append(np.uint64(0), tokens.keys.cumsum())
    verdicts_so_far = np.append(0, among(tokens, generic.OPINION).cumsum())
    spoken = spoken.with_columns(
        force=clauses.force[clause],
        verdicts=verdicts_so_far[closing + 1] - verdicts_so_far[opening],
        opening=opening,
        closing=closing,
        length=tokens.ends[closing] - tokens.starts[opening],
        whole=opens_sentence[opening] & opens_sentence[closing + 1],
        fingerprint=tokens.fingerprints[row],
        wording=keys_so_far[closing + 1] - keys_so_far[opening],
        rating=reviews["rating"].gather(row),
    )
    lean = pl.col("stars") - 3
    merit = (
        0.5 * lean.abs().clip(upper_bound=1.6)
        + pl.col("force").clip(upper_bound=0.8)
        - 0.25 * pl.col("verdicts").clip(upper_bound=2)  # "a scam, avoid" does not say what happened
        + 0.25
        * ((pl.col("rating").fill_null(3) - 3) * lean.sign()).clip(upper_bound=1)  # a check on the model
        + 0.25 * pl.col("hits").clip(upper_bound=3)
        + 0.35 * pl.col("in_label").clip(upper_bound=2)
        - 0.2 * pl.col("phrase").log1p()
        - 0.2 * pl.len().over("clause")  # about one theme, not several
        + 0.4 * pl.col("whole")
        - (pl.col("length") / _IDEAL_LENGTH).log().abs()
    )
    best = best_candidates(spoken.with_columns(merit=merit))
    spans = best.select("opening", "first", "last", "closing").iter_rows()
    quotes = pl.Series([_excerpt(tokens, *span) for span in spans], dtype=pl.String)
    sources = reviews.select("url", "date", stored=pl.concat_str("title", "text", ignore_nulls=True))[
        best["row"]
    ]
    # Taking out markup can leave words that are not quite what is stored.
    verbatim = pl.col("stored").str.contains(pl.col("text"), literal=True)
    shouted = ~pl.col("text").str.contains(r"\p{Ll}")
    return (
        best.hstack([*sources, quotes.alias("text")])
        .with_columns(merit=pl.col("merit") + 2 * verbatim - 0.5 * shouted)
        .select("theme", "merit", "fingerprint", "wording", "text", "url", "rating", "date")
    )


def best_candidates(candidates: pl.DataFrame) -> pl.DataFrame:
    """One from each review, counting a repeated text or clause once."""
    ranked = candidates.sort("merit", descending=True, maintain_order=True)
    for key in "fingerprint", "wording":
        ranked = ranked.unique(["theme", key], keep="first", maintain_order=True)
    return ranked.filter(pl.int_range(pl.len()).over("theme") < _CANDIDATES)


def choose_quotes(candidates: pl.DataFrame, label: str, quoted: Set[str] = frozenset()) -> tuple[Quote, ...]:
    """From one theme's candidates, those that use its label's words and are least like each other.

    What is `quoted` already, under another theme, comes last.
    """
    named, *terms = map(set, phrase_terms([label, *candidates["text"]]))
    merits = candidates["merit"].to_numpy() + [0.5 * len(each & named) / max(len(named), 1) for each in terms]
    merits -= [10 * (text in quoted) for text in candidates["text"]]
    quotes: list[Quote] = []
    while len(quotes) < _QUOTES and np.isfinite(merits).any():
        best = int(merits.argmax())
        quotes.append(Quote(*candidates.select("text", "url", "rating", "date").row(best)))
        shared = np.array([len(each & terms[best]) / max(len(each | terms[best]), 1) for each in terms])
        merits = np.where(shared == 1, -np.inf, merits - 1.5 * shared)
        merits[best] = -np.inf
    return tuple(quotes)


def _excerpt(tokens: Tokens, opening: int, first: int, last: int, closing: int) -> str:
    if tokens.ends[closing] - tokens.starts[opening] > LONGEST_QUOTE:
        opening, closing = max(opening, first - _REACH), min(closing, last + _REACH)
    return tokens.phrase(opening, closing)[: 2 * LONGEST_QUOTE].strip(" ,;:*-")
