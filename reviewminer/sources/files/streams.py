"""A file's bytes, unzipped if need be, and its text."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import IO

import chardet

from reviewminer.errors import SourceError, UsageError
from reviewminer.sources import limits
from reviewminer.sources.files.table import UNDECODABLE, CutShort

_BLOCK_BYTES = 1 << 20
_PIECE_BYTES = 1 << 18
# What spreadsheets save as.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "gb18030"]
_ENCODINGS += [f"cp{page}" for page in range(1250, 1257)]
# A dash, curly quote, accented letter or emoji.
_PLAINLY_UTF8 = re.compile(rb"[ -~](?:\xe2\x80[\x90-\xa6]|\xc3[\xa0-\xbc]|\xf0\x9f..)[ -~\r\n]")

codecs.register_error("reviewminer.mark", lambda error: (UNDECODABLE, error.end))


class Stream:
    """Can be read from its start any number of times."""

    def __init__(self, file: IO[bytes], encoding: str | None = None) -> None:
        self.file = file
        self._size = file.seek(0, io.SEEK_END)
        file.seek(0)
        self.gzipped = file.read(2) == b"\x1f\x8b"
        self._named_encoding = encoding
        self.guessed: str | None = None  # an encoding that only the bytes' statistics point to
        self.head = next(self.blocks(), b"")

    def blocks(self) -> Iterator[bytes]:
        self.file.seek(0)
        if self.gzipped:
            return self._unzipped()
        return iter(lambda: self.file.read(_BLOCK_BYTES), b"")

    def whole(self, limit: int) -> bytes:
        content = bytearray()
        for block in self.blocks():
            content += block
            if max(len(content), self._size) > limit:
                raise SourceError(
                    f"It is over the limit of {limit // 10**6:,} MB for its format;"
                    " split it or save it as CSV."
                )
        return bytes(content)

    def decode(self, content: bytes) -> str:
        return content.decode(self.encoding, "reviewminer.mark").lstrip("\ufeff")

    def texts(self) -> Iterator[str]:
        """The text, in blocks of whole lines."""
        decoder = codecs.getincrementaldecoder(self.encoding)("reviewminer.mark")
        rest, at_start = "", True
        for block in self.blocks():
            text = rest + decoder.decode(block)
            if at_start:
                text, at_start = text.lstrip("\ufeff"), False
            # A final "\r" may be half of a line end.
            end = text.rfind("\n") + 1 or text.rfind("\r", 0, -1) + 1
            rest = text[end:]
            if len(rest) > limits.LINE_CHARACTERS:
                raise SourceError(
                    f"It has a line of over {limits.LINE_CHARACTERS:,} characters;"
                    " check that it is an export of reviews."
                )
            if end:
                yield text[:end]
        if rest := rest + decoder.decode(b"", final=True):
            yield rest

    @cached_property
    def encoding(self) -> str:
        if self._named_encoding:
            return self._named_encoding
        sample = self.head
        with suppress(CutShort):  # reported when the rows are read
            sample = next((block for block in self.blocks() if not block.isascii()), sample)
        found = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=2 * _BLOCK_BYTES)["encoding"]
        if found and not found.lower().startswith("utf") and not sample.isascii():
            if _PLAINLY_UTF8.search(sample):  # one stray byte would otherwise garble every row
                raise SourceError(
                    "It mixes UTF-8 with another encoding; give --encoding utf-8 to read its UTF-8 rows."
                )
            self.guessed = found
        return found or "utf-8"

    def _unzipped(self) -> Iterator[bytes]:
        block, total = bytearray(), 0
        try:
            with gzip.GzipFile(fileobj=self.file, mode="rb") as file:
                while piece := file.read1(_PIECE_BYTES):
                    block += piece
                    total += len(piece)
                    _check_expansion(total, self.file.tell())
                    if len(block) >= _BLOCK_BYTES:
                        yield bytes(block)
                        block.clear()
        except EOFError:
            if block:
                yield bytes(block)
            raise CutShort("It is cut short; download or copy it again.") from None
        except (gzip.BadGzipFile, zlib.error) as error:
            raise SourceError(f"Its gzip data is damaged ({error}); download or copy it again.") from error
        if block:
            yield bytes(block)


def check_encoding(name: str) -> None:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise UsageError(f"{name!r} is not an encoding; give one such as utf-8 or windows-1252.") from None


def _check_expansion(unzipped: int, zipped: int) -> None:
    if unzipped > min(
        limits.DECOMPRESSED_BYTES, max(limits.RATIO_FREE_BYTES, limits.COMPRESSION_RATIO * zipped)
    ):
        raise SourceError(
            f"It unzips past the limit of {limits.COMPRESSION_RATIO} times its size or"
            f" {limits.DECOMPRESSED_BYTES // 10**9} GB; if it really holds reviews, unzip it first."
        )
