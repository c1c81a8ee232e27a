"""Connections, transactions and their errors: all that differs between SQLite and PostgreSQL."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, select
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from reviewminer.errors import StoreError, UsageError
from reviewminer.messages import log
from reviewminer.store.address import UNREADABLE, parse_address

_POSTGRES_LOCK = int.from_bytes(b"reviews")
_POLL_SECONDS = 0.05
_QUIET_POLLS = 20
_BUSY_MILLISECONDS = 60_000  # a SQLite reader waits only while another process tidies the log

_FREE_SPACE = "free some disk space and run the command again"
_RESTORE = "the file is damaged or is not a store, so restore it from a backup or name another with --db"
_SQLITE_ADVICE = {
    sqlite3.SQLITE_FULL: _FREE_SPACE,
    sqlite3.SQLITE_IOERR: f"check the disk, {_FREE_SPACE}",
    sqlite3.SQLITE_CORRUPT: _RESTORE,
    sqlite3.SQLITE_NOTADB: _RESTORE,
}


class Database:
    def __init__(self, typed: str) -> None:
        self._address = parse_address(typed)
        self.label = self._address.label
        self._is_sqlite = self._address.path is not None
        self._rehearsal: Connection | None = None
        self._engine = self._sqlite(self._address.path) if self._address.path else self._postgres()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection whose queries all see the store as it was at the first of them."""
        with self._connect() as connection:
            connection.exec_driver_sql(
                "BEGIN" if self._is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection

    @contextmanager
    def writing(self, *, creating: bool = False, patient: bool = True) -> Iterator[Connection]:
        """One transaction, committed on leaving. Writers take turns; readers never wait for them."""
        if self._rehearsal:
            with self._rehearsal.begin_nested():
                yield self._rehearsal
            return
        with self._connect() as connection:
            polls = 0
            # Polled, because Ctrl-C cannot interrupt SQLite's own waiting.
            while not self._try_lock(connection, creating):
                connection.rollback()
                if (polls := polls + 1) == _QUIET_POLLS:
                    if not patient:
                        raise StoreError("Another command is writing to the store; try again when it ends.")
                    log.info("Waiting for another command to finish writing to the store; Ctrl-C gives up.")
                time.sleep(_POLL_SECONDS)
            yield connection
            connection.commit()

    @contextmanager
    def rehearsing(self) -> Iterator[None]:
        with self.writing() as connection:
            self._rehearsal = connection
            try:
                yield
            finally:
                self._rehearsal = None
                connection.rollback()

    def _try_lock(self, connection: Connection, creating: bool) -> bool:
        if not self._is_sqlite:
            return bool(connection.scalar(select(func.pg_try_advisory_xact_lock(_POSTGRES_LOCK))))
        execute = connection.exec_driver_sql
        execute("PRAGMA busy_timeout = 0")
        try:
            if creating:
                execute("PRAGMA page_size = 16384")
                execute("PRAGMA journal_mode = WAL").close()
            execute("BEGIN IMMEDIATE")
            # Room for a batch and for the key index, all of whose pages every batch touches.
            pages = execute("PRAGMA page_count").scalar_one()
            execute(f"PRAGMA cache_size = {min(2_000 + pages // 20, 16_000)}")
        except OperationalError as error:
            if _sqlite_code(error.orig) != sqlite3.SQLITE_BUSY:
                raise
            return False
        finally:
            execute(f"PRAGMA busy_timeout = {_BUSY_MILLISECONDS}")
        return True

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                try:
                    yield connection
                except (KeyboardInterrupt, Exception) as error:
                    if not _is_interruption(error):
                        raise
                    if not (self._is_sqlite or connection.closed):
                        connection.invalidate()  # psycopg, stopped in mid-batch, cannot even roll back
                    raise KeyboardInterrupt from None
        except (DBAPIError, self._engine.dialect.loaded_dbapi.Error) as error:
            # Not chained: the original quotes the statement's values, and perhaps the URL.
            raise self._explain(getattr(error, "orig", error)) from None

    def _explain(self, error: BaseException) -> StoreError:
        reason = self._address.redact(str(error)).strip().partition("\n")[0]
        if self._is_sqlite:
            advice = _SQLITE_ADVICE.get(_sqlite_code(error), "check the path and its permissions")
        else:
            advice = "check the URL, and that the server is running and has free space"
        return StoreError(f"Cannot use the store {self.label} ({' '.join(reason.split())}); {advice}.")

    def _sqlite(self, path: Path) -> Engine:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            # A write-ahead log needs a writable folder, unless SQLite is told that nothing will change.
            frozen = not os.access(path.resolve().parent, os.W_OK) and not Path(f"{path}-wal").exists()
        except OSError as error:
            raise self._explain(error) from None
        uri = path.as_uri() + ("?immutable=1" if frozen else "")

        def connect() -> sqlite3.Connection:
            # The driver must not begin transactions itself: it would leave reads and DDL outside them.
            return sqlite3.connect(
                uri, timeout=_BUSY_MILLISECONDS / 1000, uri=True, isolation_level=None,
                check_same_thread=False, cached_statements=0,
            )  # fmt: skip

        engine = _engine(self._address.url, creator=connect)
        # On Ctrl-C SQLAlchemy would close without a rollback, and an open cursor would keep the lock.
        event.listen(engine, "handle_error", lambda context: setattr(context, "is_disconnect", False))
        return engine

    def _postgres(self) -> Engine:
        url = self._address.url
        defaults = {"connect_timeout": "10", "client_encoding": "utf8"}
        try:
            return _engine(url.set(query={**defaults, **url.query}), paramstyle="format")
        except ArgumentError:
            raise UsageError(UNREADABLE) from None
        except ImportError:
            raise StoreError(
                'PostgreSQL needs its driver; in the reviewminer folder, run: pip install ".[postgres]"'
            ) from None


def _engine(url: URL, **options: object) -> Engine:
    # Statements that list thousands of ids are never repeated, and would fill any cache with megabytes.
    return create_engine(url, query_cache_size=0, **options)


def _is_interruption(error: BaseException) -> bool:
    """psycopg can trip over Ctrl-C while it cancels a batch, and raise something else."""
    return isinstance(error, KeyboardInterrupt) or isinstance(error.__context__, KeyboardInterrupt)


def _sqlite_code(error: BaseException | None) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
