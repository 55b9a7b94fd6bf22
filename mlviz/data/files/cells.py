"""Cutting one line of text into cells."""

import csv
import re
from _csv import Reader
from collections.abc import Iterable

from mlviz.data.files import numerals
from mlviz.data.files.grid import SPACES

ALIGNED = "  "  # as a separator: tabs or several spaces, so that a cell may hold single spaces
_LONGEST_EXAMINED = 100_000  # characters of a line
_NUMBER = re.compile(f"{numerals.pattern('.')}|{numerals.pattern(',')}")


def reader(lines: Iterable[str], separator: str) -> Reader:
    """Make a CSV reader that also takes runs of spaces for a separator."""
    if separator == SPACES:
        without_remarks = (line.partition(" # ")[0] for line in lines)
        lines = (" ".join(line.split()) + "\n" for line in without_remarks)
    elif separator == ALIGNED:
        lines = (re.sub(r"\s{2,}", "\t", line.strip()) + "\n" for line in lines)
        separator = "\t"
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def split(line: str, separator: str) -> list[str]:
    """Split the start of a line into cells."""
    return next(reader([line[:_LONGEST_EXAMINED]], separator), [])


def is_number(cell: str) -> bool:
    """Say whether a cell is a number, apart from signs such as $ and %."""
    return _NUMBER.fullmatch(cell.strip("$€£¥%()− \t")) is not None


def any_number(cells: Iterable[str]) -> bool:
    """Say whether any of the cells is a number."""
    return any(map(is_number, cells))
