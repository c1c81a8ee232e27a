import logging
from collections import defaultdict
from statistics import fmean

import numpy as np
import polars as pl
import pytest
from invented import fit, invented, rated

from reviewminer.models.calibration import apply_curve, fit_curve
from reviewminer.models.training import averager
from reviewminer.text.tokens import tokenize


def plain_ngrams(text, shortest, longest):
    for words in (sentence.split() for sentence in text.lower().split(".")):
        yield from (
            tuple(words[at : at + n])
            for n in range(shortest, longest + 1)
            for at in range(len(words) - n + 1)
        )


@pytest.mark.parametrize(("lengths", "min_uses"), [((3, 5), 1), ((2, 5), 1), ((1, 2), 8)])
def test_raw_scores_are_those_of_the_plain_method(lengths, min_uses):
    reviews = invented(120).unique("text", maintain_order=True)
    reviews = reviews.with_columns(rating=(pl.col("rating") - pl.int_range(pl.len()) % 2 / 2).clip(1))
    stars = defaultdict(list)
    for rating, text in reviews.select("rating", "text").rows():
        for ngram in plain_ngrams(text, *lengths):
            stars[ngram].append(rating)
    texts = ["The lamp was broken and perfect. The rug is lovely and late.", *invented(20, seed=1)["text"]]
    expected = [
        fmean(fmean(stars[ngram]) for ngram in plain_ngrams(text, *lengths) if len(stars[ngram]) >= min_uses)
        for text in texts
    ]
    model = fit(reviews, "averager", ngrams=lengths, min_uses=min_uses)
    assert model.uncalibrated().score(tokenize(texts)) == pytest.approx(expected, abs=1e-4)


def test_a_repeated_text_counts_once():
    model = fit(rated((5, "a fine lamp"), (5, "A fine lamp!"), (1, "not a fine lamp")), "averager")
    assert model.score(tokenize(["a fine lamp"])) == [3]


def test_ngrams_of_stop_words_can_be_dropped_but_negators_stay():
    reviews, texts = rated((5, "it was a joy"), (1, "it was not a joy")), tokenize(["it was a", "it was not"])
    assert fit(reviews, "averager").score(texts).tolist() == [5, 1]
    assert fit(reviews, "averager", drop_stop_words=True).score(texts) == pytest.approx(
        [np.nan, 1], nan_ok=True
    )


def test_calibration_rises_and_spreads_huddled_scores():
    chance = np.random.default_rng(0)
    ratings = chance.integers(1, 6, 2000).astype(float)
    raw = 4 + (ratings - 3) / 10 + chance.normal(0, 0.05, 2000)
    curve = fit_curve(np.append(raw, np.nan), np.append(ratings, 1))
    assert (np.diff(curve) > 0).all()
    assert np.sqrt(np.mean((apply_curve(curve, raw) - ratings) ** 2)) < 0.5


def test_rare_ngrams_are_dropped_past_the_memory_bound_and_it_says_so(monkeypatch, caplog):
    reviews = invented(100)
    whole = len(fit(reviews, "averager").arrays["entries"])
    monkeypatch.setattr(averager, "MOST_ENTRIES", whole // 2)
    with caplog.at_level(logging.INFO, "reviewminer"):
        assert 0 < len(fit(reviews, "averager").arrays["entries"]) <= whole // 2
    assert "drops n-grams used fewer than" in caplog.text
