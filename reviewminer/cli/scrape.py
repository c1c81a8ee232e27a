"""The `scrape` command."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import reviewminer as rm
from reviewminer.cli import options
from reviewminer.cli.output import show, show_json
from reviewminer.messages import counted, log

if TYPE_CHECKING:
    from reviewminer.api.scraping import SiteScrape


def scrape(
    source: Annotated[str, Argument(metavar="SOURCE", help="sitejabber, or schema for any other site.")],
    targets: Annotated[
        list[str],
        Argument(metavar="TARGET...", help="For sitejabber, businesses; for schema, page addresses."),
    ],
    site: Annotated[
        str | None, Option("--site", metavar="SITE", help="Store under this name. Default: the page's.")
    ] = None,
    max_pages: Annotated[int | None, Option(metavar="N", help="Read only the first N pages.")] = None,
    delay: Annotated[float, Option(metavar="SECONDS", help="Pause between requests.")] = 2.0,
    full: Annotated[
        bool, Option("--full", help="Read every page, to pick up edits and mark vanished reviews.")
    ] = False,
    base_url: Annotated[
        str | None, Option(metavar="URL", help="Fetch from this server in place of the site's own.")
    ] = None,
    db: options.Db = None,
    json: options.Json = False,
) -> None:
    """Fetch reviews from the web into the store.

    Obeys robots.txt. Check that the site's terms allow it first.
    """
    try:
        result = rm.scrape(
            source, targets, site=site, max_pages=max_pages, delay=delay, full=full, base_url=base_url,
            workspace=rm.Workspace(db=db),
        )  # fmt: skip
    except KeyboardInterrupt:
        log.warning("The scrape was interrupted; what it read is kept, so run it again for the rest.")
        raise
    for scraped in result.sites:
        if not json and (scraped.ok or scraped.pages):
            show(_summary(scraped))
        if scraped.detail:
            log.warning("%s: %s. %s", scraped.site, scraped.outcome, scraped.detail)
    if json:
        show_json(result)
    raise Exit(result.status)


def _summary(scraped: "SiteScrape") -> str:
    tally = scraped.tally
    others = {
        "updated": tally.updated,
        "already known": tally.known,
        "matched to ones from elsewhere": tally.matched,
        "vanished": scraped.vanished,
        "rejected": scraped.rejected,
    }
    counts = [f"{tally.new:,} new", *(f"{count:,} {what}" for what, count in others.items() if count)]
    stated = "" if scraped.stated_total is None else f"; the site states {scraped.stated_total:,}"
    return (
        f"{scraped.site}: {scraped.outcome}\n"
        f"  {counted(scraped.pages, 'page')} read: {', '.join(counts)}\n"
        f"  {counted(scraped.stored, 'review')} stored{stated}"
    )
