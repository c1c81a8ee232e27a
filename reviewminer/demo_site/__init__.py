"""Three invented shops and their invented reviews, served on loopback as a review site."""

from contextlib import AbstractContextManager

from reviewminer.demo_site.server import Request, listing_page, serve
from reviewminer.demo_site.shops import SHOPS, invented_reviews

__all__ = ["SHOPS", "demo_site"]


def demo_site() -> AbstractContextManager[str]:
    """Serves the shops while the block lasts; yields the `base_url` for `scrape("sitejabber", SHOPS)`."""
    listings = {shop: invented_reviews(shop) for shop in SHOPS}

    def respond(request: Request) -> None:
        if reviews := listings.get(request.business):
            request.answer(listing_page(request.business, reviews, request.page, len(reviews)))
        else:
            request.answer(status=404)

    return serve(respond)
