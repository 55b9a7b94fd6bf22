"""What a workbook's sheet shows that its values do not tell."""

import io
import re
import zipfile
from dataclasses import dataclass
from xml.etree import ElementTree

import xlrd

Place = tuple[int, int]  # row and column, from 0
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
    """A is 1."""
    return sum((letter - 64) * 26**k for k, letter in enumerate(letters[:9].upper()[::-1]))


def _is_percent(code: str) -> bool:
    return "%" in re.sub(r'"[^"]*"|\\.', "", code)


def of_xlsx(content: bytes, name: str) -> Formats:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:

        def elements(path: str, tag: str) -> list[dict[str, str]]:
            found = ElementTree.fromstring(
                archive.read(path) if path in archive.NameToInfo else "<a/>"
            )
            return [
                {key.rpartition("}")[2]: value for key, value in each.items()}
                for each in found.iterfind(tag)
            ]

        ids = {each["name"]: each["id"] for each in elements("xl/workbook.xml", "*/{*}sheet")}
        paths = {each["Id"]: each["Target"] for each in elements("xl/_rels/workbook.xml.rels", "*")}
        sheet = archive.read("xl/" + paths[ids[name]].removeprefix("/").removeprefix("xl/"))
        codes = {"9": "0%", "10": "0.00%"} | {
            each["numFmtId"]: each["formatCode"]
            for each in elements("xl/styles.xml", "{*}numFmts/*")
        }
        styles = [each.get("numFmtId", "") for each in elements("xl/styles.xml", "{*}cellXfs/*")]
    percent = {
        str(k).encode() for k, style in enumerate(styles) if _is_percent(codes.get(style, ""))
    }
    formats = Formats([], [], [])
    for column in (dict(_ATTRIBUTE.findall(each)) for each in _COLUMN.findall(sheet)):
        if column.get(b"hidden") in (b"1", b"true"):
            formats.hidden.extend(range(int(column[b"min"]) - 1, min(int(column[b"max"]), 2**14)))
    if percent or re.search(rb"[<:]f[\s/>]", sheet):
        for written, formula, value in _CELL.findall(sheet):
            cell = dict(_ATTRIBUTE.findall(written))
            if at := re.fullmatch(rb"([A-Z]+)(\d+)", cell.get(b"r", b"")):
                place = int(at[2]) - 1, column_number(at[1]) - 1
                if cell.get(b"s") in percent:
                    formats.percent.append(place)
                if formula and not value and cell.get(b"t") != b"str":
                    formats.unsaved.append(place)
    return formats


def of_xls(content: bytes, name: str) -> Formats:
    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO()
    )
    sheet = book.sheet_by_name(name)
    codes = {key: each.format_str or "" for key, each in book.format_map.items()}
    percent = {k for k, xf in enumerate(book.xf_list) if _is_percent(codes.get(xf.format_key, ""))}
    places = ((i, j) for i in range(sheet.nrows if percent else 0) for j in range(sheet.ncols))
    return Formats(
        [j for j, column in sheet.colinfo_map.items() if column.hidden],
        [place for place in places if sheet.cell_xf_index(*place) in percent],
        [],
    )
