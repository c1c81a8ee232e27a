"""The `reviewminer` command: its subcommands, and how failures become exit statuses."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from reviewminer.cli import (
    analysis,
    classify,
    compare,
    files,
    options,
    report,
    scrape,
    search,
    stored,
    themes,
    training,
    trend,
)
from reviewminer.cli.output import send_messages_to_stderr
from reviewminer.errors import ReviewminerError, UsageError
from reviewminer.messages import log
from reviewminer.version import VERSION

# Plain help: drawing it with rich would double the time it takes.
app = typer.Typer(
    name="reviewminer", no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"reviewminer {VERSION}")
        raise typer.Exit


@app.callback()
def reviewminer(
    db: options.Db = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Find out what customers think of a business, and why.

    Exit status: 0 complete, 1 failed, 2 wrong usage, 3 partial with what was read kept.
    """
    if db:
        os.environ["REVIEWMINER_DB"] = db


app.command("scrape")(scrape.scrape)
app.command("import")(files.import_files)
app.command("export")(files.export)
app.command("sites")(stored.sites)
app.command("runs")(stored.runs)
app.command("remove")(stored.remove)
app.command("train")(training.train)
app.command("evaluate")(training.evaluate)
app.command("analyze", context_settings=options.FREE_TEXT)(analysis.analyze)
app.command("phrases")(analysis.phrases)
app.command("classify")(classify.classify)
app.command("themes")(themes.themes)
app.command("trend")(trend.trend)
app.command("compare")(compare.compare)
app.command("search", context_settings=options.FREE_TEXT)(search.search)
app.command("report")(report.report)
app.command("demo")(report.demo)


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    send_messages_to_stderr()
    gc.set_threshold(100_000)  # batches of database rows would set off a collection every 700
    try:
        try:
            app()
        finally:
            gc.freeze()  # or Python spends a tenth of a second on collecting before it exits
            sys.stdout.flush()
    except ReviewminerError as error:
        log.error("%s", error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        # Python flushes again on its way out, and would report the same error twice.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            log.error("The system refused a read or a write (%s); check the path and free space.", error)
        sys.exit(1)
