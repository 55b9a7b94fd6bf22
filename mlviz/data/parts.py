"""The user's own validation and test rows: named by a column, or in files of their own."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlviz.data import frames, stand_ins
from mlviz.data.choice import Choice, TableFile
from mlviz.data.limits import check_shape
from mlviz.data.names import folded, quoted, some
from mlviz.data.notes import Note
from mlviz.data.reading import NO_PART, Reading
from mlviz.data.table import Column, DataTable
from mlviz.errors import InputError, SettingError
from mlviz.learn.validation import TEST, TRAIN, VALIDATION
from mlviz.words import say

NAMES = ("train", "validation", "test")
UNNAMED = -1
MOST_WORDS = 12  # different ones, in a column that names the parts
Parts = NDArray[np.intp]
_WORDS = [
    re.compile(f"({words})(set|data|集)?")
    for words in (
        "train(ing)?|trn?|learn(ing)?|entrenamiento|treino|apprentissage|entra[iî]nement"
        r"|обуч\w*|trening\w*|训练|訓練|学習|학습|훈련",
        r"val|va|valid\w*|cv|crossvalidation|dev|development|eval(uation)?|tun(e|ing)|walidac\w*"
        r"|валид\w*|验证|驗證|検証|검증",
        r"test(ing|e|ow[ye])?|te|tst|holdout|heldout|prueba|тест\w*|测试|測試|テスト|테스트",
    )
]
_FLAGS = {  # the names of a column of true and false, and the parts that the two then mean
    "train": (TRAIN, TEST),
    "istrain": (TRAIN, TEST),
    "istraining": (TRAIN, TEST),
    "istest": (TEST, TRAIN),
}


def _parts_of(name: str, words: list[str]) -> list[int]:
    """Give the part that each of a column's different words stands for."""
    truths = [word.lower() for word in words]
    if folded(name) in _FLAGS and set(truths) <= {"t", "true", "f", "false"}:
        if_true, if_false = _FLAGS[folded(name)]
        return [if_true if truth.startswith("t") else if_false for truth in truths]
    return [_part(word) for word in words]


def _part(word: str) -> int:
    for part, words in enumerate(_WORDS):
        if words.fullmatch(folded(word)):
            return part
    return UNNAMED


def could_name(table: DataTable) -> list[str]:
    """List the columns that name training and one more part, with at most one other word."""
    names = []
    for name, column in table.columns.items():
        if not isinstance(column, pd.Series):
            continue
        words = column.dropna().unique()
        if len(words) > MOST_WORDS:
            continue
        parts = _parts_of(name, list(words))
        sets_some_aside = VALIDATION in parts or TEST in parts
        if TRAIN in parts and sets_some_aside and parts.count(UNNAMED) <= 1:
            names.append(name)
    return names


def column_of(table: DataTable, choice: Choice) -> str:
    """Find the column that names each row's part, if there is one."""
    if choice.part == NO_PART:
        return ""
    if choice.part:
        return choice.part
    return next((name for name in could_name(table) if name != choice.target), "")


def named_in(table: DataTable, name: str) -> Parts:
    """Read each row's part from the named column. With no such column, all are for training."""
    if not name:
        return np.full(len(table), TRAIN)
    codes, words = pd.factorize(frames.as_text(table.columns[name]))
    parts = _parts_of(name, list(words))
    if UNNAMED in parts:
        raise SettingError(
            "part",
            say(
                "part: {name} holds {word}, and a part is train, validation or test. "
                "Mend it, or set part to none.",
                name=quoted(name),
                word=quoted(words[parts.index(UNNAMED)]),
            ),
        )
    return np.array([*parts, UNNAMED])[codes]


def joined(
    table: DataTable, parts: Parts, choice: Choice, needed: list[str]
) -> tuple[dict[str, Column], Parts, NDArray[np.intp], list[Note]]:
    """Put the other files' rows below the table's. Give each row's part and name, and notes.

    A file takes the place of the table's own rows of that part. It must have the `needed` columns.
    """
    columns = table.columns
    rows = np.arange(len(table))
    next_row = len(table)
    notes = []
    for part, file in ((VALIDATION, choice.validation), (TEST, choice.test)):
        if file is None:
            continue
        other = _rows_for(part, read_like(table, file, choice.reading))
        below = _matched(table, other, file, column_of(table, choice))
        _check_columns(table, other, below, file, needed)
        remarks = list(other.notes)
        if other.sparse and (extra := [n for n in other.columns if n not in table.columns]):
            remarks.insert(0, _on_extra(extra))

        stay = parts != part
        staying = int(stay.sum())
        check_shape(staying + len(other), len(columns))
        gaps = np.full(len(other), np.nan)
        columns = {name: _stacked(columns[name], stay, below.get(name, gaps)) for name in columns}
        if "stand-ins" not in choice.reading.keep:  # judged beside the training rows
            mended = stand_ins.as_gaps(DataTable(columns), start=staying)
            columns = mended.columns
            remarks += mended.notes
        parts = np.concatenate([parts[stay], np.full(len(other), part)])
        rows = np.concatenate([rows[stay], next_row + np.arange(len(other))])
        next_row += len(other)

        notes += [_about(file.name, note) for note in remarks if not note.routine]
        if not stay.all():
            notes.append(_replaced(file.name, len(stay) - staying))
    return columns, parts, rows, notes


def read_like(table: DataTable, file: TableFile, told: Reading) -> DataTable:
    """Read another file as the first was. If it has the same names as it is, skip no lines."""
    decimal = told.decimal or table.found.decimal
    told = replace(told, sheet="", decimal=decimal, keep=(*told.keep, "stand-ins"))
    if told.skip and table.named:
        with suppress(InputError):
            whole = file.read(replace(told, skip=""))
            if set(whole.columns) == set(table.columns):
                return whole
    return file.read(told)


def _rows_for(part: int, table: DataTable) -> DataTable:
    """Take all of a file's rows or, if it names parts of its own, those of this part."""
    naming = could_name(table)
    if not naming:
        return table
    wanted = named_in(table, naming[0]) == part
    if not wanted.any():
        return table
    columns = {name: cells[wanted] for name, cells in table.columns.items() if name != naming[0]}
    return replace(table, columns=columns)


def _matched(table: DataTable, other: DataTable, file: TableFile, part: str) -> dict[str, Column]:
    """Give the other file's columns the table's names: by name or, if it has none, by place."""
    names = [name for name in table.columns if name != part]
    theirs = other.columns
    if other.sparse:
        theirs = {name: np.zeros(len(other)) for name in names} | theirs
    elif not (table.named and other.named):
        _check_width(table, names, other, file)
        if set(theirs) != set(names):
            theirs = dict(zip(names, theirs.values(), strict=True))
    in_any_case = {folded(name): cells for name, cells in theirs.items()}
    alike = {name: in_any_case[folded(name)] for name in names if folded(name) in in_any_case}
    return alike | theirs


def _check_width(table: DataTable, names: list[str], other: DataTable, file: TableFile) -> None:
    """Refuse a file whose columns cannot be matched by place."""
    if len(other.columns) == len(names):
        return
    wider = table if len(names) > len(other.columns) else other
    of_wider = names if wider is table else list(other.columns)
    unmatched = of_wider[-1] if wider.named else of_wider[-2]  # with no header, both end in y
    raise InputError(
        say(
            "{file} has {theirs:,} columns and the training data has {ours:,}, "
            "so nothing matches {name}.",
            file=quoted(file.name),
            theirs=len(other.columns),
            ours=len(names),
            name=quoted(unmatched),
        )
    )


def _check_columns(
    table: DataTable,
    other: DataTable,
    matched: dict[str, Column],
    file: TableFile,
    needed: list[str],
) -> None:
    """Refuse a file that lacks a needed column, or has text where the table has numbers."""
    for name in needed:
        if name not in matched:
            raise InputError(
                say(
                    "{file} has no column {name}. It has {names}.",
                    file=quoted(file.name),
                    name=quoted(name),
                    names=some(list(other.columns)),
                )
            )
        if isinstance(matched[name], pd.Series) and isinstance(table.columns[name], np.ndarray):
            raise InputError(
                say(
                    "{name} holds text in {file}, and numbers in the training data.",
                    name=quoted(name),
                    file=quoted(file.name),
                )
            )


def _stacked(above: Column, stay: NDArray[np.bool_], below: Column) -> Column:
    if isinstance(above, np.ndarray) and isinstance(below, np.ndarray):
        return np.concatenate([above[stay], below])
    return pd.concat([frames.as_text(above)[stay], frames.as_text(below)], ignore_index=True)


def _about(file: str, note: Note) -> Note:
    return replace(note, text=lambda: f"{quoted(file)}: {note.text()}")


def _on_extra(names: list[str]) -> Note:
    return Note(
        lambda: say("Not used, as no training example has them: {names}.", names=some(names, 4))
    )


def _replaced(file: str, rows: int) -> Note:
    return Note(
        lambda: say(
            "{file} takes the place of the table's own rows of that part ({rows:,}).",
            file=quoted(file),
            rows=rows,
        )
    )
