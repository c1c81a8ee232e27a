"""`compare`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument

import reviewminer as rm
from reviewminer.cli import options
from reviewminer.cli.drawing import heading, note
from reviewminer.cli.output import show, show_json, table
from reviewminer.report import comparison_wording, wording

if TYPE_CHECKING:
    from rich.console import RenderableType

    from reviewminer.insights.comparison import Panel

_SITES_A_TABLE = 4
_MARKS = {True: ("▲ ", "green"), False: ("▼ ", "red"), None: ("", "")}


def compare(
    sites: Annotated[list[str] | None, Argument(metavar="SITE SITE...", help="Two or more sites.")] = None,
    site: options.Sites = None,
    themes: options.ThemesFile = None,
    since: options.Since = None,
    until: options.Until = None,
    model: options.Model = None,
    json: options.Json = False,
    db: options.Db = None,
) -> None:
    """Set sites side by side, on the same source and over the same days."""
    named, workspace = [*(sites or ()), *(site or ())], rm.Workspace(db=db)
    result = rm.compare(named, themes_file=themes, since=since, until=until, model=model, workspace=workspace)
    if json:
        show_json(result)
        return
    for panel in result.panels:
        if len(panel.sites) > 1:
            show(*_side_by_side(panel))
    if alone := [panel for panel in result.panels if len(panel.sites) == 1]:
        show(_alone(alone), "")
    if unmatched := comparison_wording.unmatched(result):
        show(*unmatched, "")
    if any(panel.verdicts for panel in result.panels):
        show(note(comparison_wording.KEY))
    show(note(wording.model_note(result.model, [result])))


def _side_by_side(panel: "Panel") -> Iterator["RenderableType"]:
    from rich.text import Text

    yield heading(comparison_wording.title(panel))
    for start in range(0, len(panel.sites), _SITES_A_TABLE):
        shown = slice(start, start + _SITES_A_TABLE)
        lines = table("", *(f">{each.site}" for each in panel.sites[shown]))
        for section, rows in comparison_wording.rows(panel).items():
            if section:
                lines.add_row(f"\n{section}", style="bold")
            for label, cells in rows:
                marked = (Text(_MARKS[better][0] + text, _MARKS[better][1]) for text, better in cells[shown])
                lines.add_row(label, *marked)
        yield from (lines, "")
    yield from comparison_wording.verdicts(panel)
    yield from map(note, comparison_wording.caveats(panel))
    yield ""


def _alone(panels: Sequence["Panel"]) -> "RenderableType":
    lines = table(
        "Site", "Source", "Dates", ">Reviews", ">Stars", ">Text", title="With nothing to set against"
    )
    for panel in panels:
        (site,) = panel.sites
        figures = f"{site.reviews:,}", wording.stars(site.mean_stars), wording.stars(site.mean_predicted)
        lines.add_row(site.site, panel.source, wording.days(panel.since, panel.until), *figures)
    return lines
