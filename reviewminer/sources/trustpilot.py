"""Trustpilot pages saved from a browser. Their embedded data has the replies and line breaks."""

import json
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import polars as pl

from reviewminer.reviews.sites import site_of
from reviewminer.sources import schema_org
from reviewminer.sources.document import Document, Page
from reviewminer.sources.page_rows import Row, to_batch, whole_number
from reviewminer.sources.structured import TooDeep, clean_text

SOURCE = "trustpilot"


def recognises(document: Document) -> bool:
    return bool(_address(document) or _at(_listing(document), "businessUnit", "identifyingName"))


def read(document: Document) -> Page:
    listing = _listing(document)
    address = urlsplit(_address(document) or "")
    name = _text(listing, "businessUnit", "identifyingName") or unquote(address.path).removeprefix("/review/")
    site = site_of(name)
    reviews = _at(listing, "reviews")
    if not isinstance(reviews, list):
        return _from_json_ld(document, site)
    total = whole_number(_at(listing, "businessUnit", "numberOfReviews"))
    if total and not reviews:
        raise schema_org.nothing_listed(total)
    batch, rejected = to_batch([_row(review) for review in reviews], SOURCE, site)
    # Moving between pages in a browser changes the address, but not the embedded data.
    shown = parse_qs(address.query).get("page", [None])[0]
    embedded = _text(listing, "filters", "pagination", "currentPage")
    if shown and embedded and shown != embedded:
        rejected += (f"page {shown} was saved with the data of page {embedded}; reload it and save it again",)
    return Page(batch, SOURCE, site, None, total, rejected, document.next_url)


def _row(review: Any) -> Row:
    review_id = _text(review, "id")
    verified = _at(review, "labels", "verification", "isVerified")
    return Row(
        source_id=review_id,
        rating=_text(review, "rating"),
        date=_text(review, "dates", "publishedDate"),
        edited=_text(review, "dates", "updatedDate"),
        title=_text(review, "title"),
        text=_text(review, "text"),
        author=_text(review, "consumer", "displayName"),
        url=review_id and f"https://www.trustpilot.com/reviews/{review_id}",
        helpful=whole_number(_at(review, "likes")),
        verified=verified if isinstance(verified, bool) else None,
        reply=_text(review, "reply", "message"),
        replied=False,
    )


def _from_json_ld(document: Document, site: str | None) -> Page:
    """Some ways of saving a page drop its embedded data and keep its schema.org markup."""
    page = schema_org.read(document)
    reviews = page.reviews.with_columns(
        source=pl.lit(SOURCE),
        site=pl.lit(site, pl.String),
        product=pl.lit(None, pl.String),
        source_id=pl.col("source_id").str.extract(r"([\da-f]{24})$"),
    )
    return replace(page, reviews=reviews, source=SOURCE, site=site, product=None)


def _address(document: Document) -> str | None:
    for address in document.addresses:
        parts = urlsplit(address)
        if f".{parts.hostname}".endswith(".trustpilot.com") and parts.path.startswith("/review/"):
            return address
    return None


def _listing(document: Document) -> Any:
    script = document.soup.select_one("script#__NEXT_DATA__")
    try:
        return _at(json.loads(script.string or ""), "props", "pageProps") if script else None
    except RecursionError:
        raise TooDeep from None
    except ValueError:
        return None


def _at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _text(data: Any, *keys: str) -> str | None:
    value = _at(data, *keys)
    return clean_text(str(value)) or None if isinstance(value, str | int | float) else None
