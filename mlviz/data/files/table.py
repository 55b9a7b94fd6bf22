"""Grid -> Table, with notes on all that was skipped or assumed."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from mlviz.data import frames, indexes
from mlviz.data.dataset import default_names
from mlviz.data.files import decimals, layout, numerals, shape, summaries
from mlviz.data.files.grid import Grid, Indices
from mlviz.data.files.layout import Rows
from mlviz.data.files.numerals import EMPTY, NUMBER, WORD, Numerals
from mlviz.data.limits import check_shape
from mlviz.data.names import lines_listed, quoted, unique
from mlviz.data.notes import Note, offer
from mlviz.data.reading import Reading
from mlviz.data.table import Column, Table
from mlviz.words import later, say

DISARMED = r"^'(\s*[-=+@])"  # how a spreadsheet, and our own download, keep text from running
_RUN_TOGETHER = r"[-+]?[0-9.]+\s+[-+]?[0-9.]+"


def build(grid: Grid, told: Reading) -> Table:
    cells = numerals.examine(grid)
    rows = layout.survey(grid, cells)
    header = layout.find_header(rows, told)
    every = layout.find_body(rows, header, told)
    sums = every[:0] if "summaries" in told.keep else summaries.find(rows, every)
    body = np.setdiff1d(every, sums, assume_unique=True)
    written = shape.names_in(rows, header, body)
    grid, width = shape.line_up(rows, body, written)
    kept = _columns_kept(cells, body, written or [""] * width, bool(written))
    check_shape(len(body), len(kept))
    if written:
        names = unique(re.sub(DISARMED, r"\1", written[column]) for column in kept)
    else:
        header, first = None, cells.point[grid.codes[body, kept[0]]] if len(kept) > 2 else body[:0]
        counted = indexes.counts_rows(np.asarray(first, dtype=float))
        names = [*["index"] * counted, *default_names(len(kept) - 1 - counted), "y"]
    columns, remarks, mark = _convert(grid, cells, body, dict(zip(names, kept, strict=True)), told)

    notes = [_on_header(rows, header, told), *_on_skipped(rows, header, every, sums), *remarks]
    if (cells.kinds[body, :width] != EMPTY).any(axis=0).sum() > len(kept):
        notes.append(Note(lambda: say("Remarks beside the table were skipped."), routine=True))
    skip = str(grid.lines[body[0] if header is None else header] - 1)
    found = Reading(decimal=mark, skip=skip, header=str(header is not None).lower())
    codes: dict[str, pd.Series[str]] = {}
    is_code = grid.texts.str.fullmatch(frames.CODE).to_numpy(bool)
    for name, j in zip(names, kept, strict=True):
        if isinstance(columns[name], np.ndarray) and is_code[grid.codes[body, j]].any():
            codes |= frames.codes_in(name, grid.texts.iloc[grid.codes[body, j]])
    return Table(columns, tuple(notes), found, codes=codes)


def _columns_kept(cells: Numerals, body: Indices, names: list[str], headed: bool) -> list[int]:
    """Those with a name. One without must hold values, and under a header mostly so."""
    share = (cells.kinds[body] != EMPTY).mean(axis=0)
    return [j for j, name in enumerate(names) if name or share[j] > (0.5 if headed else 0)]


def _convert(
    grid: Grid, cells: Numerals, body: Indices, kept: dict[str, int], told: Reading
) -> tuple[dict[str, Column], list[Note], str]:
    """The columns, notes on them, and the decimal mark if the table proves one."""
    kinds = cells.kinds[body]
    numeric = numerals.mostly_numbers(kinds, forgiven=int(len(body) > 3))
    if "strays" in told.keep:
        numeric &= ~(kinds == WORD).any(axis=0)
    numeric |= (grid.codes[body] < len(cells.point)).all(axis=0) & (kinds < NUMBER).all(axis=0)
    shown = {
        j: decimals.marks_shown(grid, cells, grid.codes[body[kinds[:, j] == NUMBER], j])
        for j in kept.values()
        if numeric[j]
    }
    marks = set(told.decimal) or set[str]().union(*shown.values())
    columns, notes = dict[str, Column](), list[Note]()
    shifted = np.zeros(len(body), dtype=bool)
    for name, j in kept.items():
        numbers, words = kinds[:, j] == NUMBER, np.flatnonzero(kinds[:, j] == WORD)
        if numeric[j]:
            own = shown[j] if len(shown[j]) == 1 or not told.decimal else set()
            column = np.full(len(body), np.nan)
            column[numbers], assumed = decimals.values(
                grid, cells, body[numbers], j, name, own or marks, bool(own or told.decimal)
            )
            column[shifted] = np.nan
            fraction = cells.units[j] == "%" and "fractions" in told.keep
            columns[name] = column / 100 if fraction else column
            notes += assumed
            notes += [_on_unit(name, cells.units[j])] if cells.units[j] and not fraction else []
        else:
            codes, distinct = pd.factorize(grid.texts.iloc[grid.codes[body, j]])
            columns[name] = labels(pd.Series(distinct), codes).mask(shifted)
        if 0 < len(words) <= numbers.sum():
            strays = grid.texts.iloc[grid.codes[body[words], j]]
            line = int(grid.lines[body[words[0]]])
            notes.append(_on_strays(name, strays.iloc[0], line, len(words), numeric[j]))
            if numeric[j]:  # a separator was left out, so the rest of that row is out of place
                shifted[words[strays.str.fullmatch(_RUN_TOGETHER).to_numpy(bool)]] = True
    return columns, notes, "".join(marks) if len(marks) == 1 else ""


def labels(texts: pd.Series[str], codes: Indices) -> pd.Series[str]:
    """A column of text, from the distinct texts and the one that each row has."""
    marked = texts.str.startswith("'")
    found = texts.mask(marked, texts[marked].str.replace(DISARMED, r"\1", regex=True))
    found = found if found.str.isascii().all() else found.str.normalize("NFC")
    found = found.mask(found.str.fullmatch(numerals.MISSING_LABEL))
    return found.iloc[codes].reset_index(drop=True)


def _on_unit(name: str, unit: str) -> Note:
    """Leaving off $ or kg changes no number, but leaving off % or k might."""
    return Note(
        lambda: say(
            "In {name}, the unit {unit} is left off.", name=quoted(name), unit=quoted(unit)
        ),
        offer(later("Read 12% as 0.12"), keep="fractions") if unit == "%" else tuple,
        column=name,
        routine=not re.fullmatch("%|[$€£¥]?(k|K|M|bn|万|亿)", unit),
    )


def _on_strays(name: str, word: str, line: int, count: int, gap: bool) -> Note:
    if gap:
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
        offer(later("Read such columns as text"), keep="strays") if gap else tuple,
        column=name,
    )


def _on_header(rows: Rows, header: int | None, told: Reading) -> Note:
    if header is None:
        return Note(
            lambda: say("There is no header, so the last column is called y."), routine=True
        )
    line = int(rows.grid.lines[header])
    return Note(
        lambda: say("The names are those at line {line:,}.", line=line),
        offer(later("Read that line as data"), header="false", skip=str(line - 1)),
        routine=bool(told.header)
        or not (2 * rows.numbers[header] >= rows.filled[header] or rows.wordy),
    )


def _on_skipped(rows: Rows, header: int | None, every: Indices, sums: Indices) -> list[Note]:
    """Lines with numbers where the table has them might be data, so they are said aloud."""
    grid = rows.grid
    left = np.setdiff1d(np.arange(len(grid.lines)), [*every, *([] if header is None else [header])])
    fits = (grid.counts == rows.width) | ~(rows.cells.kinds == WORD).any(axis=1)
    like_data = left[((rows.numbers > 0) & rows.solid & fits)[left]]
    above, below = like_data[like_data < every[0]], like_data[like_data > every[0]]

    def note(sentence: str, which: Indices) -> Note:
        shown = [(int(grid.lines[row]), " ".join(grid.row(row))) for row in which[:3]]
        count = len(which)
        return Note(lambda: say(sentence, lines=lines_listed(shown, count)))

    notes, skipped = [], later("Skipped as not data: {lines}.")
    keep = offer(later("Keep these rows"), keep="summaries")
    if len(sums):
        notes.append(
            replace(note(later("Skipped as totals or averages: {lines}."), sums), offers=keep)
        )
    if every[-1] not in sums and summaries.is_called_total(grid.row(every[-1])):
        notes.append(note(later("Read as data, though named like a total: {lines}."), every[-1:]))
    if len(below):
        notes.append(replace(note(skipped, below), offers=keep))
    if len(above):
        skip = str(grid.lines[above[0]] - 1)
        start = offer(later("Start the data there"), skip=skip, header="false")
        notes.append(replace(note(skipped, above), offers=start))
    if len(rest := np.setdiff1d(left, like_data)):
        notes.append(replace(note(skipped, rest), routine=True))
    return notes
