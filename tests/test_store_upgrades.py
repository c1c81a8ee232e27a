"""Stored data lasts: the schema, its migrations, and databases that must be left alone."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect
from stored import column, contents, deliver, review, sql

from reviewminer import migrations
from reviewminer.errors import StoreError
from reviewminer.reviews.batch import COLUMNS
from reviewminer.reviews.outcome import Tally
from reviewminer.store import tables, upgrade
from reviewminer.store.store import Store

SCRIPTS = Path(migrations.__file__).parent
NEXT_MIGRATION = f"""
import sqlalchemy as sa
from alembic import op
revision, down_revision = "next", "{tables.REVISION}"
def upgrade():
    with op.batch_alter_table("reviews") as table:
        table.add_column(sa.Column("language", sa.Text))
        table.alter_column("helpful", type_=sa.Integer)
"""


def test_the_migrations_build_exactly_the_table_definitions(store, store_url):
    assert ScriptDirectory(str(SCRIPTS)).get_heads() == [tables.REVISION]
    with sql(store_url) as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_a_migration_keeps_the_rows_and_a_failed_one_changes_nothing(store, store_url, tmp_path, monkeypatch):
    deliver(store, review(helpful=3), review(source_id="1", text="Fine."))
    before = contents(store)
    script = shutil.copytree(SCRIPTS, tmp_path / "scripts") / "versions" / "next.py"
    monkeypatch.setattr(upgrade, "_SCRIPTS", str(tmp_path / "scripts"))
    monkeypatch.setattr(upgrade, "REVISION", "next")

    def migrated():
        with sql(store_url) as connection:
            return "language" in {column["name"] for column in inspect(connection).get_columns("reviews")}

    script.write_text(NEXT_MIGRATION + "    op.execute('SELECT broken')")
    with pytest.raises(StoreError, match="broken"):
        Store(store_url)
    assert not migrated() and contents(store).equals(before)
    script.write_text(NEXT_MIGRATION)
    with Store(store_url) as upgraded:
        assert migrated() and contents(upgraded).equals(before)


def test_the_first_stored_format_opens_and_still_knows_its_reviews(fixtures, tmp_path):
    copy = shutil.copy(fixtures / "stored" / "store-0001.sqlite", tmp_path)
    imported = pl.read_ndjson(fixtures / "stored" / "store-0001.jsonl", schema=COLUMNS)
    with Store(copy) as store:
        # Known, not matched or updated: keys, aliases and superseded digests are still computed alike.
        assert deliver(store, *imported.to_dicts()) == Tally(known=6)
        assert contents(store).drop("rating").equals(imported.head(5).drop("rating"))
        assert column(store, "rating") == [4.0, 5.0, 4.5, 4.5, None]
        assert column(store, "vanished") == [False, True, False, False, False]
        assert [run.kind for run in store.runs()] == ["import", "scrape", "import", "import"]
        assert store.cached_scores("invented-model", np.array([42])).rows() == [(42, 3.5)]


@pytest.mark.parametrize(
    ("change", "message"),
    [("UPDATE alembic_version SET version_num = '9999'", "newer"), ("DROP TABLE listings", "not a review")],
)
def test_a_newer_store_or_someone_elses_database_is_refused(store_url, change, message):
    with Store(store_url) as store:
        deliver(store, review())
    with sql(store_url) as connection:
        connection.exec_driver_sql(change)

    def state():
        with sql(store_url) as connection:
            found = inspect(connection).get_table_names()
            rows = {name: connection.exec_driver_sql(f"SELECT * FROM {name}").all() for name in found}
        return rows, None if "://" in store_url else Path(store_url).read_bytes()

    before = state()
    with pytest.raises(StoreError, match=message):
        Store(store_url)
    assert state() == before


def test_kaggles_file_given_as_the_store_is_untouched(tmp_path):
    path = tmp_path / "database.sqlite"
    with closing(sqlite3.connect(path)) as kaggle:
        kaggle.execute("CREATE TABLE Reviews (Id INTEGER PRIMARY KEY, Text TEXT)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="reviewminer import"):
        Store(str(path))
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"site,text\n" * 99, lambda data: data[:5000], lambda data: data[:-9000] + b"\xff" * 9000],
    ids=["not a database", "cut short", "overwritten"],
)
def test_a_damaged_file_is_named_and_untouched(tmp_path, damage):
    path = tmp_path / "store.sqlite"
    with Store(str(path)) as store:
        deliver(store, *(review(source_id=str(number)) for number in range(900)))
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    with pytest.raises(StoreError, match="damaged"), Store(str(path)) as store:
        contents(store)
    assert path.read_bytes() == damaged
