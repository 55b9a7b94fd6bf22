"""An Excel workbook -> the Table on one of its sheets."""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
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
from mlviz.data.table import Table
from mlviz.errors import InputError, refuse_over
from mlviz.words import later, say

XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (
    *(CalamineError, XLRDError, CompDocError, zipfile.BadZipFile, zlib.error, struct.error),
    *(ParseError, EOFError, RuntimeError, OSError, LookupError, ValueError, AssertionError),
)
_PLACE = re.compile(rb"""[<:](?:c|row)\s(?:[^<>]*\s)?r=["']([A-Za-z]*)(\d{1,12})[^<>]*(?<!/)>""")
_XLS_RANGE = re.compile(rb"\x00\x02\x0e\x00(..\x00\x00..[\x00\x01]\x00.\x00.[\x00\x01])\0\0", re.S)


Cells = list[list[object]]


def read(content: bytes, told: Reading) -> Table:
    with _opened(content) as (book, content):
        names = _visible(book)
        name, notes = _choose(book, names, told.sheet)
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        rows: Cells = list(map(list, sheet.to_python(False)))
        shown = (formats.of_xlsx if content.startswith(XLSX) else formats.of_xls)(content, name)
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
    with _opened(content) as (book, _):
        return _visible(book)


@contextmanager
def _opened(content: bytes) -> Iterator[tuple[CalamineWorkbook, bytes]]:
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
    """The sheet named or numbered, or else the first of data: one of notes holds few numbers."""
    name, others = told or "".join(names[:1]), []
    if not told and len(names) > 1:
        tops = {
            n: book.get_sheet_by_name(n, load_merged_cells=False).to_python(nrows=200)
            for n in names
        }
        sizes = {n: sum(_count_numbers(list(row)) for row in top) for n, top in tops.items()}
        name = next(n for n in names if 4 * sizes[n] >= max(sizes.values()))
        others = [n for n in names if sizes[n] and n != name]
    elif told not in names and told.isdecimal() and int(told) < len(names):
        name = names[int(told)]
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
    """A cell merged down a column speaks for each of its rows."""
    filled = 0
    for (top, column), (bottom, _) in ranges:
        if top < len(rows) and column < len(rows[top]) and rows[top][column] != "":
            for row in rows[top + 1 : bottom + 1]:
                filled += any(isinstance(cell, float | int) for cell in row)
                row[column] = rows[top][column] if any(cell != "" for cell in row) else ""
    note = Note(
        lambda: say("A merged cell gives its value to each of its rows."),
        offer(later("Leave merged cells as gaps"), keep="merged"),
    )
    return [note] if filled else []


def _as_percent(rows: Cells, places: list[formats.Place]) -> None:
    for i, j in places:
        if i < len(rows) and j < len(rows[i]) and isinstance(cell := rows[i][j], float | int):
            rows[i][j] = _text(float(f"{100 * cell:.15g}")) + "%"


def _on_unsaved(places: list[formats.Place]) -> list[Note]:
    if not places:
        return []
    (i, j), count = places[0], len(places)
    return [
        Note(
            lambda: say(
                "Formulas with no stored value, the first in cell {cell}, are gaps "
                "(cells: {count:,}). Open the workbook in a spreadsheet and save it.",
                cell=f"{_letters(j)}{i + 1}",
                count=count,
            )
        )
    ]


def _drop_hidden(rows: Cells, hidden: list[int]) -> list[Note]:
    columns = sorted(set(hidden) & set(range(len(rows[0]) if rows else 0)))
    firsts = {j: next((_text(row[j]) for row in rows if row[j] != ""), "") for j in columns}
    for row in rows:
        for j in reversed(columns):
            del row[j]
    names = [f"{_letters(j)}: {first}" for j, first in firsts.items() if first]
    note = Note(
        lambda: say("Hidden columns are left out: {names}.", names=some(names, 4)),
        offer(later("Use the hidden columns"), keep="hidden"),
    )
    return [note] if names else []


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column > 25 else "") + chr(65 + column % 26)


def _unpacked(content: bytes) -> bytes:
    """The archive stored without compression, so that no part can outgrow its declared size."""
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
    """A sheet is loaded as a full rectangle, so one far cell in a tiny file could fill memory."""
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


def _count_numbers(row: list[object]) -> int:
    return sum(re.fullmatch(r"[-+\d.,\s]+", str(cell)) is not None for cell in row if cell != "")


def _text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    text = number_label(cell)
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 is not 1234
