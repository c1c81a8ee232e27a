"""Pinned floors on the real corpus. Unscored reviews count as the constant guess."""

import numpy as np
import polars as pl
import pytest
from invented import fit

import reviewminer as rm
from reviewminer.models.metrics import accuracy
from reviewminer.text.tokens import tokenize

pytestmark = pytest.mark.xdist_group("corpus")


@pytest.fixture(scope="module")
def corpus(reference_data):
    def read(name):
        frame = pl.read_csv(reference_data / "corpus" / f"{name}.csv.gz", infer_schema=False)
        frame = frame.rename({"Score": "rating", "Summary": "title", "Text": "text"}, strict=False)
        return frame.cast({"rating": pl.Float64})

    return read


@pytest.fixture(scope="module")
def business_model(corpus):
    return fit(corpus("business_train"), "linear")


def measure(model, reviews):
    tokens = tokenize(reviews["text"], reviews["title"])
    unseen = ~model.seen(tokens)
    return accuracy(
        model.score(tokens)[unseen], reviews["rating"].to_numpy()[unseen], model.experience.mean_stars
    )


def test_unseen_businesses(business_model, corpus):
    result = measure(business_model, corpus("business_test"))
    assert result.rmse_with_unscored < 0.62 and result.polarity > 0.962 and result.balanced > 0.954


def test_fine_foods(corpus):
    training, test = corpus("finefoods_train"), corpus("finefoods_test")
    result = measure(fit(training, "linear"), test)
    assert result.rmse_with_unscored < 0.655 and result.polarity > 0.958 and result.balanced > 0.89
    assert measure(fit(training, "averager"), test).rmse_with_unscored < 0.94


def test_learning_food_does_not_spoil_shops(business_model, corpus):
    continued, test = fit(corpus("finefoods_train"), "linear", base=business_model), corpus("business_test")
    assert len(continued.experience.texts) > len(business_model.experience.texts)
    assert (
        measure(continued, test).rmse_with_unscored < measure(business_model, test).rmse_with_unscored + 0.02
    )


def test_the_starter_answers_english_well_and_declines_the_rest(corpus):
    starter = rm.load_model("starter")
    for name in ("business_test", "finefoods_test"):
        result = measure(starter, corpus(name))
        assert result.unscored < 0.01 * result.n and result.rmse_with_unscored < 0.67
    foreign = measure(starter, corpus("other_languages"))
    assert foreign.unscored >= 9 * foreign.n


def test_a_small_site_improves_on_the_starter(corpus):
    starter = rm.load_model("starter")
    site = corpus("business_test").filter(site="zulily.com").sample(fraction=1, shuffle=True, seed=0)
    assert (
        measure(fit(site[:200], "linear", base=starter), site[200:]).rmse <= measure(starter, site[200:]).rmse
    )


def test_bayes_beats_the_always_negative_guess_on_zulily(corpus):
    site = corpus("business_test").filter(pl.col("rating").is_in([1.0, 5.0]), site="zulily.com")
    gains = []
    for seed in range(20):
        is_test = pl.int_range(pl.len()).shuffle(seed).over("rating") < pl.len().over("rating") // 5
        test = site.filter(is_test)
        gains.append(
            measure(fit(site.filter(~is_test), "bayes"), test).polarity - (test["rating"] == 1).mean()
        )
    assert np.mean(gains) > 0.02
