"""Walking a listing: where it ends, what a second run fetches, and what it concludes."""

import csv
import gzip
import json
from dataclasses import replace

import pytest
from review_site import SHOP, answer, invented, last_run, new_site_fixture, site_fixture, stored  # noqa: F401

import reviewminer as rm
from reviewminer.demo_site.server import ListedReview, listing_page

ENDINGS = {
    "404": lambda site: answer("", 404),
    "empty": lambda site: answer(site.html(99)),
    "repeat": lambda site: answer(site.html(site.last_page)),
    "wrap": lambda site: answer(site.html(1)),
}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(("count", "total"), [(8, 8), (40, 40), (25, None)])
def test_any_page_past_the_end_ends_the_walk(site, ending, count, total):
    site.reviews, site.total = invented(1, count), lambda: total
    site.faults[site.last_page + 1] = ENDINGS[ending](site)
    result = site.scrape()
    assert (result.outcome, result.detail, result.tally.total, result.stored) == (
        "complete",
        "",
        count,
        count,
    )


@pytest.mark.parametrize("ending", ["404", "empty", "wrap"])
def test_an_end_well_short_of_the_total_is_partial(site, ending):
    site.faults[3] = ENDINGS[ending](site)
    result = site.scrape()
    assert (result.outcome, site.status) == ("stopped early", 3)
    assert "25 short of the 65" in result.detail
    site.assert_next_run_mends()


def test_one_page_served_for_ever_is_never_complete(site):
    site.faults[2] = ENDINGS["wrap"](site)
    assert [site.scrape().outcome for _ in range(2)] == ["stopped early"] * 2
    assert len(stored("text")) == 20


@pytest.mark.parametrize(
    ("count", "total", "outcomes"),
    [(45, 70, ["complete"] * 2), (40, 42, ["complete"] * 2), (40, 70, ["stopped early", "complete"])],
)
def test_a_total_that_differs_is_shown_and_not_an_error_for_ever(site, count, total, outcomes):
    site.reviews, site.total = invented(1, count), lambda: total
    results = [site.scrape() for _ in outcomes]
    assert [result.outcome for result in results] == outcomes
    assert (results[-1].stored, results[-1].stated_total) == (count, total)


def test_listing_that_was_briefly_cut_off_is_walked_again(site):
    site.reviews, site.total = invented(41, 65), lambda: 65
    assert "40 short" in site.scrape().detail
    site.reviews = invented(1, 65)
    site.assert_next_run_mends()


def test_second_run_stops_at_known_reviews(site):
    site.scrape()
    assert (site.scrape().tally.new, site.pages) == (0, [1])
    site.reviews = invented(1, 68)
    assert (site.scrape().tally.new, site.pages) == (3, [1, 2])


def test_limited_runs_leave_no_gap(site):
    for _ in range(2):
        assert (site.scrape(max_pages=2).outcome, site.status, site.pages) == ("page limit", 0, [1, 2])
    site.assert_next_run_mends()
    site.reviews = invented(1, 110)
    site.scrape(max_pages=1)
    site.faults[1] = answer("", 500)
    site.scrape()
    site.assert_next_run_mends()


def test_imported_newest_page_hides_no_gap(site, tmp_path):
    site.total = lambda: None
    site.scrape()
    site.reviews = invented(1, 110)
    saved = tmp_path / "page.html"
    saved.write_text(site.html(1).replace('"/reviews/', '"https://www.smartcustomer.com/reviews/'))
    rm.import_reviews(saved)
    site.assert_next_run_mends()


def test_review_listed_late_behind_known_ones_is_found(site):
    site.scrape()
    site.reviews.insert(45, *invented(900, 900))
    site.assert_next_run_mends()


def test_full_picks_up_edits_and_marks_the_vanished_until_they_return(site):
    site.scrape()
    site.reviews[50] = replace(site.reviews[50], text="Changed my mind.")
    gone = site.reviews.pop(30)
    result = site.scrape(full=True)
    assert (result.tally.updated, result.vanished, result.stored) == (1, 1, 64)
    site.reviews.insert(30, gone)
    result = site.scrape(full=True)
    assert (result.tally.new, result.stored) == (0, 65)


def test_walk_that_is_not_whole_marks_nothing_vanished(site):
    site.scrape()
    site.scrape(full=True, max_pages=1)
    site.faults[4] = answer("", 404)
    site.scrape(full=True)
    site.faults[1] = answer(listing_page(SHOP, [], 1, 0))
    site.scrape(full=True)
    assert len(stored("text")) == 65


@pytest.mark.parametrize("now", [invented(1, 68), invented(1, 85), invented(1, 110)], ids=len)
def test_new_reviews_shift_the_pages_during_a_walk(site, now):
    def arrive(request):
        site.reviews = now
        site.listing(request)

    site.faults[3] = [arrive]
    assert site.scrape().outcome == "complete"
    assert {str(n) for n in range(1, 66)} <= {key for (key,) in stored("source_id")}
    site.assert_next_run_mends()


def test_review_skipped_when_another_is_taken_down_is_found_and_not_marked(site):
    def take_down(request):
        del site.reviews[0]
        site.listing(request)

    site.faults[2] = [take_down]
    assert "may be missed" in site.scrape().detail
    site.assert_next_run_mends()
    site.faults[2] = [take_down]
    assert site.scrape(full=True).vanished == 0


def test_redirects_to_another_host_and_a_canonical_name(site, new_site):
    old = new_site()
    old.faults["/reviews/alias.example"] = answer("", 301, {"Location": f"{site.url}/reviews/alias.example"})
    site.faults["/reviews/alias.example"] = answer("", 302, {"Location": f"/reviews/{SHOP}"})
    [result] = rm.scrape("sitejabber", "WWW.Alias.example", base_url=old.url, delay=0).sites
    assert (result.site, result.stored) == (SHOP, 65)
    assert site.requests[0].path == "/robots.txt"
    assert (site.scrape().tally.new, site.pages) == (0, [1])


def test_no_reviews_is_not_a_failure(site):
    site.reviews = []
    assert (site.scrape().outcome, site.status) == ("no reviews", 0)


def test_command_carries_on_after_an_unknown_business(site, cli):
    server = ["--base-url", site.url, "--delay", 0]
    result = cli("scrape", "sitejabber", "nobody.example", SHOP, *server, status=3)
    assert "nobody.example: unknown business" in result.stderr
    assert "65 reviews stored; the site states 65" in result.stdout
    result = cli("scrape", "sitejabber", "nobody.example", *server, "--json", status=1)
    assert result.json()["sites"][0]["outcome"] == "unknown business"


@pytest.mark.parametrize(
    ("source", "target", "options"),
    [
        ("trustpilot", SHOP, {}),
        ("sitejabber", " ", {}),
        ("sitejabber", SHOP, {"max_pages": 0}),
        ("sitejabber", SHOP, {"delay": float("nan")}),
        ("sitejabber", [SHOP, "other.example"], {"site": "both"}),
        ("schema", "ftp://127.0.0.1/page", {}),
        ("schema", "http://user:sec/ret@127.0.0.1/", {}),
    ],
)
def test_wrong_usage_fetches_nothing(site, source, target, options):
    with pytest.raises(rm.UsageError) as error:
        rm.scrape(source, target, base_url=site.url, **options)
    assert "ret@" not in str(error.value)
    assert not site.requests


def product_page(name, texts, next_link=None):
    reviews = [{"@id": f"#review-{n}", "reviewBody": text} for n, text in enumerate(texts)]
    data = {"@type": "Product", "name": name, "review": reviews, "aggregateRating": {"reviewCount": 4}}
    link = f'<a rel="next" href="{next_link}">Next</a>' if next_link else ""
    return answer(f'<script type="application/ld+json">{json.dumps(data)}</script>{link}')


def test_schema_follows_next_links_and_keeps_products_apart(site):
    for name in ("mug", "pot"):
        site.faults[f"/{name}"] = product_page(name, ["Great!", "Too small"], "?page=2")
        site.faults[f"/{name}?page=2"] = product_page(name, ["Chipped", "Great!"])
    targets = [f"{site.url}/mug", f"{site.url}/pot"]
    for new, full in ((4, False), (0, False), (0, True)):
        result = rm.scrape("schema", targets, site=SHOP, delay=0, full=full)
        assert [(each.outcome, each.tally.new) for each in result.sites] == [("complete", new)] * 2
        assert sorted(stored("site", "source", "product")) == [
            (SHOP, "schema", name) for name in ["mug"] * 4 + ["pot"] * 4
        ]


def test_schema_knows_a_platforms_page(site, fixtures):
    site.faults["/saved"] = answer((fixtures / "pages/trustpilot.html").read_bytes())
    rm.scrape("schema", f"{site.url}/saved", delay=0)
    assert stored("site", "source") == [("kettleworks.example", "trustpilot")] * 2


def test_real_reviews_are_scraped_whole_and_once(site, reference_data):
    with gzip.open(
        reference_data / "corpus/business_test.csv.gz", "rt", encoding="utf-8", newline=""
    ) as file:
        rows = [row for row in csv.DictReader(file) if row["site"] == "zulily.com"]
    site.reviews = [
        ListedReview(n, int(row["rating"]), None, f"Shopper {n}", row["title"], row["text"])
        for n, row in enumerate(rows)
    ]
    assert site.scrape().tally.new == 450
    found = {int(key): (stars, text.split()) for key, stars, text in stored("source_id", "rating", "text")}
    assert found == {review.id: (review.stars, review.text.split()) for review in site.reviews}
    assert site.scrape().tally.new == 0
