"""The findings in a few plain sentences."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

from reviewminer.messages import counted
from reviewminer.report import trend_wording
from reviewminer.report.wording import listed, percent, stars

if TYPE_CHECKING:
    from reviewminer.api.findings import SiteFindings
    from reviewminer.insights.summary import SiteSentiment
    from reviewminer.insights.themes import MeasuredTheme
    from reviewminer.store.store import SiteSummary

_FEW = 30
_STALE_DAYS, _MONTH_DAYS = 92, 30.44


def by_effect(themes: Sequence["MeasuredTheme"], sign: int) -> list["MeasuredTheme"]:
    """The furthest in that direction first. Themes whose effect is unknown keep their order."""
    return sorted(themes, key=lambda theme: -sign * (theme.stars_effect or 0))


def headlines(site: "SiteFindings") -> dict[str, str]:
    """By subject."""
    said = {"Rating": _standing(site.sentiment)}
    if complaints := by_effect(site.themes.complaints, -1):
        said["Complaints"] = _complaints(complaints)
    elif site.sentiment.scored:
        said["Complaints"] = "No complaint comes up again and again."
    if praise := site.themes.praise:
        most = sorted(praise, key=lambda theme: -theme.reviews)[:2]
        said["Praise"] = f"Customers most often praise {listed(map(_with_share, most))}."
    (trend,) = site.trend.sites
    if site.trend.periods:
        said["Trend"] = trend_wording.verdict(trend)
    if (rising := [each for each in site.trend.rising if each.complaint]) and trend.rising_test:
        first, when = rising[0], trend_wording.periods(trend.rising_test.latest, trend.by)
        opening = f"A {'new' if first.new else 'rising'} complaint in {when}"
        others = f" {counted(len(rising) - 1, 'other is', 'others are')} rising too." if rising[1:] else ""
        said["Watch"] = f"{opening}: “{first.label}”, in {trend_wording.growth(first)}.{others}"
    return said


def _standing(site: "SiteSentiment") -> str:
    said = "No review has stars."
    if site.rated:
        said = f"The average is {stars(site.mean_stars)} stars out of 5, from {counted(site.rated, 'rating')}"
        said += ", which is too few to be sure of." if site.rated < _FEW else "."
    if not site.scored:
        return f"{said} There is no text that the model can read."
    positive, negative = (percent(count, site.scored) for count in (site.positive, site.negative))
    read = f"the {counted(site.scored, 'review')} that the model can read," if site.unscored else "reviews"
    return f"{said} The text is positive in {positive} of {read} and negative in {negative}."


def _complaints(ranked: Sequence["MeasuredTheme"]) -> str:
    first, others = ranked[0], [_with_share(theme) for theme in ranked[1:3]]
    said = f"“{first.label}”, in {percent(first.share)} of reviews"
    if first.stars_effect and first.interval and first.interval[1] < 0:
        said = f"The costliest is {said}, which pull the average down by {stars(-first.stars_effect)} stars"
    else:
        said = f"The biggest is {said}"
    return f"{said}. Next come{'s' * (len(others) == 1)} {listed(others)}." if others else f"{said}."


def _with_share(theme: "MeasuredTheme") -> str:
    return f"“{theme.label}” ({percent(theme.share)})"


def data_notes(site: "SiteSentiment", stored: "SiteSummary", today: date) -> list[str]:
    """What is old or missing."""
    gaps = {
        "undated": site.undated,
        "without stars": site.reviews - site.rated,
        "with no text that the model can read": site.unscored,
        "no longer on the site": stored.vanished,
    }
    said = []
    if counts := [f"{count:,} {gap}" for gap, count in gaps.items() if count]:
        said.append(f"Among them: {listed(counts)}.")
    if stored.last_date and (age := (today - stored.last_date).days) > _STALE_DAYS:
        said.append(f"The newest review stored is {int(age / _MONTH_DAYS):,} months old.")
    if stored.stated_total is None:
        said.append("The source states no total, so reviews may be missing.")
    else:
        said.append(
            f"{stored.stored_of_stated:,} stored of the {stored.stated_total:,} that the site states."
        )
    return said
