"""`search`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import reviewminer as rm
from reviewminer.cli import options
from reviewminer.cli.drawing import heading, note
from reviewminer.cli.output import show, show_json
from reviewminer.messages import counted
from reviewminer.report import wording

if TYPE_CHECKING:
    from rich.console import RenderableType

    from reviewminer.api.searching import Hit, Search


def search(
    query: Annotated[
        list[str] | None, Argument(metavar="[QUERY]", help='Words and "quoted phrases", all to be found.')
    ] = None,
    site: options.Sites = None,
    stars: Annotated[list[str] | None, Option(metavar="N|N-M", help="Only these stars, such as 1-2.")] = None,
    sentiment: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only positive, neutral, negative or unscored text.")
    ] = None,
    since: options.Since = None,
    until: options.Until = None,
    theme: Annotated[
        str | None, Option(metavar="NAME", help="Only reviews about themes with this in their name.")
    ] = None,
    themes: options.ThemesFile = None,
    first_seen_since: Annotated[
        str | None, Option(metavar="YYYY-MM-DD", help="Only reviews first stored on or after this day (UTC).")
    ] = None,
    no_reply: Annotated[bool, Option("--no-reply", help="Only reviews known to have no reply yet.")] = False,
    disagrees: Annotated[
        bool, Option("--disagrees", help="Only text that disagrees with its stars.")
    ] = False,
    limit: Annotated[int, Option(metavar="N", help="Show at most this many; 0 shows all.")] = 20,
    model: options.Model = None,
    json: options.Json = False,
    db: options.Db = None,
) -> None:
    """Find reviews by their words, whatever the case or accents, newest first.

    Every character is literal. With no query, the filters alone choose.
    """
    text = options.free_text(query or [])
    result = rm.search(
        text, site, stars=stars, sentiment=sentiment, since=since, until=until, theme=theme,
        themes_file=themes, first_seen_since=first_seen_since, no_reply=no_reply, disagrees=disagrees,
        limit=limit or None, model=model, workspace=rm.Workspace(db=db),
    )  # fmt: skip
    if json:
        show_json(result)
    else:
        marked = text.replace('"', " ").split()
        show(*(line for hit in result.results for line in _hit(hit, marked)), *_summary(result))


def _hit(hit: "Hit", marked: list[str]) -> Iterator["RenderableType"]:
    from rich.text import Text

    facts = ["no stars" if hit.rating is None else f"{hit.rating:.2g} ★", str(hit.date or "undated")]
    facts.append("unscored" if hit.predicted is None else f"text {hit.predicted:.1f} {hit.sentiment}")
    yield heading(hit.site, " · ".join(facts + ["replied"] * bool(hit.reply)))
    title = " ".join((hit.title or "").split())[:200]
    repeated = hit.excerpt.startswith(title.rstrip(".…"))
    for line in filter(None, (Text("" if repeated else title, "bold"), Text(hit.excerpt))):
        if marked:
            line.highlight_words(marked, "yellow", case_sensitive=False)
        yield line
    if hit.url:
        yield note(hit.url)
    yield ""


def _summary(result: "Search") -> Iterator["RenderableType"]:
    found = (
        counted(result.reviews, "review matches", "reviews match") if result.reviews else "No review matches"
    )
    cut = len(result.results) < result.reviews
    yield f"{found}; {len(result.results):,} shown (--limit 0 shows all)." if cut else f"{found}."
    if result.themes:
        yield note(f"About {' or '.join(f'“{label}”' for label in result.themes)}.")
    if result.replies_unknown:
        yield f"Left out: {counted(result.replies_unknown, 'review')} from sources that carry no replies."
    if result.not_judged:
        yield (
            f"Not judged: {counted(result.not_judged, 'review')} that no model could read without having"
            " trained on them. More rated reviews in the store would help."
        )
    if result.judges:
        judges = wording.listed(f"{name} ({count:,})" for name, count in result.judges.items())
        yield note(f"Each review was judged by a model that had not trained on it: {judges}.")
    elif result.reviews:
        yield note(wording.model_note(result.model, [result]))
