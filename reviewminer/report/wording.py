"""Figures and findings in words, the same in the terminal and on the page."""

from collections.abc import Iterable
from datetime import date
from typing import Protocol

from reviewminer.messages import counted

UNKNOWN = "-"
_MANY_UNSCORED = 0.02


class Scored(Protocol):
    @property
    def reviews(self) -> int: ...
    @property
    def unscored(self) -> int: ...
    @property
    def trained_on(self) -> int: ...


def stars(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:.2f}"


def signed(value: float) -> str:
    return f"{value:+z.2f}".replace("-", "−")


def interval(ends: tuple[float, float] | None) -> str:
    return UNKNOWN if ends is None else f"{ends[0]:.2f}–{ends[1]:.2f}"


def percent(part: float | None, whole: float = 1, decimals: int = 0) -> str:
    """Never rounds a few to none, or nearly all to all."""
    if part is None or not whole:
        return UNKNOWN
    share, step = part / whole, 0.01 / 10**decimals
    sign = "<" if 0 < share <= step / 2 else ">" if 1 - step / 2 <= share < 1 else ""
    return f"{sign}{min(max(share, step), 1 - step) if sign else share:.{decimals}%}"


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def days(first: date | None, last: date | None) -> str:
    return "no dates" if first is None else str(first) if first == last else f"{first} to {last}"


def model_note(model: str, groups: Iterable[Scored], *, advise: bool = True) -> str:
    """Names the model, what it trained on and what it could not read."""
    counts = [(group.reviews, group.trained_on, group.unscored) for group in groups]
    reviews, trained_on, unscored = map(sum, zip(*counts, strict=True))
    share = percent(trained_on, reviews) if trained_on else "none"
    said = f"Text scored by the {model} model, which trained on {share} of these reviews."
    if unscored:
        said += f" Unscored: {counted(unscored, 'review')} with no text, or too few words the model knows."
    if advise and any(unread > _MANY_UNSCORED * whole for whole, _, unread in counts):
        said += " For another language, train on rated reviews in that language, or use --model transformer."
    return said
