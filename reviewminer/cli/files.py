"""`import` and `export`."""

import io
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

import reviewminer as rm
from reviewminer.cli import options
from reviewminer.cli.output import show, show_json, table
from reviewminer.errors import UsageError
from reviewminer.messages import counted, log, printable

if TYPE_CHECKING:
    from rich.console import RenderableType

    from reviewminer.api.importing import ImportedFile, ImportResult
    from reviewminer.reviews.outcome import Tally

_REJECTIONS_SHOWN = 20
_SITES_SHOWN = 3
_UNUSED_SHOWN = 8
_SKIPS_SHOWN = 20


def import_files(
    paths: Annotated[list[str], Argument(metavar="PATH...", help="Files, saved pages or folders of them.")],
    site: Annotated[
        str | None,
        Option(metavar="NAME", help="The site these reviews are about. Default: the one the file names."),
    ] = None,
    source: Annotated[
        str | None,
        Option(
            metavar="PLATFORM", help="Where they were posted, such as trustpilot. Default: as the file shows."
        ),
    ] = None,
    column: Annotated[
        list[str] | None,
        Option(
            metavar="FIELD=HEADER_OR_POSITION",
            help="Choose a field's column; positions count from 1, FIELD= leaves it out, and text=A+B joins"
            " columns. Fields: rating, text, title, date, edited, reply, source, site, source_id, product,"
            " author, url, helpful, verified.",
        ),
    ] = None,
    day_first: Annotated[
        bool | None,
        Option("--day-first/--month-first", help="How to read 03/04/2025 when no date in the file shows it."),
    ] = None,
    scale: Annotated[
        str | None,
        Option(
            metavar="[WORST-]BEST",
            help="The range of the ratings, such as 10 or 0-100. Default: as they show.",
        ),
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The text's encoding, such as cp850. Default: detected.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would happen, and store nothing.")] = False,
    json: options.Json = False,
    db: options.Db = None,
) -> None:
    """Read reviews from export files and saved pages.

    Takes CSV, TSV, xlsx, JSON, JSON lines and Parquet, gzipped or not, Amazon's review sets, and pages
    saved from a browser. Importing the same reviews again adds none.
    """
    result = rm.import_reviews(
        paths, site=site, source=source, columns=_columns(column or []), day_first=day_first, scale=scale,
        encoding=encoding, dry_run=dry_run, workspace=rm.Workspace(db=db),
    )  # fmt: skip
    if json:
        show_json(result)
    else:
        show(*_report(result))
    _tell_problems(result)
    if not result.complete:
        raise Exit(3)


def export(
    site: options.Sites = None,
    since: options.Since = None,
    until: options.Until = None,
    format: Annotated[
        str | None,
        Option(metavar="jsonl|csv|parquet", help="Default: what --output's suffix says, or else jsonl."),
    ] = None,
    output: Annotated[
        str | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Compressed if named .gz. Default: standard output.",
        ),
    ] = None,
    model: Annotated[
        str | None, Option("--model", metavar="MODEL", help="Add this model's predicted stars and sentiment.")
    ] = None,
    no_authors: Annotated[bool, Option("--no-authors", help="Leave out the reviewers' names.")] = False,
    db: options.Db = None,
) -> None:
    """Write reviews as JSON lines, CSV or Parquet, which `import` reads back."""
    if output == "-":
        output = None
    if output is None and (format or "").lower() == "parquet" and sys.stdout.isatty():
        raise UsageError("Parquet is not text; give --output a file.")
    standard_output = _Terminal() if sys.stdout.isatty() else sys.stdout.buffer
    result = rm.export(
        output or standard_output, site, since=since, until=until, format=format,
        model=model, authors=not no_authors, workspace=rm.Workspace(db=db),
    )  # fmt: skip
    if output is not None:
        log.info("Wrote %s to %s.", counted(result.reviews, "review"), output)


class _Terminal(io.BytesIO):
    """A file keeps a review's escape sequences, but a terminal would obey them."""

    def write(self, whole_lines: Any) -> int:
        print(printable(str(whole_lines, "utf-8")), end="")
        return len(whole_lines)


def _columns(pairs: list[str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for pair in pairs:
        field, equals, column = pair.partition("=")
        if not equals or columns.setdefault(field, column) != column:
            raise UsageError(
                f"--column {pair} will not do; give each field once, as in --column text=Comment."
            )
    return columns


def _report(result: "ImportResult") -> Iterator["RenderableType"]:
    for index, file in enumerate(result.files):
        facts = table("", "")
        facts.show_header, facts.box, facts.padding = False, None, (0, 2)
        named_how = " (from the file's name; --site gives another)" if file.named_after_file else ""
        for name, fact in {
            "Site": _first_of(list(file.sites), _SITES_SHOWN) + named_how,
            "Source": ", ".join(file.sources),
            "Columns": "\n".join(f"{field:<9} = {column}" for field, column in file.columns.items()),
            "Unused": _first_of(file.unused, _UNUSED_SHOWN),
            "Note": "\n".join(file.notes),
            "Reviews": _counts(file.tally, file.rejected),
        }.items():
            if fact:
                facts.add_row(f"  {name}", fact)
        yield "\n" * (index > 0) + _label(file)
        yield facts
    if len(result.files) > 1:
        yield f"\nIn all: {_counts(result.tally, result.rejected)}."
    if result.dry_run:
        yield "\nThis was a dry run: nothing was stored."


def _first_of(names: Sequence[str], shown: int) -> str:
    return ", ".join(names[:shown]) + (f" and {len(names) - shown:,} more" if len(names) > shown else "")


def _counts(tally: "Tally", rejected: int) -> str:
    counts = (
        f"{tally.new:,} new, {tally.updated:,} updated, {tally.known:,} already known, {rejected:,} rejected"
    )
    return counts + (f", {tally.matched:,} matched to another route's" if tally.matched else "")


def _tell_problems(result: "ImportResult") -> None:
    sys.stdout.flush()
    for skipped in result.skipped[:_SKIPS_SHOWN]:
        log.info("Skipped %s: %s", skipped.path, skipped.reason)
    if len(result.skipped) > _SKIPS_SHOWN:
        log.info("Skipped %s; --json lists them.", counted(len(result.skipped) - _SKIPS_SHOWN, "more file"))
    for file in result.files:
        for rejection in file.rejections[:_REJECTIONS_SHOWN]:
            log.warning("%s, %s.", _label(file), rejection)
        if file.rejected > _REJECTIONS_SHOWN:
            log.warning(
                "%s: %s more were rejected; --json lists the first 1,000.",
                _label(file),
                f"{file.rejected - _REJECTIONS_SHOWN:,}",
            )
        if file.cut_short:
            log.warning("%s: %s", _label(file), file.cut_short)
    for failed in result.failed:
        log.error("%s: %s", failed.path, failed.reason)


def _label(file: "ImportedFile") -> str:
    return f"{file.path} (sheet {file.sheet})" if file.sheet else str(file.path)
