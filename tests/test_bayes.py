import nltk
import numpy as np
import pytest
from invented import fit, invented, rated

from reviewminer.models.bayes import smoothing
from reviewminer.text.tokens import tokenize


def features(text, words):
    present = set(text.lower().replace(".", "").split())
    return {word: word in present for word in words}


def test_it_is_the_classifier_that_nltk_would_train():
    reviews = invented(
        90, opinions={1: ["was awful", "is fine"], 3: ["is odd"], 5: ["is fine", "is lovely", "was awful"]}
    )
    model = fit(reviews, "bayes")
    labels = {1: "negative", 5: "positive"}
    examples = [
        (features(text, model.words), labels[stars])
        for stars, _, text in reviews.unique("text").rows()
        if stars in labels
    ]
    theirs = nltk.NaiveBayesClassifier.train(examples, estimator=smoothing(len(examples)))

    texts = ["The lamp was awful.", "The rug is fine.", "The vase is lovely. The rug was awful."]
    assert isinstance(model.classifier, nltk.NaiveBayesClassifier)
    for classifier in (theirs, model.classifier):
        expected = [
            1 + 4 * classifier.prob_classify(features(text, model.words)).prob("positive") for text in texts
        ]
        assert model.score(tokenize(texts)) == pytest.approx(expected)
    assert model.informative_words()[0][0] == "lovely"


def test_words_are_the_commonest_or_the_most_telling_and_keep_negators():
    reviews = rated(
        *((1, f"the lamp, not n{n}") for n in range(6)), *((5, f"the lamp p{n}") for n in range(6))
    )
    assert fit(reviews, "bayes", words=1).words == ["lamp"]
    assert fit(reviews, "bayes", words=1, telling_words=True).words == ["not"]


def test_a_word_seen_only_in_the_larger_class_never_favours_the_smaller():
    reviews = rated(
        (1, "rusty"), *((1, f"bad n{n}") for n in range(60)), *((5, f"good p{n}") for n in range(4))
    )
    assert fit(reviews, "bayes").evidence(tokenize(["rusty"])).weights[0] < 0


def test_unknown_words_are_unscored_rather_than_given_the_prior():
    assert np.isnan(fit(invented(60), "bayes").score(tokenize(["zebra quartz", "the and", ""]))).all()
