"""Writing a file so that a crash or a full disk leaves the old one as it was."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from reviewminer.errors import ReviewminerError


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    # Such as /dev/stdout, which may lead to a log file that must be neither replaced nor emptied.
    if path.is_char_device() or path.is_fifo() or path.parent.as_posix() in ("/dev", "/dev/fd"):
        with path.open("ab") as file:
            yield file
        return
    target = path.resolve()
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        _remove_abandoned(target)
        with partial.open("wb") as file:
            if target.is_file():
                partial.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        reason = error.strerror or error
        raise ReviewminerError(
            f"Cannot write {path} ({reason}); check the folder and its free space."
        ) from error
    finally:
        if partial.exists():
            partial.unlink()


def _remove_abandoned(target: Path) -> None:
    """Partial files left by killed processes, which nightly runs would otherwise pile up."""
    for partial in target.parent.glob(f".{glob.escape(target.name)}.*.partial"):
        with suppress(ValueError, PermissionError):
            try:
                if os.name == "posix":  # elsewhere this call would end the process
                    os.kill(int(partial.suffixes[-2][1:]), 0)
            except ProcessLookupError:
                partial.unlink(missing_ok=True)
