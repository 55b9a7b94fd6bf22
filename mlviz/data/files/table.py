"""Grid -> DataTable, with notes on all that was skipped or assumed."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from mlviz.data import frames, indexes
from mlviz.data.dataset import default_names
from mlviz.data.files import decimals, layout, numerals, shape, skipped, summaries
from mlviz.data.files.grid import Grid, Indices, Mask
from mlviz.data.files.numerals import EMPTY, GAP, NUMBER, WORD, Numerals
from mlviz.data.files.survey import survey_of
from mlviz.data.limits import check_shape
from mlviz.data.names import quoted, unique
from mlviz.data.notes import Note, offer
from mlviz.data.reading import Reading
from mlviz.data.table import Column, DataTable
from mlviz.words import later, say

DISARMED = r"^'(\s*[-=+@])"  # how a spreadsheet, and our own download, keep text from running
_RUN_TOGETHER = r"[-+]?[0-9.]+\s+[-+]?[0-9.]+"  # two numbers that lost their separator


def build(grid: Grid, told: Reading) -> DataTable:
    """Find the header and the rows of data, and convert each column to numbers or to text."""
    cells = numerals.examine(grid)
    survey = survey_of(grid, cells)
    header = layout.find_header(survey, told)
    body_and_totals = layout.find_body(survey, header, told)
    if "summaries" in told.keep:
        totals = np.array([], dtype=np.intp)
    else:
        totals = summaries.find(survey, body_and_totals)
    body = np.setdiff1d(body_and_totals, totals, assume_unique=True)

    written_names = shape.names_in(survey, header, body)
    grid, width = shape.line_up(survey, body, written_names)
    share_filled = (cells.kinds[body] != EMPTY).mean(axis=0)
    if written_names:  # a column with no name is a remark, unless it is mostly filled
        kept = [j for j, name in enumerate(written_names) if name or share_filled[j] > 0.5]
        names = unique(re.sub(DISARMED, r"\1", written_names[j]) for j in kept)
    else:
        header = None
        kept = [j for j in range(width) if share_filled[j] > 0]
        names = _made_up_names(grid, cells, body, kept)
    check_shape(len(body), len(kept))
    places = dict(zip(names, kept, strict=True))
    columns, on_columns, decimal = _convert(grid, cells, body, places, told)

    notes = [
        skipped.on_header(survey, header, told),
        *skipped.on_rows(survey, header, body_and_totals, totals),
        *on_columns,
    ]
    if np.count_nonzero(share_filled[:width]) > len(kept):
        notes.append(Note(lambda: say("Remarks beside the table were skipped."), routine=True))
    first_line = grid.lines[body[0] if header is None else header]
    found = Reading(
        decimal=decimal, skip=str(first_line - 1), header="false" if header is None else "true"
    )
    numeric_places = {
        name: j for name, j in places.items() if isinstance(columns[name], np.ndarray)
    }
    return DataTable(columns, tuple(notes), found, codes=_written_codes(grid, body, numeric_places))


def labels(texts: pd.Series[str], codes: Indices) -> pd.Series[str]:
    """Make a column of text from the distinct texts, and the one that each row has."""
    has_apostrophe = texts.str.startswith("'")
    restored = texts[has_apostrophe].str.replace(DISARMED, r"\1", regex=True)
    texts = texts.mask(has_apostrophe, restored)
    if not texts.str.isascii().all():
        texts = texts.str.normalize("NFC")
    texts = texts.mask(texts.str.fullmatch(numerals.MISSING_LABEL))
    return texts.iloc[codes].reset_index(drop=True)


def _written_codes(grid: Grid, body: Indices, places: dict[str, int]) -> dict[str, pd.Series[str]]:
    """Keep cells such as 01234 as they were written, for a download."""
    is_code = grid.texts.str.fullmatch(frames.CODE).to_numpy(bool)
    written: dict[str, pd.Series[str]] = {}
    for name, j in places.items():
        cells = grid.codes[body, j]
        if is_code[cells].any():
            written |= frames.codes_in(name, grid.texts.iloc[cells])
    return written


def _made_up_names(grid: Grid, cells: Numerals, body: Indices, kept: list[int]) -> list[str]:
    """Call the columns x₁, x₂, …, y. A first one that counts the rows is called index."""
    if len(kept) > 2 and indexes.counts_rows(cells.point[grid.codes[body, kept[0]]]):
        return ["index", *default_names(len(kept) - 2), "y"]
    return [*default_names(len(kept) - 1), "y"]


def _convert(
    grid: Grid, cells: Numerals, body: Indices, places: dict[str, int], told: Reading
) -> tuple[dict[str, Column], list[Note], str]:
    """Give the columns, notes on them, and the decimal mark if the table proves one."""
    kinds = cells.kinds[body]
    is_numeric = _numeric_columns(grid, cells, body, told)
    marks_of_column = {
        j: decimals.marks_proved(grid, cells, grid.codes[body[kinds[:, j] == NUMBER], j])
        for j in places.values()
        if is_numeric[j]
    }
    marks_of_table = set(told.decimal) or set[str]().union(*marks_of_column.values())

    columns: dict[str, Column] = {}
    notes: list[Note] = []
    shifted = np.zeros(len(body), dtype=bool)  # rows whose further cells are out of place
    for name, j in places.items():
        is_number = kinds[:, j] == NUMBER
        if is_numeric[j]:
            marks, are_sure = decimals.marks_for(marks_of_column[j], marks_of_table, told.decimal)
            column = np.full(len(body), np.nan)
            column[is_number], on_decimals = decimals.values(
                grid, cells, body[is_number], j, name, marks, are_sure
            )
            column[shifted] = np.nan
            notes += on_decimals
            unit = cells.units[j]
            if unit == "%" and "fractions" in told.keep:
                column /= 100
            elif unit:
                notes.append(_on_unit(name, unit))
            columns[name] = column
        else:
            codes, texts = pd.factorize(grid.texts.iloc[grid.codes[body, j]])
            columns[name] = labels(pd.Series(texts), codes).mask(shifted)

        stray_rows = np.flatnonzero(kinds[:, j] == WORD)
        if 0 < len(stray_rows) <= is_number.sum():
            strays = grid.texts.iloc[grid.codes[body[stray_rows], j]]
            line = int(grid.lines[body[stray_rows[0]]])
            notes.append(_on_strays(name, strays.iloc[0], line, len(strays), is_numeric[j]))
            if is_numeric[j]:
                run_together = strays.str.fullmatch(_RUN_TOGETHER).to_numpy(bool)
                shifted[stray_rows[run_together]] = True
    decimal = marks_of_table.pop() if len(marks_of_table) == 1 else ""
    return columns, notes, decimal


def _numeric_columns(grid: Grid, cells: Numerals, body: Indices, told: Reading) -> Mask:
    """Mark the columns that are mostly numbers, and those that hold nothing but gaps."""
    kinds = cells.kinds[body]
    is_numeric = numerals.mostly_numbers(kinds, forgiven=1 if len(body) > 3 else 0)
    if "strays" in told.keep:
        is_numeric &= ~(kinds == WORD).any(axis=0)
    only_gaps = ((kinds == EMPTY) | (kinds == GAP)).all(axis=0)
    was_joined = (grid.codes[body] >= len(cells.point)).any(axis=0)  # so `kinds` is out of date
    return np.asarray(is_numeric | (only_gaps & ~was_joined))


def _on_unit(name: str, unit: str) -> Note:
    """Say that a unit is left off. Without $ or kg no number changes, but without % or k it may."""
    return Note(
        lambda: say(
            "In {name}, the unit {unit} is left off.", name=quoted(name), unit=quoted(unit)
        ),
        offer(later("Read 12% as 0.12"), keep="fractions") if unit == "%" else tuple,
        column=name,
        routine=not re.fullmatch("%|[$€£¥]?(k|K|M|bn|万|亿)", unit),
    )


def _on_strays(name: str, word: str, line: int, count: int, are_gaps: bool) -> Note:
    if are_gaps:
        sentence = later(
            "In {name}, words such as {word} at line {line:,} count as gaps (cells: {count:,})."
        )
    else:
        sentence = later(
            "In {name}, words such as {word} at line {line:,} make the column text "
            "(cells: {count:,})."
        )
    return Note(
        lambda: say(sentence, name=quoted(name), word=quoted(word, 20), line=line, count=count),
        offer(later("Read such columns as text"), keep="strays") if are_gaps else tuple,
        column=name,
    )
