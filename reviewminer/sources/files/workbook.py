"""Spreadsheet workbooks: a table for each visible sheet."""

import io
import zipfile
from collections.abc import Collection, Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reviewminer.errors import SourceError
from reviewminer.sources import limits
from reviewminer.sources.files.header import HEAD_ROWS, find_header
from reviewminer.sources.files.table import CHUNK_ROWS, NotReviews, Table, chunk_of


def read_workbook(content: bytes, asked_for: Collection[str]) -> Iterator[Table]:
    try:
        if content.startswith(b"PK"):
            _check_archive(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            for sheet in workbook.sheets_metadata:
                if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
                    cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                        skip_empty_area=False
                    )
                    yield _table(sheet.name, [list(map(_as_text, row)) for row in cells], asked_for)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise SourceError(
            f"It cannot be opened as a workbook ({error}); save it again, without a password."
        ) from error


def _check_archive(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
    if not any(part.filename.startswith("xl/") or part.filename == "content.xml" for part in parts):
        raise NotReviews("It is a zip archive, not a workbook; unzip it and import what is inside.")
    if sum(part.file_size for part in parts) > limits.WHOLE_FILE_BYTES:
        raise SourceError(
            f"It unzips past the limit of {limits.WHOLE_FILE_BYTES // 10**6} MB for a workbook;"
            " save it as CSV."
        )


def _table(name: str, rows: list[list[str]], asked_for: Collection[str]) -> Table:
    header = find_header(rows[:HEAD_ROWS], asked_for)
    table = Table("row", sheet=name)
    table.columns, table.has_header = header.names, header.present
    starts = range(header.rows_above_data, len(rows) if header.names else 0, CHUNK_ROWS)
    parts = ((start, rows[start : start + CHUNK_ROWS]) for start in starts)
    return table.fill(
        chunk_of(header.names, range(start + 1, start + 1 + len(part)), part) for start, part in parts
    )


def _as_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
