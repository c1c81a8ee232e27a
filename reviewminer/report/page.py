"""The findings as one HTML file that needs nothing else."""

import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from reviewminer.api.findings import Findings
from reviewminer.atomic import atomic_write
from reviewminer.errors import UsageError
from reviewminer.messages import counted
from reviewminer.report import charts, comparison_wording, headlines, trend_wording, wording
from reviewminer.version import VERSION

_WEB_ADDRESS = re.compile(r"https?://[^\s/@]+(?:/\S*)?", re.IGNORECASE)
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def check_output(path: str | Path) -> Path:
    """A slip of the hand must not replace a store or an export with a page."""
    path = Path(path).expanduser()
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"Cannot write a report to {path}; name a file in a folder that exists.")
    if path.is_file() and path.stat().st_size and path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{path} exists and is not an HTML file; give the report a name that ends in .html.")
    return path


def write_report(findings: Findings, path: str | Path, *, invented: bool = False) -> Path:
    """With `invented`, the page says that its reviews are, and links to none of them."""
    path = check_output(path)
    templates = Environment(
        loader=PackageLoader("reviewminer.report"), autoescape=True, undefined=StrictUndefined,
        trim_blocks=True, lstrip_blocks=True,
    )  # fmt: skip
    templates.tests["link"] = lambda url: bool(url and not invented and _WEB_ADDRESS.fullmatch(url))
    templates.filters.update(
        stars=wording.stars, percent=wording.percent, interval=wording.interval, counted=counted,
        thousands="{:,}".format, signed="{:+.2f}".format,
    )  # fmt: skip
    templates.globals.update(
        charts=charts, wording=wording, headlines=headlines,
        trend_wording=trend_wording, comparison_wording=comparison_wording,
    )  # fmt: skip
    page = templates.get_template("report.html").render(findings=findings, invented=invented, version=VERSION)
    with atomic_write(path) as file:
        file.write(_CONTROLS.sub("", page).encode())
    return path
