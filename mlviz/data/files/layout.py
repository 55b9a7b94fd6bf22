"""Finding the table in a Grid: its header and its rows, among titles, units and footers."""

import re

import numpy as np

from mlviz.data.errors import Misfit, Question
from mlviz.data.files.grid import SPACES, Indices, Mask
from mlviz.data.files.header import NEARBY, header_of_categories, is_units, likely_header
from mlviz.data.files.numerals import WORD
from mlviz.data.files.survey import Survey
from mlviz.data.reading import Reading
from mlviz.words import say

_SENTENCE = re.compile(r"^[*©(]|[:：。]|(\S+ ){3}|^(?i:source|note|end)\b")


def find_header(survey: Survey, told: Reading) -> int | None:
    """Give the row that names the columns, or None if there is none."""
    if told.header == "false":
        return None
    if told.header and told.skip:
        return 0
    if survey.only_categories:
        return header_of_categories(survey, is_told=bool(told.header))
    header = likely_header(survey)
    if header is None and told.header:
        return int(find_body(survey, None, told)[0])
    return header


def find_body(survey: Survey, header: int | None, told: Reading) -> Indices:
    """Give the rows of data. Tables stacked under the same header count as one."""
    prose = _prose(survey)
    if header is not None:
        in_table = _below_header(survey, header)
        if _has_units_below(survey, header):
            prose[header + 1] = True
    elif told.skip and told.header:
        in_table = np.ones(len(survey.grid), dtype=bool)
    else:
        in_table = np.arange(len(survey.grid)) >= _first_row_of_data(survey, prose)
    body = _without_footers(survey, np.flatnonzero(in_table & ~prose), "summaries" in told.keep)
    if not len(body):
        raise Misfit(say("It has no rows of data."))
    skipped = np.flatnonzero(in_table & prose)
    _check_for_second_table(survey, skipped[(body[0] < skipped) & (skipped < body[-1])])
    return body


def _prose(survey: Survey) -> Mask:
    """Mark the rows that are titles or remarks, wherever they stand."""
    numberless = survey.numbers == 0
    has_words = (survey.words > 1) | ((survey.words > 0) & ~survey.full)
    is_lone_cell = survey.uneven & (survey.filled == 1)
    mostly_words = survey.uneven & (survey.words > survey.numbers)
    if survey.grid.separator != SPACES:  # where spaces separate, even a sentence is a full row
        mostly_words &= ~survey.full
    return np.asarray((numberless & (has_words | is_lone_cell)) | mostly_words)


def _first_row_of_data(survey: Survey, prose: Mask) -> int:
    """Find where a table with no header starts."""
    numberless = survey.numbers == 0
    odd = survey.uneven | numberless
    before_blank = np.append(survey.after_blank[1:], False)
    worded = odd & (survey.words > 0)
    sparse = ~survey.full & (odd | before_blank)
    like_data = ~(prose | worded | sparse | (survey.uneven & numberless))
    like_data[: survey.top] = False
    return int(like_data.argmax())


def _below_header(survey: Survey, header: int) -> Mask:
    """Mark the rows below the header, but for its repeats and the titles just above those."""
    codes = survey.grid.codes
    is_repeat = (codes == codes[header]).all(axis=1)
    above_repeat = np.append(is_repeat[1:], False)
    is_title = above_repeat & (survey.numbers == 0) & ~survey.full
    return np.asarray((np.arange(len(codes)) > header) & ~is_repeat & ~is_title)


def _has_units_below(survey: Survey, header: int) -> bool:
    row = header + 1
    if row == len(survey.grid) or survey.numbers[row] or not survey.words[row]:
        return False
    return is_units(survey, row)


def _without_footers(survey: Survey, body: Indices, keeps_summaries: bool) -> Indices:
    while len(body):
        last = body[-1]
        could_be_summary = survey.numbers[last] > 0 and survey.grid.widths[last] == survey.width
        if (keeps_summaries and could_be_summary) or not _ends_in_footer(survey, body):
            break
        body = body[:-1]
    return body


def _ends_in_footer(survey: Survey, body: Indices) -> bool:
    """Say whether the last of these rows is a note."""
    grid = survey.grid
    row = body[-1]
    is_word = survey.cells.kinds[row] == WORD
    if not is_word.any() or len(grid) - row > NEARBY:
        return False
    last_rows = body[-5:]
    after_blank = last_rows[survey.after_blank[last_rows]]
    if len(after_blank) and not survey.full[after_blank[-1] : row + 1].any():
        return True  # it is in a block of short lines, set apart from the table
    first_word = grid.texts[grid.codes[row, is_word.argmax()]]
    if survey.filled[row] == 1 and _SENTENCE.search(first_word):
        return True
    words = survey.words[row]
    if words > max(survey.numbers[row], 1):
        return True
    return bool(words and (grid.widths[row] != survey.width or survey.after_blank[row]))


def _check_for_second_table(survey: Survey, skipped: Indices) -> None:
    """Ask which table is meant, if a row that was skipped inside the data is another header."""
    like_header = survey.full & (survey.numbers == 0) & ~survey.uneven
    for row in skipped[like_header[skipped]][:NEARBY]:
        names = survey.grid.codes[row, survey.numeric]
        if len(set(names)) == len(names) == survey.words[row]:
            line = int(survey.grid.lines[row])
            raise Question(
                say(
                    "A second table, with other columns, starts at line {line:,}. "
                    "To use the first, save it by itself.",
                    line=line,
                ),
                ((say("Use the second table"), {"skip": str(line - 1)}),),
            )
