"""Whether 1,234 is a little over one or over a thousand: the file decides, or else the user."""

import numpy as np

from mlviz.data.errors import Question
from mlviz.data.files.grid import SHEET, Grid, Indices, Mask
from mlviz.data.files.numerals import Numerals
from mlviz.data.names import number_label, quoted
from mlviz.data.notes import Note
from mlviz.data.table import Floats
from mlviz.words import say

_POINT_CURRENCIES = (
    "$",
    "£",
    "¥",
    "￥",
    "₹",
    "₩",
    "元",
    "円",
    "원",
    "USD",
    "Rs",
)  # their countries write 1,234.5


def marks_shown(grid: Grid, cells: Numerals, codes: Indices) -> set[str]:
    """The decimal marks that these numbers prove: 0.5 and 1,234.5 a point, 12,5 a comma."""
    by_point = codes[np.isnan(cells.comma[codes])]
    if grid.separator == SHEET:  # a true number in a cell says nothing of how text was typed
        by_point = by_point[grid.texts.iloc[by_point].str.contains(",").to_numpy(bool)]
    proofs = {".": len(by_point), ",": np.isnan(cells.point[codes]).any()}
    return {mark for mark, proved in proofs.items() if proved}


def values(
    grid: Grid, cells: Numerals, rows: Indices, column: int, name: str, marks: set[str], sure: bool
) -> tuple[Floats, list[Note]]:
    """The numbers in some rows of a column, and a note if the mark is in doubt.

    `marks` are `sure` if the column proves them or the user gave one; else they are the table's.
    """
    codes = grid.codes[rows, column]
    point, comma = cells.point[codes], cells.comma[codes]
    doubtful = (point < comma) | (point > comma)
    mark, notes = "," if marks == {","} else ".", []
    if doubtful.any() and not (sure and len(marks) == 1):
        first = int(doubtful.argmax())
        text, read = grid.texts[codes[first]], {".": point[first], ",": comma[first]}
        commas = bool((np.abs(point[doubtful]) > np.abs(comma[doubtful])).any())
        if marks:
            ask, plain = len(marks) > 1, abs(read[mark]) == min(map(abs, read.values()))
        elif grid.separator == ",":  # so a comma inside a number is hardly a decimal mark
            ask, plain = False, not (commas or _like_thousands(point, doubtful))
        else:
            dollars = any(unit.endswith(_POINT_CURRENCIES) for unit in cells.units)
            unclear = not dollars if commas else _like_thousands(point, doubtful)
            ask, plain = grid.separator == ";" or unclear, False
        if ask:
            raise _question(text, grid.lines[rows[first]], read)
        notes = [] if plain else [_assumed(name, text, read, mark)]
    chosen, other = (point, comma) if mark == "." else (comma, point)
    return np.where(np.isnan(chosen), other, chosen), notes


def _like_thousands(point: Floats, doubtful: Mask) -> bool:
    """Whether the other numbers are nearer to 1000 than to 1.000, as 900 is."""
    rest = np.abs(point[~doubtful & (point != 0)])
    return bool(len(rest) and np.median(rest) > 30 * np.abs(point[doubtful]).min())


def _read_as(text: str, value: float) -> str:
    return say("Read {text} as {value}", text=quoted(text), value=number_label(value))


def _question(text: str, line: int, read: dict[str, float]) -> Question:
    return Question(
        say(
            "{text} at line {line:,} could be {one} or {other}, "
            "and nothing in the table settles it.",
            text=quoted(text),
            line=line,
            one=number_label(read["."]),
            other=number_label(read[","]),
        ),
        tuple((_read_as(text, value), {"decimal": mark}) for mark, value in read.items()),
    )


def _assumed(name: str, text: str, read: dict[str, float], mark: str) -> Note:
    other = "," if mark == "." else "."
    return Note(
        lambda: say(
            "In {name}, {text} is read as {value}.",
            name=quoted(name),
            text=quoted(text),
            value=number_label(read[mark]),
        ),
        lambda: ((_read_as(text, read[other]), {"decimal": other}),),
        column=name,
    )
