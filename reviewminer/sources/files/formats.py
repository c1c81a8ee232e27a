"""Telling a file's format from its content, whatever it is called."""

import re
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from reviewminer.sources import limits
from reviewminer.sources.files.amazon import SNAP_KEY, SQLITE_MAGIC, read_kaggle_database, read_snap
from reviewminer.sources.files.delimited import read_delimited
from reviewminer.sources.files.json_files import read_json, without_comments
from reviewminer.sources.files.parquet import read_parquet
from reviewminer.sources.files.streams import Stream
from reviewminer.sources.files.table import UNDECODABLE, NotReviews, Table

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(r'\{\s*["}]|\[\s*(?:[{\[\]"]|null|\d+\s*,)')
_PAGE = re.compile(
    r"<(?:!doctype|!--|\?xml|(?:html|head|body|meta|script|div|title|main|section|article)\b)", re.I
)
_NOT_TEXT = re.compile(f"[\x00-\x08\x0e-\x1a{UNDECODABLE}]")
_OPENING_BYTES = 4_096
_SUPPORTED = "give a CSV, TSV, xlsx, JSON or Parquet file, or a saved page"


def is_page(stream: Stream) -> bool:
    return not _is_known_binary(stream) and (is_page_archive(stream) or bool(_PAGE.match(_opening(stream))))


def is_page_archive(stream: Stream) -> bool:
    return stream.head.startswith((b"From: <Saved by", b"MIME-Version:"))


def read_tables(path: Path, stream: Stream, asked_for: Collection[str]) -> list[Table]:
    """`asked_for` holds the headers that the user named."""
    if stream.head.startswith(_WORKBOOKS):
        from reviewminer.sources.files.workbook import read_workbook

        return list(read_workbook(stream.whole(limits.WHOLE_FILE_BYTES), asked_for))
    if _is_known_binary(stream):
        with _on_disk(path, stream) as plain:
            return [read_parquet(plain) if stream.head.startswith(b"PAR1") else read_kaggle_database(plain)]
    opening = _opening(stream)
    if not opening:
        raise NotReviews(f"It is empty; {_SUPPORTED}.")
    if len(_NOT_TEXT.findall(opening)) > 3 + len(opening) / 20 or opening.startswith("%PDF"):
        raise NotReviews(f"It is not in a format that holds reviews; {_SUPPORTED}.")
    if _JSON.match(without_comments(opening).lstrip()):
        return [read_json(stream)]
    return [read_snap(stream) if SNAP_KEY.match(opening) else read_delimited(stream, asked_for)]


def _is_known_binary(stream: Stream) -> bool:
    return stream.head.startswith((SQLITE_MAGIC, b"PAR1", *_WORKBOOKS))


def _opening(stream: Stream) -> str:
    return stream.decode(stream.head[:_OPENING_BYTES]).lstrip()


@contextmanager
def _on_disk(path: Path, stream: Stream) -> Iterator[Path]:
    """SQLite and Parquet are read out of order, which a pipe or gzip does not allow."""
    if path.is_file() and not stream.gzipped:
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        with (copy := Path(folder, "unzipped")).open("wb") as file:
            file.writelines(stream.blocks())
        yield copy
