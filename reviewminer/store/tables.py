"""The store's tables. A change here needs a script in migrations/versions/ and a new REVISION."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

REVISION = "0001"
"""Alembic's head, repeated here so that opening a current store need not import Alembic."""

metadata = MetaData()

# One row. Ids are given out under the write lock and never reused, even after a removal.
counters = Table(
    "counters",
    metadata,
    Column("listing", Integer, nullable=False),
    Column("review", Integer, nullable=False),
    Column("run", Integer, nullable=False),
)

# One site on one platform.
listings = Table(
    "listings",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("site", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("stated_total", BigInteger),
    UniqueConstraint("site", "source", name="listings_by_name"),
)

# Long text comes last, so that SQLite reaches the short columns without stepping over it.
reviews = Table(
    "reviews",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),  # import order
    Column("key", BigInteger, nullable=False),
    Column("listing_id", Integer, nullable=False),
    Column("rating", Double),
    Column("date", Date),
    Column("edited", DateTime),
    Column("first_seen", DateTime, nullable=False),
    Column("vanished", DateTime),  # when a whole walk first missed it
    Column("helpful", BigInteger),
    Column("verified", Boolean),
    Column("replied", Boolean),
    Column("source_id", Text),
    Column("product", Text),
    Column("author", Text),
    Column("url", Text),
    Column("title", Text),
    Column("text", Text),
    Column("reply", Text),
    Index("reviews_by_key", "key", unique=True),
    Index("reviews_by_listing", "listing_id", "id"),
)

# The keys that a review has on the other routes by which it arrived.
aliases = Table(
    "aliases",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("review_id", Integer, nullable=False),
    Index("aliases_by_review", "review_id"),
)

# Digests of what a review said before an edit, by which an older file is recognised.
superseded = Table(
    "superseded",
    metadata,
    Column("review_id", Integer, primary_key=True),
    Column("digest", BigInteger, primary_key=True),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("kind", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("source", Text),
    Column("started", DateTime, nullable=False),
    Column("finished", DateTime),
    Column("outcome", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Column("new", Integer, nullable=False),
    Column("updated", Integer, nullable=False),
    Column("known", Integer, nullable=False),
    Column("matched", Integer, nullable=False),
)

run_sites = Table(
    "run_sites",
    metadata,
    Column("run_id", Integer, primary_key=True),
    Column("site", Text, primary_key=True),
)

# The reviews that each run met, as spans of ids: reading a file again costs a few rows.
deliveries = Table(
    "deliveries",
    metadata,
    Column("run_id", Integer, primary_key=True),
    Column("first_review", Integer, primary_key=True),
    Column("last_review", Integer, nullable=False),
)

scores = Table(
    "scores",
    metadata,
    Column("model", Text, primary_key=True),
    Column("text_key", BigInteger, primary_key=True),
    Column("stars", Double),
)
