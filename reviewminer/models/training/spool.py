"""Arrays parked in a temporary file, so that a corpus may be larger than memory."""

import os
import tempfile
import threading
from typing import Any

from numpy.typing import NDArray

from reviewminer.errors import ModelError

_IN_MEMORY_BYTES = 16 << 20


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115 - closed by `close`
        self._lock = threading.Lock()

    def put(self, array: NDArray[Any], over: int | None = None) -> int:
        """Write at the end, or over an offset given earlier. Returns the offset to read it back from."""
        try:
            with self._lock:
                offset = self._file.seek(0, os.SEEK_END) if over is None else self._file.seek(over)
                self._file.write(array.data)
                self._file.flush()
        except OSError as error:
            raise ModelError(
                f"Training needs temporary space in {tempfile.gettempdir()} ({error.strerror});"
                " free some, or point TMPDIR at a larger disk."
            ) from error
        return offset

    def fill(self, array: NDArray[Any], offset: int) -> None:
        with self._lock:
            self._file.seek(offset)
            self._file.readinto(array.data)

    def close(self) -> None:
        self._file.close()
