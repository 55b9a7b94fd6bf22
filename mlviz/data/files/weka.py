"""Weka's ARFF: an @attribute line names each column, and the rows follow @data."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace

from mlviz.data.files import table
from mlviz.data.files.grid import Record, gather
from mlviz.data.reading import Reading
from mlviz.data.table import DataTable
from mlviz.errors import InputError
from mlviz.words import say

_DATA = re.compile(r"(?im)^[ \t]*@data[ \t]*$")
_ATTRIBUTE = re.compile(r"""(?im)^[ \t]*@attribute[ \t]+('[^'\n]*'|"[^"\n]*"|[^\s{]+)""")
_LONGEST_HEADING = 1_000_000  # characters


def is_one(text: str) -> bool:
    """Say whether text has the @attribute and @data lines of an ARFF file."""
    heading = text[:_LONGEST_HEADING]
    return "@" in heading and bool(_ATTRIBUTE.search(heading) and _DATA.search(heading))


def read(text: str, told: Reading) -> DataTable:
    """Read an ARFF file, whose attributes name the columns."""
    heading, body = _DATA.split(text, maxsplit=1)
    names = [name.strip("'\"") for name in _ATTRIBUTE.findall(heading)]
    lines_above = heading.count("\n")
    grid = gather(_records(names, body, lines_above + 1), ",")
    return table.build(grid, replace(told, header="true", skip=str(lines_above)))


def _records(names: list[str], body: str, data_line: int) -> Iterator[Record]:
    """Give the names as a header in the place of @data, and then each row with its line."""
    yield data_line, names
    for number, line in enumerate(body.split("\n"), data_line):
        if line.lstrip().startswith("%"):
            continue
        if line.lstrip().startswith("{"):
            raise InputError(say("It is a sparse ARFF file. Save it from Weka as CSV."))
        quote = '"' if re.search(r'(^|,)\s*"', line) else "'"
        try:
            cells = csv.reader([line], quotechar=quote, escapechar="\\", skipinitialspace=True)
            yield number, next(cells, [])
        except csv.Error:
            raise InputError(say("Line {line:,} is too long for a table.", line=number)) from None
