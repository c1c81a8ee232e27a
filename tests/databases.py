"""Fixtures that run a test once on SQLite and once on PostgreSQL."""

import os
from uuid import uuid4

import pytest
from sqlalchemy import NullPool, create_engine, make_url

from reviewminer import Workspace


@pytest.fixture
def postgres_url():
    """An empty schema of the test's own, on the server that .ci/postgres starts."""
    if not (server := os.environ.get("REVIEWMINER_TEST_POSTGRES")):
        pytest.skip("set REVIEWMINER_TEST_POSTGRES to a server's URL, or run under .ci/postgres")
    url, name = make_url(server), f"test_{uuid4().hex}"
    engine = create_engine(url.set(drivername="postgresql+psycopg"), poolclass=NullPool)
    with engine.begin() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {name}")
    yield url.update_query_dict({"options": f"-csearch_path={name}"}).render_as_string(hide_password=False)
    with engine.begin() as connection:
        connection.exec_driver_sql(f"DROP SCHEMA {name} CASCADE")


@pytest.fixture(params=["sqlite", "postgres"])
def store_url(request, tmp_path, monkeypatch):
    """An empty store, which the API and the command line then use by default."""
    is_sqlite = request.param == "sqlite"
    url = str(tmp_path / "store.sqlite") if is_sqlite else request.getfixturevalue("postgres_url")
    monkeypatch.setenv("REVIEWMINER_DB", url)
    return url


@pytest.fixture
def store(store_url):
    with Workspace().open_store() as opened:
        yield opened
