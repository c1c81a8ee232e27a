"""Which reviews a command is about: its sites, days and slice, checked once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from difflib import get_close_matches

from sqlalchemy import ColumnElement, Connection, exists, func, select

from reviewminer.errors import StoreError, UsageError
from reviewminer.messages import counted, log
from reviewminer.reviews.sites import site_name
from reviewminer.store.bulk import among, last_id
from reviewminer.store.tables import listings, reviews

Names = str | Sequence[str] | None

_MOST_ROWS = 2**62  # anything larger overflows SQL's integers, and means the same


@dataclass(frozen=True)
class Selection:
    sites: tuple[str, ...]
    since: date | None = None
    until: date | None = None
    skip: int = 0
    limit: int | None = None
    last_id: int | None = None  # so that a second pass does not meet reviews added since the first


def choose(
    connection: Connection,
    label: str,
    sites: Names,
    since: date | None,
    until: date | None,
    skip: int,
    limit: int | None,
) -> Selection:
    if skip < 0 or (limit or 0) < 0:
        raise UsageError("--skip and --limit count reviews; give 0 or more.")
    filled = select(listings.c.site).where(exists().where(reviews.c.listing_id == listings.c.id))
    stored = set(connection.scalars(filled))
    if not stored:
        raise StoreError(
            f"The store {label} has no reviews yet; add some with `reviewminer scrape` or"
            " `reviewminer import`."
        )
    names = resolve_sites(sites, stored)
    limit = limit and min(limit, _MOST_ROWS)
    say_undated(connection, Selection(names, since, until))
    return Selection(names, since, until, min(skip, _MOST_ROWS), limit, last_id(connection, "review"))


def say_undated(connection: Connection, selection: Selection) -> None:
    if selection.since or selection.until:
        any_day = conditions(connection, Selection(selection.sites))
        if undated := connection.scalar(select(func.count()).where(reviews.c.date.is_(None), *any_day)):
            log.info("Choosing by date leaves out %s.", counted(undated, "undated review"))


def site_names(typed: Names) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(site_name, [typed] if isinstance(typed, str) else typed or ())))


def resolve_sites(typed: Names, stored: Collection[str]) -> tuple[str, ...]:
    """The stored names of the sites asked for, or of every site."""
    names = site_names(typed)
    for name in names:
        if name not in stored:
            near = [site for site in sorted(stored) if name in site] or get_close_matches(name, stored)
            advice = f"did you mean {' or '.join(near[:3])}?" if near else "`reviewminer sites` lists them."
            raise StoreError(f"The store has no reviews of a site named {name}; {advice}")
    return names or tuple(sorted(stored))


def parse_period(since: date | str | None, until: date | str | None) -> tuple[date | None, date | None]:
    first, last = parse_day(since, "--since"), parse_day(until, "--until")
    if first and last and first > last:
        raise UsageError(f"--since {first} is after --until {last}; swap them.")
    return first, last


def parse_day(value: date | str | None, option: str) -> date | None:
    if isinstance(value, datetime):
        return value.date()
    if not isinstance(value, str):
        return value
    try:
        return datetime.strptime(value.strip(), "%Y-%m-%d").date()
    except ValueError:
        raise UsageError(f"{option} {value!r} is not a day; write it as YYYY-MM-DD.") from None


def conditions(connection: Connection, selection: Selection) -> list[ColumnElement[bool]]:
    """All of the selection but its skip and limit."""
    wanted = set(selection.sites)
    every = connection.execute(select(listings.c.id, listings.c.site)).all()
    chosen = [listing.id for listing in every if listing.site in wanted]
    where = [among(reviews.c.listing_id, chosen)] if len(chosen) < len(every) else []
    if selection.since:
        where.append(reviews.c.date >= selection.since)
    if selection.until:
        where.append(reviews.c.date <= selection.until)
    if selection.last_id is not None and selection.last_id < last_id(connection, "review"):
        where.append(reviews.c.id <= selection.last_id)
    return where
