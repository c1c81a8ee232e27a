"""`classify`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import reviewminer as rm
from reviewminer.cli import options
from reviewminer.cli.drawing import bar, hanging, heading, note
from reviewminer.cli.output import show, show_json, table
from reviewminer.messages import counted
from reviewminer.report import wording
from reviewminer.report.wording import percent, stars

if TYPE_CHECKING:
    from rich.console import RenderableType

    from reviewminer.api.classification import Classification
    from reviewminer.insights.figures import Figures
    from reviewminer.insights.summary import SiteSentiment

_MOST_IN_FULL = 5
_SENTIMENT_HEADERS = (">Mean", ">Positive", ">Neutral", ">Negative", ">Unscored", ">Trained on")
_BAR_WIDTH = 20
_STAR_COLOURS = ("red", "red", "yellow", "green", "green")


def classify(
    site: options.Sites = None,
    since: options.Since = None,
    until: options.Until = None,
    model: options.Model = None,
    json: options.Json = False,
    db: options.Db = None,
) -> None:
    """Show each site's stars and the sentiment of its text, and rank the sites.

    Without --model, every trained kind of model has its line.
    """
    result = rm.classify(site, since=since, until=until, model=model, workspace=rm.Workspace(db=db))
    if json:
        show_json(result)
    else:
        show(*describe(result, in_full=bool(site) or len(result.sites) <= _MOST_IN_FULL))


def describe(result: "Classification", *, in_full: bool) -> Iterator["RenderableType"]:
    if in_full:
        for site in result.sites:
            yield from _in_full(site)
    if len(result.sites) > 1:
        yield from _ranking(result.sites)
    if not in_full:
        yield from (_all_sites(result.sites), "", note("`classify --site SITE` shows one site in full."))
    yield note("Stars are the reviewers' own; text is the stars a model reads in their words.")
    yield note(wording.model_note(result.model, result.sites))


def _in_full(site: "SiteSentiment") -> Iterator["RenderableType"]:
    facts = [counted(site.reviews, "review"), wording.days(site.first_date, site.last_date)]
    facts += [f"{site.undated:,} undated"] if 0 < site.undated < site.reviews else []
    facts += [f"{site.reviews - site.rated:,} without stars"] if site.rated < site.reviews else []
    yield from (heading(site.site, ", ".join(facts)), "")
    if not site.reviews:
        return
    if site.rated:
        yield from (_stars(site), "")
    periods = {"lifetime": site.models} | ({"last 90 days": site.recent.models} if site.recent else {})
    lines = table("Text", "", *_SENTIMENT_HEADERS)
    for name in site.models:
        for at, (period, models) in enumerate(periods.items()):
            lines.add_row("" if at else name, period, *_sentiment([models[name]]), style="dim" if at else "")
    yield from (lines, "")
    moods = {"Happiest": site.happiest, "Angriest": site.angriest}
    if quotes := [(mood, f"“{quote.text}”") for mood, own in moods.items() for quote in own]:
        yield from (hanging(quotes), "")


def _stars(site: "SiteSentiment") -> "RenderableType":
    periods: dict[str, Figures] = {"Lifetime": site}
    if recent := site.recent:
        periods[f"Last 90 days, {recent.since} to {recent.until}"] = recent
    histogram = table("Stars", *periods)
    tallest = max(count / (each.rated or 1) for each in periods.values() for count in each.histogram)
    digits = len(f"{max(site.histogram):,}")
    for at in reversed(range(5)):
        cells = [
            bar(each.histogram[at] / (each.rated or 1) / tallest, _BAR_WIDTH, _STAR_COLOURS[at])
            + f"{percent(each.histogram[at], each.rated):>5} {each.histogram[at]:>{digits},}"
            for each in periods.values()
        ]
        histogram.add_row(f"{at + 1} ★", *cells)
    means = (
        f"{stars(each.mean_stars)} (95%: {wording.interval(each.stars_interval)})"
        for each in periods.values()
    )
    histogram.add_row("Mean", *means, style="bold")
    return histogram


def _sentiment(groups: Sequence["Figures"]) -> list[str]:
    reviews = sum(each.reviews for each in groups)
    scored = sum(each.scored for each in groups)
    total = sum((each.mean_predicted or 0) * each.scored for each in groups)
    counts = ((each.positive, each.neutral, each.negative, each.unscored, each.trained_on) for each in groups)
    shares = [percent(sum(column), reviews) for column in zip(*counts, strict=True)]
    return [stars(total / scored if scored else None), *shares]


def _ranking(sites: Sequence["SiteSentiment"]) -> Iterator["RenderableType"]:
    ranking = table(">#", "Site", ">Reviews", ">Stars", "95%", ">Text", ">Neg")
    explained = "Ranked by the low end of the stars' interval, so that a few happy reviews cannot win."
    if not all(site.rank for site in sites):
        explained += " Sites with under 10 rated reviews have no rank."
    if any(map(_mostly_unscored, sites)):
        explained += " * Most of its reviews are unscored, and Text and Neg speak only for the rest."
    if any(site.recent for site in sites):
        ranking.add_column("Last 90 days")
        explained += " A site's last 90 days end with its newest review."
    for site in sites:
        recent = site.recent
        cells = (
            str(site.rank or wording.UNKNOWN),
            site.site,
            f"{site.reviews:,}",
            stars(site.mean_stars),
            wording.interval(site.stars_interval),
            stars(site.mean_predicted) + "*" * _mostly_unscored(site),
            percent(site.negative, site.scored),
            f"{stars(recent.mean_stars)} to {recent.until:%Y-%m}" if recent else wording.UNKNOWN,
        )
        ranking.add_row(*cells[: len(ranking.columns)])
    for column in ranking.columns:
        column.no_wrap = column.header != "Site"
    yield from (ranking, "", note(explained), "")


def _mostly_unscored(site: "SiteSentiment") -> bool:
    return 0 < site.scored < site.unscored


def _all_sites(sites: Sequence["SiteSentiment"]) -> "RenderableType":
    lines = table("Text of all sites", *_SENTIMENT_HEADERS)
    for name in sites[0].models:
        lines.add_row(name, *_sentiment([site.models[name] for site in sites]))
    return lines
