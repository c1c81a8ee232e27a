"""`report` and `demo`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import reviewminer as rm
from reviewminer.cli import classify, options
from reviewminer.cli.drawing import hanging, heading
from reviewminer.cli.output import show, show_json
from reviewminer.messages import log
from reviewminer.report.headlines import headlines

Output = Annotated[Path, Option("--output", "-o", metavar="FILE", help="The HTML file to write.")]


def report(
    site: options.Sites = None,
    output: Output = Path("report.html"),
    by: options.By = None,
    themes: options.ThemesFile = None,
    since: options.Since = None,
    until: options.Until = None,
    model: options.Model = None,
    json: options.Json = False,
    db: options.Db = None,
) -> None:
    """Write the findings as one self-contained HTML file, ready to send.

    Without --site, every site is ranked and the six largest are looked at closely.
    """
    workspace = rm.Workspace(db=db)
    findings = rm.write_report(
        output, site, by=by, themes_file=themes, since=since, until=until, model=model, workspace=workspace
    )
    if json:
        show_json({"output": output, **vars(findings)})
    log.info("Wrote the report to %s.", output)


def demo(output: Output = Path("reviewminer-demo.html"), json: options.Json = False) -> None:
    """Scrape, train, classify and report on three invented shops, offline.

    Your own store and models are not touched.
    """
    from reviewminer.report.page import check_output, write_page

    check_output(output)
    result = rm.demo()
    write_page(result.findings, output, invented=True)
    if json:
        show_json({"output": output, "invented": True, **vars(result.classification)})
        return
    show("", "These shops and their reviews are invented.", "")
    show(*classify.describe(result.classification, in_full=True), "")
    for site in result.findings.details:
        show(heading(site.sentiment.site), hanging(headlines(site).items()), "")
    show(f"The full report is in {output}; open it in a browser.")
