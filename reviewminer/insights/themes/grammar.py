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
    ends_phrase = _ends_phrase(terms)
    counts = np.zeros((len(terms.words), len(_BEFORE)))
    for column, before in _BEFORE.items():
        fits = np.roll(spelled(terms, before), 1) & (ends_phrase if column == NOUN else True)
        counts[:, column] = np.bincount(terms.word_of[fits], minlength=len(terms.words))
    return counts


def counted_shares(terms: Terms) -> Floats:
    """For each distinct word, the share of its uses as "a refund" is used, but not "a phone call"."""
    return shares(terms, np.roll(spelled(terms, "a an"), 1) & _ends_phrase(terms))


def shares_beside(terms: Terms, neighbours: str, offset: int) -> Floats:
    """For each distinct word, the share of its uses with one of these just before (-1) or after (1)."""
    return shares(terms, np.roll(spelled(terms, neighbours), -offset))


def shares(terms: Terms, chosen: Mask) -> Floats:
    """For each distinct word, the share of its tokens that are chosen."""
    return np.bincount(terms.word_of, chosen) / np.bincount(terms.word_of)


def hyphens(tokens: Tokens) -> Mask:
    """Those inside a word, as opposed to dashes."""
    touching = (tokens.starts == np.roll(tokens.ends, 1)) & (tokens.ends == np.roll(tokens.starts, -1))
    inside: Mask = touching & among(tokens, "-")
    return inside


def spelled(terms: Terms, words: str) -> Mask:
    """Which tokens are one of these space-separated words."""
    wanted = frozenset(words.replace("'", "").split(" "))
    return np.array([word in wanted for word in terms.words], np.bool_)[terms.word_of]


def _ends_phrase(terms: Terms) -> Mask:
    """ "The late delivery" makes a noun of "delivery" alone. The leading space stands for punctuation."""
    return np.roll(spelled(terms, f" but {STOP_WORDS}"), -1)
