"""Grid -> DataFrame, with notes on all that was skipped or assumed."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import pandas as pd

from mlviz.data import indexes
from mlviz.data.dataset import default_names
from mlviz.data.files import decimals, layout, numerals, shape
from mlviz.data.files.grid import Grid, Indices
from mlviz.data.files.numerals import EMPTY, NUMBER, WORD, Floats, Numerals
from mlviz.data.limits import check_shape
from mlviz.data.names import quoted, unique

_DISARMED = r"^'(\s*[-=+@])"  # how a spreadsheet, and our own download, keep text from running
_RUN_TOGETHER = r"[-+]?[0-9.]+\s+[-+]?[0-9.]+"


def build(grid: Grid, source: str) -> pd.DataFrame:
    """The table in a grid. `source` is a sentence on where the grid came from."""
    cells = numerals.examine(grid)
    rows = layout.survey(grid, cells)
    header = layout.find_header(rows)
    body = layout.find_body(rows, header)
    written = shape.names_in(rows, header, body)
    grid, width = shape.line_up(rows, body, written)
    kept = _columns_kept(cells, body, written or [""] * width, bool(written))
    body = _without_sums(grid, cells, body)
    check_shape(len(body), len(kept))
    columns, remarks, marks = _convert(grid, cells, body, kept)

    notes = [source, "The decimal mark is a comma."] if marks == {","} else [source]
    if written and header is not None:
        names = unique(re.sub(_DISARMED, r"\1", written[column]) for column in kept)
        notes.append(f"The names are those at {grid.place(header)}.")
    else:
        names, header = _default_names(columns), None
        notes.append(f"There is no header, so the last column is called {names[-1]}.")
    notes += _skipped(grid, header, body)
    if (cells.kinds[body, :width] != EMPTY).any(axis=0).sum() > len(kept):
        notes.append("Remarks beside the table were skipped.")
    return pd.DataFrame(dict(zip(names, columns, strict=True)))


def _columns_kept(cells: Numerals, body: Indices, names: list[str], headed: bool) -> list[int]:
    """Those with a name. One without must hold values, and under a header mostly so."""
    share = (cells.kinds[body] != EMPTY).mean(axis=0)
    return [j for j, name in enumerate(names) if name or share[j] > (0.5 if headed else 0)]


def _without_sums(grid: Grid, cells: Numerals, body: Indices) -> Indices:
    """Leave out a last row that has no label and only adds up the others."""
    last = cells.kinds[body[-1]]
    summed = last == NUMBER
    gaps = ((last == EMPTY) & (cells.kinds[body[0]] != EMPTY)).any()
    if len(body) < 6 or WORD in last or summed.sum() + gaps < 2:
        return body
    for reading in (cells.point, cells.comma):
        sums = reading[grid.codes[body[-1], summed]]
        with np.errstate(all="ignore"):
            above = np.nan_to_num(reading[grid.codes[body[:-1]][:, summed]])
            several = ((above != 0).sum(axis=0) > 3).all()
            if several and np.allclose(above.sum(axis=0), sums, rtol=1e-9, atol=0):
                return body[:-1]
    return body


def _convert(
    grid: Grid, cells: Numerals, body: Indices, kept: list[int]
) -> tuple[list[Any], list[tuple[int, str]], set[str]]:
    """The columns, remarks on them by their place, and the decimal marks that the table shows."""
    kinds = cells.kinds[body]
    numeric = numerals.mostly_numbers(kinds, forgiven=int(len(body) > 3))
    numeric |= (grid.codes[body] < len(cells.point)).all(axis=0) & (kinds < NUMBER).all(axis=0)
    shown = {
        j: decimals.marks_shown(grid, cells, grid.codes[body[kinds[:, j] == NUMBER], j])
        for j in kept
        if numeric[j]
    }
    marks = set[str]().union(*shown.values())
    columns, remarks = list[Any](), list[tuple[int, str]]()
    shifted = np.zeros(len(body), dtype=bool)
    for place, j in enumerate(kept):
        numbers, words = kinds[:, j] == NUMBER, np.flatnonzero(kinds[:, j] == WORD)
        if numeric[j]:
            column: Floats = np.full(len(body), np.nan)
            column[numbers], assumed = decimals.values(
                grid, cells, body[numbers], j, shown[j] or marks
            )
            column[shifted] = np.nan
            columns.append(column)
            said = [assumed, cells.units[j] and f"its unit, {quoted(cells.units[j])}, is left off."]
        else:
            columns.append(_labels(grid.texts.iloc[grid.codes[body, j]]).mask(shifted))
            said = []
        if 0 < len(words) <= numbers.sum():
            strays = grid.texts.iloc[grid.codes[body[words], j]]
            outcome = "counts as a gap" if numeric[j] else "makes the column text"
            others = f", with {len(words) - 1:,} more like it" if len(words) > 1 else ""
            where = grid.place(body[words[0]])
            said.append(f"{quoted(strays.iloc[0], 20)} at {where} {outcome}{others}.")
            if numeric[j]:  # a separator was left out, so the rest of that row is out of place
                shifted[words[strays.str.fullmatch(_RUN_TOGETHER).to_numpy(bool)]] = True
        remarks += [(place, remark) for remark in said if remark]
    return columns, remarks, marks


def _labels(texts: pd.Series[str]) -> pd.Series[str]:
    codes, distinct = pd.factorize(texts)
    labels = pd.Series(distinct).str.replace(_DISARMED, r"\1", regex=True).str.normalize("NFC")
    labels = labels.mask(labels.str.fullmatch(numerals.MISSING_LABEL))
    return labels.iloc[codes].reset_index(drop=True)


def _default_names(columns: list[Any]) -> list[str]:
    first = columns[0]
    counted = len(columns) > 2 and isinstance(first, np.ndarray) and indexes.counts_rows(first)
    return [*["index"] * counted, *default_names(len(columns) - 1 - counted), "y"]


def _skipped(grid: Grid, header: int | None, body: Indices, most: int = 3) -> list[str]:
    left = np.ones(len(grid.lines), dtype=bool)
    left[body] = False
    rows = [row for row in np.flatnonzero(left).tolist() if row != header]
    shown = [f"{grid.place(row)}, {quoted(' '.join(grid.row(row)))}" for row in rows[:most]]
    more = f"; and {len(rows) - most:,} more" if len(rows) > most else ""
    return [f"Skipped as not data: {'; '.join(shown)}{more}."] if rows else []
