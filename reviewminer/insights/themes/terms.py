"""Terms: words reduced so that a phrase matches however it is inflected or padded.

"Never received my orders" and "hadn't yet received the order" are the same three terms.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
import polars as pl
import snowballstemmer

from reviewminer.arrays import Indices, Keys
from reviewminer.text.lookup import KeyIndex
from reviewminer.text.stopwords import NEGATORS
from reviewminer.text.tokens import WORD, Tokens, tokenize, word_keys

NOT = "not"

_PADDING = (
    "a an the my our your their his her its this these those any am is are was were be been being "
    "has have had very really so quite even yet still ever just always actually also"
)
_IRREGULAR = (
    "break broke broken, bring brought, build built, buy bought, catch caught, choose chose chosen, "
    "come came, deal dealt, do did done does, drive drove driven, eat ate eaten, fall fell fallen, "
    "feel felt, find found, fly flew flown, forget forgot forgotten, freeze froze frozen, "
    "get got gotten, give gave given, go went gone goes, hang hung, hear heard, hide hid hidden, "
    "hold held, keep kept, know knew known, lose lost, make made, meet met, pay paid, ring rang rung, "
    "run ran, say said, see saw seen, sell sold, send sent, sleep slept, speak spoke spoken, "
    "spend spent, steal stole stolen, stick stuck, take took taken, teach taught, tear tore torn, "
    "tell told, think thought, throw threw thrown, understand understood, wear wore worn, "
    "write wrote written, child children, foot feet, man men, tooth teeth, woman women, "
    "customer customers"
)
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve several few couple many"
_QUANTITIES = frozenset(f"{_NUMBERS} over about almost nearly".split())
# The stemmer would make these the same as "friend", "help", "custom" and so on.
_UNSTEMMED = frozenset({"friendly", "helpful", "useful", "timely", "lately", "customer", "responsible"})
_BASE_FORMS = {form: forms.split()[0] for forms in _IRREGULAR.split(", ") for form in forms.split()}
_BASE_FORMS |= dict.fromkeys(NEGATORS.replace("'", "").split(), NOT)
_BASE_FORMS |= dict.fromkeys(_PADDING.split(), "")
_WORDS_REMEMBERED = 100_000
_NOT_SPELLED = re.compile(r"[\W_ʼ]")
_DRAWN_OUT = re.compile(r"(\D)\1\1+")


@dataclass(frozen=True)
class Terms:
    """A batch's tokens as terms, with the distinct words they came from."""

    tokens: Tokens  # keyed by stem; padding is no longer flagged as a word
    word_of: Indices  # each token's place in `words`
    words: list[str]  # in lower case, without apostrophes; "" for punctuation
    stems: list[str]  # "" for punctuation and padding

    def without_quantities(self) -> Tokens:
        """So that "took weeks" is found in "took over five weeks"."""
        return _passing_over(self.tokens, self.word_of, list(map(is_quantity, self.words)))


def is_quantity(word: str) -> bool:
    return word.isdigit() or word in _QUANTITIES


def stems_of(words: Sequence[str]) -> list[str]:
    return list(map(_stem, words))


@lru_cache(_WORDS_REMEMBERED)
def _stem(word: str) -> str:
    base = _BASE_FORMS.get(word, word)
    # A new stemmer each time, since threads cannot share one.
    return base if base in _UNSTEMMED else str(snowballstemmer.stemmer("english").stemWord(base))


def by_stem(lists: Mapping[int, str]) -> dict[str, int]:
    """Each stem's list of space-separated words. A later list wins."""
    return {stem: kind for kind, words in lists.items() for stem in stems_of(words.replace("'", "").split())}


def to_terms(tokens: Tokens) -> Terms:
    firsts = pl.Series(tokens.keys).arg_unique().to_numpy()
    firsts = firsts[np.argsort(tokens.keys[firsts])]
    spans = zip(tokens.starts[firsts].tolist(), tokens.ends[firsts].tolist(), strict=True)
    words = [_spelling(tokens.text[start:end]) for start, end in spans]
    stems = stems_of(words)

    word_of = KeyIndex(tokens.keys[firsts]).find(tokens.keys)
    stemmed = replace(tokens, keys=stem_keys(stems)[word_of])
    return Terms(_passing_over(stemmed, word_of, [not stem for stem in stems]), word_of, words, stems)


def stem_keys(stems: Sequence[str]) -> Keys:
    return word_keys([stem or "." for stem in stems])


def phrase_terms(phrases: Sequence[str]) -> list[list[int]]:
    """The keys of each phrase's terms."""
    tokens = to_terms(tokenize(phrases)).tokens
    return [
        tokens.keys[start:end][tokens.flags[start:end] & WORD > 0].tolist()
        for start, end in pairwise(tokens.bounds)
    ]


@lru_cache(_WORDS_REMEMBERED)
def _spelling(written: str) -> str:
    """One spelling for all the ways of writing a token's key."""
    word = written.lower()
    if not word.isalnum() or not word.isascii():
        word = _NOT_SPELLED.sub("", unicodedata.normalize("NFKC", word))
    return _DRAWN_OUT.sub(r"\1\1", word)


def _passing_over(tokens: Tokens, word_of: Indices, passed: list[bool]) -> Tokens:
    kept_flags = np.where(passed, 0xFF ^ WORD, 0xFF).astype(np.uint8)
    return replace(tokens, flags=tokens.flags & kept_flags[word_of])
