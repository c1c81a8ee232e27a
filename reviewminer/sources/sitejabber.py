"""SiteJabber, now called SmartCustomer: an Organization with its reviews in JSON-LD."""

import re
from collections import Counter
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from reviewminer.reviews.sites import site_of
from reviewminer.sources import schema_org
from reviewminer.sources.document import Document, Page, resolve
from reviewminer.sources.page_rows import to_batch, whole_number
from reviewminer.sources.structured import Thing

SOURCE = "sitejabber"
BASE_URL = "https://www.smartcustomer.com"

_PLATFORM = re.compile(r"(^|\.)(sitejabber|smartcustomer)(\.com)?$", re.I)
_BUSINESS_TYPES = {"organization", "localbusiness", "onlinebusiness", "onlinestore", "store", "corporation"}


def listing_url(site: str, base_url: str) -> str:
    return f"{base_url.rstrip('/')}/reviews/{quote(site, safe='')}"


def recognises(document: Document) -> bool:
    return any(_on_platform(address) and business_in(address) for address in _addresses(document))


def read(document: Document) -> Page:
    graph = document.graph
    site = next(filter(None, map(business_in, _addresses(document))), None)
    reviews = schema_org.reviews_in(graph)
    counts = Counter(map(schema_org.subject_of, reviews))
    businesses = [
        thing
        for thing in graph.things
        if thing in counts or (thing.types & _BUSINESS_TYPES and not _is_platform(thing))
    ]
    # Similar businesses may be shown beside this one, with reviews of their own.
    business = max(businesses, key=lambda thing: (_is_named(thing, site), counts[thing]), default=None)
    others = [thing for thing in businesses if business and thing.text("name") != business.text("name")]
    if not counts[business] and not (business and business.things("aggregaterating")):
        others = []
    reviews = [review for review in reviews if schema_org.subject_of(review) not in others]
    total = schema_org.stated_total(business, graph)
    if not reviews and (total or not business):
        raise schema_org.nothing_listed(total) if business else schema_org.not_recognised()

    rows = schema_org.rows_of(reviews, document, business)
    for row in rows:
        fragment = urlsplit(row.url or "").fragment
        row.source_id = fragment if re.search(r"\d", fragment) else None
    batch, rejected = to_batch(schema_org.once_each(rows, reviews), SOURCE, site, "en-US")
    return Page(batch, SOURCE, site, None, total, rejected, _following(document.url))


def business_in(address: str) -> str | None:
    found = re.search(r"/reviews/([^/]+)/?$", urlsplit(address).path)
    return site_of(unquote(found[1])) if found else None


def _addresses(document: Document) -> list[str]:
    links = (resolve(None, review.text("url")) for review in schema_org.reviews_in(document.graph))
    return [*document.addresses, *filter(None, links)]


def _on_platform(address: str | None) -> bool:
    return bool(_PLATFORM.search(urlsplit(resolve(None, address) or "").hostname or ""))


def _is_platform(thing: Thing) -> bool:
    address = resolve(None, thing.text("url")) or ""
    return bool(_PLATFORM.search(thing.text("name") or "")) or (
        _on_platform(address) and not business_in(address)
    )


def _is_named(thing: Thing, site: str | None) -> bool:
    return site is not None and site in (site_of(thing.text(name)) for name in ("url", "sameas", "name"))


def _following(url: str | None) -> str | None:
    """Pages are numbered, and may have no next link: the walk asks for one more until it finds the end."""
    if url is None:
        return None
    parts = urlsplit(url)
    query = dict(parse_qsl(parts.query))
    query["page"] = str((whole_number(query.get("page")) or 1) + 1)
    return parts._replace(query=urlencode(query), fragment="").geturl()
