"""Creating and upgrading a store on first use, and refusing a database that we must not touch."""

from threading import Lock

from sqlalchemy import Connection, column, inspect, select, table

from reviewminer.errors import StoreError
from reviewminer.store.database import Database
from reviewminer.store.tables import REVISION, listings

_SCRIPTS = "reviewminer.migrations:."
_one_at_a_time = Lock()  # Alembic keeps its state in module globals
_version = table("alembic_version", column("version_num"))


def make_current(database: Database) -> None:
    with database.reading() as connection:
        revision = _revision(connection, database.label)
    if revision == REVISION:
        return

    from alembic import command, config, script

    settings = config.Config()
    settings.set_main_option("script_location", _SCRIPTS)
    known = {step.revision for step in script.ScriptDirectory.from_config(settings).walk_revisions()}
    if revision is not None and revision not in known:
        raise StoreError(
            f"The store {database.label} was written by a newer reviewminer; upgrade reviewminer to use it."
        )
    # Alembic reads the version again under the lock, so the loser of a race has nothing left to do.
    with _one_at_a_time, database.writing(creating=revision is None) as connection:
        settings.attributes["connection"] = connection
        command.upgrade(settings, "head")


def _revision(connection: Connection, label: str) -> str | None:
    """None for an empty database."""
    names = set(inspect(connection).get_table_names())
    if not names:
        return None
    if {_version.name, listings.name} <= names and (revision := connection.scalar(select(_version))):
        return str(revision)
    raise StoreError(
        f"{label} is not a reviewminer store, and was left alone; give --db a new file or an empty"
        " database, and read reviews in with `reviewminer import`."
    )
