"""How a scrape or an import ended. Failure never looks like success, so each way has its name."""

from dataclasses import astuple, dataclass
from enum import StrEnum


class Outcome(StrEnum):
    COMPLETE = "complete"
    NO_REVIEWS = "no reviews"
    PAGE_LIMIT = "page limit"
    ROWS_REJECTED = "rows rejected"
    STOPPED_EARLY = "stopped early"
    UNKNOWN_BUSINESS = "unknown business"
    BLOCKED = "blocked"
    NOT_RECOGNISED = "not recognised"
    UNREACHABLE = "unreachable"
    FAILED = "failed"
    INTERRUPTED = "interrupted"
    UNFINISHED = "unfinished"  # still running, or killed


@dataclass(frozen=True)
class Tally:
    """What became of the reviews offered to the store. Each falls under exactly one heading."""

    new: int = 0
    updated: int = 0
    known: int = 0
    matched: int = 0  # already stored by another route

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def total(self) -> int:
        return sum(astuple(self))
