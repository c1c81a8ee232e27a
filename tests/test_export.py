import csv
import tempfile
from datetime import date, datetime
from pathlib import Path

import polars as pl
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from imported import stored

import reviewminer as rm
from reviewminer.errors import ReviewminerError, UsageError
from reviewminer.reviews.batch import COLUMNS, conform
from reviewminer.reviews.outcome import Tally

AWKWARD = [
    "=1+1",
    "'=1+1",
    "''-x",
    "@me",
    "None",
    "nan",
    "a\r\nb\rc",
    '"',
    '\\"a',
    "```",
    "<br />",
    "1.0",
    "text",
]
AWKWARD += ["{'body': 'x'}", "a\u2028b\x85c", "\ufeffa", ";;;;\t|"]
words = st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["Cs", "Cn"]), max_size=70)
reviews = st.fixed_dictionaries(
    {
        "site": st.sampled_from(["shop.example", "the-point-d.c.", "none", "-café"]),
        "source": st.sampled_from(["trustpilot", "unknown", "amazon", "google"]),
        "rating": st.none() | st.floats(1, 5),
        "date": st.none() | st.dates(date(1990, 1, 1), date(2026, 1, 1)),
        "edited": st.none() | st.datetimes(datetime(1990, 1, 1), datetime(2026, 1, 1)),
        "helpful": st.none() | st.integers(0, 10**12),
        **dict.fromkeys(["verified", "replied"], st.none() | st.booleans()),
        **dict.fromkeys(
            ["source_id", "product", "title", "text", "author", "url", "reply"], st.none() | words
        ),
    }
).filter(
    lambda review: (
        review["rating"] or any((review[name] or "").strip("\0").split() for name in ("title", "text"))
    )
)


def fill(workspace, rows):
    with workspace.open_store() as store, store.run("import", "test") as run:
        run.add(conform(pl.DataFrame(rows, schema=COLUMNS)))


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.parquet"])
@settings(max_examples=10, phases=[Phase.explicit, Phase.generate])  # shrinking would take minutes
@given(st.lists(reviews, min_size=1, max_size=20))
@example(
    [
        {"site": "a.example", **dict.fromkeys(["source_id", "title", "text", "reply"], text)}
        for text in AWKWARD
    ]
)
@example([{"site": "a.example", "rating": 5.0}] * 3)
def test_an_export_round_trips_into_a_new_store_and_the_same_one(name, rows):
    with tempfile.TemporaryDirectory() as folder:
        first, second = rm.Workspace(Path(folder, "a")), rm.Workspace(Path(folder, "b"))
        fill(first, rows)
        original = stored(first)
        assert rm.export(path := Path(folder, name), workspace=first).reviews == len(original)
        assert rm.import_reviews(path, workspace=second).tally == Tally(new=len(original))
        assert rm.import_reviews(path, workspace=first).tally == Tally(known=len(original))
        assert stored(second) == stored(first) == original


@pytest.fixture
def plain(fixtures):
    rm.import_reviews(fixtures / "exports" / "plain.csv", site="kettles.example")


def test_no_csv_cell_starts_a_formula(workspace, tmp_path):
    fill(
        workspace,
        [{"site": "a.example", "title": "+1", "text": "=SUM(A1)", "author": "@ada", "reply": "-ish"}],
    )
    rm.export(tmp_path / "out.csv")
    [row] = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [row[name] for name in ("title", "text", "author", "reply")] == [
        "'+1",
        "'=SUM(A1)",
        "'@ada",
        "'-ish",
    ]


def test_a_gzipped_export_of_a_period(plain, tmp_path):
    assert rm.export(tmp_path / "out.csv.gz", since="2025-01-01", until="2025-03-02").reviews == 3
    assert (tmp_path / "out.csv.gz").read_bytes().startswith(b"\x1f\x8b")
    assert rm.import_reviews(tmp_path / "out.csv.gz").tally == Tally(known=3)


def test_an_export_without_authors_names_nobody_and_adds_nothing_when_read_back(plain, tmp_path):
    rm.export(path := tmp_path / "out.jsonl", authors=False)
    assert "Brandt" not in path.read_text(encoding="utf-8")
    assert rm.import_reviews(path).tally.new == 0


def test_a_model_adds_its_scores(workspace):
    rows = [{"rating": 1.0 + n % 5, "text": f"The kettle is number {n}, and it is fine."} for n in range(20)]
    fill(workspace, [{"site": "kettles.example", **row} for row in [*rows, {"rating": 5.0}]])
    rm.train(model="linear")
    *scored, unscored = stored(model="linear")
    assert list(unscored) == [*COLUMNS, "predicted", "sentiment"]
    assert (unscored["predicted"], unscored["sentiment"]) == (None, "unscored")
    assert all(1 <= review["predicted"] <= 5 for review in scored)


@pytest.mark.parametrize("name", ["reviews.sqlite", "reviews.sqlite-wal", ".", "out.xlsx"])
def test_an_export_refuses_the_store_a_folder_and_a_format_it_cannot_write(workspace, plain, name):
    with pytest.raises(UsageError):
        rm.export(workspace.home / name)
    assert len(stored()) == 6


def test_a_failed_export_leaves_the_old_file(plain, tmp_path):
    (path := tmp_path / "out.jsonl").write_text("old")
    with pytest.raises(ReviewminerError):
        rm.export(path, model="no-such-model")
    assert path.read_text() == "old"


def test_the_command_writes_to_standard_output(cli, plain):
    lines = cli(
        "export", "--site", "WWW.Kettles.example", "--format", "csv", "--no-authors"
    ).stdout.splitlines()
    assert lines[0].split(",") == [name for name in COLUMNS if name != "author"]
    assert lines[1].startswith("kettles.example,unknown,,,5.0,2025-03-14,")
