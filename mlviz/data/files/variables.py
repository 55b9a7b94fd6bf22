"""Named matrices -> a DataTable: X and y, with Xval, yval, Xtest and ytest as its other parts."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from mlviz.data.dataset import default_names
from mlviz.data.limits import check_shape
from mlviz.data.names import some
from mlviz.data.notes import Note
from mlviz.data.parts import NAMES
from mlviz.data.reading import Reading
from mlviz.data.table import Column, DataTable, Floats
from mlviz.errors import InputError
from mlviz.words import say

Load = Callable[[str], Floats | None]
"""Gives a variable, or None if it is not a matrix of real numbers."""

_PART_NAMES = ("|train|tr", "val|valid|validation|cv|dev", "test|te")  # as in Xval and val_X
_MOST_EXAMINED = 50  # variables, where none is called X


def table(names: list[str], load: Load) -> DataTable:
    """Join the variables into one table, with a column `part` if they hold several parts."""
    sources = _by_name(names)
    labelled = _joined(sources, names, load)
    X = _first_named(names, "x", _PART_NAMES[0])
    if not (X and NAMES[1] in sources) or NAMES[0] in sources:
        return labelled
    with suppress(InputError):  # X may have nothing to do with the others
        return replace(labelled, for_no_labels=_with_training_examples(labelled, sources, X, load))
    return labelled


def _with_training_examples(
    labelled: DataTable, sources: dict[str, list[str]], name: str, load: Load
) -> DataTable:
    """Add an X that has no y as the training set. It is given the most common label."""
    X = _block([name], load)
    y = np.asarray(labelled.columns["y"])
    labels, counts = np.unique(y, return_counts=True)
    blocks = {part: _block(variables, load) for part, variables in sources.items()}
    blocks[NAMES[0]] = np.column_stack([X, np.full(len(X), labels[counts.argmax()])])
    _check_alike([*(variables[0] for variables in sources.values()), name], list(blocks.values()))
    note = Note(
        lambda: say("{name} has no labels, so it is drawn with the most common one.", name=name)
    )
    return DataTable(_columns(blocks), (note,), labelled.found)


def _columns(blocks: dict[str, Floats]) -> dict[str, Column]:
    """Stack the rows of each part."""
    n = next(iter(blocks.values())).shape[1] - 1
    sizes = [len(block) for block in blocks.values()]
    check_shape(sum(sizes), n + 1)
    cells = np.empty((n + 1, sum(sizes)))
    np.concatenate([block.T for block in blocks.values()], axis=1, out=cells)
    columns: dict[str, Column] = dict(zip([*default_names(n), "y"], cells, strict=True))
    if len(blocks) > 1:
        columns["part"] = pd.Series(np.repeat(list(blocks), sizes), dtype="str")
    return columns


def _joined(sources: dict[str, list[str]], names: list[str], load: Load) -> DataTable:
    """Make the table of these variables or, if none was found by name, of the largest."""
    is_guess = not sources
    if is_guess:
        sources = _by_size(names, load)
    if not sources:
        raise InputError(
            say("It needs variables X and y, and has {names}.", names=some(names) or "—")
        )
    blocks = [_block(variables, load) for variables in sources.values()]
    _check_alike([variables[0] for variables in sources.values()], blocks)
    columns = _columns(dict(zip(sources, blocks, strict=True)))

    used = list(chain.from_iterable(sources.values()))
    unused = [name for name in names if name not in used]
    notes = [
        Note(
            lambda: say("The columns are those of {names}.", names=some(used)), routine=not is_guess
        )
    ]
    if unused:
        notes.append(Note(lambda: say("Variables not used: {names}.", names=some(unused))))
    return DataTable(columns, tuple(notes), Reading(header="false"))


def _first_named(names: list[str], letter: str, part_name: str) -> str:
    pattern = f"(?i){letter}_?({part_name})|({part_name})_?{letter}"
    return next((name for name in names if re.fullmatch(pattern, name)), "")


def _by_name(names: list[str]) -> dict[str, list[str]]:
    """Find the X and the y of each part that has both."""
    sources = {}
    for part, part_name in zip(NAMES, _PART_NAMES, strict=True):
        X = _first_named(names, "x", part_name)
        y = _first_named(names, "y", part_name)
        if X and y:
            sources[part] = [X, y]
    return sources


def _by_size(names: list[str], load: Load) -> dict[str, list[str]]:
    """Find a lone matrix, or a matrix and a vector, among any scalars."""
    shapes = {}
    for name in names[:_MOST_EXAMINED]:
        matrix = load(name)
        if matrix is not None and matrix.size > 1:
            shapes[name] = matrix.shape
    largest_first = sorted(shapes, key=lambda name: -math.prod(shapes[name]))
    if len(shapes) == 1 or (len(shapes) == 2 and 1 in shapes[largest_first[1]]):
        return {NAMES[0]: largest_first}
    return {}


def _block(variables: list[str], load: Load) -> Floats:
    """Give the rows of one part, with y as their last column."""
    matrices = []
    for name in variables:
        matrix = load(name)
        if matrix is None or not matrix.size:
            raise InputError(say("{name} must be a matrix of numbers.", name=name))
        matrices.append(matrix)
    if len(matrices) == 1:
        return matrices[0]
    return _beside(variables[0], matrices[0], variables[1], matrices[1])


def _check_alike(names: list[str], blocks: list[Floats]) -> None:
    """Refuse parts with different numbers of features."""
    n = blocks[0].shape[1] - 1
    for name, block in zip(names, blocks, strict=True):
        width = block.shape[1] - 1
        if width != n:
            raise InputError(
                say(
                    "{name} has {width:,} columns and {first} has {ours:,}, "
                    "so nothing matches {column}.",
                    name=name,
                    width=width,
                    first=names[0],
                    ours=n,
                    column=default_names(max(width, n))[-1],
                )
            )


def _beside(x_name: str, X: Floats, y_name: str, y: Floats) -> Floats:
    """Put y beside X, turning either if it has a column for each example."""
    if len(y) == 1:
        y = y.T
    if len(X) != len(y) and X.shape[1] == len(y):
        X = X.T
    if y.shape != (len(X), 1):
        raise InputError(
            say(
                "{X} must have a row for each value of {y}, "
                "but their shapes are {one} and {other}.",
                X=x_name,
                y=y_name,
                one=X.shape,
                other=y.shape,
            )
        )
    return np.column_stack([X, y])
