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
from mlviz.data.table import Column, Table
from mlviz.errors import InputError, SettingError
from mlviz.learn.validation import TEST, TRAIN, VALIDATION
from mlviz.words import say

NAMES = ("train", "validation", "test")
UNNAMED = -1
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
    return next((k for k, words in enumerate(_WORDS) if words.fullmatch(folded(word))), UNNAMED)


def could_name(table: Table) -> list[str]:
    """The columns that name training and at least one more part, with at most one other word."""
    names = []
    for name, column in table.columns.items():
        if isinstance(column, pd.Series) and len(words := column.dropna().unique()) <= 12:
            parts = _parts_of(name, list(words))
            names += [name] if {TRAIN} < set(parts) - {UNNAMED} and parts.count(UNNAMED) < 2 else []
    return names


def column_of(table: Table, choice: Choice) -> str:
    """The column that names each row's part, if there is one."""
    if choice.part:
        return "" if choice.part == NO_PART else choice.part
    return next((name for name in could_name(table) if name != choice.target), "")


def named_in(table: Table, name: str) -> Parts:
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
    table: Table, parts: Parts, choice: Choice, needed: list[str]
) -> tuple[dict[str, Column], Parts, NDArray[np.intp], list[Note]]:
    """The table with the other files' rows below it, each row's part and its name, and notes.

    A file takes the place of the table's own rows of that part. It must have the `needed` columns.
    """
    columns, rows, notes = table.columns, np.arange(len(table)), list[Note]()
    end = len(table)
    for part, file in ((VALIDATION, choice.validation), (TEST, choice.test)):
        if file is None:
            continue
        other = _rows_for(part, _read_like(table, file, choice.reading))
        below = _matched(table, other, file, needed, column_of(table, choice))
        if other.sparse and (extra := [n for n in other.columns if n not in table.columns]):
            notes.append(_about(file.name, _on_extra(extra)))
        stay = parts != part
        check_shape(int(stay.sum()) + len(other), len(columns))
        columns = {name: _stacked(cells, stay, below[name]) for name, cells in columns.items()}
        if "stand-ins" not in choice.reading.keep:  # judged beside the training rows
            mended = stand_ins.as_gaps(Table(columns), start=int(stay.sum()))
            columns, other = mended.columns, replace(other, notes=other.notes + mended.notes)
        parts = np.concatenate([parts[stay], np.full(len(other), part)])
        rows = np.concatenate([rows[stay], end + np.arange(len(other))])
        end += len(other)
        notes += [_about(file.name, note) for note in other.notes if not note.routine]
        notes += [] if stay.all() else [_replaced(file.name, int((~stay).sum()))]
    return columns, parts, rows, notes


def _read_like(table: Table, file: TableFile, told: Reading) -> Table:
    """Another file, as the first was read. If it finds the same names, no lines are skipped."""
    decimal, keep = told.decimal or table.found.decimal, (*told.keep, "stand-ins")
    told = replace(told, sheet="", decimal=decimal, keep=keep)
    if told.skip and table.named:
        with suppress(InputError):
            if set((other := file.read(replace(told, skip=""))).columns) == set(table.columns):
                return other
    return file.read(told)


def _rows_for(part: int, table: Table) -> Table:
    """All of a file's rows or, if it names parts of its own, those of this part."""
    name = next(iter(could_name(table)), "")
    if not name or not (own := named_in(table, name) == part).any():
        return table
    return replace(table, columns={n: c[own] for n, c in table.columns.items() if n != name})


def _matched(
    table: Table, other: Table, file: TableFile, needed: list[str], part: str
) -> dict[str, Column]:
    """The other file's columns under the table's names: by name or, if it has none, by place."""
    names, theirs = [name for name in table.columns if name != part], other.columns
    if other.sparse:
        theirs = {name: np.zeros(len(other)) for name in names} | theirs
    elif not (table.named and other.named):
        if len(theirs) != len(names):
            longer, named = max(
                (names, table.named), (list(theirs), other.named), key=lambda side: len(side[0])
            )
            raise InputError(
                say(
                    "{file} has {theirs:,} columns and the training data has {ours:,}, "
                    "so nothing matches {name}.",
                    file=quoted(file.name),
                    theirs=len(theirs),
                    ours=len(names),
                    name=quoted(longer[-1 if named else -2]),
                )
            )
        if set(theirs) != set(names):
            theirs = dict(zip(names, theirs.values(), strict=True))
    alike = {folded(name): cells for name, cells in theirs.items()}
    theirs = {name: alike[folded(name)] for name in names if folded(name) in alike} | theirs
    for name in needed:
        if name not in theirs:
            raise InputError(
                say(
                    "{file} has no column {name}. It has {names}.",
                    file=quoted(file.name),
                    name=quoted(name),
                    names=some(list(other.columns)),
                )
            )
        if isinstance(theirs[name], pd.Series) and isinstance(table.columns[name], np.ndarray):
            raise InputError(
                say(
                    "{name} holds text in {file}, and numbers in the training data.",
                    name=quoted(name),
                    file=quoted(file.name),
                )
            )
    gaps = np.full(len(other), np.nan)
    return {name: theirs.get(name, gaps) for name in table.columns}


def _stacked(above: Column, stay: NDArray[np.bool_], below: Column) -> Column:
    if isinstance(above, np.ndarray) and isinstance(below, np.ndarray):
        return np.concatenate([above[stay], below])
    return pd.concat([frames.as_text(above)[stay], frames.as_text(below)], ignore_index=True)


def _about(file: str, note: Note) -> Note:
    return replace(note, text=lambda: f"{quoted(file)}: {note.text()}")


def _on_extra(names: list[str]) -> Note:
    return Note(
        lambda: say("Not used, as no training row has them: {names}.", names=some(names, 4))
    )


def _replaced(file: str, rows: int) -> Note:
    return Note(
        lambda: say(
            "{file} takes the place of the table's own rows of that part ({rows:,}).",
            file=quoted(file),
            rows=rows,
        )
    )
