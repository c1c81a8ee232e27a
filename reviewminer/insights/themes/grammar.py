"""Parts of speech, judged by the function words that a word stands next to."""

import numpy as np

from reviewminer.arrays import Floats, Mask
from reviewminer.insights.themes.terms import Terms
from reviewminer.text.stopwords import STOP_WORDS, among
from reviewminer.text.tokens import Tokens

NOUN, ADJECTIVE, VERB, THIS, MY = range(5)
"""Columns of `context_counts`. THIS is the thing reviewed ("this hotel"); MY is the writer's own."""

_BEFORE = {
    NOUN: "the a an my our your their his her no any of for with about in on at good great poor bad terrible",
    ADJECTIVE: "very so too extremely pretty quite super really is are was were be been",
    VERB: "to i we they you he she will would can could didnt dont doesnt wont cant never",
    THIS: "this worst best",
    MY: "my our",
}


def context_counts(terms: Terms) -> Floats:
    """For each distinct word, its uses in each kind of context."""
    # "The late delivery" makes a noun of "delivery" alone. The leading space stands for punctuation.
    ends_phrase = np.roll(_among(terms, f" but {STOP_WORDS}"), -1)
    counts = np.zeros((len(terms.words), len(_BEFORE)))
    for column, before in _BEFORE.items():
        fits = np.roll(_among(terms, before), 1) & (ends_phrase if column == NOUN else True)
        counts[:, column] = np.bincount(terms.word_of[fits], minlength=len(terms.words))
    return counts


def shares_beside(terms: Terms, neighbours: str, offset: int) -> Floats:
    """For each distinct word, the share of its uses with one of these just before (-1) or after (1)."""
    return shares(terms, np.roll(_among(terms, neighbours), -offset))


def shares(terms: Terms, chosen: Mask) -> Floats:
    """For each distinct word, the share of its tokens that are chosen."""
    return np.bincount(terms.word_of, chosen) / np.bincount(terms.word_of)


def hyphens(tokens: Tokens) -> Mask:
    """Those inside a word, as opposed to dashes."""
    touching = (tokens.starts == np.roll(tokens.ends, 1)) & (tokens.ends == np.roll(tokens.starts, -1))
    inside: Mask = touching & among(tokens, "-")
    return inside


def _among(terms: Terms, words: str) -> Mask:
    wanted = frozenset(words.replace("'", "").split(" "))
    return np.array([word in wanted for word in terms.words], np.bool_)[terms.word_of]
