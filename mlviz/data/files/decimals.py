"""Whether 1,234 is a little over one or over a thousand: the rest of the file decides."""

import numpy as np

from mlviz.data.files.grid import SHEET, Grid, Indices
from mlviz.data.files.numerals import Floats, Numerals
from mlviz.data.names import quoted
from mlviz.errors import InputError


def marks_shown(grid: Grid, cells: Numerals, codes: Indices) -> set[str]:
    """The decimal marks that these numbers prove: 0.5 and 1,234.5 a point, 12,5 a comma."""
    by_point = codes[np.isnan(cells.comma[codes])]
    if grid.separator == SHEET:  # a true number in a cell says nothing of how text was typed
        by_point = by_point[grid.texts.iloc[by_point].str.contains(",").to_numpy(bool)]
    proofs = {".": len(by_point), ",": np.isnan(cells.point[codes]).any()}
    return {mark for mark, proved in proofs.items() if proved}


def values(
    grid: Grid, cells: Numerals, rows: Indices, column: int, marks: set[str]
) -> tuple[Floats, str]:
    """The numbers in some rows of a column, and a note if a mark was assumed.

    `marks` are those proved by the column itself or, failing that, by the whole table.
    """
    codes = grid.codes[rows, column]
    point, comma = cells.point[codes], cells.comma[codes]
    doubtful = np.flatnonzero((point < comma) | (point > comma))
    mark, note = ".", ""
    if len(marks) == 1:
        (mark,) = marks
    elif len(doubtful):
        first = doubtful[0]
        text = grid.texts[codes[first]]
        commas = (np.abs(point[doubtful]) > np.abs(comma[doubtful])).any()
        if marks or grid.separator == ";" or (commas and grid.separator != ","):
            raise InputError(
                f"{quoted(text)} at {grid.place(rows[first])} could be {point[first]:g} or "
                f"{comma[first]:g}, and nothing in the table settles it. Save the numbers "
                "without thousands separators, and with one more decimal place if they have any."
            )
        note = f"{quoted(text)} is read as {point[first]:g}." if commas else ""
    chosen, other = (point, comma) if mark == "." else (comma, point)
    return np.where(np.isnan(chosen), other, chosen), note
