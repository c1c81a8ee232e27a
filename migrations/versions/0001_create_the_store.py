"""Create the store."""

from alembic import op
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Double,
    Index,
    Integer,
    Text,
    UniqueConstraint,
)

revision = "0001"
down_revision = None


def upgrade() -> None:
    counters = op.create_table(
        "counters",
        Column("listing", Integer, nullable=False),
        Column("review", Integer, nullable=False),
        Column("run", Integer, nullable=False),
    )
    op.create_table(
        "listings",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("site", Text, nullable=False),
        Column("source", Text, nullable=False),
        Column("stated_total", BigInteger),
        UniqueConstraint("site", "source", name="listings_by_name"),
    )
    op.create_table(
        "reviews",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("key", BigInteger, nullable=False),
        Column("listing_id", Integer, nullable=False),
        Column("rating", Double),
        Column("date", Date),
        Column("edited", DateTime),
        Column("first_seen", DateTime, nullable=False),
        Column("vanished", DateTime),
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
    op.create_table(
        "aliases",
        Column("key", BigInteger, primary_key=True, autoincrement=False),
        Column("review_id", Integer, nullable=False),
        Index("aliases_by_review", "review_id"),
    )
    op.create_table(
        "superseded",
        Column("review_id", Integer, primary_key=True),
        Column("digest", BigInteger, primary_key=True),
    )
    op.create_table(
        "runs",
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
    op.create_table(
        "run_sites",
        Column("run_id", Integer, primary_key=True),
        Column("site", Text, primary_key=True),
    )
    op.create_table(
        "deliveries",
        Column("run_id", Integer, primary_key=True),
        Column("first_review", Integer, primary_key=True),
        Column("last_review", Integer, nullable=False),
    )
    op.create_table(
        "scores",
        Column("model", Text, primary_key=True),
        Column("text_key", BigInteger, primary_key=True),
        Column("stars", Double),
    )
    op.bulk_insert(counters, [{"listing": 0, "review": 0, "run": 0}])
