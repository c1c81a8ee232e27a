from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewminer.text.lookup import KeyIndex
from reviewminer.text.markup import strip_markup
from reviewminer.text.ngrams import ngrams, once_each
from reviewminer.text.tokens import tokenize


def pieces(text, title=None):
    tokens = tokenize([text], [title])
    return [tokens.phrase(at, at) for at in range(len(tokens.keys))]


def sentences(text):
    tokens = tokenize([text])
    return [tokens.phrase(first, stop - 1) for first, stop in pairwise(tokens.sentence_bounds())]


@pytest.mark.parametrize(
    "variant",
    ["DON'T LIKE CAFÉ", "don’t  like café", "dont like cafe\u0301", "<b>don&#39;t</b> like ｃａｆé"],
)
def test_spelling_variants_have_the_same_keys(variant):
    assert tokenize([variant]).keys.tolist() == tokenize(["don't like café"]).keys.tolist()


def test_words_punctuation_emoji_and_ideographs_are_tokens():
    assert pieces("'Nice', 5*👍🏽 很好") == ["Nice", ",", "5", "*", "👍", "很", "好"]


def test_stretched_letters_fold_but_numbers_do_not():
    soo, sooooo, hundred, thousand = tokenize(["soo sooooo 100 1000"]).keys
    assert soo == sooooo and hundred != thousand


def test_sentences_end_at_terminators_and_line_breaks_but_not_inside_names():
    text = 'Paid 3.50 at shop.example. Never again!Awful<br />said "no." then... left'
    assert sentences(text) == [
        "Paid 3.50 at shop.example.",
        "Never again!",
        "Awful",
        'said "no."',
        "then...",
        "left",
    ]


@pytest.mark.parametrize(
    ("title", "kept"),
    [
        ("The lamp came...", False),
        ("“the  lamp ca…” ", False),
        ("The rug came", True),
        ("👍", True),
        (None, False),
    ],
)
def test_a_title_that_repeats_the_opening_is_dropped(title, kept):
    assert (pieces("The lamp came early", title) != pieces("The lamp came early")) == kept


def test_text_that_only_looks_like_markup_is_kept():
    assert strip_markup("I <3 it, price < value > hype, R&not") == "I <3 it, price < value > hype, R&not"


def test_a_fingerprint_ignores_case_punctuation_and_a_long_texts_title():
    long = "one two three four five six seven eight nine ten"
    prints = tokenize([long, f"{long.upper()}!", "Great", "Great", "..."], ["A", "B", "A", "B", None])
    assert prints.fingerprints[0] == prints.fingerprints[1]
    assert prints.fingerprints[2] != prints.fingerprints[3]
    assert prints.wordless.tolist() == [False, False, False, False, True]


def test_ngrams_stay_inside_sentences_and_lead_back_to_their_words():
    tokens = tokenize(["Slow, slow boat. Not good"])
    found = ngrams(tokens, 2, 3)
    assert list(map(tokens.phrase, found.firsts, found.lasts)) == [
        "Slow, slow",
        "slow boat",
        "Slow, slow boat",
        "Not good",
    ]


@given(
    st.lists(
        st.text(st.characters() | st.sampled_from(" .!'\n\ud800<&"), max_size=40) | st.none(), max_size=6
    )
)
def test_a_review_tokenizes_alike_alone_and_in_a_batch(texts):
    together, alone = tokenize(texts), [tokenize([text]) for text in texts]
    assert together.keys.tolist() == [key for each in alone for key in each.keys]
    assert together.flags.tolist() == [flag for each in alone for flag in each.flags]
    assert together.fingerprints.tolist() == [each.fingerprints[0] for each in alone]


@pytest.mark.parametrize(
    ("entries", "asked"), [(0, 5), (0, 5000), (1, 5), (300, 50), (300, 5000), (50_000, 5000)]
)
def test_lookup_agrees_with_a_dictionary(entries, asked):
    chance = np.random.default_rng(entries)
    table = np.sort(chance.integers(2**64, size=entries, dtype=np.uint64))
    keys = np.concatenate([table[:asked], table[-1:], chance.integers(2**64, size=asked, dtype=np.uint64)])
    positions = {key: at for at, key in enumerate(table.tolist())}
    assert KeyIndex(table).find(keys).tolist() == [positions.get(key, -1) for key in keys.tolist()]


@given(st.lists(st.lists(st.integers(0, 300), max_size=30), max_size=5))
def test_once_each_keeps_first_uses(rows):
    keys = np.array([key for row in rows for key in row], np.uint64)
    distinct, kept, bounds = once_each(keys.copy(), np.cumsum([0, *map(len, rows)]))
    assert distinct.tolist() == keys[kept].tolist()
    assert [keys[kept[a:b]].tolist() for a, b in pairwise(bounds)] == [
        list(dict.fromkeys(row)) for row in rows
    ]
