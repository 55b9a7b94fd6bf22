"""The normal equation written out: X, XᵀX + λL and Xᵀy with their real numbers."""

from collections.abc import Sequence

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import Each, Table
from mlviz.player.scene import Panel
from mlviz.words.numbers import count, num

MOST_COLUMNS = 5
MOST_ROWS = 5
SIZE = 1.25  # of the type, where there is room


def design_panel(X: Array, y: Array, names: Sequence[str], scaled: bool) -> Panel:
    """The first rows of X, with y beside them."""
    body = [
        ["", *map(num, row), num(target)]
        for row, target in zip(
            X[:MOST_ROWS, :MOST_COLUMNS].tolist(), y[:MOST_ROWS].tolist(), strict=True
        )
    ]
    notes = [
        "Standardised." * scaled,
        f"{MOST_ROWS} of {count(len(X), 'row')}." * (len(X) > MOST_ROWS),
        _cut(X.shape[1]),
    ]
    table = Table([["", *names[:MOST_COLUMNS], "y"], *body], size=SIZE)
    return Panel("X and y", [table], axes=False, note=" ".join(filter(None, notes)))


def system_panel(X: Array, y: Array, names: Sequence[str], lams: Array, penalised: Array) -> Panel:
    """XᵀX + λL and Xᵀy, for one λ or for one a frame. The entries that λ adds to are lit."""
    some = X[:, :MOST_COLUMNS]
    gram, right = some.T @ some, some.T @ y
    # A sum that is zero but for rounding is written as the 0 that it is.
    sizes = np.linalg.norm(some, axis=0)
    gram[np.abs(gram) < 1e-13 * np.outer(sizes, sizes)] = 0
    right[np.abs(right) < 1e-13 * sizes * np.linalg.norm(y)] = 0
    plain = [
        ["", *names[:MOST_COLUMNS], "Xᵀy"],
        *(
            [name, *map(num, row), num(total)]
            for name, row, total in zip(names, gram.tolist(), right.tolist(), strict=False)
        ),
    ]
    priced = np.flatnonzero(penalised[:MOST_COLUMNS]).tolist()
    tables = [[list(row) for row in plain] for _ in lams]
    for table, lam in zip(tables, lams.tolist(), strict=True):
        for j in priced:
            table[j + 1][j + 1] = num(gram[j, j] + lam)
    lit = [[(j + 1, j + 1) for j in priced if lam] for lam in lams]
    mark = Table(tables[0], lit=lit[0], size=SIZE)
    if len(lams) > 1:
        mark = Table(Each(tables), lit=Each(lit), size=SIZE)
    title = "XᵀX + λL and Xᵀy" if lams.any() else "XᵀX and Xᵀy"
    return Panel(title, [mark], axes=False, note=_cut(X.shape[1]))


def _cut(width: int) -> str:
    return f"{MOST_COLUMNS} of {width:,} columns." * (width > MOST_COLUMNS)
