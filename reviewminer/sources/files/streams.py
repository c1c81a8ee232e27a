"""A file's bytes, unzipped if need be, and its text."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from typing import IO

from reviewminer.errors import SourceError, UsageError
from reviewminer.sources import limits
from reviewminer.sources.files.table import UNDECODABLE, CutShort

_BLOCK_BYTES = 1 << 20
_PIECE_BYTES = 1 << 18
_ENCODING_SAMPLE_LINES = 2_000

codecs.register_error("reviewminer.mark", lambda error: (UNDECODABLE, error.end))


class Stream:
    """Can be read from its start any number of times."""

    def __init__(self, file: IO[bytes], encoding: str | None = None) -> None:
        self.file = file
        self._size = file.seek(0, io.SEEK_END)
        file.seek(0)
        self.gzipped = file.read(2) == b"\x1f\x8b"
        self._encoding = encoding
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

    @property
    def encoding(self) -> str:
        self._encoding = self._encoding or self._detected_encoding()
        return self._encoding

    def _detected_encoding(self) -> str:
        sample = self.head
        wide = (
            sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            or sample.count(0) > len(sample) / 10
        )
        if not wide:
            lines = self._lines_beyond_ascii()
            # One stray byte is one bad row, not a reason to read every other row as Windows-1252.
            if 2 * sum(line.decode(errors="ignore").encode() == line for line in lines) >= len(lines):
                return "utf-8"
            sample = b"\n".join(lines)
        import chardet

        guesses = chardet.detect_all(
            sample, ignore_threshold=True, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True
        )
        # A lone "£" or "½" fits several code pages about equally, and this one is by far the commonest.
        found = max(
            guesses, key=lambda guess: guess["confidence"] * (1 + (guess["encoding"] == "Windows-1252"))
        )
        self.guessed = None if wide else found["encoding"]
        return found["encoding"] or "utf-8"

    def _lines_beyond_ascii(self) -> list[bytes]:
        """Only these say anything about the encoding, and the first may come very late."""
        lines: list[bytes] = []
        try:
            for block in self.blocks():
                if not block.isascii():
                    lines += (line for line in block.splitlines() if not line.isascii())
                if len(lines) >= _ENCODING_SAMPLE_LINES:
                    break
        except CutShort:
            pass  # reported when the rows are read
        return lines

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
