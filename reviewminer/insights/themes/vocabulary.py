"""The part that each of a site's words can play in a theme."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from itertools import combinations_with_replacement

import numpy as np

from reviewminer.arrays import Bounds, Floats, Keys, Mask, Weights
from reviewminer.insights.themes import generic, grammar
from reviewminer.insights.themes.lexicon import lexicon
from reviewminer.insights.themes.terms import NOT, Terms, by_stem, stem_keys, stems_of
from reviewminer.models.model import Model
from reviewminer.text.stopwords import STOP_WORDS, among
from reviewminer.text.tokens import IN_TITLE, OPENS_SENTENCE, Tokens, tokenize

UNUSABLE, LINK, LEAD, DENIAL, DURATION, VAGUE, OUTCOME, TOPIC = range(8)
"""A link only joins ("easy to use") and a lead only opens ("on hold"). From DURATION up a word tells
something, but only a topic does so alone."""

_LONGEST_NAME, _MISSPELT = 40, 0.85
_LEXICON_USES = 10  # what is known of a word in general counts for this many uses on the site
_ONLY_ENGLISH = "the and of to it my with they this that for but not very good"
_ENGLISH_SHARE = 0.04  # of tokens; English reviews have about 0.17
_EVERYWHERE, _FEWEST_FOR_EVERYWHERE = 0.55, 50  # uses a review, and in all


@dataclass(frozen=True)
class Vocabulary:
    english: bool
    # A row a token:
    hyphens: Mask
    naming: Mask  # the business's name, written as several words
    # A row a distinct word:
    words: list[str]
    stem_of: Bounds
    word_uses: Bounds
    contexts: Floats  # the share of its uses in each of `grammar`'s contexts
    # A row a stem:
    stems: list[str]
    keys: Keys
    roles: Bounds
    people: Mask  # "drivers who", "the agent said"

    @cached_property
    def uses(self) -> Floats:
        return np.bincount(self.stem_of, self.word_uses).astype(np.float64)

    @property
    def denial(self) -> int:
        """The stem that stands for every negator, or one that does not exist."""
        return self.stems.index(NOT) if NOT in self.stems else len(self.stems)

    def mostly(self, values: Floats | Mask | Sequence[bool], share: float = 0.5) -> Mask:
        """The stems where a value of their words, averaged over uses, is above a share."""
        return np.bincount(self.stem_of, self.word_uses * np.array(values)) > share * self.uses


def read_vocabulary(tokens: Tokens, terms: Terms, model: Model, sites: Sequence[str]) -> Vocabulary:
    stems = sorted(set(terms.stems))
    places = {stem: at for at, stem in enumerate(stems)}
    stem_of = np.array([places[stem] for stem in terms.stems], np.int64)
    uses = np.bincount(terms.word_of)
    known = lexicon().contexts_of(stem_keys(terms.words))
    names = [re.sub(r"[\W_]", "", re.split(r"[./]", site)[0]) for site in sites]
    listed = _listed_roles()
    speaks = grammar.shares_beside(terms, "who said told says asked", 1)
    vocabulary = Vocabulary(
        english=bool(among(tokens, _ONLY_ENGLISH).sum() > _ENGLISH_SHARE * len(tokens.keys)),
        hyphens=grammar.hyphens(tokens),
        naming=_naming(terms, names),
        words=terms.words,
        stem_of=stem_of,
        word_uses=uses,
        contexts=(grammar.context_counts(terms) + _LEXICON_USES * known) / (uses + _LEXICON_USES)[:, None],
        stems=stems,
        keys=stem_keys(stems),
        roles=np.array([listed.get(stem, TOPIC) for stem in stems], np.int64),
        people=np.bincount(stem_of, uses * speaks) > 0.01 * np.bincount(stem_of, uses),
    )
    roles, unlisted, mostly = vocabulary.roles, vocabulary.roles == TOPIC, vocabulary.mostly
    if vocabulary.english:
        vague, unusable = (
            _broad_nouns(tokens, terms, vocabulary),
            _adverbs_and_names(tokens, terms, vocabulary, known),
        )
    else:
        vague, unusable = _verdicts(vocabulary, model), _short_words(vocabulary)
    vague |= mostly(grammar.shares(terms, vocabulary.naming), 0.3)
    roles[unlisted & vague] = VAGUE
    roles[unlisted & (unusable | mostly([not word[:1].isalpha() for word in terms.words]))] = UNUSABLE
    ends_compound = mostly(grammar.shares(terms, np.roll(vocabulary.hyphens, 1)), 0.3)  # "pre-existing"
    roles[~unlisted & (roles == UNUSABLE) & ends_compound] = VAGUE
    roles[mostly(_nicknames(tokens, terms, names, known))] = UNUSABLE
    roles[[places[stem] for stem in ("", *stems_of(names)) if stem in places]] = UNUSABLE
    return vocabulary


def _naming(terms: Terms, names: Sequence[str]) -> Mask:
    """The tokens of "Trade Print" in reviews of tradeprint.example, but no other "print"."""
    words = set(terms.words)
    naming = np.zeros(len(terms.word_of), np.bool_)
    for name in (name for name in names if len(name) <= _LONGEST_NAME):
        for one, two in combinations_with_replacement(range(1, len(name)), 2):
            parts = [part for part in (name[:one], name[one:two], name[two:]) if part]
            if words.issuperset(parts):
                follow = [np.roll(grammar.spelled(terms, part), -at) for at, part in enumerate(parts)]
                for at in range(len(parts)):
                    naming |= np.roll(np.all(follow, axis=0), at)
    return naming


def _nicknames(tokens: Tokens, terms: Terms, names: Sequence[str], known: Weights) -> Mask:
    """The name cut short ("ACME" or "AT" for acmetools.example) or misspelt. A row a distinct word."""
    proper = (_capital_shares(tokens, terms, acronyms=True) > 0.3) | ~known.any(axis=1)
    close: set[str] = set()
    for name in names:
        alike = [word for word in terms.words if word and word[0] == name[:1]]
        close.update(
            (word for word in alike if _abbreviates(word, name)),
            get_close_matches(name, alike, 20, _MISSPELT),
        )
    nicknames: Mask = proper & [word in close for word in terms.words]
    return nicknames


def _abbreviates(word: str, name: str) -> bool:
    letters = iter(name)
    return all(letter in letters for letter in word)


def _broad_nouns(tokens: Tokens, terms: Terms, vocabulary: Vocabulary) -> Mask:
    """What is reviewed ("this hotel"), the writer's own ("my dog"), and things in nearly every review.

    People and deeds ("returned") can be put right however often they are named.
    """
    mostly, contexts = vocabulary.mostly, vocabulary.contexts
    deeds = mostly([word.endswith(("ed", "ing")) for word in vocabulary.words], 0.05)
    qualities = mostly(contexts[:, grammar.ADJECTIVE], 0.2)
    everywhere = vocabulary.uses > max(_EVERYWHERE * len(tokens), _FEWEST_FOR_EVERYWHERE)
    things = everywhere & ~deeds & ~qualities & ~vocabulary.people
    return things | mostly(contexts[:, grammar.THIS], 0.1) | mostly(contexts[:, grammar.MY], 0.35)


def _adverbs_and_names(tokens: Tokens, terms: Terms, vocabulary: Vocabulary, known: Weights) -> Mask:
    """Also stray letters, and words that never meet English grammar: those of another language."""
    mostly, contexts = vocabulary.mostly, vocabulary.contexts
    in_ly = [
        word.endswith("ly") and stem != word for word, stem in zip(terms.words, terms.stems, strict=True)
    ]
    adverbs = mostly(in_ly, 0.9) & ~mostly(contexts[:, grammar.NOUN], 0.15)
    letters = mostly([len(word) < 2 for word in terms.words])
    grammatical = np.maximum(contexts, known)[:, : grammar.THIS].sum(axis=1)
    foreign = ~mostly(grammatical, 0.02) & (vocabulary.uses > 5)
    return adverbs | letters | foreign | mostly(_capital_shares(tokens, terms))


def _verdicts(vocabulary: Vocabulary, model: Model) -> Mask:
    """In another language: the words that the model finds most loaded, and single ideographs."""
    stars = np.nan_to_num(model.score(tokenize(vocabulary.words)), nan=model.experience.mean_stars)
    low, high = np.quantile(stars, [0.003, 0.99])
    return vocabulary.mostly((stars < low) | (stars > high) | _ideographs(vocabulary))


def _short_words(vocabulary: Vocabulary) -> Mask:
    """In any language, a word that is short for how often it is used is grammar."""
    lengths = np.array([len(word) for word in vocabulary.words])
    frequent = vocabulary.word_uses > 0.0012 * vocabulary.word_uses.sum()
    return vocabulary.mostly(((lengths <= 3) | frequent & (lengths <= 5)) & ~_ideographs(vocabulary))


def _ideographs(vocabulary: Vocabulary) -> Mask:
    return np.array([len(word) == 1 and word > "\u0e00" for word in vocabulary.words], np.bool_)


@cache
def _listed_roles() -> dict[str, int]:
    lists = {
        UNUSABLE: f"{STOP_WORDS} {generic.GRAMMAR} {generic.OPINION} {generic.FILLER}",
        VAGUE: generic.VAGUE,
        DURATION: generic.DURATIONS,
        OUTCOME: generic.OUTCOMES,
        DENIAL: NOT,
        LINK: "to of for",
        LEAD: "on too",
    }
    return by_stem(lists)


def _capital_shares(tokens: Tokens, terms: Terms, acronyms: bool = False) -> Floats:
    """Names of people and brands keep their capital inside a sentence."""
    codes = np.frombuffer(tokens.text.encode("ascii", "replace"), np.uint8)
    capitals = (codes >= ord("A")) & (codes <= ord("Z"))
    named = capitals[tokens.starts] & (acronyms | ~capitals[tokens.ends - 1])
    inside = tokens.flags & (OPENS_SENTENCE | IN_TITLE) == 0
    return np.bincount(terms.word_of, named & inside) / (np.bincount(terms.word_of, inside) + 0.5)
