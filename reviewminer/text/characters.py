"""What each Unicode character is to the tokenizer, and its folded form."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

LETTER, CAPITAL, IGNORED, APOSTROPHE, SPACE, LINE_BREAK, TERMINATOR, PUNCTUATION, SYMBOL, IDEOGRAPH = range(
    10
)
KIND_BITS = 4

_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
_SAME_AS = {"…": ".", "。": ".", "।": ".", "؟": "?", "–": "-", "—": "-", "“": '"', "”": '"', "„": '"'}


def _describe(character: str) -> tuple[str, int]:
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if character in "'’‘ʼ`´′＇":
        return "'", APOSTROPHE
    if character in "\n\r\x85\u2028\u2029":
        return " ", LINE_BREAK
    if category[0] == "Z" or category in ("Cc", "Cs", "Co"):
        return " ", SPACE
    if category == "Cf" or name.startswith(("VARIATION SELECTOR", "EMOJI MODIFIER")):
        return " ", IGNORED
    plain = _SAME_AS.get(character) or unicodedata.normalize("NFKC", character)
    plain = plain if len(plain) == 1 else character
    folded = plain.lower()[0]
    if category[0] in "LNM":
        if name.startswith(_UNSPACED_SCRIPTS):
            return folded, IDEOGRAPH
        return folded, CAPITAL if plain.isupper() else LETTER
    if folded in ".!?":
        return folded, TERMINATOR
    # Unassigned characters are most often emoji newer than this Python.
    return folded, SYMBOL if category in ("So", "Cn") else PUNCTUATION


def _entry(code: int) -> int:
    folded, kind = _describe(chr(code))
    return ord(folded) << KIND_BITS | kind


# Filled as characters are met: describing all of Unicode would take a second.
_table = np.zeros(0x110000, np.int32)
_table[:128] = [_entry(code) for code in range(128)]


def character_table(codes: NDArray[np.uint32]) -> NDArray[np.int32]:
    """By code point, the folded code point above `KIND_BITS` of kind; valid for at least these codes."""
    beyond_ascii = codes[codes > 127]
    for code in set(beyond_ascii[_table[beyond_ascii] == 0].tolist()):
        _table[code] = _entry(code)
    return _table
