"""What earlier runs tell a scrape: when it may stop, and what it may conclude."""

import polars as pl

from reviewminer.crawl.address import path_and_query
from reviewminer.crawl.walk import End, Walk
from reviewminer.errors import StoreError
from reviewminer.messages import counted
from reviewminer.reviews.outcome import Outcome, Tally
from reviewminer.sources import schema_org, sitejabber
from reviewminer.sources.document import Page
from reviewminer.store.store import RunRecord, SiteSummary, Store

MAY_HAVE_GAP = "The next scrape reads every page."
"""Ends the record of a complete run that cannot vouch for the whole listing."""


class ListingHistory:
    """Read before the run starts."""

    def __init__(self, store: Store, site: str, url: str, first: Page) -> None:
        self._store, self._site, self._first = store, site, first
        self._last = _last_scrape(store.runs(site), url, first)
        summary, stored = self._look()
        self.products = set(stored)
        self._earlier_total = stored.count(first.product)
        if summary and not first.product and summary.sources == (first.source,):
            self._earlier_total = summary.stated_total or self._earlier_total

    def stored_now(self, products: set[str | None]) -> int:
        return sum(product in products for product in self._look()[1])

    def _look(self) -> tuple[SiteSummary | None, list[str | None]]:
        """The site's summary, and the product of each review it still lists at this source."""
        try:
            selection = self._store.select(self._site)
        except StoreError:  # it has no reviews yet
            return None, []
        stored = self._store.read(selection, ["source", "product", "vanished"])
        listed = stored.filter(pl.col("source") == self._first.source, ~pl.col("vanished"))
        return self._store.sites(self._site)[0], listed["product"].to_list()

    def caught_up(self, page: Tally, run: Tally) -> bool:
        """Whether the rest of the listing is surely stored, given the latest page and the run so far."""
        if not self._last or page.new or page.matched or not page.total:
            return False
        if self._last.outcome not in (Outcome.COMPLETE, Outcome.ROWS_REJECTED):
            return False
        if self._last.detail.endswith(MAY_HAVE_GAP):
            return False
        if self._first.stated_total is None:
            return self._first.source != schema_org.SOURCE  # only platforms are known to list newest first
        # A review approved late is listed under its own date, behind ones we know.
        return run.new + run.matched >= self._first.stated_total - self._earlier_total

    def ended_with(self, words: str) -> bool:
        return self._last is not None and self._last.detail.startswith(words)


def _last_scrape(runs: list[RunRecord], url: str, first: Page) -> RunRecord | None:
    """The latest that read any of this listing, unless its reviews have since come in another way.

    Such a run may have stored the newest reviews without those behind them.
    """
    for run in runs:
        if run.kind == "scrape" and path_and_query(run.target) == path_and_query(url):
            if run.tally.total:
                return run
        elif run.tally.new and (run.kind == "import" or (run.source == first.source and not first.product)):
            return None
    return None


def verdict(walk: Walk, history: ListingHistory) -> tuple[Outcome, str]:
    """How a walk ended that met no error."""
    coverage = walk.coverage
    if walk.end is None:
        return Outcome.COMPLETE, ""  # it caught up with the store
    if walk.end is End.PAGE_LIMIT:
        return Outcome.PAGE_LIMIT, "Stopped at --max-pages; run again without it to fetch the rest."
    if not coverage.met:
        return Outcome.NO_REVIEWS, "The site has a page for it, but no reviews."
    if coverage.shrank:
        return Outcome.COMPLETE, f"Reviews were taken down meanwhile, so one may be missed. {MAY_HAVE_GAP}"
    if not coverage.missing:
        sure = coverage.has_all or walk.end is End.LAST_PAGE or coverage.last_page_partial
        unsure = f"No total confirms that the listing ends after {counted(coverage.met, 'review')}."
        return Outcome.COMPLETE, "" if sure else f"{unsure} {MAY_HAVE_GAP}"
    ended = f"The listing ended {coverage.missing:,} short"
    shortfall = f"{ended} of the {counted(min(coverage.totals), 'review')} it states"
    # Falling short by the same number twice is how that listing is, unless it stops far short
    # at a round number, as it would if it served its first pages only.
    confirmed = history.ended_with(ended) and (coverage.met >= coverage.missing or coverage.met % 10 > 0)
    doubtful = coverage.well_short and not confirmed
    if coverage.last_page_partial and not doubtful:
        return Outcome.COMPLETE, f"{shortfall}."
    if doubtful and walk.end is End.RAN_OUT and not coverage.last_page_partial:
        return Outcome.STOPPED_EARLY, f"{shortfall}; run the scrape again to look for the rest."
    if doubtful and walk.end is End.LAST_PAGE:
        shortfall += ", and links to no more; the site may load the rest with JavaScript"
    return Outcome.COMPLETE, f"{shortfall}. {MAY_HAVE_GAP}"


def saw_everything(walk: Walk, detail: str) -> bool:
    """Only then does a review's absence mean that it has gone."""
    coverage = walk.coverage
    if walk.end is None or coverage.disturbed or coverage.well_short or detail.endswith(MAY_HAVE_GAP):
        return False
    # Any other address may be a filter, or a page from the middle.
    return coverage.has_all or (walk.first.source == sitejabber.SOURCE and "?" not in walk.url)
