"""`themes`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import reviewminer as rm
from reviewminer.cli import options
from reviewminer.cli.drawing import hanging, heading, note
from reviewminer.cli.output import show, show_json, table
from reviewminer.messages import counted
from reviewminer.report import wording

if TYPE_CHECKING:
    from rich.console import RenderableType

    from reviewminer.api.themes import ThemedSite, ThemeReport
    from reviewminer.insights.themes import MeasuredTheme

_MOST_IN_FULL = 3
_PHRASES_SHOWN = 8
_EFFECT_NOTE = (
    "Effect: how far the site's average is from what it would be if a theme's reviews were rated like those"
    " with no complaint (for praise, no praise). It is an association, not a cause, and since one review"
    " can raise several themes, effects do not add up."
)


def themes(
    site: options.Sites = None,
    top: Annotated[
        int | None,
        Option(metavar="N", help="How many complaints, and how much praise. Default: 8, or a whole file."),
    ] = None,
    themes_file: options.ThemesFile = None,
    save: Annotated[
        Path | None,
        Option(metavar="FILE", help="Save the themes found as TOML, to edit and give to --themes."),
    ] = None,
    since: options.Since = None,
    until: options.Until = None,
    model: options.Model = None,
    json: options.Json = False,
    db: options.Db = None,
) -> None:
    """Show what each site's reviews complain about and praise, with quotes."""
    result = rm.themes(
        site, top=top, themes_file=themes_file, save=save,
        since=since, until=until, model=model, workspace=rm.Workspace(db=db),
    )  # fmt: skip
    if json:
        show_json(result)
    else:
        show(*_describe(result, with_quotes=bool(site) or len(result.sites) <= _MOST_IN_FULL))


def _describe(result: "ThemeReport", *, with_quotes: bool) -> Iterator["RenderableType"]:
    for site in result.sites:
        yield from (heading(site.site, counted(site.reviews, "review")), "")
        if site.reviews == site.unscored:
            yield from ("There is no text here that the model can read, so there are no themes.", "")
            continue
        for title, listed, baseline in _sides(result, site):
            own = [theme for theme in listed if theme.site == site.site]
            if not own:
                yield from (f"{title}: no recurring theme.", "")
                continue
            yield from (_figures(title, own), note(baseline), "")
            for number, theme in enumerate(own if with_quotes else (), 1):
                yield from _in_words(number, theme)
    if not with_quotes:
        yield note("`themes --site SITE` adds each theme's phrases and quotes.")
    if any(theme.stars_effect is not None for theme in result.complaints + result.praise):
        yield note(_EFFECT_NOTE)
    yield note(wording.model_note(result.model, result.sites))


def _sides(result: "ThemeReport", site: "ThemedSite") -> Iterator[tuple[str, Sequence["MeasuredTheme"], str]]:
    yield (
        "Complaints",
        result.complaints,
        _baseline("complaint", site.no_complaint_reviews, site.no_complaint_stars),
    )
    yield "Praise", result.praise, _baseline("praise", site.no_praise_reviews, site.no_praise_stars)


def _baseline(side: str, reviews: int, stars: float | None) -> str:
    if stars is None:
        return f"No effect can be measured without rated reviews that have no {side}."
    return f"With no {side}: {counted(reviews, 'rated review')}, averaging {wording.stars(stars)} stars."


def _figures(title: str, listed: Sequence["MeasuredTheme"]) -> "RenderableType":
    lines = table(">#", title, ">Reviews", ">Share", ">Stars", ">Effect", ">95%")
    for number, theme in enumerate(listed, 1):
        lines.add_row(
            str(number),
            theme.label,
            f"{theme.reviews:,}",
            wording.percent(theme.share),
            wording.stars(theme.mean_stars),
            wording.UNKNOWN if theme.stars_effect is None else f"{theme.stars_effect:+.2f}",
            "{:+.2f} to {:+.2f}".format(*theme.interval) if theme.interval else wording.UNKNOWN,
        )
    for column in lines.columns:
        column.no_wrap = column.header != title
    return lines


def _in_words(number: int, theme: "MeasuredTheme") -> Iterator["RenderableType"]:
    from rich.text import Text

    phrases = ", ".join(theme.phrases[:_PHRASES_SHOWN]) + (", …" if theme.phrases[_PHRASES_SHOWN:] else "")
    lines = [Text(theme.label, style="bold"), note(phrases)]
    for quote in theme.quotes:
        lines.append(Text(f"“{quote.text}”"))
        lines += [note(f" {quote.url}")] if quote.url else []
    yield from (hanging((f"{number:>2}", line) for line in lines), "")
