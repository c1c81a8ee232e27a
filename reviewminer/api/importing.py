"""Importing export files and saved pages."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from reviewminer.api.workspace import Workspace
from reviewminer.errors import SourceError, UsageError
from reviewminer.messages import counted, progress
from reviewminer.reviews.outcome import Outcome, Tally
from reviewminer.reviews.sites import site_name
from reviewminer.sources.files.layouts import source_name
from reviewminer.sources.files.mapping import ColumnNotFound, checked_choices
from reviewminer.sources.files.reading import Reading, files_under, read_file
from reviewminer.sources.files.scale import typed_scale
from reviewminer.sources.files.streams import check_encoding
from reviewminer.sources.files.survey import Settings
from reviewminer.sources.files.table import NotReviews, Rejection
from reviewminer.store.store import Run, Store

PathLike = str | os.PathLike[str]
_FAILURES_QUOTED = 10


@dataclass(frozen=True)
class ImportedFile:
    """A file, a saved page or one sheet of a workbook."""

    path: Path
    sheet: str | None
    run: int | None  # None in a dry run
    outcome: Outcome
    columns: dict[str, str]  # the column chosen for each field
    unused: tuple[str, ...]
    sites: dict[str, int]  # reviews read for each
    named_after_file: bool  # nothing named the site of some or all of them
    sources: tuple[str, ...]
    tally: Tally
    rejected: int
    rejections: tuple[Rejection, ...]  # the first thousand
    cut_short: str | None
    notes: tuple[str, ...]


@dataclass(frozen=True)
class UnreadFile:
    path: Path
    reason: str


@dataclass(frozen=True)
class ImportResult:
    files: tuple[ImportedFile, ...]
    failed: tuple[UnreadFile, ...]
    skipped: tuple[UnreadFile, ...]  # in a folder, and not reviews
    tally: Tally
    rejected: int
    complete: bool
    dry_run: bool


def import_reviews(
    paths: PathLike | Sequence[PathLike],
    *,
    site: str | None = None,
    source: str | None = None,
    columns: Mapping[str, str | int | None] | None = None,
    day_first: bool | None = None,
    scale: str | float | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
    workspace: Workspace | None = None,
) -> ImportResult:
    """Read files and folders into the store. Raises if nothing could be read; otherwise see `complete`.

    `columns` gives a field its header, its position from 1, or None to leave it out.
    """
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    if not given or "" in given:
        raise UsageError("There is no path to import; name a file or a folder.")
    if encoding is not None:
        check_encoding(encoding)
    settings = Settings(
        site=None if site is None else site_name(site),
        source=source and source_name(source),
        columns=checked_choices(columns or {}),
        day_first=day_first,
        scale=None if scale is None else typed_scale(scale),
        encoding=encoding,
    )
    with (workspace or Workspace()).open_store() as store, ExitStack() as rehearsal:
        if dry_run:
            rehearsal.enter_context(store.rehearsal())
        importer = _Importer(store, settings, dry_run)
        for path in given:
            importer.take(Path(path).expanduser())
        return importer.result()


class _Importer:
    def __init__(self, store: Store, settings: Settings, dry_run: bool) -> None:
        self._store, self._settings, self._dry_run = store, settings, dry_run
        self._files: list[ImportedFile] = []
        self._failed: list[UnreadFile] = []
        self._skipped: list[UnreadFile] = []
        self._misused = False

    def take(self, path: Path) -> None:
        if not os.path.isdir(path):  # noqa: PTH112  (Path.is_dir raises where it may not look)
            self._take_file(path, in_folder=False)
            return
        before = len(self._files), len(self._failed)
        for file, reason in files_under(path):
            if reason:
                self._skipped.append(UnreadFile(file, reason))
            else:
                self._take_file(file, in_folder=True)
        if before == (len(self._files), len(self._failed)):
            self._failed.append(
                UnreadFile(path, "No file in it holds reviews; import one by name to see why.")
            )

    def result(self) -> ImportResult:
        if not self._files:
            lines = [f"{file.path}: {file.reason}" for file in self._failed[:_FAILURES_QUOTED]]
            if more := len(self._failed) - len(lines):
                lines.append(f"{counted(more, 'more file')} could not be read either.")
            raise (UsageError if self._misused else SourceError)("\n".join(lines))
        whole = (Outcome.COMPLETE, Outcome.NO_REVIEWS)
        return ImportResult(
            files=tuple(self._files),
            failed=tuple(self._failed),
            skipped=tuple(self._skipped),
            tally=sum((file.tally for file in self._files), Tally()),
            rejected=sum(file.rejected for file in self._files),
            complete=not self._failed and all(file.outcome in whole for file in self._files),
            dry_run=self._dry_run,
        )

    def _take_file(self, path: Path, in_folder: bool) -> None:
        with ExitStack() as reading:
            try:
                readings = reading.enter_context(read_file(path, self._settings))
            except (SourceError, ColumnNotFound) as error:
                if in_folder and isinstance(error, NotReviews):
                    self._skipped.append(UnreadFile(path, str(error)))
                    return
                self._misused |= isinstance(error, ColumnNotFound)
                with self._run(path) as run:
                    outcome = Outcome.NOT_RECOGNISED if isinstance(error, NotReviews) else Outcome.FAILED
                    self._fail(run, path, outcome, str(error))
                return
            # One run for all of a workbook's sheets: short anonymous reviews are numbered within a run.
            with self._run(path) as run:
                self._finish(run, path, [self._store_reading(run, path, reading) for reading in readings])

    def _run(self, path: Path) -> Run:
        return self._store.run("import", str(path), self._settings.site, self._settings.source)

    def _store_reading(self, run: Run, path: Path, reading: Reading) -> ImportedFile:
        tally = Tally()
        sources: set[str] = set()
        sites: Counter[str] = Counter()
        for batch in reading.batches():
            tally += run.add(batch)
            sites.update(dict(batch["site"].value_counts().sort("site").iter_rows()))
            sources.update(batch["source"].unique())
            progress.info("%s: %s", counted(tally.total, "review"), path.name)
        rejected, rejections = reading.rejections()
        return ImportedFile(
            path=path,
            sheet=reading.sheet,
            run=None if self._dry_run else run.id,
            outcome=_outcome(tally, rejected, reading.cut_short),
            columns=reading.columns,
            unused=tuple(reading.unused),
            sites=dict(sites.most_common()),
            named_after_file=reading.named_after_file,
            sources=tuple(sorted(sources)),
            tally=tally,
            rejected=rejected,
            rejections=tuple(rejections),
            cut_short=reading.cut_short,
            notes=tuple(reading.notes),
        )

    def _finish(self, run: Run, path: Path, parts: list[ImportedFile]) -> None:
        rejected = sum(part.rejected for part in parts)
        if rejected and not run.tally.total:
            first = next(rejection for part in parts for rejection in part.rejections)
            reason = (
                f"Every review was rejected ({first}); mend the file, or choose its columns with --column."
            )
            self._fail(run, path, Outcome.FAILED, reason)
            return
        cut_short = parts[0].cut_short
        run.finish(
            _outcome(run.tally, rejected, cut_short),
            cut_short or (f"{rejected:,} rejected" if rejected else ""),
        )
        self._files += parts

    def _fail(self, run: Run, path: Path, outcome: Outcome, reason: str) -> None:
        run.finish(outcome, reason)
        self._failed.append(UnreadFile(path, reason))


def _outcome(tally: Tally, rejected: int, cut_short: str | None) -> Outcome:
    if cut_short:
        return Outcome.STOPPED_EARLY
    if rejected:
        return Outcome.ROWS_REJECTED
    return Outcome.COMPLETE if tally.total else Outcome.NO_REVIEWS
