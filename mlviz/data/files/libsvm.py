"""LIBSVM's sparse text: a label, and then index:value for each feature that is not zero."""

import re

import numpy as np

from mlviz.data.limits import check_shape
from mlviz.data.names import quoted
from mlviz.data.notes import Note
from mlviz.data.reading import Reading
from mlviz.data.table import Column, Table
from mlviz.errors import InputError
from mlviz.words import say
from mlviz.words.numbers import subscript

_NUMBER = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
_ROW = re.compile(rf"({_NUMBER})(?:\s+qid:[0-9]+)?((?:\s+[0-9]{{1,9}}:{_NUMBER})*+)")
_PAIRS = re.compile(rf"\S+(?:\s+[1-9][0-9]*+:{_NUMBER}){{2,}}+")  # after a label of any kind


def _lines(text: str) -> list[tuple[int, str]]:
    lines = (line.partition("#")[0].strip() for line in text.split("\n"))
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def is_one(text: str) -> bool:
    lines = [line for _, line in _lines("\n".join(text[: 10**6].split("\n", 200)[:200]))[:20]]
    sound = [line for line in lines if _ROW.fullmatch(line) or _PAIRS.fullmatch(line)]
    return sum(":" in line for line in sound) > len(lines) - len(sound)


def read(text: str) -> Table:
    lines, y, pairs = _lines(text), [], []
    check_shape(len(lines), 1)
    for number, line in lines:
        if not (row := _ROW.fullmatch(line)):
            raise InputError(
                say(
                    "Line {line:,}, {text}, is not one number followed by index:value pairs.",
                    line=number,
                    text=quoted(line),
                )
            )
        y.append(float(row[1]))
        pairs.append(np.array(row[2].replace(":", " ").split(), dtype=float).reshape(-1, 2))
    places, values = np.concatenate(pairs).T
    first, last = min(int(places.min()), 1), int(places.max())
    check_shape(len(y), last - first + 2)
    X = np.zeros((last - first + 1, len(y)))
    X[places.astype(int) - first, np.repeat(np.arange(len(y)), list(map(len, pairs)))] = values
    columns: dict[str, Column] = {f"x{subscript(j)}": x for j, x in enumerate(X, first)}
    note = Note(lambda: say("It is in LIBSVM's format: what a row leaves out is 0."), routine=True)
    return Table({**columns, "y": np.array(y)}, (note,), Reading(header="false"), sparse=True)
