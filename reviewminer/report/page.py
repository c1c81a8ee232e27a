"""The findings as one HTML file that needs nothing else."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from reviewminer.api.findings import Findings, findings
from reviewminer.api.workspace import Workspace
from reviewminer.atomic import atomic_write
from reviewminer.errors import UsageError
from reviewminer.messages import counted, printable
from reviewminer.report import charts, comparison_wording, headlines, trend_wording, wording
from reviewminer.version import VERSION

_WEB_ADDRESS = re.compile(r"https?://[^\s/@]+(?:/\S*)?", re.IGNORECASE)


def check_output(path: str | Path) -> Path:
    """A slip of the hand must not replace a store or an export with a page."""
    path = Path(path).expanduser()
    if str(path) == "-" or path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"Cannot write a report to {path}; name a file in a folder that exists.")
    if path.suffix.lower() not in (".html", ".htm") and not path.is_char_device():
        raise UsageError(f"{path} is not an HTML file; give the report a name that ends in .html.")
    return path


def write_report(
    path: str | Path,
    sites: str | Sequence[str] | None = None,
    *,
    by: str | None = None,
    themes_file: str | Path | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    model: str | None = None,
    workspace: Workspace | None = None,
) -> Findings:
    """Write one self-contained page about the sites, and return what it says."""
    check_output(path)
    found = findings(
        sites, by=by, themes_file=themes_file, since=since, until=until, model=model, workspace=workspace
    )
    write_page(found, path)
    return found


def write_page(found: Findings, path: str | Path, *, invented: bool = False) -> None:
    """With `invented`, the page says that its reviews are, and links to none of them."""
    templates = Environment(
        loader=PackageLoader("reviewminer.report"), autoescape=True, undefined=StrictUndefined,
        trim_blocks=True, lstrip_blocks=True,
    )  # fmt: skip
    templates.tests["link"] = lambda url: bool(url and not invented and _WEB_ADDRESS.fullmatch(url))
    templates.filters.update(
        stars=wording.stars, percent=wording.percent, interval=wording.interval, counted=counted,
        thousands="{:,}".format, signed=wording.signed,
    )  # fmt: skip
    templates.globals.update(
        charts=charts, wording=wording, headlines=headlines,
        trend_wording=trend_wording, comparison_wording=comparison_wording,
    )  # fmt: skip
    page = templates.get_template("report.html").render(findings=found, invented=invented, version=VERSION)
    with atomic_write(check_output(path)) as file:
        file.write(printable(page).encode())
