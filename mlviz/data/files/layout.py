"""Finding the table in a Grid: its header and its rows, among titles, units and footers."""

import re
from dataclasses import dataclass

import numpy as np

from mlviz.data.errors import Misfit, Question
from mlviz.data.files.grid import SPACES, Grid, Indices, Mask
from mlviz.data.files.numerals import EMPTY, NUMBER, WORD, Numerals, mostly_numbers
from mlviz.data.reading import Reading
from mlviz.data.table import Floats
from mlviz.words import say

_TOP = 40  # rows in which a header may follow lines that hold numbers
_SENTENCE = re.compile(r"^[*©(]|[:：。]|(\S+ ){3}|^(?i:source|note|end)\b")
_UNIT = re.compile(
    r"[(\[].*|\W*|.*[/°%²³].*|[mckµn]?[mgslVAW]|k?(Hz|Pa|Wh?|J|N)|h|min|sec|ft|in|lbs?|mp[gh]|USD|EUR"
    r"|(year|day|unit|count|dollar)s?|int(eger)?|float|double|numeric|number|string|text"
)


@dataclass(frozen=True)
class Rows:
    """What each row of a grid holds, in the columns that are mostly numbers."""

    grid: Grid
    cells: Numerals
    numeric: Mask  # those columns
    width: int  # how many cells a row of data is written with
    numbers: Indices
    words: Indices
    filled: Indices  # in any column
    solid: Mask  # more than half as full as a row of data
    after_blank: Mask
    top: int  # the first row after any pages of description

    @property
    def wordy(self) -> bool:
        """Whether the table has no numbers at all, only categories."""
        return not self.numeric.any()


def survey(grid: Grid, cells: Numerals) -> Rows:
    kinds = cells.kinds
    holding = (kinds == NUMBER).sum(axis=1)
    width = int(np.bincount(grid.counts, holding, minlength=1).argmax())
    numeric = mostly_numbers(kinds[(holding > 0) & (grid.counts >= width)], forgiven=2)
    numeric[width:] = False
    if not numeric.any():
        return _survey_words(grid, cells, numeric)
    numbers, words = ((kinds[:, numeric] == kind).sum(axis=1) for kind in (NUMBER, WORD))
    filled = (kinds != EMPTY).sum(axis=1)
    solid = 2 * filled > np.median(filled[2 * numbers > numbers.max()])
    after_blank = np.diff(grid.lines, prepend=grid.lines[0]) > 1
    top = _after_description(numbers, words, grid.counts == width)
    return Rows(grid, cells, numeric, width, numbers, words, filled, solid, after_blank, top)


def _survey_words(grid: Grid, cells: Numerals, numeric: Mask) -> Rows:
    """Unlike prose, a table of categories has even rows, in which words come back."""
    width = int(np.bincount(grid.counts, minlength=1).argmax())
    filled = (cells.kinds != EMPTY).sum(axis=1)
    solid = 2 * filled > width
    even = grid.codes[solid & (grid.counts == width), :width]
    repeats = sum(len(np.unique(column)) < len(column) for column in even.T)
    if width < 2 or len(even) < max(3, 0.7 * len(solid)) or 2 * repeats < width:
        raise Misfit(say("It has no column of numbers, and is no table of categories."))
    none = np.zeros(len(solid), dtype=np.intp)
    return Rows(grid, cells, numeric, width, none, none, filled, solid, none > 0, 0)


def _after_description(numbers: Indices, words: Indices, even: Mask) -> int:
    """A long description may hold lines that pass for data. They are few among its prose."""
    prose = np.flatnonzero((numbers == 0) & (words > 0) & ~even)
    alike = np.cumsum((numbers > 0) & even)[prose]
    place = np.arange(len(prose))
    ends = prose[(place >= 8) & (2 * alike < place) & (prose < np.flatnonzero(numbers)[-1])]
    return int(np.flatnonzero(numbers[: ends[-1]]).max(initial=-1)) + 1 if len(ends) else 0


def find_header(rows: Rows, told: Reading) -> int | None:
    if told.header == "false":
        return None
    if told.header and told.skip:
        return 0
    if rows.wordy:  # names do not come back in their columns, as categories do
        first, codes = int(rows.solid.argmax()), rows.grid.codes
        again = ((codes[first + 1 :] == codes[first]) & (codes[first] > 0)).any(axis=0)
        return first if told.header or 2 * again.sum() < rows.width else None
    found = _likely_header(rows)
    return int(find_body(rows, None, told)[0]) if found is None and told.header else found


def _likely_header(rows: Rows) -> int | None:
    """The fullest row above the data that is not a row of units."""
    clean = np.flatnonzero(rows.solid & (rows.numbers > 0) & (rows.words == 0))
    clean = clean[clean >= rows.top]
    start = int(clean[0]) if len(clean) else len(rows.solid) - 1
    if _numbers_are_names(rows, start):
        return start
    found = [
        row
        for row in np.flatnonzero(rows.solid[:start] & (rows.words[:start] > 0)).tolist()
        if row >= rows.top
        and (rows.words[row] > rows.numbers[row] or _numbers_are_names(rows, row))
    ]
    if (
        not found and not rows.top
    ):  # details such as “Rows, 150” can pass for data, but a blank line ends them
        wordy = rows.solid & rows.after_blank & (rows.numbers == 0) & (rows.words > 0)
        found = np.flatnonzero(wordy[: min(_TOP, len(wordy) // 2)]).tolist()[:1]
    if not found and start and _is_short_header(rows, start - 1):
        return start - 1

    def merit(row: int) -> tuple[bool, bool, int, int]:
        fits = rows.width - 1 <= rows.grid.counts[row] <= rows.width
        # One word among the numbers may be a first row with a flaw; several are names.
        nearness = row if rows.words[row] > 1 or rows.after_blank[row] else -row
        distinct = len(set(rows.grid.row(row)) - {""})
        return fits or rows.grid.separator != SPACES, not _is_units(rows, row), distinct, nearness

    return max(found[:_TOP] + found[-_TOP:], key=merit, default=None)


def _is_short_header(rows: Rows, row: int) -> bool:
    """Names right above rows with twice the cells, as when decimal commas are not quoted."""
    short = rows.grid.counts[row] < rows.width <= 2 * rows.grid.counts[row]
    return bool(short and rows.words[row] > 1 and not rows.after_blank[row + 1])


def _numbers_are_names(rows: Rows, row: int) -> bool:
    """Whether a row's numbers name the columns, as years and 0, 1, 2 do."""
    where = rows.numeric & (rows.cells.kinds[row] == NUMBER)
    codes = rows.grid.codes[row : row + _TOP, where]
    values = np.fmin(rows.cells.point[codes], rows.cells.comma[codes])
    own, below = values[0], values[1:][np.isfinite(values[1:])]
    if not (len(own) and len(below) and (np.abs(own) < 1e6).all()) or (own % 1).any():
        return False
    steps = np.diff(own)
    years = _are_years(own).all() and steps.all()
    counting = len(own) > 2 and steps[0] > 0 and (steps == steps[0]).all()
    unlike = len(below) > 5 and (below % 1 != 0).mean() > 0.6
    if years and len(own) > 1 and _are_years(below).mean() < 0.5:
        return True
    if rows.words[row]:
        return bool(years or counting or unlike)
    kinds = rows.cells.kinds[row]
    if kinds[0] in (EMPTY, WORD) and len(own) > 1:  # a corner cell, then 0, 1 or 1, 2
        counting |= own[0] in (0, 1) and (steps == 1).all()
        unlike |= kinds[0] == EMPTY and own[0] == 0 and rows.grid.row(row + 1)[0] == "0"
    return bool((years or counting) and unlike)


def _are_years(values: Floats) -> Mask:
    return np.isin(values, np.arange(1800, 2101))


def _is_units(rows: Rows, row: int) -> bool:
    texts = [text for text in rows.grid.row(row) if text]
    return 2 * sum(bool(_UNIT.fullmatch(text)) for text in texts) > len(texts)


def find_body(rows: Rows, header: int | None, told: Reading) -> Indices:
    """The rows of data. Tables stacked under the same header count as one."""
    grid, place = rows.grid, np.arange(len(rows.solid))
    uneven = grid.counts != rows.width
    numberless = rows.numbers == 0
    prose = numberless & ((rows.words > 1) | ((rows.words > 0) & ~rows.solid))
    prose |= numberless & uneven & (rows.filled == 1)
    prose |= uneven & (rows.words > rows.numbers) & (~rows.solid | (grid.separator == SPACES))
    if header is None and told.skip and told.header:
        body = place >= 0
    elif header is None:
        worded = (rows.words > 0) & (uneven | numberless)
        sparse = ~rows.solid & (uneven | np.append(rows.after_blank[1:], False) | numberless)
        first = ~(prose | worded | sparse | (uneven & numberless)) & (place >= rows.top)
        body = place >= first.argmax()
    else:
        again = (grid.codes == grid.codes[header]).all(axis=1)
        title_again = np.append(again[1:], False) & numberless & ~rows.solid
        body = (place > header) & ~again & ~title_again
        if header + 1 < len(place) and numberless[header + 1] and rows.words[header + 1]:
            prose[header + 1] |= _is_units(rows, header + 1)
    data = np.flatnonzero(body & ~prose)
    as_data = (rows.numbers > 0) & ~uneven if "summaries" in told.keep else place < 0
    while len(data) and not as_data[data[-1]] and _is_footer(rows, data):
        data = data[:-1]
    if not len(data):
        raise Misfit(say("It has no rows of data."))
    inside = body & prose & (place > data[0]) & (place < data[-1])
    for row in np.flatnonzero(inside & rows.solid & numberless & ~uneven)[:_TOP]:
        names = grid.codes[row, rows.numeric]
        if len(set(names)) == len(names) == rows.words[row]:
            line = int(grid.lines[row])
            raise Question(
                say(
                    "A second table, with other columns, starts at line {line:,}. "
                    "To use the first, save it by itself.",
                    line=line,
                ),
                ((say("Use the second table"), {"skip": str(line - 1)}),),
            )
    return data


def _is_footer(rows: Rows, data: Indices) -> bool:
    """Whether the last of these rows is a note."""
    row, near = data[-1], data[-5:]
    codes, texts = rows.grid.codes, rows.cells.kinds[row] == WORD
    if not texts.any() or len(rows.solid) - row > _TOP:
        return False
    first = texts.argmax()
    set_apart = near[rows.after_blank[near]]
    if len(set_apart) and not rows.solid[set_apart[-1] : row + 1].any():
        return True
    uneven = rows.grid.counts[row] != rows.width
    words, numbers = rows.words[row], rows.numbers[row]
    sentence = rows.filled[row] == 1 and _SENTENCE.search(rows.grid.texts[codes[row, first]])
    return bool(
        sentence or words > max(numbers, 1) or (words and (uneven or rows.after_blank[row]))
    )
