import math
from datetime import date
from random import Random

import numpy as np
import polars as pl
import pytest
from shops import flowing, keep, mixed, real_reviews, run, written

import reviewminer as rm
from reviewminer.api import trends
from reviewminer.api.survey import read_scores
from reviewminer.api.themes import choose_themes
from reviewminer.insights.intervals import log_upper_tail
from reviewminer.report.trend_wording import verdict

BUSY_SITES = {
    "myka.com": "train",
    "fragrance.com": "train",
    "carshield.com": "train",
    "teepublic.com": "test",
}
LAST_MONTH = date(2024, 5, 1)
PLANTED = {
    "smoke": ["The box smelled of cigarette smoke."],
    "crash": ["The app keeps crashing at checkout.", "Checkout froze and the app crashed three times."],
    "rain": ["The courier left the parcel out in the rain.", "It was soaked after a day in the rain."],
    "twice": ["I was charged twice for one order.", "My card was billed twice.", "They took payment twice."],
}


def test_periods_show_gaps_partial_ends_and_rates_and_never_place_the_undated():
    keep(
        written(10, 5, date=date(2025, 1, 22)),
        mixed(50, 6, month="2025-02"),
        written(5, 5, month="2025-05"),
        written(7, 1, month=None),
    )
    result = rm.trend()
    assert [(each.period, each.reviews, each.partial, each.per_day) for each in result.periods] == [
        ("2025-01", 10, True, 1), ("2025-02", 56, False, 2), ("2025-03", 0, False, 0),
        ("2025-04", 0, False, 0), ("2025-05", 5, True, 1),
    ]  # fmt: skip
    assert result.periods[2].mean_stars is None
    (site,) = result.sites
    assert (site.undated, site.change.verdict, site.change.empty_between) == (7, "too few reviews", 2)
    assert [each.period for each in rm.trend(by="quarter").periods] == ["2025-Q1", "2025-Q2"]
    assert rm.trend(by="week").periods[0].start == date(2025, 1, 20)
    shown = flowing(run("trend"))
    assert "7 undated reviews" in shown
    assert "2025-05 covers 5 days" in shown


def test_a_real_fall_names_the_complaint_behind_it():
    mould = written(40, 1, month="2025-04", text="The cushions were covered in disgusting mould.")
    keep(mixed(180, 20), mixed(140, 20, month="2025-04"), mould)
    result = rm.trend()
    change = result.sites[0].change
    assert (change.verdict, change.difference) == ("real", pytest.approx(-0.8))
    assert change.drivers[0].stars_effect == pytest.approx(0.2 * (1 - 4.6))
    assert change.drivers[0].share == pytest.approx(0.2)
    (rising,) = result.rising
    assert (rising.new, rising.reviews, rising.reviews_before) == (True, 40, 0)
    assert "mould" in " ".join(rising.phrases)


def test_one_fault_is_one_driver_of_no_more_than_the_change_even_on_an_angry_site(tmp_path):
    own = tmp_path / "own.toml"
    own.write_text(
        '[[theme]]\nname = "A"\nphrases = ["mould"]\n[[theme]]\nname = "B"\nphrases = ["cushions"]'
    )
    mould = written(500, 1, month="2025-04", text="The cushions were covered in disgusting mould.")
    keep(mixed(100, 400), mixed(100, 400, month="2025-04"), mould)
    change = rm.trend(themes_file=own).sites[0].change
    assert [each.stars_effect for each in change.drivers] == [pytest.approx(-0.4)] == [change.difference]


def test_thin_months_are_judged_three_together():
    good, bad = ("2024-10", "2024-11", "2024-12", "2025-01"), ("2025-02", "2025-03", "2025-04")
    keep(*(mixed(22, 3, month=month) for month in good), *(mixed(9, 9, month=month) for month in bad[:2]))
    keep(mixed(2, 2, month=bad[2]))
    (site,) = rm.trend().sites
    assert (site.change.verdict, site.change.latest, site.change.before) == ("real", bad, good)
    assert "fell by 1.52 stars in February to April 2025, against October 2024 to January 2025" in verdict(
        site
    )


def test_more_reviews_of_the_same_kind_are_no_change():
    keep(mixed(160, 40), mixed(800, 200, month="2025-04"))
    result = rm.trend()
    assert (result.sites[0].change.verdict, result.rising) == ("within chance", ())


def test_a_change_in_the_mix_of_sources_is_no_change():
    def month(name, kind, harsh):
        return mixed(9 * kind, kind, month=name) + mixed(harsh, 9 * harsh, month=name, source="sitejabber")

    keep(month("2025-03", 40, 4), month("2025-04", 4, 40))
    result = rm.trend()
    assert result.periods[0].mean_stars - result.periods[1].mean_stars > 2
    assert result.sites[0].change.difference == pytest.approx(0)
    assert result.sites[0].change.verdict != "real"
    assert result.rising == ()


def test_a_switch_of_source_gets_no_verdict():
    keep(mixed(100, 5), mixed(5, 100, month="2025-04", source="sitejabber"))
    result = rm.trend()
    assert (result.sites[0].change.verdict, result.rising) == ("no shared source", ())


def test_without_stars_the_text_is_judged():
    keep(mixed(100, 5, rating=None), mixed(50, 50, month="2025-04", rating=None))
    change = rm.trend().sites[0].change
    assert (change.verdict, change.measure) == ("real", "text")


def test_a_period_just_begun_does_not_hide_the_one_before():
    leaks = written(15, 5, month="2025-04", also="The bottle was leaking.")
    keep(mixed(280, 20), mixed(265, 20, month="2025-04"), leaks, written(2, 5, month="2025-05"))
    result = rm.trend()
    assert result.sites[0].rising_test.latest == ("2025-04", "2025-05")
    assert ["leaking" in each.label for each in result.rising] == [True]


def test_a_fault_in_mild_words_is_listed_and_low_stars_make_it_a_complaint():
    for site, stars in ("mild.example", 5.0), ("cross.example", 1.0):
        green = written(
            20, 5, site=site, month="2025-04", rating=stars, text="The necklace turned my skin green."
        )
        keep(mixed(280, 20, site=site), mixed(260, 20, site=site, month="2025-04"), green)
    found = {each.site: each.complaint for each in rm.trend().rising if "green" in " ".join(each.phrases)}
    assert found == {"mild.example": False, "cross.example": True}


def test_a_phrase_is_listed_once_whatever_the_tone_of_its_reviews():
    green = {"month": "2025-04", "text": "The necklace turned my skin green."}
    keep(mixed(280, 20), mixed(260, 20, month="2025-04"), written(20, 5, **green), written(20, 1, **green))
    assert [(each.reviews, each.complaint) for each in rm.trend().rising] == [(40, True)]


def test_a_few_reviews_that_happen_to_agree_are_no_real_change():
    keep(mixed(60, 60), mixed(1, 9, month="2025-04"))  # one month in fifty is as lopsided by chance
    assert rm.trend().sites[0].change.verdict == "too few reviews"


def test_new_praise_is_not_a_rising_complaint():
    cards = written(40, 5, month="2025-04", also="I loved the beautiful handwritten card.")
    keep(mixed(280, 20), mixed(240, 20, month="2025-04"), cards)
    assert rm.trend().rising == ()


def test_own_themes_rise_under_their_own_names(tmp_path):
    (tmp_path / "own.toml").write_text('[[theme]]\nname = "Damage"\nphrases = ["broken", "cracked", "torn"]')
    faults = [
        written(3, 1, month="2025-04", text=f"Sadly it was {how}, awful.")
        for how in ("broken", "cracked", "torn")
    ]
    keep(mixed(500, 20), mixed(100, 4, month="2025-04"), *faults)
    assert [each.label for each in rm.trend(themes_file=tmp_path / "own.toml").rising] == ["Damage"]


def test_an_unknown_unit_is_wrong_usage():
    with pytest.raises(rm.UsageError, match="week, month or quarter"):
        rm.trend(by="year")


@pytest.mark.parametrize(("count", "trials", "share"), [(4, 4, 0.1), (12, 30, 0.15), (130, 200, 0.45)])
def test_the_tail_is_just_above_the_exact_one(count, trials, share):
    exact = sum(
        math.comb(trials, n) * share**n * (1 - share) ** (trials - n) for n in range(count, trials + 1)
    )
    (tail,) = np.exp(log_upper_tail(np.array([count]), np.array([trials]), shares=np.array([share])))
    assert 0.999 <= tail / exact < 1.1


@pytest.mark.parametrize(("site", "word"), [*zip(BUSY_SITES, PLANTED, strict=True)])
def test_a_complaint_planted_in_a_twentieth_of_the_last_month_is_found(reference_data, site, word):
    reviews, random = real_reviews(reference_data, BUSY_SITES[site], site), Random(0)
    texts, latest = reviews["text"].to_list(), (reviews["date"] >= LAST_MONTH).arg_true().to_list()
    for row in random.sample(latest, len(latest) // 20):
        texts[row] += " " + random.choice(PLANTED[word])
    keep(reviews.with_columns(text=pl.Series(texts)))
    assert any(word in " ".join(each.phrases) for each in rm.trend(since="2023-11-01").rising)


@pytest.mark.parametrize("site", BUSY_SITES)
def test_at_most_10_of_100_shuffles_of_the_dates_flag_anything(reference_data, workspace, monkeypatch, site):
    keep(real_reviews(reference_data, BUSY_SITES[site], site).filter(pl.col("date") >= date(2023, 11, 1)))
    model, flagged = rm.load_model(), 0
    with workspace.open_store() as store:
        selection = store.select(site)
        (scores,), themes = read_scores(store, selection, [model]), choose_themes(store, selection, model)
        # Every shuffle reads the same texts, so they are read once.
        for owner, name in (store, "reviews_by_id"), (trends, "tokenize_frame"), (trends, "find_grievances"):
            monkeypatch.setattr(owner, name, first_answer(getattr(owner, name)))
        for seed in range(100):
            shuffled = scores.with_columns(pl.col("date").shuffle(seed))
            result = trends.site_trend(store, site, shuffled, "month", themes, model)
            assert result.sites[0].rising_test.reviews >= 500
            flagged += bool(result.rising or result.sites[0].change.verdict == "real")
    print(f"{site}: {flagged} of 100 shuffles flag something")
    assert flagged <= 10


def first_answer(function):
    answers = []

    def remembering(*arguments):
        if not answers:
            answers.append(function(*arguments))
        return answers[0]

    return remembering
