from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from shops import flowing, keep, mixed, real_reviews, run, written

import reviewminer as rm
from reviewminer.demo_site.server import ListedReview, listing_page, serve
from reviewminer.insights.intervals import Sums
from reviewminer.insights.quotes import shorten
from reviewminer.report.wording import percent

SPANISH = "El pedido llegó tardísimo y nadie contestó nuestros correos electrónicos."


def interval_of(stars):
    return Sums(len(stars), sum(stars), sum(star**2 for star in stars)).interval


def test_unknown_stars_text_and_dates_are_counted_and_stay_out_of_the_means():
    keep(
        mixed(3, 1),
        written(2, 1, rating=None, month=None),
        written(1, 4, text=None),
        written(1, 2, text=SPANISH),
    )
    (site,) = rm.classify().sites
    assert (site.reviews, site.rated, site.undated, site.histogram) == (8, 6, 2, (1, 1, 0, 1, 3))
    assert site.mean_stars == pytest.approx(22 / 6)
    assert (site.positive, site.neutral, site.negative, site.unscored) == (3, 0, 3, 2)
    assert site.mean_predicted == pytest.approx(3, abs=0.2)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_identical_reviews_leave_room_for_what_chance_could_hide(count):
    low, high = interval_of([5] * count)
    # A shop with this share of 5s, and 1s otherwise, shows only 5s one time in twenty.
    assert low <= round(1 + 4 * 0.05 ** (1 / count), 9)
    assert high == 5


@given(st.lists(st.integers(1, 5), min_size=1, max_size=300))
def test_an_interval_holds_its_mean_and_stays_on_the_scale(stars):
    low, high = interval_of(stars)
    assert 1 <= low <= round(sum(stars) / len(stars), 9) <= high <= 5
    assert high > low


def test_the_last_90_days_end_with_the_newest_review():
    days = [date(2019, 10, 2), date(2019, 10, 3), date(2019, 12, 31)]
    keep(*(written(1, stars, date=day) for stars, day in zip((1, 4, 5), days, strict=True)))
    recent = rm.classify().sites[0].recent
    assert (recent.since, recent.until, recent.reviews, recent.mean_stars) == (days[1], days[2], 2, 4.5)


def test_a_long_ranking_fits_80_columns_and_one_review_cannot_top_it():
    sites = [f"a-rather-long-name-for-a-shop-{number}.example" for number in range(12)]
    keep(written(1, 5, site="lucky.example"), *(mixed(at, 40, site=site) for at, site in enumerate(sites)))
    ranked = rm.classify().sites
    assert [site.site for site in ranked] == [*reversed(sites), "lucky.example"]
    assert [site.rank for site in ranked] == [*range(1, 13), None]
    assert max(map(len, run("classify").splitlines())) <= 80


def test_quotes_are_clean_verbatim_sentences_from_the_extremes():
    best, worst = "I absolutely love it &amp; would buy again!", "Worst company ever, they stole my money."
    keep(
        written(30, 5, text=f"It is blue.<br />{best}"),
        written(1, 1, text=f"I ordered on Monday. <b>{worst}</b> " + "It was a chair. " * 20),
        written(1, 5, text="Horrible, awful, disgusting scam, never ever again."),
        written(1, 3, text="It is okay, nothing special."),
    )
    (site,) = rm.classify().sites
    assert [quote.text for quote in site.happiest] == [best.replace("&amp;", "&")]
    assert [quote.text for quote in site.angriest] == [worst]


@given(st.text(), st.integers(5, 60))
def test_a_shortened_quote_is_the_start_of_its_text(text, longest):
    short = shorten(text, longest)
    assert len(short) <= longest
    assert flowing(text).startswith(short.removesuffix("…"))


def test_shares_never_round_to_none_or_all():
    assert [percent(part, 1000) for part in (0, 1, 500, 999, 1000)] == ["0%", "<1%", "50%", ">99%", "100%"]


def test_every_trained_model_has_a_line_and_says_what_it_trained_on():
    keep(mixed(30, 30))
    rm.train()
    keep(mixed(9, 9), written(2, 1, text=SPANISH))
    result = rm.classify()
    (site,) = result.sites
    assert result.model == "linear"
    assert {name: each.trained_on for name, each in site.models.items()} == {
        "linear": 60,
        "averager": 60,
        "bayes": 60,
    }
    assert site.mean_predicted == site.models["linear"].mean_predicted
    assert list(rm.classify(model="bayes").sites[0].models) == ["bayes"]
    shown = flowing(run("classify"))
    for words in (
        "averager lifetime",
        "bayes lifetime",
        "trained on 75%",
        "Unscored: 2 reviews",
        "--model transformer",
    ):
        assert words in shown


def test_days_without_reviews_are_named():
    keep(mixed(3, 1), mixed(1, 1, site="old.example", month="2020-01"))
    assert [site.reviews for site in rm.classify(since="2025-01-01").sites] == [4, 0]
    with pytest.raises(rm.ReviewminerError, match="No review is dated within"):
        rm.classify(since="2030-01-01")


def test_real_reviews_go_through_scrape_train_and_classify(reference_data, cli):
    real = real_reviews(reference_data, "test", "zulily.com")
    listed = [
        ListedReview(number + 1, int(stars), None, f"Shopper {number}", title or "", text)
        for number, stars, title, text in real.select("source_id", "rating", "title", "text").iter_rows()
    ]
    with serve(lambda request: request.answer(listing_page("zulily.com", listed, request.page, 450))) as url:
        scrapes = [rm.scrape("sitejabber", "zulily.com", base_url=url, delay=0) for _ in range(2)]
    assert [(each.status, each.sites[0].tally.new) for each in scrapes] == [(0, 450), (0, 0)]
    rm.train()
    (site,) = cli("classify", "--site", "https://www.Zulily.com/", "--json").json()["sites"]
    assert (site["site"], site["reviews"]) == ("zulily.com", 450)
    assert site["mean_stars"] == pytest.approx(real["rating"].mean())
    assert site["mean_predicted"] == pytest.approx(site["mean_stars"], abs=0.2)
    assert site["positive"] + site["neutral"] + site["negative"] + site["unscored"] == 450
    assert list(site["models"]) == ["linear", "averager", "bayes"]


def test_the_ranking_never_takes_unscored_text_for_contentment():
    keep(written(10, 1, site="a.example"), written(30, 1, site="a.example", text=SPANISH))
    keep(written(10, 1, site="b.example", text=SPANISH))
    ranked = {words[1]: words[5:7] for words in map(str.split, run("classify").splitlines()) if words[5:]}
    assert ranked["a.example"][0].endswith("*") and ranked["a.example"][1] == "100%"
    assert ranked["b.example"] == ["-", "-"]
