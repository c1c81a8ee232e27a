"""A loopback review site that the scraping tests can change and break."""

import time
from contextlib import ExitStack
from datetime import date, timedelta

import pytest

import reviewminer as rm
from reviewminer.demo_site.server import PAGE_SIZE, ListedReview, listing_page, serve

SHOP = "shop.example"


def invented(first, last):
    """Reviews numbered first to last, newest first."""
    start = date(2025, 1, 1)
    return [
        ListedReview(n, n % 5 + 1, start + timedelta(n), f"Invented shopper {n}", "", f"Order {n} came.")
        for n in range(last, first - 1, -1)
    ]


def answer(*arguments):
    return lambda request: request.answer(*arguments)


class ReviewSite:
    def __init__(self, stack, host):
        self.reviews = invented(1, 65)
        self.total = lambda: len(self.reviews)
        self.faults = {}  # page number or path: a responder for every time, or a list to use up
        self.requests = []
        self.url = stack.enter_context(serve(self.respond, host))

    def respond(self, request):
        request.time = time.monotonic()
        self.requests.append(request)
        is_listing = request.business == SHOP
        fault = self.faults.get(request.page if is_listing else request.path)
        if isinstance(fault, list):
            fault = fault.pop(0) if fault else None
        (fault or (self.listing if is_listing else answer("", 404)))(request)

    def html(self, page):
        return listing_page(SHOP, self.reviews, page, self.total())

    def listing(self, request):
        request.answer(self.html(request.page))

    def scrape(self, **options):
        """Scrape the shop; `pages` then lists the pages that were asked for."""
        self.requests.clear()
        result = rm.scrape("sitejabber", SHOP, **{"base_url": self.url, "delay": 0, **options})
        self.status = result.status
        return result.sites[0]

    @property
    def pages(self):
        return [request.page for request in self.requests if request.business == SHOP]

    @property
    def last_page(self):
        return -(-len(self.reviews) // PAGE_SIZE)

    def assert_next_run_mends(self):
        self.faults.clear()
        assert self.scrape().outcome == "complete"
        expected = [(str(review.id), review.stars, review.text) for review in self.reviews]
        assert sorted(stored("source_id", "rating", "text")) == sorted(expected)


def stored(*columns):
    """The rows of every review that has not vanished."""
    with rm.Workspace().open_store() as store:
        reviews = store.read(store.select(None), [*columns, "vanished"])
    return reviews.filter(~reviews["vanished"]).select(columns).rows()


def last_run():
    with rm.Workspace().open_store() as store:
        return store.runs()[0]


@pytest.fixture(name="new_site")
def new_site_fixture():
    with ExitStack() as stack:
        yield lambda host="127.0.0.1": ReviewSite(stack, host)


@pytest.fixture(name="site")
def site_fixture(new_site):
    return new_site()
