"""What a workbook's sheet shows that its values do not tell."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from xml.etree import ElementTree

import xlrd

Place = tuple[int, int]  # row and column, from 0
_SHEET_COLUMNS = 2**14
_CELL = re.compile(
    rb"<(?:\w+:)?c\s([^<>]*)(?<!/)>(<(?:\w+:)?f[\s/>][^<]*(?:</(?:\w+:)?f>)?)?(<[^<>/]*>[^<])?"
)
_COLUMN = re.compile(rb"<(?:\w+:)?col\s([^<>]*)>")
_ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")


@dataclass(frozen=True)
class Formats:
    hidden: list[int]  # columns
    percent: list[Place]
    unsaved: list[Place]  # formulas with no stored value


def column_number(letters: bytes) -> int:
    """Turn a column's letters into its number. A is 1."""
    number = 0
    for letter in letters[:9].upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def column_letters(column: int) -> str:
    """Turn a column's place into its letters. 0 is A."""
    higher, last = divmod(column, 26)
    before = column_letters(higher - 1) if higher else ""
    return before + chr(ord("A") + last)


def of_xlsx(content: bytes, name: str) -> Formats:
    """Find what is hidden, shown as a percentage or left uncalculated in an .xlsx sheet."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        sheet = archive.read(_path_of_sheet(archive, name))
        percent_styles = _percent_styles(archive)
    formats = Formats(hidden=[], percent=[], unsaved=[])
    for attributes in _COLUMN.findall(sheet):
        columns = dict(_ATTRIBUTE.findall(attributes))
        if columns.get(b"hidden") in (b"1", b"true"):
            last = min(int(columns[b"max"]), _SHEET_COLUMNS)
            formats.hidden.extend(range(int(columns[b"min"]) - 1, last))
    has_formulas = re.search(rb"[<:]f[\s/>]", sheet)
    if not (percent_styles or has_formulas):
        return formats
    for attributes, formula, value in _CELL.findall(sheet):
        cell = dict(_ATTRIBUTE.findall(attributes))
        address = re.fullmatch(rb"([A-Z]+)(\d+)", cell.get(b"r", b""))
        if not address:
            continue
        place = (int(address[2]) - 1, column_number(address[1]) - 1)
        if cell.get(b"s") in percent_styles:
            formats.percent.append(place)
        if formula and not value and cell.get(b"t") != b"str":
            formats.unsaved.append(place)
    return formats


def of_xls(content: bytes, name: str) -> Formats:
    """Find what is hidden or shown as a percentage in an .xls sheet."""
    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO()
    )
    sheet = book.sheet_by_name(name)
    codes = {key: format.format_str or "" for key, format in book.format_map.items()}
    percent_styles = {
        k for k, style in enumerate(book.xf_list) if _is_percent(codes.get(style.format_key, ""))
    }
    hidden = [j for j, column in sheet.colinfo_map.items() if column.hidden]
    percent = []
    if percent_styles:
        places = product(range(sheet.nrows), range(sheet.ncols))
        percent = [place for place in places if sheet.cell_xf_index(*place) in percent_styles]
    return Formats(hidden, percent, unsaved=[])


def _elements(archive: zipfile.ZipFile, path: str, pattern: str) -> Iterator[dict[str, str]]:
    """Give the attributes, without namespaces, of each matching element in a part of an .xlsx."""
    if path not in archive.NameToInfo:
        return
    for element in ElementTree.fromstring(archive.read(path)).iterfind(pattern):
        yield {key.rpartition("}")[2]: value for key, value in element.items()}


def _path_of_sheet(archive: zipfile.ZipFile, name: str) -> str:
    sheets = _elements(archive, "xl/workbook.xml", "*/{*}sheet")
    ids = {sheet["name"]: sheet["id"] for sheet in sheets}
    relations = _elements(archive, "xl/_rels/workbook.xml.rels", "*")
    paths = {relation["Id"]: relation["Target"] for relation in relations}
    return "xl/" + paths[ids[name]].removeprefix("/").removeprefix("xl/")


def _percent_styles(archive: zipfile.ZipFile) -> set[bytes]:
    """Give the numbers, as cells write them, of the styles that show a percentage."""
    codes = {"9": "0%", "10": "0.00%"}  # built into Excel
    for format in _elements(archive, "xl/styles.xml", "{*}numFmts/*"):
        codes[format["numFmtId"]] = format["formatCode"]
    found = set()
    for k, style in enumerate(_elements(archive, "xl/styles.xml", "{*}cellXfs/*")):
        if _is_percent(codes.get(style.get("numFmtId", ""), "")):
            found.add(str(k).encode())
    return found


def _is_percent(code: str) -> bool:
    """Say whether a format has a % that is neither quoted nor escaped."""
    return "%" in re.sub(r'"[^"]*"|\\.', "", code)
