"""Named matrices -> a Table: X and y, with Xval, yval, Xtest and ytest as its other parts."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from mlviz.data.dataset import default_names
from mlviz.data.limits import check_shape
from mlviz.data.names import some
from mlviz.data.notes import Note
from mlviz.data.parts import NAMES
from mlviz.data.reading import Reading
from mlviz.data.table import Column, Floats, Table
from mlviz.errors import InputError
from mlviz.words import say

_ENDINGS = ("|train|tr", "val|valid|validation|cv|dev", "test|te")


def table(names: list[str], load: Callable[[str], Floats | None]) -> Table:
    """`load` gives a variable, or None if it is not a matrix of real numbers."""

    def matrix(name: str) -> Floats:
        if (found := load(name)) is None or not found.size:
            raise InputError(say("{name} must be a matrix of numbers.", name=name))
        return found

    used, blocks = list[str](), dict[str, Floats]()
    for part, ending in zip(NAMES, _ENDINGS, strict=True):
        forms = (f"(?i){v}_?({ending})|({ending})_?{v}" for v in "xy")
        X, y = ([name for name in names if re.fullmatch(form, name)][:1] for form in forms)
        if X and y:
            used += X + y
            blocks[part] = _beside(X[0], matrix(X[0]), y[0], matrix(y[0]))
    guessed = not blocks
    if guessed:  # a lone matrix, or a matrix and a vector, among any scalars
        sizes = {n: found.size for n in names[:50] if (found := load(n)) is not None}
        used = sorted((n for n in sizes if sizes[n] > 1), key=lambda n: -sizes[n])
        if len(used) == 1:
            blocks[NAMES[0]] = matrix(used[0])
        elif len(used) == 2 and 1 in matrix(used[1]).shape:
            blocks[NAMES[0]] = _beside(used[0], matrix(used[0]), used[1], matrix(used[1]))
    if not blocks:
        raise InputError(
            say("It needs variables X and y, and has {names}.", names=some(names) or "—")
        )
    widths = [block.shape[1] - 1 for block in blocks.values()]
    for name, width in zip(used[::2], widths, strict=True):
        if width != widths[0]:
            raise InputError(
                say(
                    "{name} has {width:,} columns and {first} has {ours:,}, "
                    "so nothing matches {column}.",
                    name=name,
                    width=width,
                    first=used[0],
                    ours=widths[0],
                    column=default_names(max(width, widths[0]))[-1],
                )
            )
    check_shape(sum(map(len, blocks.values())), widths[0] + 1)
    cells = np.empty((widths[0] + 1, sum(map(len, blocks.values()))))
    np.concatenate([block.T for block in blocks.values()], axis=1, out=cells)
    columns: dict[str, Column] = dict(zip([*default_names(widths[0]), "y"], cells, strict=True))
    if len(blocks) > 1:
        counts = list(map(len, blocks.values()))
        columns["part"] = pd.Series(np.repeat(list(blocks), counts), dtype="str")
    notes = [
        Note(
            lambda: say("The columns are those of {names}.", names=some(used)),
            routine=not guessed,
        )
    ]
    if unused := [name for name in names if name not in used]:
        notes.append(Note(lambda: say("Variables not used: {names}.", names=some(unused))))
    return Table(columns, tuple(notes), Reading(header="false"))


def _beside(x_name: str, X: Floats, y_name: str, y: Floats) -> Floats:
    y = y.T if len(y) == 1 else y
    X = X.T if len(X) != len(y) == X.shape[1] else X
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
