"""Merging another version of a review into the stored one. Only reviews that differ come here."""

import re
from collections.abc import Collection
from datetime import datetime, time
from itertools import product
from typing import Any

from xxhash import xxh3_64_intdigest

from reviewminer.store.clues import CUT_MARK
from reviewminer.store.matching import VAGUE_SOURCES

Review = dict[str, Any]

_WORDING = ("rating", "title", "text")  # edited together, by the author
_DETAILS = ("product", "date", "edited", "author", "url", "helpful", "verified", "reply", "replied")
FIELDS = (*_WORDING, *_DETAILS)
_IDENTITY = ("key", "listing_id", "source", "source_id")


def edited(stored: Review, arrival: Review, superseded: set[int], *, live: bool) -> Review:
    """The review after meeting a version of itself. `superseded` gains whatever lost."""
    merged = _merge(stored, arrival, FIELDS if live else _newer_fields(stored, arrival, superseded))
    superseded |= _replaced(stored, merged) | _replaced(arrival, merged)
    return merged


def _newer_fields(stored: Review, arrival: Review, superseded: set[int]) -> Collection[str]:
    outdated = {n for n in _conflicts(stored, arrival, _DETAILS) if _digest([n, arrival[n]]) in superseded}
    when, stored_when = _time(arrival), _time(stored)
    if when and stored_when and when != stored_when:
        # Routes may date one review differently; a time already replaced once is not news.
        is_newer = when > stored_when and ("edited" if arrival["edited"] else "date") not in outdated
        return FIELDS if is_newer else ()
    if _conflicts(stored, arrival, _WORDING) and _digest([arrival[n] for n in _WORDING]) in superseded:
        return ()
    # A spreadsheet that flattens line breaks has not edited the review.
    respaced = {n for n in ("title", "text") if (stored[n] or "").split() == (arrival[n] or "").split()}
    return set(FIELDS) - outdated - respaced


def matched(stored: Review, arrival: Review, superseded: set[int], *, live: bool) -> Review:
    """The review after its first arrival by another route. It keeps the better of the two identities."""
    edited_since = arrival["edited"] and arrival["edited"] > (_time(stored) or datetime.max)
    merged = _merge(stored, arrival, FIELDS if live or edited_since else ())
    keeps_an_id = arrival["source_id"] is not None or stored["source_id"] is None
    if keeps_an_id and _standing(arrival) > _standing(stored):
        merged |= {name: arrival[name] for name in _IDENTITY}
    # Neither route, read again, may pass its own wording off as an edit.
    superseded |= _replaced(stored, merged) | _replaced(arrival, merged)
    return merged


def _merge(stored: Review, arrival: Review, winning: Collection[str]) -> Review:
    merged = stored | {
        name: arrival[name]
        for name in FIELDS
        if arrival[name] is not None and (stored[name] is None or name in winning)
    }
    if _conflicts(stored, arrival, ("text",)):
        short, long = sorted((stored["text"], arrival["text"]), key=len)
        if _is_excerpt(short, long):
            merged["text"] = long
    if merged["reply"] is not None:
        merged["replied"] = True
    return merged


def _is_excerpt(short: str, long: str) -> bool:
    opening, cuts = re.subn(CUT_MARK, "", short)
    return cuts > 0 and re.sub(r"\W+", "", long).startswith(re.sub(r"\W+", "", opening))


def _standing(review: Review) -> tuple[int, bool]:
    source = review["source"]
    clarity = VAGUE_SOURCES.index(source) if source in VAGUE_SOURCES else len(VAGUE_SOURCES)
    return clarity, review["source_id"] is not None


def _time(review: Review) -> datetime | None:
    written = review["date"] and datetime.combine(review["date"], time())
    return max(filter(None, (written, review["edited"])), default=None)


def _conflicts(one: Review, other: Review, names: tuple[str, ...]) -> list[str]:
    return [n for n in names if one[n] != other[n] and one[n] is not None and other[n] is not None]


def _replaced(old: Review, new: Review) -> set[int]:
    found = {_digest([name, old[name]]) for name in _conflicts(old, new, _DETAILS)}
    if _conflicts(old, new, _WORDING):
        # An older file may lack any of these columns.
        found.update(_digest(list(values)) for values in product(*({old[n], None} for n in _WORDING)))
    return found


def _digest(values: list[Any]) -> int:
    return xxh3_64_intdigest("\0".join(map(str, values)).encode()) >> 1
