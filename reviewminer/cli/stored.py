"""`sites`, `runs` and `remove`."""

import sys
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated

from typer import Option

import reviewminer as rm
from reviewminer.cli import options
from reviewminer.cli.output import show, show_json, table
from reviewminer.errors import ReviewminerError, UsageError
from reviewminer.messages import counted, log, printable
from reviewminer.report import wording

if TYPE_CHECKING:
    from reviewminer.store.store import Removal, RunRecord, SiteSummary

_HOW_TO_BEGIN = "add reviews with `reviewminer scrape` or `reviewminer import`."


def sites(
    site: options.Sites = None,
    since: options.Since = None,
    until: options.Until = None,
    json: options.Json = False,
    db: options.Db = None,
) -> None:
    """List the stored sites: reviews, mean stars, dates and the last run."""
    found = rm.sites(site, since=since, until=until, workspace=rm.Workspace(db=db))
    if json:
        show_json({"sites": found})
    elif not found:
        log.info("The store has no sites yet; %s", _HOW_TO_BEGIN)
    else:
        listing = table("Site", ">Reviews", ">Stars", "Dates", "Last run")
        for summary in found:
            last = summary.last_run
            listing.add_row(
                summary.site,
                f"{summary.reviews:,}",
                wording.stars(summary.mean_stars),
                _months(summary),
                f"{last.started:%Y-%m-%d} {last.outcome}" if last else "-",
            )
        for column in listing.columns[1:4]:
            column.no_wrap = True
        notes = [note for summary in found if (note := _completeness(summary))]
        show(listing, *([""] if notes else []), *notes)


def runs(
    site: options.Sites = None,
    since: Annotated[str | None, Option(metavar="YYYY-MM-DD", help="Only runs from this day on.")] = None,
    until: Annotated[str | None, Option(metavar="YYYY-MM-DD", help="Only runs up to this day.")] = None,
    json: options.Json = False,
    db: options.Db = None,
) -> None:
    """List past scrapes and imports with their ids and outcomes, newest first."""
    found = rm.runs(site, since=since, until=until, workspace=rm.Workspace(db=db))
    if json:
        show_json({"runs": found})
    elif not found:
        log.info("No runs%s", " in that period." if since or until else f" yet; {_HOW_TO_BEGIN}")
    else:
        history = table(">Id", "Started (UTC)", "Run", "Outcome", "Reviews")
        for run in found:
            what = "\n".join(filter(None, (_title(run), run.detail)))
            history.add_row(str(run.id), f"{run.started:%Y-%m-%d %H:%M}", what, run.outcome, _tally(run))
        for column in history.columns:
            column.no_wrap = column.header != "Run"
        show(history)


def remove(
    site: Annotated[
        list[str] | None, Option("--site", metavar="SITE", help="Remove this site and its history.")
    ] = None,
    run: Annotated[
        list[int] | None, Option(metavar="ID", help="Remove what this import added; `runs` lists the ids.")
    ] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
    json: options.Json = False,
    db: options.Db = None,
) -> None:
    """Delete a site, or the reviews that one import added.

    Reviews that another scrape or import also delivered are kept, as are trained models.
    """
    if len(site or ()) > 1 or len(run or ()) > 1:  # or the last would silently win
        raise UsageError("`remove` takes one site or one import at a time; run it once for each.")
    name, run_id = site[0] if site else None, run[0] if run else None
    workspace = rm.Workspace(db=db)
    if not yes:
        plan = rm.remove(name, run=run_id, dry_run=True, workspace=workspace)
        question = f"This deletes {_describe(plan)} It cannot be undone. Go on? [y/N] "
        print(printable(question), end="" if sys.stdin.isatty() else "\n", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise ReviewminerError("Nothing was removed; answer yes, or pass --yes.")
    removal = rm.remove(name, run=run_id, workspace=workspace)
    if json:
        show_json(removal)
    else:
        show(f"Deleted {_describe(removal)}")


def _months(summary: "SiteSummary") -> str:
    months = dict.fromkeys(f"{day:%Y-%m}" for day in (summary.first_date, summary.last_date) if day)
    return " to ".join(months) or "-"


def _completeness(summary: "SiteSummary") -> str | None:
    facts = []
    if summary.stated_total is not None:
        facts.append(f"{summary.stored_of_stated:,} stored of the {summary.stated_total:,} it states")
    if summary.vanished:
        facts.append(f"{summary.vanished:,} kept but no longer on the site")
    if unrated := summary.reviews - summary.rated:
        facts.append(f"{unrated:,} without stars")
    return f"{summary.site}: {'; '.join(facts)}." if facts else None


def _title(run: "RunRecord") -> str:
    file_name = PurePath(run.target).name if run.kind == "import" else None
    return f"{run.kind} {file_name or run.target}"


def _tally(run: "RunRecord") -> str:
    return "\n".join(f"{count:,} {name}" for name, count in vars(run.tally).items() if count) or "none"


def _describe(removal: "Removal") -> str:
    reviews = counted(removal.removed, "review")
    if removal.run is None:
        return f"{removal.site}, with its {reviews} and its history."
    said = f"run {removal.run.id} ({_title(removal.run)}) and the {reviews} that only it delivered."
    if removal.kept:
        said += f" Kept as they now are: {counted(removal.kept, 'review')} that another run also delivered."
    return said
