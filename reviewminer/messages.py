"""Messages and progress go through `logging`, so the library never prints."""

import logging
import re

log = logging.getLogger("reviewminer")
progress = log.getChild("progress")
"""Each record replaces the one before: the command line redraws a single line."""

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""Escape sequences and direction overrides, with which a review could command a terminal or garble a page."""


def printable(text: str) -> str:
    return CONTROLS.sub("", text)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
