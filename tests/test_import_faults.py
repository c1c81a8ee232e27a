"""Bad rows, and files that cannot be read in whole or in part."""

import gzip
import json
from datetime import date

import pytest
from imported import column, delimited, rejections, stored

import reviewminer as rm
from reviewminer.errors import SourceError
from reviewminer.reviews.outcome import Outcome
from reviewminer.sources import limits


def test_bad_rows_are_reported_by_line_and_the_rest_kept(take):
    result = take(
        'date,rating,text\n2025-01-01,5,"Two\nlines"\n2025-01-02,55,Slip\n2025-02-30,4,No such day\n'
        '2025-01-03,4,Stray, comma\n2025-01-04,3,"Never closed\n2025-01-05,2,"Fine" they said\n2025-01-06\n'
        f"2025-01-07,,\n2025-01-08,1,{'long ' * 30_000}\n2 days ago,1,Undated\n"
        "2025-01-09,4\n2025-01-10,,Unrated\n"
    )
    assert rejections(result) == [
        (4, "the rating '55' is not between 1 and 5"),
        (5, "'2025-02-30' is not a date that a review can have"),
        (6, "it has 4 cells where 3 are expected"),
        (7, "a quote is opened and never closed, or a cell is far too long"),
        (9, "it has too few cells"),
        (10, "it has no rating and no text"),
        (11, "it is longer than the limit of 100,000 characters"),
    ]
    assert column("text") == ["Two\nlines", '"Fine" they said', "Undated", None, "Unrated"]
    assert not result.complete
    assert rm.runs()[0].outcome == Outcome.ROWS_REJECTED


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_line_numbers_and_texts_are_exact_across_blocks(take, small_blocks, line_end):
    rows = [[9 if n in (3, 250, 599) else 4, f'Row {n}, "quoted"\n\nand so on'] for n in range(600)]
    result = take(delimited([["rating", "text"], *rows]).replace("\n", line_end))
    assert [line for line, _ in rejections(result)] == [2 + 3 * n for n in (3, 250, 599)]
    assert column("text") == [text for rating, text in rows if rating == 4]


def test_json_lines_keep_late_keys_and_report_bad_lines(take, small_blocks):
    lines = [json.dumps({"rating": 4, "text": f"Row {n} 😀"}) for n in range(600)]
    lines[200], lines[300], lines[301] = '{"rating": 4, "text": "cut', "[1]", "[" * 100_000
    lines[400] = json.dumps({"rating": True, "text": "Not a rating"})
    lines[500] = json.dumps({"rating": 2, "text": "Half \ud83d an emoji\0"})
    lines[599] = json.dumps({"rating": 1, "text": "Last", "reply": "Late key"})
    assert [line for line, _ in rejections(take("\n".join(lines)))] == [201, 301, 302, 401]
    reviews = stored()
    assert (len(reviews), reviews[-2]["text"], reviews[-1]["reply"]) == (596, "Row 598 😀", "Late key")
    assert reviews[496]["text"] == "Half \ufffd an emoji"


def test_a_date_far_ahead_is_a_slip(take):
    result = take(f"date,rating\n2025-01-01,5\n{date.today().year + 9}-01-01,4\n")
    assert [line for line, _ in rejections(result)] == [3]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        ("rating,text\n", "no rows"),
        ("name,quantity,description\nAda,4,A kettle with a lid\nSam,5,A toaster in red\n", "No column holds"),
        ("product,rating,reviews\nKettle,4.3,120\nToaster,3.9,17\n", "No column holds"),
        ("rating,text\nhigh,Good\n", "Every review was rejected .line 2"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "not in a format"),
        (b"PAR1 and no more", "damaged Parquet"),
        (b"PK\x03\x04 and no more", "cannot be opened as a workbook"),
        (b"SQLite format 3\0" + b"x" * 200, "database cannot be read"),
        (gzip.compress(b"rating\n5\n", mtime=0)[:-8] + b"checksum", "gzip data is damaged"),
        ('[{"rating": 5},\n{"rating": ', "not valid JSON .*line 2"),
        ('{"a":' * 100 + "1" + "}" * 100, "nested more than 64"),
        ("[" * 100_000, "nested more than 64"),
        ('{"reviews": []}', "no list of records"),
        ("<html><title>Just a moment...</title></html>", "bot check"),
    ],
    ids=range(15),
)
def test_what_cannot_be_read_gets_its_cause(take, content, cause):
    with pytest.raises(SourceError, match=cause):
        take(content)
    assert rm.sites() == []
    assert rm.runs()[0].outcome in (Outcome.FAILED, Outcome.NOT_RECOGNISED)


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ("RATIO_FREE_BYTES", gzip.compress(b"rating\n" + b"\n" * 2_000_000), "unzips past the limit"),
        ("LINE_CHARACTERS", b"rating,text\n5," + b"x" * 2_000, "line of over"),
        ("WHOLE_FILE_BYTES", json.dumps([{"rating": 5}] * 200), "over the limit"),
    ],
    ids=range(3),
)
def test_input_past_a_limit_is_refused(take, monkeypatch, limit, content, cause):
    monkeypatch.setattr(limits, limit, 1_000)
    with pytest.raises(SourceError, match=cause):
        take(content)


def test_a_truncated_gzip_keeps_only_whole_rows(take):
    rows = [f"Review number {n * 7919} ends here" for n in range(3_000)]
    result = take(
        gzip.compress(delimited([["rating", "text"], *([5, row] for row in rows)]).encode())[:5_000]
    )
    assert (result.complete, result.files[0].outcome) == (False, Outcome.STOPPED_EARLY)
    assert result.tally.new > 500
    assert column("text") == rows[: result.tally.new]


def test_another_database_is_refused(take, workspace):
    take("rating\n5\n")
    with pytest.raises(SourceError, match="without the Reviews table"):
        rm.import_reviews(workspace.home / "reviews.sqlite", workspace=rm.Workspace(workspace.home / "other"))
