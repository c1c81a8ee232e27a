"""Messages and progress go through `logging`, so the library never prints."""

import logging

log = logging.getLogger("reviewminer")
progress = log.getChild("progress")
"""Each record replaces the one before: the command line redraws a single line."""


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
