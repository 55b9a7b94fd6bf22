"""Text -> Grid: finding the separator, and leaving out comments and ruled lines."""

import csv
import io
import re
from _csv import Reader
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile

from mlviz.data.files import numerals
from mlviz.data.files.grid import SPACES, Grid, Record, gather
from mlviz.data.limits import SPARE_ROWS, check_shape
from mlviz.errors import InputError

ALIGNED = "  "  # tabs or several spaces, so that a cell may hold single spaces
SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    ",": "commas",
    "|": "bars",
    ALIGNED: "runs of spaces or tabs",
    SPACES: "spaces",
}
"""In order of preference, when two fit a file equally well."""

_SAMPLE = 100_000  # characters
_LONG_LINE = 1_000_000
_SHEET_ROWS = 2**20  # a spreadsheet may save this many, nearly all of them empty
_NUMBER = re.compile(f"{numerals.pattern('.')}|{numerals.pattern(',')}")
_COMMENT = re.compile(r" *(#+|%+|//)(.*)")
_DECORATION = re.compile(
    r'(```\w*|"?sep=."?|@(?i:relation|attribute|data)\b.*|\x1a'
    r"|(?=[-=+|: \t]++$).*?(---|===).*)\s*$"  # a ruled line
)
_MARKUP = re.compile(r'\s*(<\?xml|<!doctype|<html|<table|\{\s*"|\[\s*[\[{]|%PDF|\{\\rtf)', re.I)


def read(text: str) -> tuple[Grid, str]:
    """The grid, and a sentence on how it was split."""
    if _MARKUP.match(text[:_SAMPLE]):
        raise InputError("It is a web page, JSON or a document. Save the table in it as CSV.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if (breaks := text.count("\n")) > 2 * _SHEET_ROWS:
        check_shape(breaks, 1, SPARE_ROWS)
    head = text[:_SAMPLE].split("\n")[: -1 if "\n" in text[:_SAMPLE] and text[_SAMPLE:] else None]
    sample = [line for line in head if line.strip() and not _DECORATION.match(line)]
    plain = [line for line in sample if not _COMMENT.match(line)]
    marked_rows = len(plain) < 2  # as when every row starts with a colour or a rank: #1
    fits = {mark: _fit(sample if marked_rows else plain, mark) for mark in SEPARATORS}
    separator = max(fits, key=lambda mark: fits[mark][0])
    width = fits[separator][1]
    header = _header_in_comment(sample, separator, width)
    lines = _lines(text, separator, width, header, marked_rows)
    grid = gather(_records(lines, separator), SPACES if separator == ALIGNED else separator)
    return grid, f"Cells are separated by {SEPARATORS[separator]}."


def _reader(lines: Iterable[str], separator: str) -> Reader:
    if separator == SPACES:
        lines = (" ".join(line.partition(" # ")[0].split()) + "\n" for line in lines)
    elif separator == ALIGNED:
        lines = (re.sub(r"\s{2,}", "\t", line.strip()) + "\n" for line in lines)
    delimiter = "\t" if separator == ALIGNED else separator
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _split(line: str, separator: str) -> list[str]:
    return next(_reader([line[:_SAMPLE]], separator), [])


def _fit(sample: list[str], separator: str) -> tuple[float, int]:
    """How many lines this separator cuts evenly and cleanly, and into how many cells."""
    rows = [_split(line, separator) for line in sample]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return len(rows) / 4, 1
    numeric = Counter(len(row) for row in rows if any(map(_is_number, row)))
    width = max(widths, key=lambda count: (numeric[count] * count, widths[count]))
    even = [row for row in rows if len(row) == width][-30:]
    rough = sum(any(_uncut(cell.strip(), separator) for cell in row) for row in even) / len(even)
    return widths[width] * (1 - 0.6 * rough) * (1 if numeric[width] else 0.5), width


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip("$€£¥%()− \t")) is not None


def _uncut(cell: str, separator: str) -> bool:
    """Whether a cell still holds what looks like the true separator."""
    if _is_number(cell):
        return False
    if separator in (SPACES, ALIGNED) and re.search(r"[,;|](\S|$)|[,;|] [-.\d]", cell):
        return True
    pieces = re.split(r"[\s;|]+", cell, maxsplit=20)
    numbers = sum(map(_is_number, pieces))
    return "\t" in cell or (numbers > 1 and 2 * numbers > len(pieces))


def _header_in_comment(sample: list[str], separator: str, width: int) -> dict[str, str]:
    """The comment just above the rows, if it is their header, and the names in it."""
    comments = list(takewhile(_COMMENT.match, sample))
    if not 0 < len(comments) < len(sample):
        return {}
    line, below = comments[-1], _split(sample[len(comments)], separator)
    mark, rest = _COMMENT.findall(line)[0]
    cells = _split(line, separator)
    part_of_name = cells[0] == mark or rest.startswith(" of ") or (mark == "%" and rest[:1] != " ")
    header = line if part_of_name and len(cells) == width else rest
    names = _split(header, separator)
    sound = len(names) == width and ":" not in names[0] and not header.count('"') % 2
    if sound and any(map(_is_number, below)) and not any(map(_is_number, names)):
        return {line: header}
    return {}


def _is_row(comment: re.Match[str], separator: str, width: int, marked_rows: bool) -> bool:
    """Whether a line only starts like a comment, as with #N/A or #ff0000."""
    cells, rest = _split(comment[0], separator), comment[2]
    commented_out = rest[:1] == " " or any(map(_is_number, _split(rest, separator)[:1]))
    return (
        len(cells) == width and any(map(_is_number, cells)) and (marked_rows or not commented_out)
    )


def _lines(
    text: str, separator: str, width: int, header: dict[str, str], marked_rows: bool
) -> Iterator[str]:
    """Every line, those that are no part of the table made blank so that the count holds."""
    comments = 0
    for line in io.StringIO(text):
        if len(line) > _LONG_LINE:  # count its cells before making them
            check_shape(1, line.count(separator) + 1)
        if line[0] in ' #%/`s"@-=+|\x1a':
            if comment := _COMMENT.match(line):
                check_shape(comments := comments + 1, 1, SPARE_ROWS)
            if comment and not _is_row(comment, separator, width, marked_rows):
                line = header.pop(comment[0], "") + "\n"
            elif _DECORATION.match(line):
                line = "\n"
        yield line


def _records(lines: Iterable[str], separator: str) -> Iterator[Record]:
    reader, line = _reader(lines, separator), 1
    try:
        for cells in reader:
            if reader.line_num > line and _swallows_rows(cells, separator):
                raise csv.Error
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'Line {line:,} has a quote (") that is not closed, or a cell too long for a table.'
        ) from None


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell of several lines goes on into what looks like the next row."""
    for cell in cells:
        following = _split(cell.partition("\n")[2].partition("\n")[0], separator)
        numbers = sum(map(_is_number, following))
        if len(following) >= max(len(cells), 2) and numbers > (separator == SPACES):
            return True
    return False
