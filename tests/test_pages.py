"""Reading pages: every pair in fixtures/pages, and pages that must be refused."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewminer.errors import SourceError
from reviewminer.sources.document import MAX_PAGE_BYTES, Challenged, NothingListed, NotRecognised
from reviewminer.sources.page_rows import Row, to_batch
from reviewminer.sources.pages import read_page

PAGES = Path(__file__).parent.parent / "fixtures/pages"


def page_of(data, body=""):
    script = data if isinstance(data, str) else json.dumps(data)
    return f'<html><script type="application/ld+json">{script}</script><body>{body}</body></html>'.encode()


def product(*reviews, **properties):
    return {"@type": "Product", "name": "Mug", "review": list(reviews), **properties}


@pytest.mark.parametrize("path", sorted(PAGES.glob("*.html")), ids=lambda path: path.stem)
def test_fixture_gives_its_expected_json(path):
    expected = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    page = read_page(path.read_bytes())
    found = json.loads(json.dumps(page.reviews.to_dicts(), default=str))
    pairs = zip(found, expected["reviews"], strict=True)
    assert [{name: review[name] for name in wanted} for review, wanted in pairs] == expected["reviews"]
    assert {(review["source"], review["site"]) for review in found} == {
        (expected["source"], expected["site"])
    }
    assert (page.stated_total, page.rejected) == (expected["stated_total"], ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encoding_does_not_matter(encoding):
    saved = (PAGES / "sitejabber.html").read_text(encoding="utf-8").encode(encoding)
    assert read_page(saved).reviews["text"][1] == "Don’t buy the café model."


@pytest.mark.parametrize(
    ("content", "error", "words"),
    [
        (b"", NotRecognised, "no review data"),
        (bytes(range(256)), NotRecognised, "no review data"),
        (page_of({"@type": "ClaimReview", "reviewRating": {"ratingValue": 1}}), NotRecognised, "no review"),
        (page_of(product(aggregateRating={"reviewCount": 9})), NothingListed, "its 9 reviews"),
        (page_of('{"review": [{"reviewBody": "Not ba'), NotRecognised, "cut short"),
        (b"<title>Verifying Connection</title>", Challenged, "reviewminer import"),
        (page_of("[" * 150 + "]" * 150), SourceError, "100 levels"),
        (page_of('{"review":' * 50_000 + "1" + "}" * 50_000), SourceError, "100 levels"),
        (page_of('//\n{"review":' + "[" * 50_000 + "}"), SourceError, "100 levels"),
        (b'<div itemscope itemprop="review">' * 150, SourceError, "nested"),
        (b" " * (MAX_PAGE_BYTES + 1), SourceError, "20 MB"),
    ],
    ids=range(11),
)
def test_unreadable_page_is_refused_with_its_reason(content, error, words):
    with pytest.raises(error, match=words):
        read_page(content)


def test_bad_rating_loses_no_text_and_is_never_stored():
    off_scale = {"reviewRating": {"ratingValue": 7}}
    page = read_page(page_of(product({"reviewBody": "Fine \ud83d", **off_scale}, off_scale)))
    assert page.reviews.select("text", "rating").rows() == [("Fine", None)]
    assert page.rejected == ("review 2: the rating '7' is not between 1 and 5",)


@pytest.mark.parametrize(
    ("language", "day"), [("en-US", "2024-03-04"), ("en-GB", "2024-04-03"), ("en", "None")]
)
def test_ambiguous_date_follows_the_pages_language_or_stays_unknown(language, day):
    content = page_of(product({"reviewBody": "Fine", "datePublished": "03/04/2024"}))
    page = read_page(content.replace(b"<html>", f'<html lang="{language}">'.encode()))
    assert str(page.reviews["date"][0]) == day


def test_objects_in_a_row_and_bare_quotes_are_mended():
    script = '{"@type": "Review", "reviewBody": "So "big" now"}\n{"@type": "Review", "reviewBody": "Fine"};'
    assert read_page(page_of(script)).reviews["text"].to_list() == ['So "big" now', "Fine"]


def test_control_characters_in_microdata_are_dropped():
    body = (
        b'<p itemtype="http://schema.org/Review"><b itemprop="reviewBody">Fi\1<!-- -->ne<button>x</button>\2'
    )
    assert read_page(body).reviews["text"].to_list() == ["Fine"]


def test_product_described_twice_is_one_product():
    review = {"reviewBody": "Fine", "author": "Invented shopper 1"}
    page = read_page(page_of([product(review), product(review, sku="M-1")]))
    assert set(page.reviews["product"]) == {"M-1"}


def test_unnamed_products_are_told_apart_by_address():
    content = page_of({"@type": "Review", "reviewBody": "Fine"})
    queries = ("id=1", "id=1&page=2", "id=2")
    products = [read_page(content, f"https://shop.example/item?{query}").product for query in queries]
    assert products == ["item?id=1", "item?id=1", "item?id=2"]


def test_a_business_on_a_directory_is_its_own_site():
    shop = {"@type": "Store", "url": "https://www.shop.example/", "review": {"reviewBody": "Fine"}}
    page = read_page(page_of(shop), "https://directory.example/biz/1")
    assert page.reviews.select("site", "product").rows() == [("shop.example", None)]


def test_trustpilot_page_saved_with_stale_data_says_so():
    content = (PAGES / "trustpilot.html").read_text(encoding="utf-8")
    content = content.replace('.example"></head>', '.example?page=2"></head>')
    content = content.replace('"reviews": [', '"filters": {"pagination": {"currentPage": 1}}, "reviews": [')
    assert "reload it" in read_page(content.encode()).rejected[0]


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ('<link rel="next" href="?page=2#top">', "https://shop.example/mug?page=2"),
        ('<a href="/mug/page/2">Next »</a>', "https://shop.example/mug/page/2"),
        ('<a class="pager-next" href="?p=2"></a>', "https://shop.example/mug?p=2"),
        ('<a href="/teapot">Next</a>', None),
        ('<a rel="next">Next</a><a rel="next" href="javascript:void(0)">Next</a>', None),
    ],
)
def test_next_link(link, expected):
    assert (
        read_page(page_of(product({"reviewBody": "Fine"}), link), "https://shop.example/mug").next_url
        == expected
    )


KEYS = ["@id", "@type", "url", "review", "author", "reviewRating", "ratingValue", "bestRating", "name"]
KEYS += ["itemReviewed", "aggregateRating", "reviewCount", "datePublished", "reviewBody", "comment"]
ANY_JSON = st.recursive(
    st.none() | st.floats() | st.text(max_size=4) | st.sampled_from(["Review", "#a", "http://[", "//", "5"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
)


@given(st.dictionaries(st.sampled_from(KEYS), ANY_JSON), st.dictionaries(st.sampled_from(KEYS), ANY_JSON))
def test_odd_values_never_crash_or_lose_a_review(extras, odd):
    review = {**odd, "@type": "Review", "reviewBody": "Fine"}
    reviews = read_page(page_of({**extras, "review": review})).reviews
    assert "Fine" in reviews["text"]
    assert reviews["rating"].drop_nulls().is_between(1, 5).all()


@pytest.mark.parametrize(
    ("language", "written", "day"),
    [
        ("en-US", "03/04/2024", "2024-03-04"),
        ("en-GB", "03/04/2024", "2024-04-03"),
        ("de", "03.04.2024", "2024-04-03"),
        ("hr", "5. listopada 2020.", "2020-10-05"),
        *((language, "03/04/2024", "None") for language in ("en", "en-CA", "es-US")),
    ],
)
def test_a_pages_language_settles_its_dates_only_where_it_can(language, written, day):
    batch, _ = to_batch([Row(rating="5", date=written)], "schema", "shop.example", language)
    assert str(batch["date"].item()) == day


@pytest.mark.parametrize(("page", "following"), [("", "?page=2"), ("?page=2", "?page=3"), ("?page=3", None)])
def test_numbered_links_lead_on_without_a_next_link(page, following):
    url = "https://shop.example/mug"
    links = "".join(f'<a href="?page={number}">{number}</a>' for number in (1, 2, 3))
    found = read_page(page_of(product({"reviewBody": "Fine"}), links), url + page).next_url
    assert found == (following and url + following)


def test_a_ten_point_scale_that_is_stated_nowhere_holds_for_its_low_ratings_too():
    reviews = [{"reviewRating": {"ratingValue": n}, "reviewBody": f"Worth {n}"} for n in (10, 4, 7)]
    stars = read_page(page_of(product(*reviews))).reviews["rating"].to_list()
    assert stars == pytest.approx([5, 2.3333, 3.6667])
