"""Finding, counting and quoting themes. Every review here is invented."""

import os
from importlib.resources import files

import numpy as np
import pytest
from themed import LATE, QUALITY, REFUND, SITE, STAFF, THEMES, VENTING, counts, keep, said, shop

import reviewminer as rm
from reviewminer.errors import UsageError
from reviewminer.insights.themes.lexicon import lexicon
from reviewminer.insights.themes.terms import stem_keys, stems_of
from reviewminer.text import batches


@pytest.fixture
def own_themes(tmp_path):
    (tmp_path / "themes.toml").write_text(THEMES)
    return tmp_path / "themes.toml"


def test_found_themes_are_the_shops_own_without_venting_or_its_name():
    keep(shop())
    result = rm.themes(SITE)
    assert list(counts(result.complaints).items()) == [("late delivery", 30), ("refund", 18)]
    assert list(counts(result.praise).items()) == [("friendly staff", 40), ("quality", 24)]
    assert (result.complaints[0].share, result.complaints[0].mean_stars) == (30 / 112, 1)


def test_a_trade_that_no_training_file_has_gets_its_own_themes():
    rosin = [
        "The rosin was cracked and useless.",
        "Awful cracked rosin.",
        "I was angry to find that the rosin was cracked.",
    ]
    keep(said(20, 1, rosin, VENTING) + said(30, 5, STAFF))
    assert counts(rm.themes(SITE).complaints) == {"cracked rosin": 20}


def test_the_name_cut_short_or_misspelt_is_no_theme():
    names = ["Do not trust VELVET, ever.", "I hate Velvettine.", "Awful velvettine.", "Avoid VELVET, awful."]
    keep(said(40, 1, names) + said(20, 1, LATE) + said(30, 5, STAFF))
    assert counts(rm.themes(SITE).complaints) == {"late delivery": 20}


def test_fewer_themes_are_the_first_of_more():
    keep(shop())
    assert counts(rm.themes(SITE, top=1).complaints) == {"late delivery": 30}
    with pytest.raises(UsageError, match="from 1 up"):
        rm.themes(SITE, top=0)


@pytest.mark.parametrize(
    "text",
    [
        "Lovely dress but it took five weeks",
        "It took over 5 weeks, but the dress is lovely.",
        "Beautiful dress, terrible delivery.",
        "I love the dress. The delivery was awful.",
    ],
)
def test_a_mention_is_judged_by_its_own_clause(own_themes, text):
    keep([(4, text)])
    result = rm.themes(SITE, themes_file=own_themes)
    assert (counts(result.complaints), counts(result.praise)) == ({"Shipping": 1}, {"Dresses": 1})


def test_a_review_counts_once_however_often_it_says_so(own_themes):
    keep([(1, " ".join(LATE))])
    assert counts(rm.themes(SITE, themes_file=own_themes).complaints) == {"Shipping": 1}


def test_a_complaint_costs_stars_even_where_other_reviews_are_angrier(own_themes):
    keep(said(20, 2, REFUND) + said(70, 1, LATE) + said(10, 5, QUALITY))
    result = rm.themes(SITE, themes_file=own_themes)
    refunds = result.complaints[1]
    assert (refunds.label, refunds.mean_stars) == ("Refunds", 2)  # the other 80 average 1.5
    assert (result.sites[0].no_complaint_reviews, result.sites[0].no_complaint_stars) == (10, 5)
    assert refunds.stars_effect == pytest.approx(0.2 * (2 - 5))
    assert refunds.interval[0] < refunds.stars_effect < refunds.interval[1] < 0


def test_more_reviews_narrow_the_interval(own_themes):
    for site, size in ("few.example", 5), ("many.example", 200):
        keep(said(size, 2, REFUND) + said(size, 5, QUALITY), site=site)
    few, many = rm.themes(themes_file=own_themes).complaints
    assert few.stars_effect == many.stars_effect == -1.5
    assert few.interval[1] - few.interval[0] > 4 * (many.interval[1] - many.interval[0])


def test_reviews_without_stars_are_counted_but_not_averaged(own_themes):
    keep(said(6, 2, REFUND) + said(9, None, REFUND, VENTING) + said(6, 5, QUALITY))
    (refunds,) = rm.themes(SITE, themes_file=own_themes).complaints
    assert (refunds.reviews, refunds.mean_stars, refunds.stars_effect) == (15, 2, -1.5)


def test_a_site_with_no_stars_and_no_dates_has_themes_but_no_effects():
    keep([(None, text) for _, text in shop()], dated=False)
    late = rm.themes(SITE).complaints[0]
    assert (late.label, late.reviews) == ("late delivery", 30)
    assert (late.mean_stars, late.stars_effect, late.interval, late.quotes[0].date) == (None,) * 4


def test_quotes_are_verbatim_linked_different_and_on_the_point():
    reviews = shop()
    keep(reviews)
    result = rm.themes(SITE)
    for theme, sentences in zip(
        result.complaints + result.praise, (LATE, REFUND, STAFF, QUALITY), strict=True
    ):
        assert sorted(quote.text for quote in theme.quotes) == sorted(sentences)
        for quote in theme.quotes:
            stars, text = reviews[int(quote.url.removeprefix("https://reviews.example/"))]
            assert quote.text in text
            assert quote.rating == stars


def test_a_sentence_without_end_is_quoted_in_part(own_themes):
    ramble = "it was just awful and then I had to wait some more " * 40
    keep([(1, text := f"{ramble}they refused my refund {ramble}")])
    (quote,) = rm.themes(SITE, themes_file=own_themes).complaints[0].quotes
    assert "refused my refund" in quote.text
    assert quote.text in text
    assert len(quote.text) < 150


def test_batches_do_not_change_the_figures(monkeypatch):
    keep(shop())
    whole = rm.themes(SITE)
    monkeypatch.setattr(batches, "_SLICE_BYTES", 2_000)
    assert rm.themes(SITE) == whole


def test_sites_are_not_pooled():
    keep(said(20, 1, LATE) + said(20, 5, STAFF), site="a.example")
    keep(said(20, 1, REFUND) + said(20, 5, STAFF), site="b.example")
    found = [(theme.site, theme.label) for theme in rm.themes().complaints]
    assert found == [("a.example", "late delivery"), ("b.example", "refund")]


def test_five_unlike_reviews_have_no_theme():
    keep([(1, LATE[0]), (2, REFUND[0]), (5, STAFF[0]), (5, QUALITY[0]), (3, "The zip is a bit stiff.")])
    result = rm.themes(SITE)
    assert (result.sites[0].reviews, result.complaints, result.praise) == (5, (), ())


def test_one_text_posted_many_times_is_no_theme():
    keep([(1, LATE[0])] * 30 + said(30, 5, STAFF))
    assert rm.themes(SITE).complaints == ()


def test_sparse_sites_get_a_sentence(cli):
    keep([(4, None), (2, None), (5, "")], site="mute.example")
    keep(said(30, 5, STAFF), site="sunny.example")
    mute, sunny = cli("themes").stdout.split("sunny.example")
    assert "There is no text here that the model can read" in mute
    assert "Complaints: no recurring theme." in sunny
    assert "friendly staff" in sunny


def test_json_keeps_the_contract_and_is_the_same_every_run(cli):
    keep(shop())
    first, second = (
        cli("themes", "--site", SITE, "--json", env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first.stdout == second.stdout
    for side in "complaints", "praise":
        assert first.json()[side][0].keys() >= {"label", "phrases", "reviews", "stars_effect", "quotes"}


def test_review_text_stays_text_in_the_terminal(cli, tmp_path):
    (tmp_path / "themes.toml").write_text('[[theme]]\nname = "[/b] :smile:"\nphrases = ["refund"]')
    keep([(1, "They refused my [/b] refund \x1b[2J[update] \u202eand were awful"), *said(5, 5, QUALITY)])
    shown = cli("themes", "--site", SITE, "--themes", tmp_path / "themes.toml").stdout
    assert "[/b] :smile:" in shown
    assert "They refused my [/b] refund [2J[update] and were awful" in shown
    assert "https://reviews.example/0" in shown
    assert "It is an association, not a cause" in " ".join(shown.split())


def test_the_lexicon_holds_only_hashed_keys_and_numbers():
    with files("reviewminer.insights.themes").joinpath("lexicon.npz").open("rb") as file:
        kinds = {name: array.dtype.name for name, array in np.load(file).items()}
    assert kinds == {"phrases": "uint64", "vectors": "int8", "words": "uint64", "contexts": "uint8"}


def test_the_lexicon_is_keyed_as_the_tokenizer_keys_stems():
    mouldy, rotten, refund = lexicon().vectors_of(stem_keys(stems_of(["mouldy", "rotten", "refund"])))
    assert mouldy @ rotten > 0.5 > 0.2 > mouldy @ refund
