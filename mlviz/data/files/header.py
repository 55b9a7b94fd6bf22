"""Finding the row that names the columns, among titles and units."""

import re

import numpy as np

from mlviz.data.files.grid import SPACES, Mask
from mlviz.data.files.numerals import EMPTY, NUMBER, WORD
from mlviz.data.files.survey import Survey
from mlviz.data.table import Floats

NEARBY = 40  # rows, within which a header or a footer is looked for
_UNIT = re.compile(
    r"[(\[].*|\W*|.*[/°%²³].*|[mckµn]?[mgslVAW]|k?(Hz|Pa|Wh?|J|N)|h|min|sec|ft|in|lbs?|mp[gh]|USD|EUR"
    r"|(year|day|unit|count|dollar)s?|int(eger)?|float|double|numeric|number|string|text"
)


def likely_header(survey: Survey) -> int | None:
    """Choose the fullest row above the data that is not a row of units."""
    start = _first_clean_row(survey)
    if _numbers_are_names(survey, start):
        return start
    worded = np.flatnonzero(survey.full[:start] & (survey.words[:start] > 0)).tolist()
    candidates = [
        row
        for row in worded
        if row >= survey.top
        and (survey.words[row] > survey.numbers[row] or _numbers_are_names(survey, row))
    ]
    if not candidates and not survey.top:
        candidates = _names_after_details(survey)
    if not candidates and start > 0 and _is_short_header(survey, start - 1):
        return start - 1
    nearest = candidates[:NEARBY] + candidates[-NEARBY:]
    return max(nearest, key=lambda row: _merit(survey, row), default=None)


def header_of_categories(survey: Survey, is_told: bool) -> int | None:
    """Take the first full row, unless its words come back in their columns as categories do."""
    first = int(survey.full.argmax())
    words = survey.grid.codes[first]
    below = survey.grid.codes[first + 1 :]
    comes_back = (below == words).any(axis=0) & (words > 0)
    if is_told or 2 * comes_back.sum() < survey.width:
        return first
    return None


def is_units(survey: Survey, row: int) -> bool:
    """Say whether most of a row's cells are units or types, such as kg and float."""
    texts = [text for text in survey.grid.row(row) if text]
    units = [text for text in texts if _UNIT.fullmatch(text)]
    return 2 * len(units) > len(texts)


def _first_clean_row(survey: Survey) -> int:
    """Find the first full row with no word among its numbers. Failing that, give the last row."""
    clean = np.flatnonzero(survey.full & (survey.numbers > 0) & (survey.words == 0))
    clean = clean[clean >= survey.top]
    return int(clean[0]) if len(clean) else len(survey.grid) - 1


def _names_after_details(survey: Survey) -> list[int]:
    """Look past details such as “Rows, 150”, which pass for data but end at a blank line."""
    like_names = survey.full & survey.after_blank & (survey.numbers == 0) & (survey.words > 0)
    end = min(NEARBY, len(like_names) // 2)
    return [int(row) for row in np.flatnonzero(like_names[:end])[:1]]


def _merit(survey: Survey, row: int) -> tuple[bool, bool, int, int]:
    """Rank a candidate for the header. Each value counts only where those before it tie."""
    grid = survey.grid
    fits = grid.separator != SPACES or survey.width - 1 <= grid.widths[row] <= survey.width
    different_names = len(set(grid.row(row)) - {""})
    # Several words are names, and the row nearest to the data wins. One word among the numbers
    # may be a first row with a flaw, so then the highest wins.
    is_clear = survey.words[row] > 1 or survey.after_blank[row]
    return fits, not is_units(survey, row), different_names, row if is_clear else -row


def _is_short_header(survey: Survey, row: int) -> bool:
    """Say whether names stand over rows of up to twice the cells, as unquoted 1,5 gives."""
    names = survey.grid.widths[row]
    is_short = names < survey.width <= 2 * names
    return bool(is_short and survey.words[row] > 1 and not survey.after_blank[row + 1])


def _numbers_are_names(survey: Survey, row: int) -> bool:
    """Say whether a row's numbers name the columns, as years and 0, 1, 2 do."""
    kinds = survey.cells.kinds[row]
    codes = survey.grid.codes[row : row + NEARBY, survey.numeric & (kinds == NUMBER)]
    values = np.fmin(survey.cells.point[codes], survey.cells.comma[codes])
    names = values[0]
    below = values[1:][np.isfinite(values[1:])]
    if not len(names) or not len(below):
        return False
    if not (np.abs(names) < 1e6).all() or (names % 1).any():
        return False

    steps = np.diff(names)
    are_years = _are_years(names).all() and steps.all()
    if are_years and len(names) > 1 and _are_years(below).mean() < 0.5:
        return True
    count_up = len(names) > 2 and steps[0] > 0 and (steps == steps[0]).all()
    unlike_the_data = len(below) > 5 and (below % 1 != 0).mean() > 0.6
    if survey.words[row]:
        return bool(are_years or count_up or unlike_the_data)
    if kinds[0] in (EMPTY, WORD) and len(names) > 1:  # a corner cell, as pandas and R write
        if names[0] in (0, 1) and (steps == 1).all():
            count_up = True
        if kinds[0] == EMPTY and names[0] == 0 and survey.grid.row(row + 1)[0] == "0":
            unlike_the_data = True
    return bool((are_years or count_up) and unlike_the_data)


def _are_years(values: Floats) -> Mask:
    return np.isin(values, np.arange(1800, 2101))
