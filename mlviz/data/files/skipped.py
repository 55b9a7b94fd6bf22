"""Notes on which row was taken for the header, and which rows were skipped."""

from dataclasses import replace

import numpy as np

from mlviz.data.files import summaries
from mlviz.data.files.grid import Grid, Indices
from mlviz.data.files.numerals import WORD
from mlviz.data.files.survey import Survey
from mlviz.data.names import lines_listed
from mlviz.data.notes import Note, offer
from mlviz.data.reading import Reading
from mlviz.words import later, say

NOT_DATA = later("Skipped as not data: {lines}.")
TOTALS = later("Skipped as totals or averages: {lines}.")
LIKE_A_TOTAL = later("Read as data, though named like a total: {lines}.")


def on_header(survey: Survey, header: int | None, told: Reading) -> Note:
    """Say where the names are. It is said above the picture if that row might be data."""
    if header is None:
        return Note(
            lambda: say("There is no header, so the last column is called y."), routine=True
        )
    line = int(survey.grid.lines[header])
    might_be_data = survey.only_categories or 2 * survey.numbers[header] >= survey.filled[header]
    return Note(
        lambda: say("The names are those at line {line:,}.", line=line),
        offer(later("Read that line as data"), header="false", skip=str(line - 1)),
        routine=bool(told.header) or not might_be_data,
    )


def on_rows(survey: Survey, header: int | None, body: Indices, totals: Indices) -> list[Note]:
    """List the rows skipped. Those with numbers where the table has them are never routine."""
    grid = survey.grid
    used = body if header is None else np.append(body, header)
    skipped = np.setdiff1d(np.arange(len(grid)), used)
    fits = ~survey.uneven | ~(survey.cells.kinds == WORD).any(axis=1)
    is_like_data = ((survey.numbers > 0) & survey.full & fits)[skipped]
    like_data = skipped[is_like_data]
    above = like_data[like_data < body[0]]
    below = like_data[like_data > body[0]]
    unlike_data = skipped[~is_like_data]

    notes = []
    keep = offer(later("Keep these rows"), keep="summaries")
    if len(totals):
        notes.append(replace(_note(grid, TOTALS, totals), offers=keep))
    if body[-1] not in totals and summaries.is_called_total(grid.row(body[-1])):
        notes.append(_note(grid, LIKE_A_TOTAL, body[-1:]))
    if len(below):
        notes.append(replace(_note(grid, NOT_DATA, below), offers=keep))
    if len(above):
        skip = str(grid.lines[above[0]] - 1)
        start_there = offer(later("Start the data there"), skip=skip, header="false")
        notes.append(replace(_note(grid, NOT_DATA, above), offers=start_there))
    if len(unlike_data):
        notes.append(replace(_note(grid, NOT_DATA, unlike_data), routine=True))
    return notes


def _note(grid: Grid, sentence: str, rows: Indices) -> Note:
    shown = [(int(grid.lines[row]), " ".join(grid.row(row))) for row in rows[:3]]
    count = len(rows)
    return Note(lambda: say(sentence, lines=lines_listed(shown, count)))
