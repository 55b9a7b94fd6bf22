"""Lining the rows of a table up under its names. A row that cannot be lined up is refused."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mlviz.data.errors import Misfit
from mlviz.data.files.grid import SPACES, Grid, Indices
from mlviz.data.files.numerals import EMPTY, WORD
from mlviz.data.files.survey import Survey
from mlviz.data.indexes import FEWEST_COUNTED
from mlviz.words import say, sentences


def names_in(survey: Survey, header: int | None, body: Indices) -> list[str] | None:
    """Give a name, perhaps empty, for each cell of a row, or None if the header is only a title."""
    if header is None:
        return None
    grid = survey.grid
    width = _width(survey, body)
    names = grid.row(header)[: grid.widths[header]]
    if header > 0 and not survey.after_blank[header] and survey.filled[header - 1] > 1:
        above = grid.row(header - 1)  # a cell merged over two rows leaves its name in the upper
        names = [name or upper for name, upper in zip(names, above, strict=False)]
    if len(names) == width - 1 and _has_row_names(survey, body):
        return ["", *names]  # as R and pandas print a table
    if grid.separator == SPACES:
        ends_in_words = len(names) < width and not survey.numeric[len(names) - 1 :].any()
        return names if len(names) == width or ends_in_words else None
    if len(names) < width:
        raise Misfit(
            say(
                "The header at line {line:,} has {names} names, but the rows have {cells} cells. "
                "Name every column, and quote any number that holds a comma.",
                line=grid.lines[header],
                names=len(names),
                cells=width,
            )
        )
    return names


def line_up(survey: Survey, body: Indices, names: list[str] | None) -> tuple[Grid, int]:
    """Give the grid and its number of columns, once every row is known to fit them."""
    grid = survey.grid
    width = len(names) if names else _width(survey, body)
    kinds = survey.cells.kinds[body]
    widths = grid.widths[body]
    last_numeric = width if survey.only_categories else int(np.flatnonzero(survey.numeric)[-1])
    if grid.separator == SPACES and last_numeric < width - 1 and (widths != width).any():
        if not names:
            width = last_numeric + 2
        grid = _join_last_words(grid, body, width - 1)
        kinds[:, width:] = EMPTY

    too_long = (kinds[:, width:] != EMPTY).any(axis=1)
    # A short row is sound only if its numbers are all there, and all where they belong.
    lacks_a_number = widths <= last_numeric
    has_misplaced_word = (kinds[:, survey.numeric] == WORD).any(axis=1)
    too_short = (widths < min(width, survey.width)) & (lacks_a_number | has_misplaced_word)
    misfits = np.flatnonzero(too_long | too_short)
    if not len(misfits):
        return grid, width
    first = misfits[0]
    cause = say(
        "The table has {width} columns, but line {line:,} has {cells}, "
        "so its values cannot be placed.",
        width=width,
        line=grid.lines[body[first]],
        cells=widths[first],
    )
    if too_long[first]:
        raise Misfit(sentences(cause, say("Quote any cell that holds the separator.")))
    raise Misfit(sentences(cause, say("Fill it in, and mark a missing value as NA.")))


def _width(survey: Survey, body: Indices) -> int:
    """Count the cells of a usual row, without the empty ones that a last separator leaves."""
    used = (survey.cells.kinds[body, : survey.width] != EMPTY).any(axis=0)
    return int(np.flatnonzero(used)[-1]) + 1


def _has_row_names(survey: Survey, body: Indices) -> bool:
    """Say whether the first column could be row names: distinct words or whole numbers."""
    codes = survey.grid.codes[body, 0]
    are_distinct = len(np.unique(codes)) == len(codes)
    if not survey.numeric[0]:
        return are_distinct
    values = survey.cells.point[codes]
    if values[0] in (0, 1) and (np.diff(values) == 1).all():
        return True
    if survey.grid.separator == ",":  # they may be what stands before a decimal comma
        return False
    return are_distinct and len(codes) >= FEWEST_COUNTED and bool((values == values.round()).all())


def _join_last_words(grid: Grid, body: Indices, column: int) -> Grid:
    """Make one label of the words after the last number in a whitespace table: Iris setosa."""
    first, *others = (
        grid.texts.iloc[codes].reset_index(drop=True) for codes in grid.codes[body, column:].T
    )
    labels = first.str.cat(others, sep=" ").str.strip() if others else first
    codes = grid.codes.copy()
    codes[body, column] = len(grid.texts) + np.arange(len(body))
    return replace(grid, texts=pd.concat([grid.texts, labels], ignore_index=True), codes=codes)
