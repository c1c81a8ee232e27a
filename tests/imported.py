"""Importing through the real API, and reading back what the store then holds."""

import csv
import io
import json
import zipfile
from xml.sax.saxutils import escape

import pytest

import reviewminer as rm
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


def stored(workspace=None, **options):
    rm.export(file := io.BytesIO(), workspace=workspace, **options)
    return [json.loads(line) for line in file.getvalue().splitlines()]


def column(name):
    return [review[name] for review in stored()]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def rejections(result):
    return [(rejection.line, rejection.reason) for file in result.files for rejection in file.rejections]


def workbook(**sheets):
    """The bytes of a minimal xlsx file."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    def links(*targets):
        each = (
            f'<Relationship Id="r{n}" Type="{relations}/{kind}" Target="{to}"/>'
            for n, (kind, to) in enumerate(targets)
        )
        return f"<Relationships>{''.join(each)}</Relationships>"

    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        names = "".join(f'<sheet name="{name}" r:id="r{n}"/>' for n, name in enumerate(sheets))
        archive.writestr("_rels/.rels", links(("officeDocument", "xl/workbook.xml")))
        archive.writestr(
            "xl/workbook.xml", f'<workbook {main} xmlns:r="{relations}"><sheets>{names}</sheets></workbook>'
        )
        archive.writestr(
            "xl/_rels/workbook.xml.rels", links(*(("worksheet", f"worksheets/{name}.xml") for name in sheets))
        )
        for name, rows in sheets.items():
            data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            archive.writestr(
                f"xl/worksheets/{name}.xml", f"<worksheet {main}><sheetData>{data}</sheetData></worksheet>"
            )
    return content.getvalue()
