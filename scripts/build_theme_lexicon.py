"""Rebuild reviewminer/insights/themes/lexicon.npz from the reference data's two training files.

    REVIEWMINER_DATA=path/to/data python scripts/build_theme_lexicon.py

Needs the `transformer` extra, and downloads sentence-transformers/all-MiniLM-L6-v2. Rerun it after any
change to the tokenizer's keys, to `terms.stems_of` or to `grammar.context_counts`.
"""

import os
from pathlib import Path

import numpy as np
import polars as pl
import torch
from transformers import AutoModel, AutoTokenizer

from reviewminer.arrays import Floats, Weights, row_numbers
from reviewminer.insights.themes import lexicon
from reviewminer.insights.themes.grammar import context_counts
from reviewminer.insights.themes.lexicon import unit
from reviewminer.insights.themes.terms import Terms, stem_keys, to_terms
from reviewminer.text.ngrams import ngrams
from reviewminer.text.stopwords import NEGATORS, STOP_WORDS, among
from reviewminer.text.tokens import Tokens, tokenize

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FEWEST_USES = 4
PAIRS = 8_000
CONTEXT_STEMS, WINDOW = 3_000, 5
COMMON_STEMS = 6_000  # the axes are fitted on these: rarer stems are mostly noise
DIMENSIONS = 80
FULL_WEIGHT_REVIEWS = 500  # a larger site counts for less a review, so that no trade dominates


def training_reviews(corpus: Path) -> pl.DataFrame:
    business = pl.read_csv(corpus / "business_train.csv.gz", infer_schema=False)
    foods = pl.read_csv(corpus / "finefoods_train.csv.gz", infer_schema=False)
    foods = foods.select(site=pl.lit("fine foods"), title="Summary", text="Text")
    return pl.concat([business.select("site", "title", "text"), foods])


def principal_axes(vectors: Weights, count: int) -> Weights:
    """The vectors along their main axes, the widest damped so that they do not drown the rest."""
    centred = vectors - vectors[:COMMON_STEMS].mean(axis=0)
    spreads, axes = np.linalg.eigh(centred[:COMMON_STEMS].T @ centred[:COMMON_STEMS])
    return centred @ axes[:, ::-1][:, :count] / spreads[::-1][:count] ** 0.25


def entries_and_uses(terms: Terms) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The stems, then the common pairs of stems (key, text), and each use of one (entry, first, last)."""
    plain = pl.Series(terms.words).str.contains("^[a-z]{2,}$").to_numpy()
    stop = np.isin(terms.words, [word for word in STOP_WORDS.split() if word not in ("on", "too")])
    tables, uses = [], []
    for length, usable, most in (1, plain, None), (2, plain & ~stop, PAIRS):
        runs = ngrams(terms.without_quantities(), length, length)
        opener, head = terms.word_of[runs.firsts], terms.word_of[runs.lasts]
        columns = {"key": runs.keys, "first": runs.firsts, "last": runs.lasts, "opener": opener, "head": head}
        uses.append(pl.DataFrame(columns).filter(usable[opener] & usable[head]))
        spellings = uses[-1].group_by("key", "opener", "head").len().sort("len", "opener", "head")
        table = spellings.group_by("key").agg(pl.col("opener", "head").last(), pl.col("len").sum())
        table = table.filter(pl.col("len") >= FEWEST_USES).sort("len", "key", descending=True)[:most]
        words = table.select("opener", "head").iter_rows()
        texts = [" ".join(terms.words[at] for at in pair[-length:]) for pair in words]
        tables.append(table.select("key", text=pl.Series(texts)))
    entries = pl.concat(tables).with_row_index("entry")
    return entries, pl.concat(uses).join(entries, on="key", maintain_order="left").select(
        "entry", "first", "last"
    )


def usage_vectors(tokens: Tokens, uses: pl.DataFrame, review_weights: Floats) -> Weights:
    """From how much oftener than chance each entry stands near each common stem."""
    entry, first, last = (uses[name].to_numpy() for name in ("entry", "first", "last"))
    is_context = (first == last) & ~among(tokens, f"{STOP_WORDS} {NEGATORS} but")[first]
    places, contexts = first[is_context], entry[is_context]
    sentences = row_numbers(tokens.sentence_bounds())
    weights = review_weights[row_numbers(tokens.bounds)[first]]
    before, after = places.searchsorted(first), places.searchsorted(last, side="right") - 1
    counts = np.zeros((entry.max() + 1, CONTEXT_STEMS), np.float32)
    for gap in range(1, WINDOW + 1):
        for near in (before - gap) % len(places), (after + gap) % len(places):
            kept = (sentences[places[near]] == sentences[first]) & (contexts[near] < CONTEXT_STEMS)
            np.add.at(
                counts, (entry[kept], contexts[near[kept]]), (weights[kept] / gap**0.5).astype(np.float32)
            )
    chance = counts[:COMMON_STEMS].sum(axis=0) ** 0.75
    expected = counts.sum(axis=1, keepdims=True) * chance / chance.sum()
    return unit(principal_axes(unit(np.log1p(counts / (expected + 0.1))), 128))


def meaning_vectors(words: list[str]) -> Weights:
    """From a general encoder, which knows the words of trades that the training files lack."""
    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    parts = []
    with torch.inference_mode():
        for start in range(0, len(words), 256):
            batch = tokenizer(words[start : start + 256], padding=True, return_tensors="pt")
            parts.append((encoder(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1))
    vectors = unit(torch.cat(parts).numpy())
    return unit(vectors - vectors[:COMMON_STEMS].mean(axis=0))


def main() -> None:
    reviews = training_reviews(Path(os.environ["REVIEWMINER_DATA"]) / "corpus")
    tokens = tokenize(reviews["text"], reviews["title"])
    terms = to_terms(tokens)
    entries, uses = entries_and_uses(terms)
    site_sizes = reviews.select(pl.len().over("site")).to_series().to_numpy()
    usage = usage_vectors(tokens, uses, np.minimum(1, FULL_WEIGHT_REVIEWS / site_sizes) ** 0.5)
    vectors = principal_axes(np.hstack([usage, meaning_vectors(entries["text"].to_list())]), DIMENSIONS)
    vectors = np.rint(15 * vectors / np.abs(vectors).max(axis=1, keepdims=True))  # five bits pack smaller

    word_uses = np.bincount(terms.word_of)
    known = (word_uses >= FEWEST_USES) & pl.Series(terms.words).str.contains("^[a-z]+$").to_numpy()
    shares = context_counts(terms)[known] / word_uses[known, None]
    phrases, words = entries["key"].to_numpy(), stem_keys(terms.words)[known]
    np.savez_compressed(
        Path(lexicon.__file__).with_suffix(".npz"),
        phrases=np.sort(phrases),
        vectors=vectors[np.argsort(phrases)].astype(np.int8),
        words=np.sort(words),
        contexts=np.rint(255 * shares[np.argsort(words)]).astype(np.uint8),
    )


if __name__ == "__main__":
    main()
