"""A review's own words, short enough to show."""

import datetime
import textwrap
from dataclasses import dataclass

LONGEST_QUOTE = 150  # characters


@dataclass(frozen=True)
class Quote:
    text: str
    url: str | None
    rating: float | None
    date: datetime.date | None


def shorten(text: str, longest: int = LONGEST_QUOTE) -> str:
    """On one line, and cut between words if there are any to cut between."""
    text = " ".join(text.split())
    if len(text) <= longest:
        return text
    return textwrap.wrap(text[: longest + 1], longest - 1, break_on_hyphens=False)[0] + "…"
