"""The normal equation written out: X, XᵀX + λL, Xᵀy and θ with their real numbers."""

from collections.abc import Mapping, Sequence

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import Each, Table
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.descent_report import listing_note
from mlviz.words import say, sentences
from mlviz.words.numbers import num, theta_name

MOST_COLUMNS = 6
MOST_ROWS = 5
MOST_THETAS = 12
NOISE = 1e-10  # of a column's size: what rounding leaves of a 0 after centring
SIZE = 1.25  # of the type, where there is room


def design_panel(X: Array, y: Array, names: Sequence[str], scaled: bool) -> Panel:
    """The first rows of X, with y beside them."""
    some = X[:MOST_ROWS, :MOST_COLUMNS]
    some = np.where(np.abs(some) < NOISE * np.abs(X[:, :MOST_COLUMNS]).max(axis=0), 0, some)
    body = [["", *map(num, row)] for row in np.c_[some, y[:MOST_ROWS]].tolist()]
    rows = say("{some} of {m:,} rows.", some=MOST_ROWS, m=len(X)) * (len(X) > MOST_ROWS)
    note = sentences(say("Standardised.") * scaled, rows, _cut(X.shape[1]))
    table = Table([["", *names[:MOST_COLUMNS], "y"], *body], size=SIZE)
    return Panel(say("X and y"), [table], axes=False, note=note)


def system_panel(X: Array, y: Array, names: Sequence[str], lams: Array, penalised: Array) -> Panel:
    """XᵀX + λL and Xᵀy, for one λ or for one a frame. The entries that λ adds to are lit."""
    some = X[:, :MOST_COLUMNS]
    gram, right = some.T @ some, some.T @ y
    # A sum that is zero but for rounding is written as the 0 that it is.
    sizes = np.linalg.norm(some, axis=0)
    gram[np.abs(gram) < NOISE * np.outer(sizes, sizes)] = 0
    right[np.abs(right) < NOISE * sizes * np.linalg.norm(y)] = 0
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
    title = say("XᵀX + λL and Xᵀy") if lams.any() else say("XᵀX and Xᵀy")
    return Panel(title, [mark], axes=False, note=_cut(X.shape[1]))


def answer_panel(title: str, rows: Mapping[str, Array], scaled: bool) -> Panel:
    """Each row is one θ, or one θ a frame. The first row is the answer."""
    width = next(iter(rows.values())).shape[-1]
    header = ["", *map(theta_name, range(min(width, MOST_THETAS)))]
    lines = [
        [[name, *map(num, theta)] for theta in np.atleast_2d(thetas)[:, :MOST_THETAS].tolist()]
        for name, thetas in rows.items()
    ]
    frames = range(max(map(len, lines)))
    tables = [[header, *(line[k % len(line)] for line in lines)] for k in frames]
    table = Table(Each(tables), color="best", lit=[(1, -1)], size=SIZE)
    return Panel(title, [table], axes=False, note=listing_note(scaled, MOST_THETAS, width))


def _cut(width: int) -> str:
    said = say("{some} of {width:,} columns.", some=MOST_COLUMNS, width=width)
    return said * (width > MOST_COLUMNS)
