"""An Excel workbook -> the Grid of its first sheet of data."""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from mlviz.data.files.grid import SHEET, Grid, gather
from mlviz.data.limits import MOST_CELLS, SPARE_ROWS, check_shape, check_unpacked
from mlviz.data.names import number_label, quoted
from mlviz.errors import InputError, refuse_over

XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_PLACE = re.compile(rb"""[<:](?:c|row)\s(?:[^<>]*\s)?r=["']([A-Za-z]*)(\d{1,12})[^<>]*(?<!/)>""")
_XLS_RANGE = re.compile(rb"\x00\x02\x0e\x00(..\x00\x00..[\x00\x01]\x00.\x00.[\x00\x01])\0\0", re.S)


def read(content: bytes) -> tuple[Grid, str]:
    """The grid, and a sentence on which sheet it is."""
    try:
        if content.startswith(XLSX):
            content = _unpacked(content)
            _check_ranges(_xlsx_ranges(content))
        else:
            _check_ranges(_xls_ranges(content))
        sheets = _sheets(content)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise InputError("The workbook is damaged, or has a password. Save it as CSV.") from None
    # A sheet of notes may come first, but it holds few numbers beside the sheet of data.
    sizes = {name: sum(map(_count_numbers, rows[:200])) for name, rows in sheets.items()}
    name = next((name for name in sizes if 4 * sizes[name] >= max(sizes.values())), "")
    records = ((line, list(map(_text, row))) for line, row in enumerate(sheets.get(name, []), 1))
    others = sum(size > 0 for size in sizes.values()) > 1
    advice = " To use another sheet, copy and paste it." if others else ""
    return gather(records, SHEET), f"The sheet is {quoted(name)}.{advice}"


def _unpacked(content: bytes) -> bytes:
    """The archive stored without compression, so that no part can outgrow its declared size."""
    stored = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as packed, zipfile.ZipFile(stored, "w") as plain:
        if "xl/workbook.xml" not in packed.namelist():
            raise InputError(
                "It is an archive, but not an .xlsx workbook. Save it as CSV or .xlsx."
            )
        check_unpacked(sum(part.file_size for part in packed.infolist()))
        for name in set(packed.namelist()):
            with packed.open(name) as part:
                plain.writestr(name, part.read(packed.getinfo(name).file_size))
    return stored.getvalue()


def _xlsx_ranges(content: bytes) -> Iterator[tuple[int, int]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if places := _PLACE.findall(archive.read(name)):
                letters = max({column.upper() for column, _ in places}, key=lambda c: (len(c), c))
                columns = sum((letter - 64) * 26**k for k, letter in enumerate(letters[:9][::-1]))
                yield max(int(row) for _, row in places), columns


def _xls_ranges(content: bytes) -> Iterator[tuple[int, int]]:
    for record in _XLS_RANGE.findall(content):
        _, rows, _, columns = struct.unpack("<IIHH", record)
        yield rows, columns


def _check_ranges(ranges: Iterator[tuple[int, int]]) -> None:
    """A sheet is loaded as a full rectangle, so one far cell in a tiny file could fill memory."""
    cells = 0
    for rows, columns in ranges:
        check_shape(rows, columns, SPARE_ROWS)
        cells += rows * columns
    refuse_over(cells, MOST_CELLS, "cells in all the sheets", "Save the one sheet as CSV.")


def _sheets(content: bytes) -> dict[str, list[list[object]]]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        sheet.name: list(
            map(list, book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(False))
        )
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    }


def _count_numbers(row: list[object]) -> int:
    return sum(re.fullmatch(r"[-+\d.,\s]+", str(cell)) is not None for cell in row if cell != "")


def _text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    text = number_label(cell)
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 is not 1234
