"""Counting what each row of a Grid holds, by which data is told from titles, headers and notes."""

from dataclasses import dataclass

import numpy as np

from mlviz.data.errors import Misfit
from mlviz.data.files.grid import Grid, Indices, Mask
from mlviz.data.files.numerals import EMPTY, NUMBER, WORD, Numerals, mostly_numbers
from mlviz.words import say

_FEWEST_DESCRIPTION_LINES = 8


@dataclass(frozen=True)
class Survey:
    """Each array has a value for each row of the grid, apart from `numeric`."""

    grid: Grid
    cells: Numerals
    numeric: Mask  # for each column, whether it is mostly numbers
    width: int  # how many cells a row of data is written with
    numbers: Indices  # how many a row has in the numeric columns
    words: Indices  # likewise
    filled: Indices  # how many of its cells are not empty, in any column
    full: Mask  # it is more than half as full as a row of data
    after_blank: Mask  # a blank line comes before it
    top: int  # the first row after any pages of description

    @property
    def only_categories(self) -> bool:
        """Whether the table has no column of numbers."""
        return not self.numeric.any()

    @property
    def uneven(self) -> Mask:
        """The rows that are wider or narrower than a row of data."""
        return np.asarray(self.grid.widths != self.width)


def survey_of(grid: Grid, cells: Numerals) -> Survey:
    """Take for rows of data those of the width that holds the most numbers."""
    kinds = cells.kinds
    numbers_anywhere = (kinds == NUMBER).sum(axis=1)
    width = int(np.bincount(grid.widths, weights=numbers_anywhere, minlength=1).argmax())
    like_data = (numbers_anywhere > 0) & (grid.widths >= width)
    numeric = mostly_numbers(kinds[like_data], forgiven=2)
    numeric[width:] = False
    if not numeric.any():
        return _survey_of_categories(grid, cells)
    numbers = (kinds[:, numeric] == NUMBER).sum(axis=1)
    words = (kinds[:, numeric] == WORD).sum(axis=1)
    filled = (kinds != EMPTY).sum(axis=1)
    usually_filled = np.median(filled[2 * numbers > numbers.max()])
    return Survey(
        grid,
        cells,
        numeric,
        width,
        numbers,
        words,
        filled,
        full=2 * filled > usually_filled,
        after_blank=np.diff(grid.lines, prepend=grid.lines[0]) > 1,
        top=_end_of_description(numbers, words, even=grid.widths == width),
    )


def _survey_of_categories(grid: Grid, cells: Numerals) -> Survey:
    """Survey a grid with no numbers. Unlike prose, a table has even rows in which words repeat."""
    if len(grid) == 1:
        raise Misfit(say("It has one line of text, and no examples below it."))
    width = int(np.bincount(grid.widths, minlength=1).argmax())
    filled = (cells.kinds != EMPTY).sum(axis=1)
    full = 2 * filled > width
    even_rows = grid.codes[full & (grid.widths == width), :width]
    columns_that_repeat = sum(len(np.unique(column)) < len(column) for column in even_rows.T)
    if width < 2 or len(even_rows) < max(3, 0.7 * len(grid)) or 2 * columns_that_repeat < width:
        raise Misfit(say("It has no column of numbers, and is no table of categories."))
    zeros = np.zeros(len(grid), dtype=np.intp)
    return Survey(
        grid,
        cells,
        numeric=np.zeros(grid.codes.shape[1], dtype=bool),
        width=width,
        numbers=zeros,
        words=zeros,
        filled=filled,
        full=full,
        after_blank=np.zeros(len(grid), dtype=bool),
        top=0,
    )


def _end_of_description(numbers: Indices, words: Indices, even: Mask) -> int:
    """Find the row after a long description. Some of its lines may pass for data, but only few."""
    prose = np.flatnonzero((numbers == 0) & (words > 0) & ~even)
    prose_above = np.arange(len(prose))
    data_above = np.cumsum((numbers > 0) & even)[prose]
    last_with_numbers = np.flatnonzero(numbers)[-1]
    in_description = prose[
        (prose_above >= _FEWEST_DESCRIPTION_LINES)
        & (2 * data_above < prose_above)
        & (prose < last_with_numbers)
    ]
    if not len(in_description):
        return 0
    passing_for_data = np.flatnonzero(numbers[: in_description[-1]])
    return int(passing_for_data.max(initial=-1)) + 1
