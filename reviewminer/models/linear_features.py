"""What the linear model sees of a review. Each kind of feature paid its way on held-out sites."""

import numpy as np

from reviewminer.arrays import Bounds, Flags, Indices, Keys
from reviewminer.kernels import kernel
from reviewminer.text.keys import join
from reviewminer.text.ngrams import Phrases, once_each
from reviewminer.text.stopwords import NEGATORS, NOT, STOP_WORDS, word_classes
from reviewminer.text.tokens import IN_TITLE, OPENS_SENTENCE, WORD, Tokens, word_keys

_CONTRASTS = "but however although though except unfortunately"
_STOP_WORD, _CONTRAST, _NOT = 1, 2, 3  # the other negators come next
_NEGATION_REACH, _PAIR_REACH = 8, 3
_SENTENCE_START, _NEGATED, _TITLED = np.uint64(1), np.uint64(2), np.uint64(3)
_MOST_PER_TOKEN = 5
_NOT_KEY = word_keys(["not"])[0]


def feature_keys(tokens: Tokens) -> tuple[Keys, Bounds]:
    """Each review's features, once each."""
    keys, _, _, bounds = _features(tokens.keys, tokens.flags, tokens.bounds, _classes(tokens), False)
    keys, _, bounds = once_each(keys, bounds)
    return keys, bounds


def feature_phrases(tokens: Tokens) -> Phrases:
    """The same, with the words they came from."""
    keys, firsts, lasts, bounds = _features(tokens.keys, tokens.flags, tokens.bounds, _classes(tokens), True)
    keys, kept, bounds = once_each(keys, bounds)
    return Phrases(keys, firsts[kept], lasts[kept], bounds)


def _classes(tokens: Tokens) -> Flags:
    return word_classes(tokens, STOP_WORDS, _CONTRASTS, NOT, NEGATORS)


@kernel
def _features(
    words: Keys, flags: Flags, word_bounds: Bounds, classes: Flags, locate: bool
) -> tuple[Keys, Indices, Indices, Bounds]:
    most = len(words) * _MOST_PER_TOKEN
    keys, bounds = np.empty(most, np.uint64), np.zeros(len(word_bounds), np.int64)
    firsts, lasts = np.empty(most if locate else 0, np.int32), np.empty(most if locate else 0, np.int32)
    count = 0
    for review in range(len(word_bounds) - 1):
        opening = last_content = negator = -1
        previous = previous_content = _SENTENCE_START
        for at in range(word_bounds[review], word_bounds[review + 1]):
            word, is_word, first_feature = words[at], flags[at] & WORD, count
            if classes[at] == _NOT:  # so that "don't like" teaches "do not like"
                word = _NOT_KEY
            if flags[at] & OPENS_SENTENCE or opening < 0:
                opening, last_content, negator, previous = at, -1, -1, _SENTENCE_START
            if not is_word or classes[at] == _CONTRAST or at - negator > _NEGATION_REACH:
                negator = -1

            # The word, told apart when a negator governs it, and its pair with the token before.
            keys[count] = join(word, _NEGATED) if negator >= 0 else word
            keys[count + 1] = join(previous, keys[count] if at - negator <= _PAIR_REACH else word)
            count += 2
            if flags[at] & IN_TITLE:  # both again, since a title weighs more
                keys[count], keys[count + 1] = join(keys[count - 2], _TITLED), join(keys[count - 1], _TITLED)
                count += 2
            if locate:
                firsts[first_feature:count:2] = negator if negator >= 0 else at
                firsts[first_feature + 1 : count : 2] = max(at - 1, opening)

            if is_word and classes[at] != _STOP_WORD:  # a pair across stop words: "kept (my) money"
                if 0 <= last_content < at - 1:
                    keys[count] = join(previous_content, word)
                    if locate:
                        firsts[count] = last_content
                    count += 1
                last_content, previous_content = at, word
            if locate:
                lasts[first_feature:count] = at
            if classes[at] >= _NOT:
                negator = at
            previous = word
        bounds[review + 1] = count
    return keys[:count], firsts[:count], lasts[:count], bounds
