import re
from datetime import date, timedelta

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shops import flowing, keep, mixed, real_reviews, written

import reviewminer as rm
from reviewminer.insights.query import excerpts, matching, patterns

TEXTS = {
    "curly": "I DON’T like the CAFÉ",
    "percent": "Got -50% off",
    "code": 'code SAVE_5 (a*b) on a 12" pan',
    "markup": "It never<br />arrived, salt &amp; pepper",
    "apart": "Arrived late, never again",
    "sweet": "Chocolate from the Straße",
    "chinese": "送货很慢，质量不错",
}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("don't", "curly"), ("don’t cafe", "curly"), ("cafe\u0301", "curly"), ("strasse", "sweet"),
        ("%", "percent"), ("_", "code"), ("*", "code"), ("(a*b", "code"), ('"', "code"), ('12"', "code"),
        ("never arrived", "markup apart"), ('"never arrived"', "markup"), ("“never  arrived”", "markup"),
        ('"never arrived', "markup apart"), ("late", "apart sweet"), ('"late"', "apart"),
        ("br", ""), ("amp", ""), ("salt & pepper", "markup"), ("很慢", "chinese"), ("\udcff", ""),
        ("", " ".join(TEXTS)),
    ],
)  # fmt: skip
def test_terms_are_literal_over_folded_text(query, expected):
    reviews = pl.DataFrame({"name": list(TEXTS), "text": list(TEXTS.values())}).with_columns(title=None)
    assert matching(reviews, patterns(query))["name"].to_list() == expected.split()


@given(st.text(st.characters(exclude_characters="<&", exclude_categories=["Cs", "Cn"])))
def test_whatever_is_typed_finds_itself(text):
    reviews = pl.DataFrame({"title": ["A title"], "text": [text]})
    assert len(matching(reviews, patterns(text))) == 1


def test_an_excerpt_shows_the_match():
    (shown,) = excerpts(pl.Series(["wörd " * 200 + "Needle " + "word " * 200]), patterns("needle"), 60)
    assert "Needle" in shown
    assert len(shown) <= 60


def test_filters_combine():
    keep(
        mixed(4, 3), written(2, 2, month="2025-04", title="Zebra"), written(1, 1, site="b.example", text=None)
    )

    def count(*arguments, **filters):
        return rm.search(*arguments, **filters).reviews

    assert [count(), count("zebra"), count("", "b.example"), count(since="2025-04-01")] == [10, 2, 1, 2]
    assert [count(stars=1), count(stars="1-2"), count(stars=["2", "5"]), count("zebra", stars=1)] == [
        4,
        6,
        6,
        0,
    ]
    assert [count(sentiment=name) for name in ("positive", "negative", "unscored")] == [4, 5, 1]
    assert [count(first_seen_since=date.today() + timedelta(days)) for days in (-1, 2)] == [10, 0]
    result = rm.search(limit=1)
    assert (result.reviews, [hit.date for hit in result.results]) == (10, [date(2025, 4, 2)])


def test_no_reply_yet_needs_a_source_that_carries_replies():
    keep(written(2, 1, reply="Sorry."), written(3, 1, replied=False), written(4, 1, source="appstore"))
    result = rm.search(no_reply=True)
    assert (result.reviews, result.replies_unknown) == (3, 4)


def test_a_theme_finds_the_reviews_that_themes_counted():
    keep(mixed(40, 40))
    theme = rm.themes().complaints[0]
    assert rm.search(theme=theme.label.upper(), sentiment="negative").reviews == theme.reviews
    with pytest.raises(rm.UsageError, match=re.escape(theme.label)):
        rm.search(theme="no such thing")


def test_a_theme_may_be_named_in_part(tmp_path):
    names = {"Delivery": "fast delivery", "Late delivery": "late", "Refunds": "refund"}
    own = tmp_path / "own.toml"
    own.write_text(
        "".join(f'[[theme]]\nname = "{name}"\nphrases = ["{words}"]\n' for name, words in names.items())
    )
    keep(mixed(9, 9))
    matched = [rm.search(theme=name, themes_file=own).themes for name in ("delivery", "deliv", "refund")]
    assert matched == [("Delivery",), ("Delivery", "Late delivery"), ("Refunds",)]
    assert rm.search(theme="refund", themes_file=own).reviews == rm.search("refund").reviews > 0


@pytest.mark.parametrize(
    "options",
    [{"stars": "6"}, {"stars": 0}, {"sentiment": "cross"}, {"first_seen_since": "May"}, {"limit": -1}],
)
def test_a_bad_filter_is_wrong_usage(options):
    with pytest.raises(rm.UsageError, match=next(iter(options)).replace("_", "-")):
        rm.search(**options)


def test_disagreement_survives_training_on_the_very_review():
    keep(mixed(30, 30), written(1, 1, rating=5.0, source_id="slip"))
    rm.train(model="linear")
    result = rm.search(disagrees=True)
    assert [(hit.source_id, hit.model) for hit in result.results] == [("slip", "starter")]
    assert (result.judges, result.not_judged) == ({"starter": 61}, 0)


def test_reviews_that_the_starter_learned_are_cross_fitted(reference_data):
    reviews = real_reviews(reference_data, "train", "fragrance.com").head(2000)
    slips = reviews.filter(pl.col("text").str.len_chars() > 200, rating=1).head(10)["source_id"]
    slipped = pl.col("source_id").is_in(slips.implode())
    keep(reviews.with_columns(rating=pl.when(slipped).then(5.0).otherwise("rating")))
    result = rm.search(disagrees=True, limit=None)
    assert result.judges["cross-fitted"] > 1900
    assert len({hit.source_id for hit in result.results} & set(slips.cast(str))) >= 8
    assert result.reviews < 80


def test_too_few_learned_reviews_to_cross_fit_are_counted(reference_data):
    keep(real_reviews(reference_data, "train", "myka.com").filter(rating=5).head(20))
    result = rm.search(disagrees=True)
    assert (result.reviews, result.not_judged) == (0, 20)


def test_the_command_takes_any_query_and_prints_review_text_as_text(cli):
    keep(written(1, 1, text="Got -50% off [/b] [update] \x1b[2J\x1b]0;owned\x07 don't"))
    shown = cli("search", "-50%", "don’t").stdout
    assert "-50% off [/b] [update]" in flowing(shown)
    assert "\x1b" not in shown
    assert "no option --star" in cli("search", "--star", "1", status=2).stderr
