"""A comparison's findings in words."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from reviewminer.messages import counted
from reviewminer.report.wording import days, interval, listed, percent, stars

if TYPE_CHECKING:
    from reviewminer.api.comparison import Comparison
    from reviewminer.insights.comparison import Panel

Cell = tuple[str, bool | None]
"""A figure, and whether it is clearly better than all the others, clearly worse, or neither."""

KEY = "▲ clearly better and ▼ clearly worse than every other site, allowing for the number of comparisons."
_MOST_THEMES_NAMED = 3


def title(panel: "Panel") -> str:
    source = "Source not stated" if panel.source == "unknown" else f"On {panel.source}"
    return f"{source}, {days(panel.since, panel.until)}"


def rows(panel: "Panel") -> dict[str, list[tuple[str, list[Cell]]]]:
    """By heading, the table's labelled rows with a cell for each site."""
    better = _extremes(panel)
    sites = panel.sites
    sections: dict[str, list[tuple[str, list[Cell]]]] = {
        "": [
            ("Reviews", [(f"{each.reviews:,}", None) for each in sites]),
            ("Stars", [(stars(each.mean_stars), better.get((each.site, "stars", None))) for each in sites]),
            ("95% interval", [(interval(each.stars_interval), None) for each in sites]),
            (
                "Text sentiment",
                [(stars(each.mean_predicted), better.get((each.site, "text", None))) for each in sites],
            ),
            ("Positive text", [(percent(each.positive, each.scored), None) for each in sites]),
            ("Negative text", [(percent(each.negative, each.scored), None) for each in sites]),
        ]
    }
    for row in panel.themes:
        cells = [
            (f"{percent(row.shares[site])} ({count:,})", better.get((site, row.side, row.label)))
            for site, count in row.reviews.items()
        ]
        sections.setdefault("Praise" if row.side == "praise" else "Complaints", []).append((row.label, cells))
    return sections


def verdicts(panel: "Panel") -> list[str]:
    if len(panel.sites) < 2:
        return []
    if not panel.judged:
        return ["No verdict: there are too few reviews in the period they share."]
    if not panel.verdicts:
        return [f"No clear difference between {listed(panel.judged)}."]
    said, extremes = [], _extremes(panel)
    for site in panel.judged:
        others = [each for each in panel.judged if each != site]
        rivals = others[0] if len(others) == 1 else "all the others"
        # Of two sites, where one is worse is only where the other is better.
        for better in (True,) if len(others) == 1 else (True, False):
            if own := [key[1:] for key, best in extremes.items() if key[0] == site and best == better]:
                way = "better" if better else "worse"
                said.append(f"Where {site} is clearly {way} than {rivals}: {_subjects(own, better)}.")
        beaten = [each.worse for each in panel.verdicts if (each.better, each.measure) == (site, "stars")]
        if 0 < len(beaten) < len(others):
            said.append(f"{site} has clearly higher stars than {listed(beaten)}.")
    return said or ["No site is clearly the best or the worst at anything."]


def headline(panel: "Panel") -> str:
    """Who stands where on stars."""
    ends = {best: key[0] for key, best in _extremes(panel).items() if key[1] == "stars"}
    if len(panel.judged) == 2 and ends:
        said = f"{ends[True]} has clearly higher stars than {ends[False]}"
    elif ends:
        words = {True: "highest", False: "lowest"}
        said = listed(f"{ends[best]} has clearly the {words[best]} stars" for best in words if best in ends)
    else:
        said = "no site has clearly the highest or the lowest stars"
    return f"{title(panel)}: {said}."


def _extremes(panel: "Panel") -> dict[tuple[str, str, str | None], bool]:
    """By site, measure and theme: True where it beats every other site, and False where all beat it."""
    results = Counter(
        (site, each.measure, each.label, site == each.better)
        for each in panel.verdicts
        for site in (each.better, each.worse)
    )
    return {key[:3]: key[3] for key, count in results.items() if count == len(panel.judged) - 1}


def caveats(panel: "Panel") -> list[str]:
    if len(panel.sites) < 2:
        return []
    said = []
    if panel.since is None:
        said.append("These reviews have no dates, so they may come from different years.")
    if panel.source == "unknown":
        said.append("The files named no source, so this holds only if they came from one platform.")
    if left_out := [f"{each.left_out:,} of {each.site}" for each in panel.sites if each.left_out]:
        said.append(f"Reviews outside the shared period, or undated, are left out: {listed(left_out)}.")
    if panel.judged and (few := [each.site for each in panel.sites if each.site not in panel.judged]):
        said.append(f"Too few reviews for a verdict: {listed(few)}.")
    return said


def unmatched(comparison: "Comparison") -> list[str]:
    """Why a site was set against no other."""
    reasons: dict[str, list[str]] = {}
    for site in comparison.sites:
        own = [panel for panel in comparison.panels if site in (each.site for each in panel.sites)]
        sources = {panel.source for panel in own}
        neighbours = [panel for panel in comparison.panels if panel.source in sources and panel not in own]
        if any(len(panel.sites) > 1 for panel in own):
            continue
        if not own:
            reason = "no review is dated within those days"
        elif not neighbours:
            reason = "no source is shared with another site, and platforms rate differently"
        elif any(panel.since for panel in own) and any(panel.since for panel in neighbours):
            reason = "the periods do not overlap"
        else:
            reason = "dated reviews cannot be set against undated ones"
        reasons.setdefault(reason, []).append(site)
    return [f"No verdict on {listed(sites)}: {reason}." for reason, sites in reasons.items()]


def _subjects(own: Sequence[tuple[str, str | None]], better: bool) -> str:
    openings = {
        "stars": "higher stars" if better else "lower stars",
        "text": "happier text" if better else "angrier text",
        "complaint": f"{'fewer' if better else 'more'} complaints about",
        "praise": f"{'more' if better else 'less'} praise for",
    }
    said = []
    for measure, opening in openings.items():
        labels = [f"“{label}”" if label else "" for kind, label in own if kind == measure]
        if len(rest := labels[_MOST_THEMES_NAMED:]) > 1:
            labels[_MOST_THEMES_NAMED:] = [counted(len(rest), "other theme")]
        if labels:
            said.append(f"{opening} {listed(labels)}".strip())
    return "; ".join(said)
