"""LIBSVM's sparse text: a label, and then index:value for each feature that is not zero."""

import re

import numpy as np

from mlviz.data.limits import check_shape
from mlviz.data.names import quoted
from mlviz.data.notes import Note
from mlviz.data.reading import Reading
from mlviz.data.table import Column, DataTable
from mlviz.errors import InputError
from mlviz.words import say
from mlviz.words.numbers import subscript

_NUMBER = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
_ROW = re.compile(rf"({_NUMBER})(?:\s+qid:[0-9]+)?((?:\s+[0-9]{{1,9}}:{_NUMBER})*+)")
_PAIRS = re.compile(rf"\S+(?:\s+[1-9][0-9]*+:{_NUMBER}){{2,}}+")  # after a label of any kind


def is_one(text: str) -> bool:
    """Say whether most of the first lines have a label and then index:value pairs."""
    head = text[:1_000_000].split("\n", 200)[:200]
    lines = [line for _, line in _filled_lines(head)][:20]
    sound = [line for line in lines if _ROW.fullmatch(line) or _PAIRS.fullmatch(line)]
    with_pairs = [line for line in sound if ":" in line]
    return len(with_pairs) > len(lines) - len(sound)


def read(text: str) -> DataTable:
    """Read LIBSVM text, in which a line is a label and then pairs of index and value."""
    lines = _filled_lines(text.split("\n"))
    check_shape(len(lines), 1)
    y = []
    pairs_of_row = []
    for number, line in lines:
        row = _ROW.fullmatch(line)
        if not row:
            raise InputError(
                say(
                    "Line {line:,}, {text}, is not one number followed by index:value pairs.",
                    line=number,
                    text=quoted(line),
                )
            )
        y.append(float(row[1]))
        numbers = np.array(row[2].replace(":", " ").split(), dtype=float)
        pairs_of_row.append(numbers.reshape(-1, 2))

    indices, values = np.concatenate(pairs_of_row).T
    first_index = min(int(indices.min()), 1)  # some files count from 0
    n = int(indices.max()) - first_index + 1
    check_shape(len(y), n + 1)
    rows = np.repeat(np.arange(len(y)), [len(pairs) for pairs in pairs_of_row])
    features = np.zeros((n, len(y)))
    features[indices.astype(int) - first_index, rows] = values
    columns: dict[str, Column] = {
        f"x{subscript(index)}": feature for index, feature in enumerate(features, first_index)
    }
    columns["y"] = np.array(y)
    note = Note(lambda: say("It is in LIBSVM's format: what a row leaves out is 0."), routine=True)
    return DataTable(columns, (note,), Reading(header="false"), sparse=True)


def _filled_lines(lines: list[str]) -> list[tuple[int, str]]:
    """Number the lines, take off their comments, and keep those that still hold anything."""
    bare = (line.partition("#")[0].strip() for line in lines)
    return [(number, line) for number, line in enumerate(bare, 1) if line]
