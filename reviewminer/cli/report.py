"""`report` and `demo`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import reviewminer as rm
from reviewminer.cli import classify, options
from reviewminer.cli.drawing import hanging, heading
from reviewminer.cli.output import show, show_json
from reviewminer.cli.themes import ThemesFile
from reviewminer.cli.trend import By
from reviewminer.messages import log
from reviewminer.report.headlines import headlines

Output = Annotated[Path, Option("--output", "-o", metavar="FILE", help="The HTML file to write.")]


def report(
    site: options.Sites = None,
    output: Output = Path("report.html"),
    by: By = None,
    themes: ThemesFile = None,
    since: options.Since = None,
    until: options.Until = None,
    model: options.Model = None,
    json: options.Json = False,
    db: options.Db = None,
) -> None:
    """Write the findings as one self-contained HTML file, ready to send.

    Without --site, every site is ranked and the six largest are looked at closely.
    """
    from reviewminer.report.page import check_output, write_report

    check_output(output)
    findings = rm.findings(
        site, by=by, themes_file=themes, since=since, until=until, model=model, workspace=rm.Workspace(db=db)
    )
    path = write_report(findings, output)
    if json:
        show_json({"output": path, **vars(findings)})
    log.info("Wrote the report to %s.", path)


def demo(output: Output = Path("reviewminer-demo.html"), json: options.Json = False) -> None:
    """Scrape, train, classify and report on three invented shops, offline.

    Your own store and models are not touched.
    """
    from reviewminer.report.page import check_output, write_report

    check_output(output)
    result = rm.demo()
    path = write_report(result.findings, output, invented=True)
    if json:
        show_json({"output": path, "invented": True, **vars(result.classification)})
        return
    show("", "These shops and their reviews are invented.", "")
    show(*classify.describe(result.classification, in_full=True), "")
    for site in result.findings.details:
        show(
            heading(site.sentiment.site),
            hanging((f"{n}.", line) for n, line in enumerate(headlines(site), 1)),
            "",
        )
    show(f"The full report is in {path}; open it in a browser.")
