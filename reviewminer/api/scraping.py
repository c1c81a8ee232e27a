"""Scrape listings into the store."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from reviewminer.api.scrape_history import ListingHistory, saw_everything, verdict
from reviewminer.api.workspace import Workspace
from reviewminer.atomic import atomic_write
from reviewminer.crawl.client import Client, Pace
from reviewminer.crawl.stop import Stopped
from reviewminer.crawl.targets import Target, target_for
from reviewminer.crawl.walk import Walk
from reviewminer.errors import ReviewminerError, UsageError
from reviewminer.messages import counted, log, progress
from reviewminer.reviews.outcome import Outcome, Tally
from reviewminer.reviews.sites import site_name
from reviewminer.sources import schema_org, sitejabber
from reviewminer.store.store import Run, Store

_SUCCESSES = (Outcome.COMPLETE, Outcome.NO_REVIEWS, Outcome.PAGE_LIMIT)
_LONGEST_DELAY = 3600


@dataclass(frozen=True)
class SiteScrape:
    site: str
    url: str
    outcome: Outcome
    detail: str = ""
    pages: int = 0
    tally: Tally = Tally()  # noqa: RUF009 (frozen)
    stored: int = 0
    """The listing's reviews now in the store, less the vanished."""
    stated_total: int | None = None
    vanished: int = 0
    rejected: int = 0
    saved_page: Path | None = None

    @property
    def ok(self) -> bool:
        return self.outcome in _SUCCESSES


@dataclass(frozen=True)
class ScrapeResult:
    sites: tuple[SiteScrape, ...]

    @property
    def status(self) -> int:
        """0 if all went well, 3 if something failed but something was read, else 1."""
        if all(site.ok for site in self.sites):
            return 0
        return 3 if any(site.ok or site.pages for site in self.sites) else 1


def scrape(
    source: str,
    targets: str | Sequence[str],
    *,
    site: str | None = None,
    max_pages: int | None = None,
    delay: float = 2.0,
    full: bool = False,
    base_url: str | None = None,
    workspace: Workspace | None = None,
) -> ScrapeResult:
    """Fetch businesses from "sitejabber", or the addresses of any pages with "schema" markup.

    A target that fails does not raise or stop the others: look at `status` and each site's `outcome`.
    """
    if max_pages is not None and max_pages < 1:
        raise UsageError("--max-pages counts pages; give 1 or more.")
    if not 0 <= delay <= _LONGEST_DELAY:
        raise UsageError(f"--delay is in seconds; give 0 to {_LONGEST_DELAY}.")
    typed = [targets] if isinstance(targets, str) else targets
    planned = list(dict.fromkeys(target_for(source, each, base_url) for each in typed))
    if not planned:
        raise UsageError("There is nothing to scrape; name a business or an address.")
    if site is not None and len(planned) > 1 and planned[0].source != schema_org.SOURCE:
        raise UsageError("--site would mix several businesses under one name; scrape them one at a time.")
    named = None if site is None else site_name(site)
    workspace = workspace or Workspace()
    pace = Pace(delay)
    with workspace.open_store() as store:
        scraper = _Scraper(store, workspace.home, pace, named, max_pages, full)
        return ScrapeResult(tuple(map(scraper.scrape, planned)))


@dataclass(frozen=True)
class _Scraper:
    store: Store
    home: Path
    pace: Pace
    site: str | None
    max_pages: int | None
    full: bool

    def scrape(self, target: Target) -> SiteScrape:
        progress.info("%s: page 1", target.site)
        client = Client(self.pace, target.url, target.credentials)
        try:
            walk = Walk(client, target.url, target.reader, target.relink)
        except BaseException as error:
            site = self.site or target.site
            with self.store.run("scrape", target.url, site, target.source) as run:
                if not isinstance(error, Stopped):
                    raise
                return _record(run, self._stopped(SiteScrape(site, target.url, error.outcome), error))
        site = self.site or _site_of(walk, target)
        history = ListingHistory(self.store, site, walk.url, walk.first)
        with self.store.run("scrape", walk.url, site, walk.first.source) as run:
            result = self._walk(walk, run, history, SiteScrape(site, walk.url, Outcome.COMPLETE))
            return _record(run, replace(result, stored=history.stored_now(walk.coverage.products)))

    def _walk(self, walk: Walk, run: Run, history: ListingHistory, result: SiteScrape) -> SiteScrape:
        site, source = result.site, walk.first.source
        result = replace(result, stated_total=walk.first.stated_total)
        try:
            for page in walk.pages(self.max_pages):
                added = run.add(page.reviews.with_columns(site=pl.lit(site), source=pl.lit(source)))
                result = replace(
                    result, pages=result.pages + 1, rejected=result.rejected + len(page.rejected)
                )
                for reason in page.rejected:
                    log.warning("%s, page %d: %s.", site, result.pages, reason.rstrip("."))
                if result.pages == 1 and page.stated_total is not None and not page.product:
                    run.state_total(site, source, page.stated_total)
                progress.info("%s: page %d, %s", site, result.pages, counted(run.tally.total, "review"))
                if not self.full and history.caught_up(added, run.tally):
                    break
        except Stopped as stop:
            return self._stopped(result, stop)

        outcome, detail = verdict(walk, history)
        if outcome is Outcome.STOPPED_EARLY:
            return self._stopped(result, Stopped(outcome, detail, walk.last_body))
        only_these = history.products <= walk.coverage.products  # else the site has other listings too
        if outcome is Outcome.COMPLETE and result.rejected:
            outcome = Outcome.ROWS_REJECTED
            detail = f"{counted(result.rejected, 'review')} could not be read. {detail}".strip()
        elif outcome is Outcome.COMPLETE and saw_everything(walk, detail) and only_these:
            result = replace(result, vanished=run.mark_vanished(site, source))
        return replace(result, outcome=outcome, detail=detail)

    def _stopped(self, result: SiteScrape, stop: Stopped) -> SiteScrape:
        partial = result.pages and stop.outcome is Outcome.UNREACHABLE
        result = replace(result, outcome=Outcome.STOPPED_EARLY if partial else stop.outcome, detail=str(stop))
        if not stop.evidence:
            return result
        # One file a site, so that a nightly failure cannot fill the disk.
        path = self.home / "failed-pages" / (re.sub(r"[^\w.-]", "_", result.site)[:80] + ".html")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as file:
                file.write(stop.evidence)
        except (OSError, ReviewminerError):
            log.warning("The page could not be saved in %s for a bug report.", path.parent)
            return result
        return replace(
            result, detail=f"{stop} The page is saved as {path} for a bug report.", saved_page=path
        )


def _record(run: Run, result: SiteScrape) -> SiteScrape:
    run.finish(result.outcome, result.detail)
    return replace(result, tally=run.tally)


def _site_of(walk: Walk, target: Target) -> str:
    if target.source == sitejabber.SOURCE:
        site = sitejabber.business_in(walk.url) or walk.first.site or target.site
        if site != target.site:
            log.info("%s is listed as %s, and is stored under that name.", target.site, site)
        return site
    # A page that names no home of its own is taken to live where it was fetched, which may be a mirror.
    on_mirror = target.mirror and walk.first.site == site_name(walk.url)
    return target.site if on_mirror else walk.first.site or target.site
