"""One scrape or import: its transactions, and the record of how it ended."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Literal, Self

import polars as pl
from sqlalchemy import Connection, select

from reviewminer.errors import ReviewminerError, StoreError
from reviewminer.reviews.outcome import Outcome, Tally
from reviewminer.store import bulk
from reviewminer.store.clues import ClueIndex
from reviewminer.store.database import Database
from reviewminer.store.deliveries import Met
from reviewminer.store.intake import Intake, with_listings
from reviewminer.store.summaries import run_records
from reviewminer.store.tables import listings, reviews, run_sites, runs

RunKind = Literal["scrape", "import"]

# Each commit rewrites the key index pages it touched, which is most of them, so steps grow with the run.
_SMALLEST_STEP = 100_000
_STEP_SHARE = 4


class Run:
    """The tally is committed together with the reviews it counts, so after any fault the two agree."""

    def __init__(
        self,
        database: Database,
        clues: ClueIndex,
        kind: RunKind,
        target: str,
        site: str | None,
        source: str | None,
    ) -> None:
        self._database = database
        self._clues = clues
        self._live = kind == "scrape"
        self._transaction = ExitStack()
        self._connection: Connection | None = None
        self._in_step = False
        self._patient = True
        self._sites: set[str] = set()
        self._finished = False
        self.tally = self._committed = Tally()
        started = _now()
        with database.writing() as connection:
            [self.id] = bulk.take_ids(connection, "run")
            self._last_earlier_review = bulk.last_id(connection, "review")
            record = {"id": self.id, "kind": kind, "target": _storable(target), "source": source}
            state = {"started": started, "outcome": Outcome.UNFINISHED.value, "detail": ""}
            connection.execute(runs.insert().values(record | state | asdict(self.tally)))
            self._note_sites(connection, {site} if site else set())
        self._record = runs.update().where(runs.c.id == self.id)
        self._met = Met(self.id)
        self._intake = Intake(self._met, clues, started, live=self._live)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._finished:
            return
        if error is None:
            self.finish(Outcome.COMPLETE)
            return
        # With a full disk or another writer in the way, the run stays unfinished: the error must be told now.
        self._patient = False
        with suppress(StoreError):
            outcome = Outcome.FAILED if isinstance(error, Exception) else Outcome.INTERRUPTED
            self.finish(outcome, str(error) if isinstance(error, ReviewminerError) else "")

    def add(self, batch: pl.DataFrame) -> Tally:
        """Store a conformed batch in which every review has a site."""
        if batch["site"].has_nulls():
            raise ValueError("every review needs a site")
        added = Tally()
        with self._step() as connection:
            self._note_sites(connection, set(batch["site"].unique()))
            for part in batch.iter_slices(bulk.BATCH_SIZE):
                added += self._intake.add(connection, part)
            self.tally += added
            connection.execute(self._record.values(asdict(self.tally)))
        return added

    def state_total(self, site: str, source: str, total: int) -> None:
        """Record how many reviews the listing says it has."""
        if not 0 <= total < 2**53:  # a page can claim anything
            return
        with self._step() as connection:
            self._note_sites(connection, {site})
            listing = with_listings(connection, pl.DataFrame({"site": site, "source": source}))
            bulk.update(connection, listings, listing.select(id="listing_id", stated_total=pl.lit(total)))

    def mark_vanished(self, site: str, source: str) -> int:
        """After a whole walk, mark the listing's reviews that it did not meet; count the newly marked."""
        with self._step() as connection:
            present = select(reviews.c.id).where(
                reviews.c.listing_id.in_(select(listings.c.id).filter_by(site=site, source=source)),
                reviews.c.vanished.is_(None),
                reviews.c.id <= self._last_earlier_review,
            )
            ids = bulk.fetch(connection, present)["id"]
            missed = ids.filter(~self._met.has(ids))
            bulk.update(connection, reviews, missed.to_frame().with_columns(vanished=_now()))
        return len(missed)

    def finish(self, outcome: Outcome, detail: str = "") -> None:
        if self.tally.updated or self.tally.matched:  # those reviews may now give other clues
            self._clues.clear()
        with self._step(commit=True) as connection:
            ending = {"outcome": outcome.value, "detail": _storable(detail), "finished": _now()}
            connection.execute(self._record.values(ending))
        self._finished = True

    @contextmanager
    def _step(self, *, commit: bool = False) -> Iterator[Connection]:
        """A piece of work in the open transaction. If it fails, all that is uncommitted is undone."""
        if self._in_step and self._connection:
            # Polars can deliver one Ctrl-C twice, the second cutting the last step's clean-up short.
            self._connection.close()
            self._transaction, self._connection = ExitStack(), None
        self._in_step = True
        try:
            yield self._connection or self._begin()
            step = max(_SMALLEST_STEP, self._committed.total // _STEP_SHARE)
            if commit or self._live or self.tally.total - self._committed.total >= step:
                self._transaction.close()
                self._connection, self._committed = None, self.tally
            self._in_step = False
        except BaseException:
            self.tally = self._committed
            self._transaction.__exit__(*sys.exc_info())
            raise

    def _begin(self) -> Connection:
        connection = self._transaction.enter_context(self._database.writing(patient=self._patient))
        self._connection = connection
        records = run_records(connection, runs.c.id == self.id)
        if not records:
            raise StoreError("Another command removed what this one was adding; run it again.")
        # Read back, because an interrupted commit may or may not have happened.
        self.tally = self._committed = records[0].tally
        self._sites = set(records[0].sites)
        return connection

    def _note_sites(self, connection: Connection, sites: set[str]) -> None:
        for site in sorted(sites - self._sites):
            connection.execute(run_sites.insert().values(run_id=self.id, site=site))
        self._sites |= sites


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)


def _storable(text: str) -> str:
    """A file's name need not be valid Unicode, and PostgreSQL cannot store NUL."""
    return text.encode(errors="replace").decode().replace("\0", "")
