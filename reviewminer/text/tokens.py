"""Reviews to tokens: words, punctuation and emoji as keys that lead back to their text."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reviewminer.arrays import Bounds, Flags, Indices, Keys, Mask
from reviewminer.kernels import kernel
from reviewminer.text import characters
from reviewminer.text.keys import EMPTY, join, spell
from reviewminer.text.markup import strip_markup

WORD, EMOJI, OPENS_SENTENCE, IN_TITLE = 1, 2, 4, 8
"""Bits of `Tokens.flags`. A token that is neither word nor emoji is one punctuation mark."""

_LONG_TEXT_WORDS = 10
_FULL_STOP = ord(".")
_KIND_MASK = (1 << characters.KIND_BITS) - 1


@dataclass(frozen=True)
class Tokens:
    """The tokens of a batch of reviews: each review's title, then its text."""

    text: str  # every cleaned title and text, end to end
    keys: Keys  # the same for "Don’t", "DON'T" and "dont"
    flags: Flags
    starts: Indices  # token i is text[starts[i] : ends[i]]
    ends: Indices
    bounds: Bounds  # a row a review
    fingerprints: Keys  # a review's words, whatever their case and punctuation

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def wordless(self) -> Mask:
        """Reviews with neither a word nor an emoji."""
        return np.equal(self.fingerprints, EMPTY)

    def phrase(self, first: int, last: int) -> str:
        """The text from one token to another, inclusive, as written."""
        return self.text[self.starts[first] : self.ends[last]]

    def sentence_bounds(self) -> Bounds:
        """A row a sentence. No sentence spans two reviews, or a title and its text."""
        return np.append(np.flatnonzero(self.flags & OPENS_SENTENCE), len(self.keys))


def clean(text: str | None) -> str:
    if not text:
        return ""
    if "<" in text or "&" in text:
        text = strip_markup(text)
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def own_title(title: str, text: str) -> str:
    """Drop a title that only repeats the text's opening, as sites generate when none is given."""
    if title[:1].lower() != text[:1].lower() and title[:1].isalnum():
        return title
    opening = "".join(title.strip('“”".… ').lower().split())
    return "" if "".join(text[: 2 * len(title)].lower().split()).lstrip('“"').startswith(opening) else title


def title_and_text(
    texts: Iterable[str | None], titles: Iterable[str | None] | None
) -> tuple[list[str], list[str]]:
    """What the models read of each review."""
    bodies = list(map(clean, texts))
    return (
        [""] * len(bodies) if titles is None else list(map(own_title, map(clean, titles), bodies))
    ), bodies


def tokenize(texts: Iterable[str | None], titles: Iterable[str | None] | None = None) -> Tokens:
    headings, bodies = title_and_text(texts, titles)
    parts = [""] * (2 * len(bodies))
    parts[0::2], parts[1::2] = headings, bodies
    part_ends = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
    text = "".join(parts)
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    return Tokens(text, *_scan(codes, part_ends, characters.character_table(codes)))


def word_keys(words: Sequence[str]) -> Keys:
    """The key of each single word."""
    tokens = tokenize(words)
    return tokens.keys[tokens.bounds[:-1]]


@kernel
def _scan(
    codes: NDArray[np.uint32], part_ends: Bounds, table: Indices
) -> tuple[Keys, Flags, Indices, Indices, Bounds, Keys]:
    keys, flags = np.empty(len(codes), np.uint64), np.empty(len(codes), np.uint8)
    starts, ends = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
    bounds = np.zeros(len(part_ends) // 2 + 1, np.int64)
    fingerprints = np.full(len(part_ends) // 2, EMPTY, np.uint64)
    at = count = 0
    for part in range(len(part_ends)):
        end = part_ends[part]
        place = 0 if part % 2 else IN_TITLE
        opens, after_terminator, fingerprint, words = True, False, EMPTY, 0
        while at < end:
            start, entry = at, int(table[codes[np.uint64(at)]])  # unsigned: no check for wrapping
            kind, code = entry & _KIND_MASK, entry >> characters.KIND_BITS
            at += 1
            if characters.IGNORED <= kind <= characters.LINE_BREAK:
                if kind >= characters.SPACE:
                    opens = opens or after_terminator or kind == characters.LINE_BREAK
                continue

            key, stop = spell(EMPTY, code), at
            if kind <= characters.CAPITAL:
                repeats = 0
                while at < end:
                    entry = int(table[codes[np.uint64(at)]])
                    if entry & _KIND_MASK > characters.APOSTROPHE:
                        break
                    at += 1
                    if entry & _KIND_MASK <= characters.CAPITAL:
                        following = entry >> characters.KIND_BITS
                        repeats = repeats + 1 if following == code else 0
                        code, stop = following, at
                        if repeats < 2 or code <= 57:  # "sooooo" is "soo", but 1000 is not 100
                            key = spell(key, code)
            key = join(EMPTY, key)

            role = 0
            if kind <= characters.CAPITAL or kind == characters.IDEOGRAPH:
                role = WORD
                # A lone full stop inside "shop.com" or "3.50" ends nothing.
                joined = kind == characters.LETTER and codes[start - 1] == _FULL_STOP
                if after_terminator and not (joined and flags[count - 2] & WORD):
                    opens = True
                after_terminator = False
            elif kind == characters.SYMBOL:
                role = EMOJI
            elif kind == characters.TERMINATOR:
                after_terminator = True
            if role:
                fingerprint, words = join(fingerprint, key), words + 1
            token = np.uint64(count)
            keys[token], starts[token], ends[token] = key, start, stop
            flags[token] = role | place | (OPENS_SENTENCE if opens else 0)
            after_terminator = after_terminator and not opens
            opens = False
            count += 1
        bounds[part // 2 + 1] = count
        # A long text is the same text under any title; "Great" under two titles is two texts.
        title = fingerprints[part // 2] if words < _LONG_TEXT_WORDS else EMPTY
        fingerprints[part // 2] = join(title, fingerprint) if title != EMPTY else fingerprint
    return keys[:count], flags[:count], starts[:count], ends[:count], bounds, fingerprints
