"""An Excel workbook -> the DataTable on one of its sheets."""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlrd import XLRDError
from xlrd.compdoc import CompDocError

from mlviz.data.errors import Misfit
from mlviz.data.files import formats, table
from mlviz.data.files.grid import SHEET, gather
from mlviz.data.limits import MOST_CELLS, SPARE_ROWS, check_shape, check_unpacked
from mlviz.data.names import number_label, quoted, some
from mlviz.data.notes import Note, offer
from mlviz.data.reading import Reading
from mlviz.data.table import DataTable
from mlviz.errors import InputError, refuse_over
from mlviz.words import later, say

XLSX = b"PK\x03\x04"  # how such a file begins
XLS = b"\xd0\xcf\x11\xe0"
_DAMAGE = (
    *(CalamineError, XLRDError, CompDocError, zipfile.BadZipFile, zlib.error, struct.error),
    *(ParseError, EOFError, RuntimeError, OSError, LookupError, ValueError, AssertionError),
)
_PLACE = re.compile(rb"""[<:](?:c|row)\s(?:[^<>]*\s)?r=["']([A-Za-z]*)(\d{1,12})[^<>]*(?<!/)>""")
_XLS_RANGE = re.compile(rb"\x00\x02\x0e\x00(..\x00\x00..[\x00\x01]\x00.\x00.[\x00\x01])\0\0", re.S)


Cells = list[list[object]]


def read(content: bytes, told: Reading) -> DataTable:
    """Read one sheet as it looks in a spreadsheet: with its percentages, and no hidden column."""
    with _opened(content) as (book, content):
        names = _visible(book)
        name, notes = _choose(book, names, told.sheet)
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        rows: Cells = [list(row) for row in sheet.to_python(skip_empty_area=False)]
        if content.startswith(XLSX):
            shown = formats.of_xlsx(content, name)
        else:
            shown = formats.of_xls(content, name)
    if "merged" not in told.keep:
        notes += _fill_merged(rows, sheet.merged_cell_ranges or [])
    if "fractions" not in told.keep:
        _as_percent(rows, shown.percent)
    notes += _on_unsaved(shown.unsaved)
    if "hidden" not in told.keep:
        notes += _drop_hidden(rows, shown.hidden)
    skip = int(told.skip or 0)
    records = ((line, list(map(_text, row))) for line, row in enumerate(rows[skip:], skip + 1))
    found = table.build(gather(records, SHEET), told)
    reading = replace(found.found, sheet=name)
    return replace(found, notes=(*notes, *found.notes), found=reading, sheets=names)


def sheet_names(content: bytes) -> tuple[str, ...]:
    """List a workbook's visible sheets."""
    with _opened(content) as (book, _):
        return _visible(book)


@contextmanager
def _opened(content: bytes) -> Iterator[tuple[CalamineWorkbook, bytes]]:
    """Open a workbook that is within the limits. Any damage met in the block is an InputError."""
    try:
        if content.startswith(XLSX):
            content = _unpacked(content)
            _check_ranges(_xlsx_ranges(content))
        else:
            _check_ranges(_xls_ranges(content))
        yield CalamineWorkbook.from_filelike(io.BytesIO(content)), content
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(
            say("The workbook is damaged, or has a password. Save it as CSV.")
        ) from None


def _visible(book: CalamineWorkbook) -> tuple[str, ...]:
    return tuple(
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    )


def _choose(book: CalamineWorkbook, names: tuple[str, ...], told: str) -> tuple[str, list[Note]]:
    """Choose the sheet named or numbered, or else the first of data. Notes hold few numbers."""
    others = []
    if told.isdecimal() and told not in names and int(told) < len(names):
        name = names[int(told)]
    elif told or not names:
        name = told
    elif len(names) == 1:
        name = names[0]
    else:
        numbers = {sheet: _count_numbers(book, sheet) for sheet in names}
        name = next(sheet for sheet in names if 4 * numbers[sheet] >= max(numbers.values()))
        others = [sheet for sheet in names if numbers[sheet] and sheet != name]
    if name not in book.sheet_names:
        raise Misfit(
            say(
                "sheet: there is no {name}. The sheets are {names}.",
                name=quoted(name),
                names=some(names),
            )
        )
    return name, [
        Note(
            lambda: say("The sheet is {name}.", name=quoted(name)),
            lambda: tuple(
                (say("Use the sheet {name}", name=quoted(n)), {"sheet": n}) for n in others[:3]
            ),
            routine=not others,
        )
    ]


def _fill_merged(rows: Cells, ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> list[Note]:
    """Give the value of a cell that is merged down a column to each of its rows."""
    filled_data = False
    for (top, column), (bottom, _) in ranges:
        if top < len(rows) and column < len(rows[top]) and rows[top][column] != "":
            for row in rows[top + 1 : bottom + 1]:
                if any(isinstance(cell, float | int) for cell in row):
                    filled_data = True
                if any(cell != "" for cell in row):
                    row[column] = rows[top][column]
    note = Note(
        lambda: say("A merged cell gives its value to each of its rows."),
        offer(later("Leave merged cells as gaps"), keep="merged"),
    )
    return [note] if filled_data else []


def _as_percent(rows: Cells, places: list[formats.Place]) -> None:
    for i, j in places:
        if i < len(rows) and j < len(rows[i]) and isinstance(cell := rows[i][j], float | int):
            rows[i][j] = _text(float(f"{100 * cell:.15g}")) + "%"


def _on_unsaved(places: list[formats.Place]) -> list[Note]:
    if not places:
        return []
    row, column = places[0]
    count = len(places)
    return [
        Note(
            lambda: say(
                "Formulas with no stored value, the first in cell {cell}, are gaps "
                "(cells: {count:,}). Open the workbook in a spreadsheet and save it.",
                cell=f"{formats.column_letters(column)}{row + 1}",
                count=count,
            )
        )
    ]


def _drop_hidden(rows: Cells, hidden: list[int]) -> list[Note]:
    """Delete the hidden columns, and name each by its letters and its first cell."""
    width = len(rows[0]) if rows else 0
    columns = sorted(set(hidden) & set(range(width)))
    names = []
    for j in columns:
        if first := next((_text(row[j]) for row in rows if row[j] != ""), ""):
            names.append(f"{formats.column_letters(j)}: {first}")
    for row in rows:
        for j in reversed(columns):
            del row[j]
    note = Note(
        lambda: say("Hidden columns are left out: {names}.", names=some(names, 4)),
        offer(later("Use the hidden columns"), keep="hidden"),
    )
    return [note] if names else []


def _unpacked(content: bytes) -> bytes:
    """Store the archive without compression, so that no part can outgrow its declared size."""
    stored = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as packed, zipfile.ZipFile(stored, "w") as plain:
        if "xl/workbook.xml" not in packed.namelist():
            raise InputError(
                say("It is an archive, but not an .xlsx workbook. Save it as CSV or .xlsx.")
            )
        check_unpacked(sum(part.file_size for part in packed.infolist()))
        for name in set(packed.namelist()):
            with packed.open(name) as part:
                plain.writestr(name, part.read(packed.getinfo(name).file_size))
    return stored.getvalue()


def _xlsx_ranges(content: bytes) -> Iterator[tuple[int, int]]:
    """Give the last row and column that each sheet has a cell in."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if places := _PLACE.findall(archive.read(name)):
                letters = max({column.upper() for column, _ in places}, key=lambda c: (len(c), c))
                yield max(int(row) for _, row in places), formats.column_number(letters)


def _xls_ranges(content: bytes) -> Iterator[tuple[int, int]]:
    for record in _XLS_RANGE.findall(content):
        _, rows, _, columns = struct.unpack("<IIHH", record)
        yield rows, columns


def _check_ranges(ranges: Iterator[tuple[int, int]]) -> None:
    """Refuse sheets too large to load. Each is a full rectangle, however few cells it has."""
    cells = 0
    for rows, columns in ranges:
        check_shape(rows, columns, SPARE_ROWS)
        cells += rows * columns
    refuse_over(
        cells,
        MOST_CELLS,
        later("Too large: {n} cells in all the sheets, and the limit is {most}."),
        say("Save the one sheet as CSV."),
    )


def _count_numbers(book: CalamineWorkbook, name: str) -> int:
    """Count the cells like numbers at the top of a sheet."""
    top = book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=200)
    cells = chain.from_iterable(top)
    return sum(1 for cell in cells if re.fullmatch(r"[-+\d.,\s]+", str(cell)))


def _text(cell: object) -> str:
    """Write a cell as a text file would have it."""
    if not isinstance(cell, float):
        return str(cell)
    text = number_label(cell)
    if text[-4:-3] == "." and "e" not in text:
        return f"{text}0"  # 1.234 could be taken for 1234, and 1.2340 cannot
    return text
