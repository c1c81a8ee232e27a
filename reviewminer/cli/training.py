"""`train` and `evaluate`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

import reviewminer as rm
from reviewminer.cli.options import Db, Json, Since, Sites, Until
from reviewminer.cli.output import show, show_json, table
from reviewminer.messages import counted, log

if TYPE_CHECKING:
    from rich.table import Table

    from reviewminer.api.evaluation import ModelEvaluation
    from reviewminer.models.metrics import Accuracy

Skip = Annotated[int, Option(min=0, metavar="N", help="Leave out the first N reviews, in import order.")]
Limit = Annotated[int | None, Option(min=1, metavar="N", help="Use at most N reviews, in import order.")]
_LEGEND = "RMSE is the typical miss in stars. Polarity sets 1-2 stars against 4-5."


def train(
    site: Sites = None,
    since: Since = None,
    until: Until = None,
    skip: Skip = 0,
    limit: Limit = None,
    model: Annotated[
        list[str] | None,
        Option(metavar="KIND", help="linear, averager or bayes; repeatable. Default: all three."),
    ] = None,
    name: Annotated[
        str | None,
        Option(
            "--name", metavar="NAME", help="Also keep it under this name, which later trainings leave alone."
        ),
    ] = None,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Linear: do not continue from the starter.")
    ] = False,
    from_model: Annotated[
        str | None,
        Option("--from", metavar="MODEL", help="Linear: continue from this model, not the starter."),
    ] = None,
    ngrams: Annotated[str, Option(metavar="MIN-MAX", help="Averager: n-gram lengths.")] = "3-5",
    min_uses: Annotated[int, Option(metavar="N", help="Averager: drop n-grams used fewer than N times.")] = 1,
    drop_stop_words: Annotated[
        bool, Option("--drop-stop-words", help="Averager: drop n-grams made only of stop words.")
    ] = False,
    words: Annotated[int, Option(metavar="N", help="Bayes: how many words.")] = 1000,
    select: Annotated[
        str,
        Option(
            metavar="common|telling",
            help="Bayes: the commonest words, or those that split the classes most unevenly.",
        ),
    ] = "common",
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Train models on the stored reviews that have stars."""
    result = rm.train(
        site, since=since, until=until, skip=skip, limit=limit, model=model, name=name,
        from_scratch=from_scratch, from_model=from_model, ngrams=ngrams, min_uses=min_uses,
        drop_stop_words=drop_stop_words, words=words, select=select, workspace=rm.Workspace(db=db),
    )  # fmt: skip
    if as_json:
        show_json(result)
    else:
        kept_back = counted(result.constant_guess.n, "text")
        title = f"Cross-validated on {kept_back}" if result.cross_validated else f"On {kept_back} kept back"
        start = f" The linear model continues from {result.continued_from}." if result.continued_from else ""
        show(
            _accuracy_table({**result.models, "constant guess": result.constant_guess}, title),
            f"\n{_LEGEND}\nThe saved models learned from all {counted(result.texts, 'different text')}"
            f" in {counted(result.reviews, 'review')}.{start}",
        )
        if any(each.n + each.unscored < result.constant_guess.n for each in result.models.values()):
            show(f"Texts that {result.continued_from} had already learned cannot test the linear model.")
    for reason in result.not_built.values():
        log.warning("%s", reason)
    if result.not_built:
        raise typer.Exit(3)


def evaluate(
    site: Sites = None,
    since: Since = None,
    until: Until = None,
    skip: Skip = 0,
    limit: Limit = None,
    model: Annotated[
        list[str] | None,
        Option("--model", metavar="MODEL", help="A kind, 'starter', a name or a model file; repeatable."),
    ] = None,
    raw: Annotated[bool, Option("--raw", help="Averager: use its scores without calibration.")] = False,
    mistakes: Annotated[int, Option(min=0, metavar="N", help="How many of the worst mistakes to show.")] = 3,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Measure models on reviews they were not trained on.

    Without --model, every trained kind is measured.
    """
    result = rm.evaluate(
        site, since=since, until=until, skip=skip, limit=limit, model=model, raw=raw, mistakes=mistakes,
        workspace=rm.Workspace(db=db),
    )  # fmt: skip
    if as_json:
        return show_json(result)
    constant = max((each.constant_guess for each in result.models.values()), key=lambda guess: guess.n)
    title = f"{counted(result.reviews, 'review')} with stars and text"
    title += f", less {counted(result.repeats, 'repeat')}" if result.repeats else ""
    show(_accuracy_table({**result.models, "constant guess": constant}, title), f"\n{_LEGEND}")
    for name, evaluation in result.models.items():
        _show_details(name, evaluation)
    return None


def _accuracy_table(rows: Mapping[str, "Accuracy"], title: str) -> "Table":
    result = table(
        "Model",
        ">Scored",
        ">Unscored",
        ">RMSE",
        ">Polarity",
        ">Balanced",
        ">Recall\n1-2★",
        ">Recall\n4-5★",
        title=title,
    )
    for name, row in rows.items():
        shares = (row.polarity, row.balanced, row.negative_recall, row.positive_recall)
        rmse = "-" if row.rmse is None else f"{row.rmse:.3f}"
        result.add_row(
            name, f"{row.n:,}", f"{row.unscored:,}", rmse, *("-" if s is None else f"{s:.1%}" for s in shares)
        )
    return result


def _show_details(name: str, evaluation: "ModelEvaluation") -> None:
    show("")
    if evaluation.trained_on:
        show(f"{name} was trained on {evaluation.trained_on:,} of these texts; they are left out.")
    if not evaluation.n:
        return
    confusion = table("Given", *(f">said {stars}★" for stars in range(1, 6)), ">Recall", title=name)
    for at, row in enumerate(evaluation.confusion):
        confusion.add_row(
            f"{at + 1}★", *(f"{count:,}" for count in row), f"{row[at] / sum(row):.0%}" if any(row) else "-"
        )
    show(confusion)
    if evaluation.mistakes:
        mistakes = table(">Given", ">Said", "Worst mistakes")
        for each in evaluation.mistakes:
            words = " ".join(f"{each.title} | {each.text}".strip("| ").split())
            mistakes.add_row(
                f"{each.rating:.2g}★", f"{each.predicted:.1f}", words[:189] + "…" * (len(words) > 189)
            )
        show("", mistakes)
