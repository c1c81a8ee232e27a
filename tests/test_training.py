"""`train`, `evaluate`, `analyze` and `phrases`, as a user meets them."""

import json
import random

import numpy as np
import polars as pl
import pytest
from invented import invented, rated, stock

import reviewminer as rm
from reviewminer.errors import ModelError
from reviewminer.models.metrics import accuracy


def test_train_on_the_first_and_evaluate_on_the_next(store_url, cli):
    stock(invented(150))
    assert "constant guess" in cli("train", "--limit", 100).stdout
    models = cli("evaluate", "--skip", 100, "--limit", 40, "--json").json()["models"]
    assert list(models) == ["linear", "averager", "bayes"]
    assert all(each["n"] == 40 and each["polarity"] == each["balanced"] == 1 for each in models.values())
    assert models["linear"]["rmse"] < models["linear"]["constant_guess"]["rmse"] / 2


def test_no_figure_comes_from_a_text_the_model_trained_on():
    reviews = invented(60)
    stock(reviews)
    rm.train()
    with pytest.raises(ModelError, match="none can test it"):
        rm.evaluate()
    fresh = invented(10, seed=1)
    stock(pl.concat([reviews.with_columns(pl.col("text").str.to_uppercase()), fresh, fresh]), "copy.example")
    result = rm.evaluate("copy.example")
    assert result.repeats == 10
    assert {(each.n, each.trained_on) for each in result.models.values()} == {(10, 60)}


def test_kept_back_figures_cannot_be_won_by_memorising():
    chance = random.Random(0)
    words = [f"w{number}" for number in range(400)]
    noise = rated(*((chance.choice([1, 5]), " ".join(chance.choices(words, k=20))) for _ in range(400)))
    stock(pl.concat([noise, noise]))
    result = rm.train(from_scratch=True, ngrams="1-3")
    assert result.texts == 400
    assert all(each.n == 400 and each.polarity < 0.6 and each.rmse > 1.9 for each in result.models.values())


def test_the_same_reviews_give_the_same_bytes():
    stock(invented(80))
    first = {kind: path.read_bytes() for kind, path in rm.train().files.items()}
    assert {kind: path.read_bytes() for kind, path in rm.train().files.items()} == first


def test_with_one_class_it_builds_what_it_can_and_says_why(cli):
    stock(invented(30, stars=(5,)))
    result = cli("train", status=3)
    assert "averager" in result.stdout
    assert "linear model was not built: every review is rated 5" in result.stderr
    assert "bayes model was not built" in result.stderr and "there are 0 and 30" in result.stderr


@pytest.mark.parametrize(
    ("reviews", "reason"),
    [([(5, None)], "has any text"), ([(None, "Fine lamp")], "has stars"), ([(5, "Fine")], "not built")],
)
def test_with_nothing_to_learn_it_fails_and_saves_nothing(reviews, reason, workspace):
    stock(rated(*reviews))
    with pytest.raises(ModelError, match=reason):
        rm.train()
    assert not workspace.models.exists()


def test_a_model_is_found_by_kind_name_or_path():
    stock(invented(60))
    first = rm.train(name="first", limit=30)
    assert list(first.models) == ["first", "first-averager", "first-bayes"]
    assert len(rm.load_model("bayes").experience.texts) == 30
    rm.train(model="bayes")
    sizes = [
        len(rm.load_model(name).experience.texts)
        for name in ("bayes", "first-bayes", first.files["first-bayes"])
    ]
    assert sizes == [60, 30, 30]
    with pytest.raises(ModelError, match=r"no model 'second'; choose one of starter, .*first"):
        rm.load_model("second")


@pytest.mark.parametrize(
    "options",
    [{"model": "bert"}, {"name": "../up"}, {"name": "starter"}, {"ngrams": "5-3"}, {"select": "best"},
     {"words": 0}, {"from_scratch": True, "from_model": "starter"}],
)  # fmt: skip
def test_senseless_options_are_usage_errors(options):
    with pytest.raises(rm.UsageError):
        rm.train(**options)


def test_metrics_on_a_case_worked_by_hand():
    result = accuracy(np.array([1, 4, 5, 5, 1, np.nan]), np.array([1.0, 2, 5, 4, 3, 5]), 3)
    assert (result.n, result.unscored, result.rmse) == (5, 1, pytest.approx((9 / 5) ** 0.5))
    assert (result.polarity, result.negative_recall, result.positive_recall, result.balanced) == (
        0.75,
        0.5,
        1,
        0.75,
    )
    assert result.rmse_with_unscored == pytest.approx((13 / 6) ** 0.5)
    assert result.confusion[1] == [0, 0, 0, 1, 0]


def test_evaluate_shows_the_worst_mistake_as_plain_text(cli):
    stock(rated((5, "Awful [/b] scam \x1b[2J, never again"), (5, "Wonderful lamp, I love it")))
    output = cli("evaluate").stdout
    assert "Awful [/b] scam [2J, never again" in output and "Wonderful" not in output


def test_each_model_lists_its_telling_phrases():
    stock(invented(120, stars=(1, 5)))
    rm.train()
    for telling in rm.phrases(top=5).values():
        negative, positive = (
            " ".join(each.phrase for each in side) for side in (telling.negative, telling.positive)
        )
        assert "awful" in negative or "waste" in negative
        assert "awful" not in positive and ("lovely" in positive or "perfect" in positive)


def test_analyze_answers_every_line_and_never_opens_the_store(cli, workspace):
    output = cli("analyze", "-", "--json", input="\ufeffI love it 😍\r\n\nI hate it").stdout
    answers = [json.loads(line) for line in output.splitlines()]
    assert [answer["sentiment"] for answer in answers] == ["positive", "unscored", "negative"]
    assert answers[1]["stars"] is None
    assert not workspace.home.exists()


def test_evaluate_takes_several_models(cli):
    stock(invented(80))
    rm.train(limit=40)
    result = cli("evaluate", "--model", "bayes", "--model", "starter", "--json").json()
    assert list(result["models"]) == ["bayes", "starter"]


def test_the_averagers_evidence_agrees_with_its_verdict_on_an_angry_site():
    stock(invented(300, stars=(1, 1, 1, 1, 1, 5)))
    rm.train(model="averager")
    result = rm.analyze("The teapot was broken and awful.", model="averager")
    assert result.sentiment == "negative" and max(pull.weight for pull in result.evidence) < 0


@pytest.mark.parametrize("value", [["Good", "Bad"], float("nan")])
def test_analyze_explains_what_is_not_text(value):
    with pytest.raises(rm.UsageError, match="must be a string"):
        rm.analyze(value)
