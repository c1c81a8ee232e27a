import numpy as np
import polars as pl
import pytest
from invented import fit, invented

import reviewminer as rm
from reviewminer.models.files import STARTER
from reviewminer.models.training import linear, rows
from reviewminer.text.tokens import tokenize

FRENCH = {
    1: ["est arrivé cassé hélas", "ne marche jamais bien"],
    5: ["est vraiment très joli", "marche à merveille toujours"],
}


def stars(text):
    return rm.analyze(text).stars


def test_the_starter_is_small_and_holds_no_words():
    assert STARTER.stat().st_size <= 10_000_000
    with np.load(STARTER) as arrays:
        assert {arrays[name].dtype.kind for name in arrays.files} == {"u", "f", "b"}


def test_the_starter_orders_plain_sentences():
    assert (
        stars("I love this") > stars("I like this") > max(stars("I do not like this"), stars("I hate this"))
    )
    assert rm.analyze("not bad at all").sentiment != "negative"


@pytest.mark.parametrize(
    ("sentiment", "texts"),
    [
        ("negative", ["I do not like this", "I don’t like this", "I HATE THIS", "😡", "👎🏽"]),
        ("negative", ["Never received my order and they kept my money", "I would not recommend them"]),
        ("positive", ["I LOVE IT", "😍", "❤️", "No problems", "Could not be happier"]),
        ("unscored", ["", " ", "?!", "zxqv", "El pedido nunca llegó y nadie contesta", "这个软件太差了"]),
        ("unscored", ["Hola, muy mal servicio", "No funciona", "Je ne recommande pas"]),
    ],
)
def test_the_starter_reads_everyday_texts(sentiment, texts):
    assert [each.sentiment for each in rm.analyze_many(texts)] == [sentiment] * len(texts)


def test_evidence_names_the_phrase_behind_the_score():
    strongest = rm.analyze("The box is blue and I do not recommend it").evidence[0]
    assert "not recommend" in strongest.phrase and strongest.weight < 0


def test_training_on_another_language_gets_it_scored_and_keeps_english():
    starter = rm.load_model("starter")
    model = fit(invented(200, stars=(1, 5), opinions=FRENCH), "linear", base=starter)
    texts = tokenize(
        [
            "Il est arrivé cassé, hélas",
            "Il est vraiment très joli",
            "I hate this",
            "Der Tisch kam kaputt zurück",
        ]
    )
    assert np.isnan(starter.score(texts)[0])
    broken, pretty, english, german = model.score(texts)
    assert broken < 2.5 and pretty > 3.5 and english < 2.5 and np.isnan(german)


def test_weights_that_would_be_worse_are_not_saved(monkeypatch):
    monkeypatch.setattr(
        linear,
        "descend",
        lambda *arguments: arguments[-1].fill(np.float32(0)) or arguments[-2][:, :5].fill(0),
    )
    monkeypatch.setattr(linear, "compiled", lambda function: function)
    starter = rm.load_model("starter")
    assert np.array_equal(fit(invented(60), "linear", base=starter).table, starter.table)


def test_half_stars_are_learned_as_such():
    reviews = invented(400, stars=(1, 5)).with_columns(pl.col("rating").replace(5, 4.5))
    assert fit(reviews, "linear").score(tokenize(["The lamp was a real delight."])) == pytest.approx(
        4.5, abs=0.2
    )


def test_a_corpus_beyond_every_memory_bound_still_learns_and_knows_its_texts(monkeypatch):
    monkeypatch.setattr(rows, "_WINDOW_ENTRIES", 100_000)
    monkeypatch.setattr(rows, "_MOST_KEYS", 128)
    monkeypatch.setattr(linear, "_RESUME_FROM", 1000)
    reviews = invented(12_000)
    model = fit(reviews, "linear")
    assert model.kept_back.rmse < 0.3 and 900 < model.kept_back.n < 1500
    assert model.seen(tokenize(reviews["text"])).all()
