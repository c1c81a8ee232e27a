"""English words that carry grammar rather than opinion. Negators are opinion, so they are apart."""

from functools import cache

import numpy as np

from reviewminer.arrays import Flags, Mask
from reviewminer.text.lookup import KeyIndex
from reviewminer.text.tokens import Tokens, word_keys

STOP_WORDS = (
    "a an the this that these those some any each every both all other such own same "
    "i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers "
    "herself it its itself they them their theirs themselves i'm i've i'd you're you've they're they've "
    "we've he's she's that's there's who whom whose which what when where why how "
    "am is are was were be been being do does did doing have has had having will would shall should "
    "can could may might must and or so as if because while than then there here also just very "
    "of to in on at by for with from into onto about over under between through during before after "
    "up down out off again once"
)
NOT = "not don't doesn't didn't isn't wasn't aren't weren't won't wouldn't haven't hasn't hadn't ain't"
"""Words that mean no more than "not"."""
NEGATORS = (
    f"{NOT} no never none nothing nobody neither nor without hardly barely cannot can't couldn't shouldn't"
)


def among(tokens: Tokens, words: str) -> Mask:
    """Which tokens are one of these space-separated words."""
    return word_classes(tokens, words).astype(np.bool_)


def word_classes(tokens: Tokens, *lists: str) -> Flags:
    """Which list each token is in, counting from 1, or 0."""
    index, classes = _classes(lists)
    return classes.take(index.find(tokens.keys))


@cache
def _classes(lists: tuple[str, ...]) -> tuple[KeyIndex, Flags]:
    keys = [word_keys(words.split()) for words in lists]
    classes = np.repeat(np.arange(1, len(lists) + 1, dtype=np.uint8), list(map(len, keys)))
    ordered, first = np.unique(np.concatenate(keys), return_index=True)
    return KeyIndex(ordered), np.append(classes[first], np.uint8(0))  # position -1 means "not found"
