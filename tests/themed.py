"""Invented reviews of an invented dress shop, for the tests of themes."""

from datetime import date, timedelta

import polars as pl

import reviewminer as rm
from reviewminer.reviews.batch import conform
from reviewminer.reviews.outcome import Outcome

SITE = "velvetine.example"
LATE = [
    "The delivery was late and nobody told me why.",
    "Such a late delivery is a disgrace.",
    "The late delivery was unacceptable.",
]
REFUND = [
    "They refused my refund, which is a disgrace.",
    "Still no refund after I sent it back.",
    "Getting a refund was a nightmare.",
]
STAFF = [
    "The staff were friendly and very kind.",
    "Such friendly staff, thank you.",
    "I loved how friendly the staff were.",
]
QUALITY = ["Excellent quality all round.", "The quality is superb.", "Great quality, I love it."]
VENTING = ["Horrible, stay away from Velvetine!", "Velvetine is the worst, a total scam.", "Never again."]
THEMES = """
[[theme]]
name = "Shipping"
phrases = ["delivery", "took weeks"]

[[theme]]
name = "Dresses"
phrases = ["dress"]

[[theme]]
name = "Refunds"
phrases = ["refund"]
"""


def said(number, stars, *choices):
    """Reviews that each take a sentence from every list, and are told apart by a number."""
    return [
        (stars, " ".join([*(each[at % len(each)] for each in choices), f"#{at}"])) for at in range(number)
    ]


def shop():
    unhappy = said(30, 1, LATE, VENTING) + said(18, 2, REFUND, VENTING)
    return unhappy + said(40, 5, STAFF) + said(24, 5, QUALITY)


def keep(reviews, *, site=SITE, dated=True, workspace=None):
    """Store (stars, text) pairs. A review's link ends in its place in the list."""
    rows = [
        {
            "site": site,
            "source_id": str(at),
            "rating": stars,
            "text": text,
            "date": date(2025, 1, 1) + timedelta(at % 300) if dated else None,
            "url": f"https://reviews.example/{at}",
        }
        for at, (stars, text) in enumerate(reviews)
    ]
    frame = pl.DataFrame(rows, schema_overrides={"rating": pl.Float64, "text": pl.String, "date": pl.Date})
    with (workspace or rm.Workspace()).open_store() as store, store.run("import", "invented") as run:
        run.add(conform(frame))
        run.finish(Outcome.COMPLETE)


def counts(themes):
    return {theme.label: theme.reviews for theme in themes}
