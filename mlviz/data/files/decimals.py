"""Whether 1,234 is a little over one or over a thousand: the file decides, or else the user."""

import numpy as np

from mlviz.data.errors import Question
from mlviz.data.files.grid import SHEET, Grid, Indices, Mask
from mlviz.data.files.numerals import Numerals
from mlviz.data.names import number_label, quoted
from mlviz.data.notes import Note
from mlviz.data.table import Floats
from mlviz.words import say

# The countries of these currencies write 1,234.5.
_POINT_CURRENCIES = ("$", "£", "¥", "￥", "₹", "₩", "元", "円", "원", "USD", "Rs")


def marks_proved(grid: Grid, cells: Numerals, codes: Indices) -> set[str]:
    """Give the decimal marks that these numbers prove: 0.5 and 1,234.5 a point, 12,5 a comma."""
    need_point = codes[np.isnan(cells.comma[codes])]
    need_comma = codes[np.isnan(cells.point[codes])]
    if grid.separator == SHEET:  # a true number in a cell says nothing of how text was typed
        was_typed = grid.texts.iloc[need_point].str.contains(",").to_numpy(bool)
        need_point = need_point[was_typed]
    marks = set()
    if len(need_point):
        marks.add(".")
    if len(need_comma):
        marks.add(",")
    return marks


def marks_for(of_column: set[str], of_table: set[str], told: str) -> tuple[set[str], bool]:
    """Give the marks to read a column by, and whether they are sure or only the table's."""
    if len(of_column) == 1:
        return of_column, True
    if told:
        return {told}, True
    if of_column:
        return of_column, True
    return of_table, False


def values(
    grid: Grid,
    cells: Numerals,
    rows: Indices,
    column: int,
    name: str,
    marks: set[str],
    are_sure: bool,
) -> tuple[Floats, list[Note]]:
    """Read some rows of a column. Where the mark is in doubt, ask, or note what was assumed."""
    codes = grid.codes[rows, column]
    mark = "," if marks == {","} else "."
    numbers = cells.values(codes, mark)
    by_point = cells.point[codes]
    by_comma = cells.comma[codes]
    doubtful = (by_point < by_comma) | (by_point > by_comma)  # NaN is neither
    if not doubtful.any() or (are_sure and len(marks) == 1):
        return numbers, []

    first = int(doubtful.argmax())
    text = grid.texts[codes[first]]
    readings = {".": by_point[first], ",": by_comma[first]}
    has_commas = bool((np.abs(by_point[doubtful]) > np.abs(by_comma[doubtful])).any())
    if marks:
        must_ask = len(marks) > 1
        is_obvious = abs(readings[mark]) == min(map(abs, readings.values()))
    elif grid.separator == ",":  # so a comma inside a number is hardly a decimal mark
        must_ask = False
        is_obvious = not has_commas and not _like_thousands(by_point, doubtful)
    else:
        if grid.separator == ";":
            must_ask = True
        elif has_commas:
            must_ask = not any(unit.endswith(_POINT_CURRENCIES) for unit in cells.units)
        else:
            must_ask = _like_thousands(by_point, doubtful)
        is_obvious = False
    if must_ask:
        raise _question(text, grid.lines[rows[first]], readings)
    if is_obvious:
        return numbers, []
    return numbers, [_assumed(name, text, readings, mark)]


def _like_thousands(by_point: Floats, doubtful: Mask) -> bool:
    """Say whether the other numbers are nearer to 1000 than to 1.000, as 900 is."""
    others = np.abs(by_point[~doubtful & (by_point != 0)])
    return bool(len(others) and np.median(others) > 30 * np.abs(by_point[doubtful]).min())


def _read_as(text: str, value: float) -> str:
    return say("Read {text} as {value}", text=quoted(text), value=number_label(value))


def _question(text: str, line: int, readings: dict[str, float]) -> Question:
    return Question(
        say(
            "{text} at line {line:,} could be {one} or {other}, "
            "and nothing in the table settles it.",
            text=quoted(text),
            line=line,
            one=number_label(readings["."]),
            other=number_label(readings[","]),
        ),
        tuple((_read_as(text, value), {"decimal": mark}) for mark, value in readings.items()),
    )


def _assumed(name: str, text: str, readings: dict[str, float], mark: str) -> Note:
    other = "," if mark == "." else "."
    return Note(
        lambda: say(
            "In {name}, {text} is read as {value}.",
            name=quoted(name),
            text=quoted(text),
            value=number_label(readings[mark]),
        ),
        lambda: ((_read_as(text, readings[other]), {"decimal": other}),),
        column=name,
    )
