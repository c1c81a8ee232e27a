"""Files as people save and type them, bad rows, and what cannot be read."""

import csv
import gzip
import io
import json
import sqlite3
from contextlib import closing
from datetime import date

import polars as pl
import pytest
from imported import column, rejections, stored, workbook, write

import reviewminer as rm
from reviewminer.errors import SourceError, UsageError
from reviewminer.reviews.outcome import Outcome, Tally
from reviewminer.sources import limits
from reviewminer.sources.files import streams, table


@pytest.fixture
def take(tmp_path):
    return lambda content, name="shop.csv", **options: rm.import_reviews(
        write(tmp_path / name, content), **options
    )


@pytest.fixture
def small_blocks(monkeypatch):
    """So that a few hundred rows cross many blocks and chunks, and spill to disk."""
    monkeypatch.setattr(streams, "_BLOCK_BYTES", 2_000)
    monkeypatch.setattr(table, "CHUNK_ROWS", 150)
    monkeypatch.setattr(table, "_MEMORY_BYTES", 5_000)


def delimited(rows, **dialect):
    csv.writer(text := io.StringIO(), **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def json_lines(rows):
    return "".join(json.dumps(record) + "\n" for record in records(rows))


def parquet(rows):
    frame = pl.DataFrame(records(rows)).with_columns(
        pl.col("date").str.to_date(), pl.col("rating").cast(float)
    )
    frame.write_parquet(file := io.BytesIO())
    return file.getvalue()


SAVED_AS = {
    "semicolons": lambda rows: delimited(rows, delimiter=";"),
    "pipes": lambda rows: delimited(rows, delimiter="|"),
    "utf-16 tabs": lambda rows: delimited(rows, delimiter="\t").encode("utf-16"),
    "byte-order mark": lambda rows: delimited(rows, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "windows": lambda rows: delimited(rows).replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": lambda rows: delimited(rows).replace("\n", "\r"),
    "backslashes": lambda rows: delimited(rows, quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "titles and gaps": lambda rows: (
        "Reviews\nExported,2025-04-01\n\n" + delimited([*rows[:3], [], [""] * 6, *rows[3:]])
    ),
    "untidy header": lambda rows: delimited([[f" {name.upper()} " for name in rows[0]], *rows[1:]]),
    "joined files": lambda rows: delimited([*rows[:3], rows[0], *rows[3:]]),
    "totals": lambda rows: delimited([*rows, ["Average", "", "3.25", "", "", ""]]),
    "fenced csv": lambda rows: f"```csv\n{delimited(rows)}```\n",
    "gzip": lambda rows: gzip.compress(delimited(rows).encode()),
    "json lines": json_lines,
    "commented json": lambda rows: "// reviews\n" + json.dumps({"data": records(rows)}, indent=1),
    "json by column": lambda rows: json.dumps(
        {name: dict(enumerate(cells)) for name, *cells in zip(*rows, strict=True)}
    ),
    "parquet": parquet,
    "gzipped parquet": lambda rows: gzip.compress(parquet(rows)),
    "xlsx": lambda rows: workbook(Notes=[["Nothing to see"]], Reviews=[["Our reviews"], [], *rows]),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_saved_another_way_gives_the_same_reviews(fixtures, tmp_path, take, way):
    clean = fixtures / "exports" / "plain.csv"
    rm.import_reviews(clean, workspace=(reference := rm.Workspace(tmp_path / "reference")))
    rows = list(csv.reader(io.StringIO(clean.read_text(encoding="utf-8"))))
    assert take(SAVED_AS[way](rows), "plain").complete
    assert stored() == stored(reference)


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


def test_nested_json_lines_read_alike_in_every_block(take, small_blocks):
    replies = [None, {}, {"text": 'Thanks "you",\nZoë\t😀\x01'}, {"text": "]}", "tags": [1, "a"]}]
    reviews = [{"rating": 4, "text": [f"Row {n}", "ends"], "reply": replies[n % 4]} for n in range(300)]
    reviews[150]["reply"] = {"text": "See C:\\new"}
    reviews[250]["reply"] = {"by": {"who": {"deep": 1}}, "text": "Deeper"}
    assert take("".join(json.dumps(review) + "\n" for review in reviews)).complete
    assert column("reply") == [(review["reply"] or {}).get("text") for review in reviews]
    assert column("text") == [f"Row {n}\nends" for n in range(300)]


FILLER = "".join(f"01/02/2025,4,Plain row {n}\n" for n in range(400))


@pytest.mark.parametrize("late", [False, True])
def test_evidence_counts_wherever_it_stands(take, small_blocks, late):
    evidence = "".join(f"25/02/2025,{6 + n % 5},Très bon café n° {n}\n" for n in range(60))
    take(("date,rating,text\n" + (FILLER + evidence if late else evidence + FILLER)).encode("cp1252"))
    by_text = {review["text"]: (review["date"], review["rating"]) for review in stored()}
    assert by_text["Plain row 0"] == ("2025-02-01", pytest.approx(2.3333))
    assert by_text["Très bon café n° 4"] == ("2025-02-25", 5)


def test_one_stray_byte_never_garbles_the_other_rows(take):
    mixed = "rating,text\n5,Très bon\n4,It’s fine\n".encode() + b"3,Caf\xe9\n"
    with pytest.raises(SourceError, match="--encoding utf-8"):
        take(mixed)
    result = take(mixed, encoding="utf-8")
    assert [line for line, _ in rejections(result)] == [4]
    assert column("text") == ["Très bon", "It’s fine"]


def test_a_date_far_ahead_is_a_slip(take):
    result = take(f"date,rating\n2025-01-01,5\n{date.today().year + 9}-01-01,4\n")
    assert [line for line, _ in rejections(result)] == [3]


def test_commas_in_a_file_of_one_column_are_text(take):
    texts = ["Boils fast, really.", "The lid broke.", "Fine, but short, sadly."]
    take("\n".join(["review", *texts]))
    assert column("text") == texts


def test_a_title_does_not_make_a_table_one_column(take):
    take("Reviews\nArvio,Teksti\n5,Keittää veden nopeasti; hyvä\n1,Kansi meni heti rikki\n")
    assert column("rating") == [5, 1]


@pytest.mark.parametrize(
    ("texts", "encoding"),
    [
        (["Paid £5", "Bad €5"], "cp1252"),
        (["Zepsuł się po tygodniu"], "cp1250"),
        (["Хороший чайник"], "cp1251"),
    ],
)
def test_a_few_bytes_show_the_code_page(take, texts, encoding):
    take(delimited([["rating", "text"], *([5, text] for text in texts)]).encode(encoding))
    assert column("text") == texts


def test_a_guessed_encoding_is_told_and_another_can_be_named(take):
    assert "read as Windows-1252" in take("rating,text\n5,Größe\n".encode("cp1252")).files[0].notes[0]
    take("rating,text\n5,Größe\n".encode("cp850"), encoding="cp850")
    assert column("text") == ["Größe"]


@pytest.mark.parametrize(
    ("content", "option", "settled", "field", "values"),
    [
        ("date,rating\n03/04/2025,5\n", "--day-first", {"day_first": True}, "date", ["2025-04-03"]),
        ("date,rating\n03/04/2025,5\n", "--month-first", {"day_first": False}, "date", ["2025-03-04"]),
        ("rating\n1\n2\n7\n7\n4\n", "--scale 5", {"scale": 5}, "rating", [1, 2, 4]),
        ("rating\n100\n50\n75\n", "--scale 0-100", {"scale": "0-100"}, "rating", [5, 3, 4]),
        ("score\n1\n0\n", "--scale 0-1", {"scale": "0-1"}, "rating", [5, 1]),
        ("score\n1\n-1\n", "--scale -1-1", {"scale": "-1-1"}, "rating", [5, 1]),
        ("rating\n0\n4\n0\n2\n0\n", "--scale 0-4", {"scale": "0-4"}, "rating", [1, 5, 1, 3, 1]),
        ("Text,Body\nGood,Bad\n", r"text=1\+2", {"columns": {"text": "1 + body"}}, "text", ["Good\nBad"]),
        ("rating,stars\n1,5\n", "--column rating=2", {"columns": {"rating": 2}}, "rating", [5]),
        ("Review,Comment\nGood,Bad\n", "--column text=", {"columns": {"text": "comment"}}, "text", ["Bad"]),
    ],
)
def test_an_ambiguity_stops_the_import_and_names_its_option(take, content, option, settled, field, values):
    with pytest.raises(SourceError, match=option):
        take(content)
    assert rm.sites() == []
    take(content, **settled)
    assert column(field) == values


@pytest.mark.parametrize(
    ("content", "stars"),
    [
        ("rating\n5\n4\n7\n1\n", [5, 4, 1]),
        ("Rating (0-10)\n5\n0\n", [3, 1]),
        ("rating\n10/10\n1/10\n5.5\n", [5, 1, 3]),
    ],
)
def test_the_scale_is_judged_from_header_and_values(take, content, stars):
    take(content)
    assert column("rating") == stars


@pytest.mark.parametrize("prefix", ["", "REV-00"])
def test_row_numbers_are_not_ids(take, prefix):
    take(f"review_id,rating,text\n{prefix}1,5,Good\n{prefix}2,1,Bad\n", site="shop.example")
    take(f"review_id,rating,text\n{prefix}1,4,Fine\n{prefix}2,2,Poor\n", site="shop.example")
    assert column("text") == ["Good", "Bad", "Fine", "Poor"]


def test_a_real_id_lets_an_edit_through(take):
    take("id,rating,text\n6a17c59fa46e,5,Good\n")
    assert take("id,rating,text\n6a17c59fa46e,2,Broke later\n", "shop (1).csv").tally == Tally(updated=1)


def test_an_id_shared_by_different_reviews_is_not_theirs(take):
    assert take("id,rating,text\nAVqkIhwDv8e3,5,Good\nAVqkIhwDv8e3,1,Bad\n").tally == Tally(new=2)


def test_other_peoples_text_is_stored_as_written(take):
    texts = ["'=1+1", "a <b>bold</b> &amp; claim", "None"]
    take(delimited([["rating", "text"], *([5, text] for text in texts)]))
    assert column("text") == texts


def test_site_and_source_options_beat_the_file(take):
    take(
        "site,source,rating,text\na.example,yelp,5,Good\n",
        site="https://www.B.example/",
        source="Google Play",
    )
    assert (column("site"), column("source")) == (["b.example"], ["googleplay"])


def test_every_sheet_is_read_and_alike_anonymous_reviews_all_count(take):
    sheet = [["Date", "Stars"], [45717, 5]]
    assert take(workbook(North=sheet, South=sheet)).tally == Tally(new=2)
    assert column("date") == [str(date(2025, 3, 1))] * 2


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


@pytest.mark.parametrize(
    "options",
    [
        {"columns": {"text": "Nope"}},
        {"columns": {"colour": 1}},
        {"scale": "5-1"},
        {"encoding": "hex"},
        {"site": " "},
    ],
)
def test_a_senseless_option_is_wrong_usage(take, options):
    with pytest.raises(UsageError):
        take("rating,text\n5,Good\n", **options)


def test_a_truncated_gzip_keeps_only_whole_rows(take):
    rows = [f"Review number {n * 7919} ends here" for n in range(3_000)]
    result = take(
        gzip.compress(delimited([["rating", "text"], *([5, row] for row in rows)]).encode())[:5_000]
    )
    assert (result.complete, result.files[0].outcome) == (False, Outcome.STOPPED_EARLY)
    assert result.tally.new > 500
    assert column("text") == rows[: result.tally.new]


@pytest.fixture
def kaggle_folder(fixtures, tmp_path):
    text = (fixtures / "exports" / "kaggle.csv").read_text().replace("Smoky", "Smo\x1fky")
    header, *rows = csv.reader(io.StringIO(text))
    folder = write(tmp_path / "kaggle" / "Reviews.csv", text).parent
    write(
        folder / "hashes.txt",
        "Current git commit:\nf8e1c0a\n\nCurrent input/ouput md5 hashes:\nMD5 (a) = 3b\n",
    )
    with closing(sqlite3.connect(folder / "database.sqlite")) as database, database:
        database.execute(f"CREATE TABLE Reviews (Id INTEGER PRIMARY KEY, {', '.join(header[1:])})")
        database.executemany(f"INSERT INTO Reviews VALUES ({', '.join('?' * 10)})", rows)
    return folder


def test_kaggles_folder_gives_each_review_once_and_a_dry_run_foretells_it(kaggle_folder):
    before = {path: path.read_bytes() for path in kaggle_folder.iterdir()}
    rehearsal = rm.import_reviews(kaggle_folder, dry_run=True)
    assert (rm.sites(), rm.runs()) == ([], [])
    result = rm.import_reviews(kaggle_folder)
    assert result.complete
    assert result.tally == rehearsal.tally == Tally(new=2, known=2)
    assert [file.path.name for file in result.skipped] == ["hashes.txt"]
    assert column("text") == ["Strong.\nSmo\x1fky, too <3"] * 2
    assert {path: path.read_bytes() for path in kaggle_folder.iterdir()} == before


def test_another_database_is_refused(take, workspace):
    take("rating\n5\n")
    with pytest.raises(SourceError, match="without the Reviews table"):
        rm.import_reviews(workspace.home / "reviews.sqlite", workspace=rm.Workspace(workspace.home / "other"))


PAGE = """<!doctype html><link rel="canonical" href="https://www.kettles.example/reviews">
<script type="application/ld+json">{"@type": "Organization", "name": "Kettles", "review": [
{"@type": "Review", "reviewBody": "Boils fast.", "reviewRating": {"ratingValue": 5}}]}</script>"""


def test_saved_pages_are_found_by_content_and_their_assets_skipped(tmp_path):
    write(tmp_path / "saved" / "page.txt", PAGE)
    write(tmp_path / "saved" / "page_files" / "widget.json", '[{"rating": 1, "text": "An advert"}]')
    archive = (
        'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html\n\n'
    )
    write(tmp_path / "saved" / "single.mhtml", archive + PAGE.replace("fast", "slowly") + "\n--b--\n")
    result = rm.import_reviews(tmp_path / "saved")
    assert [file.path.name for file in result.skipped] == ["page_files"]
    assert (column("site"), column("text")) == (["kettles.example"] * 2, ["Boils fast.", "Boils slowly."])


def test_the_command_prints_its_mapping_and_keeps_good_files_beside_a_bad_one(cli, tmp_path):
    good = write(tmp_path / "shop.csv", "Stars,Comment,Colour\n5,Good,red\n55,Slip,blue\n")
    result = cli("import", good, tmp_path / "missing.csv", status=3)
    for fact in ("rating    = Stars", "Colour", "1 new, 0 updated, 0 already known, 1 rejected", "--site"):
        assert fact in result.stdout
    assert "shop.csv, line 3: the rating '55'" in result.stderr
    assert "missing.csv: There is no such file" in result.stderr


def test_the_command_reads_a_pipe_and_reports_as_json(cli):
    options = ("--site", "shop.example", "--column", "text=2", "--json")
    report = cli("import", "/dev/stdin", *options, input="5,Good\n1,Bad\n").json()
    assert report["tally"]["new"] == 2
    assert report["files"][0]["sites"] == {"shop.example": 2}
