"""Lining the rows of a table up under its names. A row that cannot be lined up is refused."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mlviz.data.errors import Misfit
from mlviz.data.files.grid import SPACES, Grid, Indices
from mlviz.data.files.layout import Rows
from mlviz.data.files.numerals import EMPTY, WORD
from mlviz.data.indexes import FEWEST_COUNTED
from mlviz.words import say, sentences


def names_in(rows: Rows, header: int | None, body: Indices) -> list[str] | None:
    """A name, perhaps empty, for each cell of a row. None if the header proves to be a title."""
    if header is None:
        return None
    grid, width = rows.grid, _width(rows, body)
    names = grid.row(header)[: grid.counts[header]]
    if header and not rows.after_blank[header] and rows.filled[header - 1] > 1:
        above = grid.row(header - 1)  # a cell merged over two rows leaves its name in the upper
        names = [name or upper for name, upper in zip(names, above, strict=False)]
    if len(names) == width - 1 and _names_rows(rows, body):
        return ["", *names]  # as R and pandas print a table
    if grid.separator == SPACES:
        words_last = not rows.numeric[len(names) - 1 :].any() and len(names) < width
        return names if len(names) == width or words_last else None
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


def _width(rows: Rows, body: Indices) -> int:
    """The usual number of cells, without the empty ones that a last separator leaves."""
    used = (rows.cells.kinds[body, : rows.width] != EMPTY).any(axis=0)
    return int(np.flatnonzero(used)[-1]) + 1


def _names_rows(rows: Rows, body: Indices) -> bool:
    """Whether the first column could be row names: distinct words or whole numbers."""
    first = rows.grid.codes[body, 0]
    if not rows.numeric[0]:
        return len(np.unique(first)) == len(first)
    values = rows.cells.point[first]
    counts = values[0] in (0, 1) and (np.diff(values) == 1).all()
    shuffled = (
        FEWEST_COUNTED <= len(first) == len(np.unique(first)) and (values == values.round()).all()
    )
    return bool(counts or (shuffled and rows.grid.separator != ","))


def line_up(rows: Rows, body: Indices, names: list[str] | None) -> tuple[Grid, int]:
    """The grid and its number of columns, once every row is known to fit them."""
    grid, width = rows.grid, len(names) if names else _width(rows, body)
    kinds, counts = rows.cells.kinds[body], grid.counts[body]
    last_number = int(np.flatnonzero(rows.numeric).max(initial=-1)) if not rows.wordy else width
    if grid.separator == SPACES and last_number < width - 1 and (counts != width).any():
        width = width if names else last_number + 2
        grid = _join_last_words(grid, body, width - 1)
        kinds[:, width:] = EMPTY
    long = (kinds[:, width:] != EMPTY).any(axis=1)
    # A short row is sound only if its numbers are all there, and all where they belong.
    misplaced = (kinds[:, rows.numeric] == WORD).any(axis=1)
    short = (counts < min(width, rows.width)) & ((counts <= last_number) | misplaced)
    if len(bad := body[long | short]):
        cause = say(
            "The table has {width} columns, but line {line:,} has {cells}, "
            "so its values cannot be placed.",
            width=width,
            line=grid.lines[bad[0]],
            cells=grid.counts[bad[0]],
        )
        if bad[0] in body[long]:
            raise Misfit(sentences(cause, say("Quote any cell that holds the separator.")))
        raise Misfit(sentences(cause, say("Fill it in, and mark a missing value as NA.")))
    return grid, width


def _join_last_words(grid: Grid, body: Indices, column: int) -> Grid:
    """In a whitespace table, the words after the last number are one label: Iris setosa."""
    parts = [grid.texts.iloc[c].reset_index(drop=True) for c in grid.codes[body, column:].T]
    labels = parts[0].str.cat(parts[1:], sep=" ").str.strip() if parts[1:] else parts[0]
    codes = grid.codes.copy()
    codes[body, column] = len(grid.texts) + np.arange(len(body))
    return replace(grid, texts=pd.concat([grid.texts, labels], ignore_index=True), codes=codes)
