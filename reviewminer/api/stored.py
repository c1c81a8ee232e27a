"""What the store holds, how it got there, and taking it out again."""

from collections.abc import Sequence
from datetime import date

from reviewminer.api.workspace import Workspace
from reviewminer.errors import UsageError
from reviewminer.store.selection import resolve_sites
from reviewminer.store.store import Removal, RunRecord, SiteSummary


def sites(
    sites: str | Sequence[str] | None = None,
    *,
    since: date | str | None = None,
    until: date | str | None = None,
    workspace: Workspace | None = None,
) -> list[SiteSummary]:
    """Each site's counts, mean stars, dates, stated total and last run."""
    with (workspace or Workspace()).open_store() as store:
        return store.sites(sites, since=since, until=until)


def runs(
    sites: str | Sequence[str] | None = None,
    *,
    since: date | str | None = None,
    until: date | str | None = None,
    workspace: Workspace | None = None,
) -> list[RunRecord]:
    """The scrapes and imports started between those days (UTC), newest first."""
    with (workspace or Workspace()).open_store() as store:
        resolve_sites(sites, {site for run in store.runs() for site in run.sites})
        return store.runs(sites, since=since, until=until)


def remove(
    site: str | None = None,
    *,
    run: int | None = None,
    dry_run: bool = False,
    workspace: Workspace | None = None,
) -> Removal:
    """Delete a site, or the reviews that only the import with id `run` delivered. This cannot be undone.

    With `dry_run`, only count them.
    """
    if site is not None and run is None:
        with (workspace or Workspace()).open_store() as store:
            return store.remove_site(site, dry_run=dry_run)
    if run is not None and site is None:
        with (workspace or Workspace()).open_store() as store:
            return store.remove_import(run, dry_run=dry_run)
    raise UsageError("Say what to remove with either --site or --run; `reviewminer runs` lists the ids.")
