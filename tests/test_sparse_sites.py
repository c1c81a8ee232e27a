"""Every reporting command gives a short, true answer where there is little to go on."""

import json

import pytest
from shops import flowing, keep, mixed, run, written

SITES = {
    "one": (lambda: written(1, 5), "too few to be sure of"),
    "five": (lambda: mixed(2, 1) + mixed(1, 1, month="2025-04"), "too few reviews to say"),
    "no dates": (lambda: mixed(15, 15, month=None), "No review has a date"),
    "no text": (lambda: mixed(15, 15, text=None) + written(9, 5, month="2025-04", text=None), "no text"),
    "no stars": (
        lambda: mixed(9, 9, rating=None) + written(9, 5, month="2025-04", rating=None),
        "No review has stars",
    ),
    "only praise": (lambda: written(30, 5) + written(30, 5, month="2025-04"), "No complaint comes up"),
    "nothing": (
        lambda: (
            written(2, 5, text=None, rating=None, title="?")
            + written(2, 5, text="...", rating=None, month="2025-06")
        ),
        "no text",
    ),
}


@pytest.mark.parametrize("kind", SITES)
def test_little_to_go_on(kind, tmp_path):
    reviews, expected = SITES[kind]
    keep(reviews(), [row | {"site": "twin.example"} for row in reviews()])
    site = ["--site", "shop.example"]
    for command in (
        ["classify", *site],
        ["trend", *site],
        ["compare", "shop.example", "twin.example"],
        ["search", "--disagrees"],
    ):
        lines = run(*command).splitlines()
        assert 0 < len(lines) < 40
        assert max(map(len, lines)) <= 80
        assert not {"nan", "None", "inf"} & set(" ".join(lines).split())
    assert json.loads(run("trend", "--json"))["rising"] == []
    run("report", "--output", tmp_path / "report.html")
    page = flowing((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert expected in page
    assert "clearly better than" not in page
