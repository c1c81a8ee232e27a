"""Files as people save and type them, folders of them, and the command."""

import csv
import gzip
import io
import json
import sqlite3
from contextlib import closing
from datetime import date

import polars as pl
import pytest
from imported import column, delimited, rejections, stored, workbook, write

import reviewminer as rm
from reviewminer.errors import SourceError
from reviewminer.reviews.outcome import Tally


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
    "totals, label last": lambda rows: delimited([*rows, ["", "", "3.25", "", "", "Average"], [""] * 6]),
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


def test_nested_json_lines_read_alike_in_every_block(take, small_blocks):
    replies = [None, {}, {"text": 'Thanks "you",\nZoë\t😀\x01'}, {"text": "]}", "tags": [1, "a"]}]
    reviews = [{"rating": 4, "text": [f"Row {n}", "ends"], "reply": replies[n % 4]} for n in range(300)]
    reviews[150]["reply"] = {"text": "See C:\\new"}
    reviews[250]["reply"] = {"by": {"who": {"deep": 1}}, "text": "Deeper"}
    assert take("".join(json.dumps(review) + "\n" for review in reviews)).complete
    assert column("reply") == [(review["reply"] or {}).get("text") for review in reviews]
    assert column("text") == [f"Row {n}\nends" for n in range(300)]


def test_one_stray_byte_never_garbles_the_other_rows(take):
    mixed = "rating,text\n5,Très bon\n4,It’s fine\n".encode() + b"3,Caf\xe9\n"
    with pytest.raises(SourceError, match="--encoding utf-8"):
        take(mixed)
    result = take(mixed, encoding="utf-8")
    assert [line for line, _ in rejections(result)] == [4]
    assert column("text") == ["Très bon", "It’s fine"]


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


def test_other_peoples_text_is_stored_as_written(take):
    texts = ["'=1+1", "a <b>bold</b> &amp; claim", "None"]
    take(delimited([["rating", "text"], *([5, text] for text in texts)]))
    assert column("text") == texts


def test_every_sheet_is_read_and_alike_anonymous_reviews_all_count(take):
    sheet = [["Date", "Stars"], [45717, 5]]
    assert take(workbook(North=sheet, South=sheet)).tally == Tally(new=2)
    assert column("date") == [str(date(2025, 3, 1))] * 2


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


@pytest.mark.parametrize(
    ("keys", "sites"),
    [(["page1", "page2"], ["shop", "shop"]), (["a.example", "b.example"], ["a.example", "b.example"])],
)
def test_lists_of_reviews_side_by_side_are_all_read(take, keys, sites):
    lists = {key: [{"rating": 4, "text": f"The one under {key}"}] for key in keys}
    take(json.dumps({**lists, "links": [{"href": "/next"}]}), "shop.json")
    assert column("site") == sites


def test_plain_ascii_gets_no_note_on_its_encoding(take):
    assert not take("rating,text\n5,Good\n", site="shop.example").files[0].notes
