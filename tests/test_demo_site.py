"""The demo's invented shops."""

from datetime import date

import reviewminer as rm
from reviewminer.demo_site import SHOPS, demo_site
from reviewminer.demo_site.shops import invented_reviews


def test_a_shop_is_scraped_whole_with_its_replies(workspace):
    reviews = invented_reviews(SHOPS[0])
    with demo_site() as url:
        [result] = rm.scrape("sitejabber", SHOPS[0], base_url=url, delay=0).sites
    assert (result.outcome, result.stored) == ("complete", len(reviews))
    with workspace.open_store() as store:
        stored = store.read(store.select(None), ["date", "text", "reply"])
    assert stored.rows() == [(review.day, review.text, review.reply) for review in reviews]


def test_reviews_are_varied_and_finished():
    texts = [review.text for shop in SHOPS for review in invented_reviews(shop)]
    assert len(set(texts)) > 0.9 * len(texts) > 900
    assert not set("[]{}|") & set("".join(texts))


def test_damage_rises_in_the_last_month_at_one_shop():
    damaged = [
        review.day for review in invented_reviews("brightnest.example") if "arrived damaged" in review.text
    ]
    assert len(damaged) >= 10
    assert min(damaged) >= date(2026, 12, 1)
