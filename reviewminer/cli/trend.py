"""`trend`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import reviewminer as rm
from reviewminer.cli import options
from reviewminer.cli.drawing import hanging, heading, note
from reviewminer.cli.output import show, show_json, table
from reviewminer.messages import counted
from reviewminer.report import trend_wording, wording
from reviewminer.report.wording import percent, stars

if TYPE_CHECKING:
    from rich.console import RenderableType

    from reviewminer.api.trends import SiteTrend, Trend
    from reviewminer.insights.periods import Period
    from reviewminer.insights.rising import Rising

_MOST_ROWS = 24


def trend(
    site: options.Sites = None,
    by: options.By = None,
    themes: options.ThemesFile = None,
    since: options.Since = None,
    until: options.Until = None,
    model: options.Model = None,
    json: options.Json = False,
    db: options.Db = None,
) -> None:
    """Show volume, stars and sentiment over time, and which complaints are rising."""
    result = rm.trend(
        site, by=by, themes_file=themes, since=since, until=until, model=model, workspace=rm.Workspace(db=db)
    )
    if json:
        show_json(result)
        return
    for each in result.sites:
        show(*_describe(each, result), "")
    show(note(wording.model_note(result.model, result.sites)))


def _describe(site: "SiteTrend", result: "Trend") -> Iterator["RenderableType"]:
    periods = [period for period in result.periods if period.site == site.site]
    yield heading(site.site, counted(site.reviews, "review"))
    if periods:
        yield from ("", *_periods(periods, site.by), "")
    yield trend_wording.verdict(site)
    if caveats := trend_wording.caveats(site):
        yield note(" ".join(caveats))
    if site.change and site.change.drivers:
        yield from ("", "Complaints that account for it:")
        yield hanging((f"  {part.label}", trend_wording.driver(part)) for part in site.change.drivers)
        yield note(trend_wording.DRIVERS_NOTE)
    rising = [each for each in result.rising if each.site == site.site and each.complaint]
    if scope := trend_wording.rising_scope(site, bool(rising)):
        yield from ("", scope)
    yield from _rising(rising, quotes=2)
    if topics := [each for each in result.rising if each.site == site.site and not each.complaint]:
        yield from ("", trend_wording.TOPICS, *_rising(topics, quotes=1))


def _rising(found: Sequence["Rising"], quotes: int) -> Iterator["RenderableType"]:
    for each in found:
        yield from ("", heading(each.label, "new: " * each.new + trend_wording.growth(each)))
        yield hanging((" ", f"“{quote.text}”") for quote in each.quotes[:quotes])


def _periods(periods: Sequence["Period"], by: str) -> Iterator["RenderableType"]:
    rows: list[list[str]] = []
    for filled, run in groupby(periods, lambda period: period.reviews > 0):
        together = list(run)
        if filled:
            rows += map(_row, together)
        else:
            rows.append([together[0].period if len(together) == 1 else f"{len(together):,} {by}s", "0"])
    lines = table(by.title(), ">Reviews", ">A day", ">Stars", "95%", ">Text", "95%", ">Neg", ">Unscored")
    for row in rows[-_MOST_ROWS:]:
        lines.add_row(*row)
    yield lines
    ends = periods if len(rows) <= _MOST_ROWS else periods[-1:]
    if partial := [f"{each.period} covers {counted(each.days, 'day')}" for each in ends if each.partial]:
        yield note(f"* Partial: {wording.listed(partial)}. Compare rates, not counts.")
    if len(rows) > _MOST_ROWS:
        yield note(f"Earlier {by}s, from {periods[0].period}, are shown with --until or --json.")


def _row(period: "Period") -> list[str]:
    return [
        period.period + "*" * period.partial,
        f"{period.reviews:,}",
        f"{period.per_day:,.{1 if period.per_day >= 1 else 2}f}",
        stars(period.mean_stars),
        wording.interval(period.stars_interval),
        stars(period.mean_predicted),
        wording.interval(period.predicted_interval),
        percent(period.negative, period.scored),
        f"{period.unscored:,}",
    ]
