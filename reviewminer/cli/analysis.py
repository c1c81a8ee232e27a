"""`analyze` and `phrases`."""

import io
import sys
from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import reviewminer as rm
from reviewminer.cli.options import Db, Json, Model, Since, Sites, Until, free_text
from reviewminer.cli.output import show, show_json, table
from reviewminer.errors import ReviewminerError
from reviewminer.messages import log, printable
from reviewminer.report import wording

if TYPE_CHECKING:
    from reviewminer.api.analysis import Analysis

_UNSCORED_ADVICE = "For another language, train on rated reviews in it or use --model transformer."


def analyze(
    words: Annotated[
        list[str],
        Argument(metavar="TEXT", help="The text, or - to read one text a line from standard input."),
    ],
    model: Model = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Score any text and show the phrases behind the score."""
    text, workspace = free_text(words), rm.Workspace(db=db)
    if text != "-":
        (show_json if as_json else _explain)(rm.analyze(text, model=model, workspace=workspace))
        return
    lines = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig")
    loaded = rm.load_model(model, workspace)
    log.info("Scoring with %s.", loaded.name)
    try:
        # Someone typing wants each answer at once; a file goes faster in batches.
        for texts in ([line] for line in lines) if lines.isatty() else [lines]:
            for result in rm.analyze_many(texts, model=loaded):
                (show_json if as_json else _summarise)(result)
    except UnicodeDecodeError as error:
        raise ReviewminerError("Standard input is not UTF-8 text; save it as UTF-8 and try again.") from error


# Plain print: loading rich would add a third to the time that one sentence takes.
def _explain(result: "Analysis") -> None:
    if result.stars is None:
        print(f"unscored: {result.model} does not know enough of these words.\n{_UNSCORED_ADVICE}")
        return
    seen = ", which was trained on this very text" if result.trained_on else ""
    print(printable(f"{result.stars:.1f} stars, {result.sentiment} (model: {result.model}{seen})"))
    for pull in result.evidence:
        print(f"  {pull.weight:+6.2f}  {printable(pull.phrase)}")


def _summarise(result: "Analysis") -> None:
    evidence = "; ".join(f"{pull.phrase} {pull.weight:+.1f}" for pull in result.evidence[:3])
    print(printable(f"{wording.stars(result.stars)}\t{result.sentiment}\t({evidence})"))


def phrases(
    site: Sites = None,
    since: Since = None,
    until: Until = None,
    model: Model = None,
    top: Annotated[int, Option(min=1, metavar="N", help="How many phrases of each kind.")] = 10,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """List each model's most telling phrases.

    They are looked for in the stored reviews; Bayes lists its own most informative words.
    """
    result = rm.phrases(site, since=since, until=until, model=model, top=top, workspace=rm.Workspace(db=db))
    if as_json:
        show_json({"models": result})
        return
    for name, telling in result.items():
        sides = table("Negative", ">Weight", ">Reviews", "  Positive", ">Weight", ">Reviews", title=name)
        for pair in zip_longest(telling.negative, telling.positive):
            cells = [(p.phrase, f"{p.weight:+.2f}", f"{p.reviews:,}") if p else ("", "", "") for p in pair]
            sides.add_row(*cells[0], f"  {cells[1][0]}", *cells[1][1:])
        show(sides, "")
