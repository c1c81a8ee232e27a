"""Choosing the reviews that a report is about."""

from collections.abc import Sequence
from datetime import date

from reviewminer.errors import StoreError
from reviewminer.store.store import Selection, Store


def select_some(
    store: Store, sites: str | Sequence[str] | None, since: date | str | None, until: date | str | None
) -> Selection:
    """As `store.select`, but days that hold no review are an error rather than a page of dashes."""
    selection = store.select(sites, since=since, until=until)
    if (selection.since or selection.until) and not store.count(selection):
        raise StoreError("No review is dated within those days; `reviewminer sites` shows each site's dates.")
    return selection
