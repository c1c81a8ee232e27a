"""A small web server on loopback, and listing pages in SiteJabber's markup for it to serve."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from html import escape
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

PAGE_SIZE = 20


@dataclass(frozen=True)
class ListedReview:
    id: int
    stars: int
    day: date | None
    author: str
    title: str
    text: str
    reply: str | None = None


class Request(BaseHTTPRequestHandler):
    @property
    def business(self) -> str:
        return urlsplit(self.path).path.removeprefix("/reviews/")

    @property
    def page(self) -> int:
        return int(parse_qs(urlsplit(self.path).query).get("page", ["1"])[0])

    def answer(
        self, body: str | bytes = "", status: int = 200, headers: dict[str, str] | None = None
    ) -> None:
        content = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        usual = {"Content-Type": "text/html", "Content-Length": str(len(content))}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        """Keep standard error for the command's own messages."""


@contextmanager
def serve(respond: Callable[[Request], None], host: str = "127.0.0.1") -> Iterator[str]:
    """Answer requests on a free port until the block ends; yields the base URL."""

    class Handler(Request):
        def do_GET(self) -> None:
            with suppress(ConnectionError):  # the client may hang up
                respond(self)

    with ThreadingTCPServer((host, 0), Handler) as server:
        server.daemon_threads = True
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://{host}:{server.server_address[1]}"
        finally:
            server.shutdown()


def listing_page(business: str, reviews: Sequence[ListedReview], page: int, total: int | None) -> str:
    """One page of a business's reviews, which are given newest first."""
    shown = reviews[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    data = {
        "@context": "https://schema.org",
        "@type": "Organization",
        "name": business,
        "aggregateRating": {"@type": "AggregateRating", "reviewCount": total},
        "review": [_review_data(business, review) for review in shown],
    }
    script = json.dumps(data).replace("<", "\\u003c")
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{escape(business)}</title>'
        f'<script type="application/ld+json">{script}</script></head>'
        "<body><p>A local stand-in for a review site.</p></body></html>"
    )


def _review_data(business: str, review: ListedReview) -> dict[str, object]:
    day = review.day
    data: dict[str, object] = {
        "@type": "Review",
        "url": f"/reviews/{business}#{review.id}",
        "headline": review.title,
        "reviewBody": review.text,
        "reviewRating": {"@type": "Rating", "ratingValue": review.stars},
        "datePublished": day and f"{day.year}-{day.month}-{day.day}",
        "author": {"@type": "Person", "name": review.author},
    }
    if review.reply:
        shop = {"@type": "Organization", "name": business}
        data["comment"] = {"@type": "Comment", "text": review.reply, "author": shop}
    return data
