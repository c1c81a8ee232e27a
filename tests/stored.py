"""Invented reviews, and short ways to put them in a store and look at them."""

from contextlib import closing, contextmanager
from datetime import date

import polars as pl

from reviewminer.reviews.batch import COLUMNS, conform
from reviewminer.store.database import Database

DAY = date(2024, 3, 1)
LONG = "The teapot arrived with a cracked lid, and nobody answered my three messages about it."


def review(**fields):
    return {"site": "shop.example", "rating": 2.0, "date": DAY, "text": LONG} | fields


def batch(*reviews):
    return conform(pl.DataFrame(list(reviews), COLUMNS))


def deliver(store, *reviews, kind="import"):
    with store.run(kind, "reviews.csv") as run:
        run.add(batch(*reviews))
    return run.tally


def contents(store):
    return store.read(store.select(), COLUMNS.names())


def column(store, name, *sites, **choices):
    return store.read(store.select(sites, **choices), [name])[name].to_list()


@contextmanager
def sql(store_url):
    """A transaction that holds the store's write lock."""
    with closing(Database(store_url)) as database, database.writing() as connection:
        yield connection
