"""The way in: which files a path stands for, and the reviews in each."""

import email
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Protocol

import polars as pl

from reviewminer.errors import SourceError
from reviewminer.reviews.sites import site_of
from reviewminer.sources import limits
from reviewminer.sources.files import formats
from reviewminer.sources.files.conversion import Conversion
from reviewminer.sources.files.mapping import ColumnNotFound
from reviewminer.sources.files.streams import Stream
from reviewminer.sources.files.survey import Settings
from reviewminer.sources.files.table import NotReviews, Rejection

_SUFFIXES = re.compile(
    r"( ?\(\d+\))?(\.(csv|tsv|tab|txt|xls[xmb]?|ods|json|jsonl|ndjson|parquet|sqlite3?|db|m?html?|mht|gz))*$",
    re.I,
)
_PAGE_ASSETS = re.compile(r"(.+)[_-](?:files|Dateien|fichiers|archivos|arquivos|file|bestanden|filer|pliki)")


class Reading(Protocol):
    """A page, a file's table or one sheet. Its notes and rejections are whole once its batches are read."""

    sheet: str | None
    columns: dict[str, str]
    unused: list[str]
    notes: list[str]
    named_after_file: bool
    cut_short: str | None

    def batches(self) -> Iterator[pl.DataFrame]: ...

    def rejections(self) -> tuple[int, list[Rejection]]:
        """How many there were, and the first of them."""


def files_under(folder: Path) -> Iterator[tuple[Path, str | None]]:
    """Each file in order of name, with the reason to pass over it if there is one."""
    entries = sorted(folder.iterdir(), key=_natural_order)
    stems = {entry.stem for entry in entries}
    for entry in entries:
        assets = _PAGE_ASSETS.fullmatch(entry.name)
        if entry.name.startswith((".", "~$", "__MACOSX")):
            continue
        if entry.is_dir() and assets and assets[1] in stems:
            yield entry, "It holds a saved page's pictures and scripts."
        elif entry.is_file():
            yield entry, None
        elif entry.is_dir() and not entry.is_symlink() and os.access(entry, os.R_OK | os.X_OK):
            yield from files_under(entry)
        else:
            yield entry, "It is not a file or folder that can be read."


@contextmanager
def read_file(path: Path, settings: Settings) -> Iterator[list[Reading]]:
    """Raises before giving out any review if the file cannot be read, or could be read in two ways."""
    with ExitStack() as cleanup:
        stream = Stream(_open(path, cleanup), settings.encoding)
        file_site = _site_from_name(path)
        if formats.is_page(stream):
            yield [_SavedPage(stream, settings, file_site)]
            return
        tables = formats.read_tables(path, stream, settings.columns.values())
        readings: list[Reading] = []
        unread: list[tuple[str | None, NotReviews | ColumnNotFound]] = []
        for table in tables:
            cleanup.callback(table.close)
            try:
                readings.append(Conversion(table, settings, file_site))
            except (NotReviews, ColumnNotFound) as error:
                unread.append((table.sheet, error))
        if not readings:
            raise (
                unread[0][1]
                if unread
                else NotReviews("It has no visible sheet; unhide the one with reviews.")
            )
        readings[0].notes += (f"Sheet {sheet!r} was skipped. {error}" for sheet, error in unread)
        if stream.guessed:
            readings[0].notes.append(f"The text was read as {stream.guessed}; --encoding names another.")
        yield readings


class _SavedPage:
    def __init__(self, stream: Stream, settings: Settings, file_site: str) -> None:
        from reviewminer.sources.document import NothingListed, NotRecognised
        from reviewminer.sources.pages import read_page

        self.sheet: str | None = None
        self.cut_short: str | None = None
        self.columns: dict[str, str] = {}
        self.unused: list[str] = []
        self.notes: list[str] = []
        content = stream.whole(limits.WHOLE_FILE_BYTES // 10)
        try:
            page = read_page(*_unpacked(content)) if formats.is_page_archive(stream) else read_page(content)
        except NotRecognised as error:
            raise (error if isinstance(error, NothingListed) else NotReviews(str(error))) from None
        self._rejected = [Rejection(None, reason) for reason in page.rejected]
        self.named_after_file = not settings.site and page.reviews["site"].has_nulls()
        self._reviews = page.reviews.with_columns(
            site=pl.coalesce(pl.lit(settings.site, pl.String), "site", pl.lit(file_site)),
            source=pl.coalesce(pl.lit(settings.source, pl.String), "source"),
        )

    def batches(self) -> Iterator[pl.DataFrame]:
        if self._reviews.height:
            yield self._reviews

    def rejections(self) -> tuple[int, list[Rejection]]:
        return len(self._rejected), self._rejected


def _unpacked(archive: bytes) -> tuple[bytes, str | None]:
    """The page and its address, from what a browser saves as a "single file"."""
    for part in email.message_from_bytes(archive).walk():
        if part.get_content_type() == "text/html" and isinstance(
            page := part.get_payload(decode=True), bytes
        ):
            return page, part.get("Content-Location")
    raise NotReviews("It holds no web page; save the page again as HTML.")


def _open(path: Path, cleanup: ExitStack) -> IO[bytes]:
    try:
        file = cleanup.enter_context(path.open("rb"))
    except FileNotFoundError:
        hint = "`reviewminer scrape` reads addresses" if str(path).startswith("http") else "check the path"
        raise SourceError(f"There is no such file or folder; {hint}.") from None
    except OSError as error:
        raise SourceError(
            f"It cannot be opened ({error.strerror}); check the path and its permissions."
        ) from None
    if file.seekable():
        return file
    copy = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    return copy


def _site_from_name(path: Path) -> str:
    """A second download, "reviews (1).csv", is the same site as the first."""
    return site_of(_SUFFIXES.sub("", path.name)) or "reviews"


def _natural_order(path: Path) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", path.name.lower())]
