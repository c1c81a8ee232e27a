import json
import re
import shutil

from typer.testing import CliRunner

from reviewminer.cli.main import app
from reviewminer.demo_site import SHOPS, demo_site

CLOCK_TIME = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d[\d:.+]*")


def test_every_command_gives_the_same_result_on_postgresql(postgres_url, fixtures, workspace, tmp_path):
    page = tmp_path / "report.html"

    def results(db, base_url):
        commands = [
            ["scrape", "sitejabber", *SHOPS, "--base-url", base_url, "--delay", "0", "--json"],
            ["import", fixtures / "exports" / "german.csv", "--site", "zähler.example", "--json"],
            *([name, "--json"] for name in ("sites", "runs", "themes", "trend")),
            ["train", "--limit", "700", "--json"],
            ["evaluate", "--skip", "700", "--json"],
            *([name, "--json"] for name in ("classify", "phrases")),
            ["compare", *SHOPS, "--json"],
            *(["search", query, "--json"] for query in ("DAMAGED", "don't", "100%_", "schön")),
            ["export", "--model", "linear"],
            ["remove", "--site", SHOPS[0], "--yes", "--json"],
            ["report", "--output", page],
        ]
        for command in commands:
            result = CliRunner().invoke(app, [*map(str, command), "--db", str(db)], catch_exceptions=False)
            assert result.exit_code == 0, result.output
            if "--json" in command:
                assert json.loads(result.stdout)
            yield command[0], CLOCK_TIME.sub("", result.stdout)
        yield "the page", CLOCK_TIME.sub("", page.read_text("utf-8"))

    with demo_site() as base_url:
        on_sqlite = list(results(tmp_path / "store.sqlite", base_url))
        shutil.rmtree(workspace.models)
        for expected, found in zip(on_sqlite, results(postgres_url, base_url), strict=True):
            assert found == expected
