"""A trend's findings in words."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from reviewminer.messages import counted
from reviewminer.report.wording import listed, percent, signed

if TYPE_CHECKING:
    from reviewminer.api.trends import SiteTrend
    from reviewminer.insights.change import Driver
    from reviewminer.insights.rising import Rising

TOPICS = "Mentioned more, in words that the model does not know to be a complaint:"
DRIVERS_NOTE = "These are associations. They overlap, and need not add up to the change."


def verdict(site: "SiteTrend") -> str:
    change = site.change
    if change is None:
        if not site.reviews:
            return "No review is dated within those days."
        if site.undated == site.reviews:
            return "No review has a date, so there is no trend to show."
        return f"All the dated reviews fall in one {site.by}, so there is no change to judge."
    latest, before = periods(change.latest, site.by), periods(change.before, site.by)
    if change.empty_between:
        before += f" (across a gap of {counted(change.empty_between, site.by)} with no reviews)"
    if change.verdict == "no shared source":
        return f"The reviews of {latest} come from another source than those of {before}: no verdict."
    measure = "average rating" if change.measure == "stars" else "sentiment of the text"
    if change.sources_left_out:
        measure += f" on {listed(change.sources)}"
    elif len(change.sources) > 1:
        measure += ", source for source,"
    if change.verdict == "too few reviews" or change.difference is None:
        return f"There are too few reviews to say whether the {measure} changed in {latest}."
    when = f"in {latest}, against {before}"
    if change.verdict == "within chance":
        return f"The {measure} shows no clear change {when}: {signed(change.difference)} is within chance."
    moved = f"{'rose' if change.difference > 0 else 'fell'} by {abs(change.difference):.2f} stars"
    return f"The {measure} {moved} {when}: a real change."


def caveats(site: "SiteTrend") -> list[str]:
    said = []
    if change := site.change:
        if len(change.latest) > 1:
            said.append(f"The last {site.by} has too few reviews to be judged alone.")
        if change.interval:
            said.append(f"The change's 99% interval is {' to '.join(map(signed, change.interval))}.")
        if len(change.sources) > 1:
            said.append(f"Each source ({listed(change.sources)}) is compared only with itself.")
        if change.sources_left_out:
            said.append(
                f"Left out of it, with too few reviews on one side: {listed(change.sources_left_out)}."
            )
    if 0 < site.undated < site.reviews:
        said.append(f"Not placed in any {site.by}: {counted(site.undated, 'undated review')}.")
    return said


def driver(part: "Driver") -> str:
    shares = f"{percent(part.share_before, decimals=1)} of reviews to {percent(part.share, decimals=1)}"
    return f"from {shares}, {signed(part.stars_effect)} stars"


def rising_scope(site: "SiteTrend", found: bool) -> str:
    test = site.rising_test
    if test is None:
        return ""
    if not test.reviews:
        return "Rising complaints were not looked for: no source has readable text both lately and earlier."
    latest = f"{periods(test.latest, site.by)} ({counted(test.reviews, 'text')})"
    earlier = f"{periods(test.earlier, site.by)} ({test.reviews_before:,})"
    opening = "Rising or new complaints in" if found else "No complaint is clearly more common in"
    return f"{opening} {latest}{', against' if found else ' than in'} {earlier}{':' if found else '.'}"


def growth(complaint: "Rising") -> str:
    before = percent(complaint.share_before, decimals=1) if complaint.reviews_before else "none"
    return f"{percent(complaint.share, decimals=1)} of reviews ({complaint.reviews:,}), up from {before}"


def periods(names: Sequence[str], by: str) -> str:
    first, last = names[0], names[-1]
    if by == "month":
        first, last = (f"{datetime.strptime(name, '%Y-%m'):%B %Y}" for name in (first, last))
        first = first.removesuffix(last[-len(" YYYY") :])
    weeks = "" if by != "week" else "the week of " if len(names) == 1 else "the weeks of "
    return weeks + (last if len(names) == 1 else f"{first} to {last}")
