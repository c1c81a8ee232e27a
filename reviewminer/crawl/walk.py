"""The walk over a listing's pages."""

from collections.abc import Callable, Iterator
from enum import Enum, auto

from reviewminer.crawl.client import Client
from reviewminer.crawl.coverage import Coverage
from reviewminer.crawl.stop import Stopped
from reviewminer.crawl.transport import Reply
from reviewminer.errors import SourceError
from reviewminer.reviews.outcome import Outcome
from reviewminer.sources.document import Challenged, NothingListed, Page
from reviewminer.sources.pages import Reader, read_page

_GONE = (404, 410)


class End(Enum):
    LAST_PAGE = auto()  # a page had no next link
    RAN_OUT = auto()  # the next page was missing, empty or a repeat
    PAGE_LIMIT = auto()


class Walk:
    """Fetches the first page at once, since it says whose listing this is."""

    def __init__(self, client: Client, url: str, reader: Reader | None, relink: Callable[[str], str]) -> None:
        self._client, self._reader, self._relink = client, reader, relink
        self.coverage = Coverage()
        self.end: End | None = None
        self.last_body = b""
        reply = client.get(url)
        if reply.status in _GONE:
            raise Stopped(
                Outcome.UNKNOWN_BUSINESS,
                f"There is no business or page at {reply.url} (HTTP {reply.status}); check its spelling.",
            )
        self.url = reply.url
        self.first = self._read(reply)

    def pages(self, limit: int | None) -> Iterator[Page]:
        """Each page that has something new to this walk. `end` then says why there are no more."""
        page: Page | None = self.first
        fetched, repeated = 1, 0
        while page is not None:
            self._note_total(page)
            if self.coverage.add(page):
                yield page
            elif len(page.reviews) and repeated < self.coverage.growth:
                repeated += len(page.reviews)  # new reviews have pushed these onto a later page
            else:
                break
            if page.next_url is None:
                self.end = End.LAST_PAGE
                return
            if fetched == limit:
                self.end = End.PAGE_LIMIT
                return
            page = self._next(self._relink(page.next_url))
            fetched += 1
        self.end = End.RAN_OUT

    def _note_total(self, page: Page) -> None:
        totals = self.coverage.totals
        is_past_the_end = totals and page.reviews.is_empty()
        if page.stated_total is not None and page.product == self.first.product and not is_past_the_end:
            totals.append(page.stated_total)

    def _next(self, url: str) -> Page | None:
        reply = self._client.get(url)
        self.last_body = reply.body
        if reply.status in _GONE:
            return None
        try:
            return self._read(reply)
        except Stopped as stop:
            coverage = self.coverage
            end_is_due = coverage.has_all or (coverage.last_page_partial and not coverage.well_short)
            is_empty = isinstance(stop.__cause__, NothingListed)
            if is_empty or (end_is_due and stop.outcome is not Outcome.BLOCKED):
                return None
            raise

    def _read(self, reply: Reply) -> Page:
        if reply.status >= 300:
            message = f"{reply.url} answered HTTP {reply.status}; check the address in a browser."
            raise Stopped(Outcome.UNREACHABLE, message)
        try:
            return read_page(
                reply.body, reply.url, content_type=reply.headers.get("Content-Type"), reader=self._reader
            )
        except SourceError as error:
            outcome = Outcome.BLOCKED if isinstance(error, Challenged) else Outcome.NOT_RECOGNISED
            raise Stopped(outcome, f"{reply.url}: {error}", reply.body) from error
