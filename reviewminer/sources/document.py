"""What a page reader is handed, what it gives back, and how it says no."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urldefrag, urljoin, urlsplit

import polars as pl
from bs4 import BeautifulSoup
from bs4.filter import SoupStrainer
from w3lib.encoding import html_to_unicode

from reviewminer.errors import SourceError
from reviewminer.sources.structured import Graph

MAX_PAGE_BYTES = 20_000_000

_SAVED_FROM = re.compile(r"<!--\s*saved from url=\(\d+\)(\S+)")
_NEXT_LABEL = re.compile(
    r"\W*(next|older|suivante?|page suivante|weiter|nächste|siguiente|successiva|volgende|próxima)"
    r"( page| reviews| seite)?\W*|[›»→>]",
    re.I,
)
_NEXT_CLASS = re.compile(r"(?<![a-z])next(?![a-z])", re.I)
_PAGE_NUMBER = re.compile(r"[?&](\w*page\w*|p|pg|start|offset|cursor)=|page[/_-]?\d", re.I)
_NUMBERED_PAGE = re.compile(r"(?:page[=/_-]?|[?&]pg?=)(\d{1,6})\b", re.I)


class NotRecognised(SourceError):
    """The page is not one that we can read reviews from."""


class NothingListed(NotRecognised):
    """The page is about a business or product, but lists none of the reviews it may have."""


class Challenged(SourceError):
    """The page is a bot check or a login, shown in place of the reviews."""


@dataclass(frozen=True)
class Page:
    reviews: pl.DataFrame
    source: str
    site: str | None
    product: str | None = None  # None when the reviews are of the business as a whole
    stated_total: int | None = None  # of the product, if there is one
    rejected: tuple[str, ...] = ()
    next_url: str | None = None


class Document:
    def __init__(self, content: bytes, url: str | None = None, content_type: str | None = None) -> None:
        if len(content) > MAX_PAGE_BYTES:
            raise NotRecognised(
                f"The page is over the limit of {MAX_PAGE_BYTES // 10**6} MB; save it again as HTML only."
            )
        self.url = url
        _, self.html = html_to_unicode(content_type, content)
        wanted = SoupStrainer(["script", "link", "meta", "base", "a", "title"])
        # The tag in front stops Beautiful Soup printing advice when a page is XML or bare text.
        self.soup = BeautifulSoup(f"<html>{self.html}", "lxml", parse_only=wanted)

    @cached_property
    def graph(self) -> Graph:
        scripts = self.soup.select('script[type*="ld+json" i]')
        return Graph([script.string or "" for script in scripts], self.html)

    @cached_property
    def addresses(self) -> list[str]:
        """Where the page says it lives, then where it was fetched from."""
        tags = self.soup.select('link[rel~="canonical" i]') + self.soup.select('meta[property="og:url"]')
        stated = [str(tag.get("href") or tag.get("content") or "") for tag in tags]
        stated += _SAVED_FROM.findall(self.html[:2000])
        addresses = (resolve(self.url, address) for address in [*stated, self.url or ""])
        return [address for address in addresses if address and urlsplit(address).hostname]

    @property
    def language(self) -> str | None:
        found = re.search(r"""<html\b[^>]{0,999}?\blang=["']?([a-z]{2}(?:-[a-z]{2})?)\b""", self.html, re.I)
        return found[1] if found else None

    @property
    def next_url(self) -> str | None:
        links = self.soup.select('link[rel~="next" i][href], a[rel~="next" i][href]')
        anchors = self.soup.select("a[href]")
        # An unmarked "Next" may as well be the next photo or product, so it must look like paging.
        links += [
            link
            for link in anchors
            if _PAGE_NUMBER.search(str(link["href"]))
            and (
                _NEXT_LABEL.fullmatch(str(link.get("aria-label") or link.get_text()).strip()[:40])
                or _NEXT_CLASS.search(" ".join(link.get_attribute_list("class")))
            )
        ]
        following = str((_page_in(self.url or "") or 1) + 1)
        links += [
            link
            for link in anchors
            if link.get_text().strip() == following == str(_page_in(str(link["href"])))
        ]
        base = self.soup.select_one("base[href]")
        base_url = resolve(self.url, str(base["href"])) if base else self.url
        for link in links:
            target = str(link["href"]).strip()
            disabled = not target or target.lower().startswith(("#", "javascript:"))
            if not disabled and (address := resolve(base_url, target)):
                return urldefrag(address).url
        return None


def _page_in(address: str) -> int | None:
    found = _NUMBERED_PAGE.search(address)
    return int(found[1]) if found else None


def resolve(base: str | None, link: str | None) -> str | None:
    """A link made absolute; None if it is missing or malformed."""
    with suppress(ValueError):
        if link and urlsplit(address := urljoin(base or "", link.strip())):
            return address
    return None
