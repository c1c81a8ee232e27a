"""Marked tests run the real model: `make test-transformer`."""

import sys

import numpy as np
import pytest
from invented import rated, stock

import reviewminer as rm
from reviewminer.errors import ModelError
from reviewminer.models.network import Network, fetch
from reviewminer.models.transformer import DEFAULT_TRANSFORMER
from reviewminer.text.tokens import tokenize

REVIEWS = [
    (1, "El pedido nunca llegó y nadie contesta."),
    (5, "Ein wunderbarer Tisch, sehr schnell geliefert!"),
    (1, "I hate it"),
]


def test_without_the_extra_the_error_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ModelError, match=r'pip install "\.\[transformer\]"'):
        rm.analyze("Fine", model="transformer")


@pytest.mark.transformer
def test_it_scores_other_languages_alone_and_english_with_the_linear_model():
    model, tokens = (
        rm.load_model("transformer"),
        tokenize([*(text for _, text in REVIEWS), "", "very long " * 2000]),
    )
    scores, alone, linear = model.score(tokens), model.score_alone(tokens), rm.load_model().score(tokens)
    assert scores[0] == alone[0] < 2.5 and scores[1] == alone[1] > 4
    assert scores[2] == pytest.approx(0.3 * alone[2] + 0.7 * linear[2])
    assert np.isnan(scores[3]) and 1 <= scores[4] <= 5


@pytest.mark.transformer
def test_no_review_is_paid_for_twice_by_name_or_by_folder(store_url, monkeypatch):
    stock(rated(*REVIEWS))
    first = rm.evaluate(model="transformer").models["transformer"]
    monkeypatch.delattr(Network, "stars")
    folder = str(fetch(DEFAULT_TRANSFORMER))
    assert first.n == 3 and rm.evaluate(model=folder).models[folder] == first


@pytest.mark.transformer
def test_a_model_that_does_not_rate_stars_is_refused():
    with pytest.raises(ModelError, match="NEGATIVE, POSITIVE, not five levels"):
        rm.analyze("Fine", model="transformer:distilbert/distilbert-base-uncased-finetuned-sst-2-english")
