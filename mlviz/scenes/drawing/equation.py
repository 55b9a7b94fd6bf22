"""The normal equation written out: X, XᵀX + λL, Xᵀy and θ with their real numbers."""

from collections.abc import Mapping, Sequence

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import Each, Table
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.step_table import listing_note
from mlviz.words import Spoiler, say, sentences
from mlviz.words.numbers import num, theta_name

MOST_COLUMNS = 6
MOST_ROWS = 5
MOST_THETAS = 12
ROUNDING = 1e-10  # of a column's size: what is left of a 0 after centring
SIZE = 1.25  # of the type, where there is room


def design_panel(X: Array, y: Array, names: Sequence[str], scaled: bool) -> Panel:
    """Write the first rows of the design matrix, with y beside them."""
    columns = X[:, :MOST_COLUMNS]
    columns = np.where(np.abs(columns) < ROUNDING * np.abs(columns).max(axis=0), 0, columns)
    cells = [["", *names[:MOST_COLUMNS], "y"]]
    for row in np.column_stack([columns, y])[:MOST_ROWS].tolist():
        cells.append(["", *map(num, row)])
    notes = []
    if scaled:
        notes.append(say("Standardised."))
    if len(X) > MOST_ROWS:
        notes.append(say("{some} of {m:,} examples.", some=MOST_ROWS, m=len(X)))
    note = sentences(*notes, _columns_note(X))
    return Panel(say("Design matrix X, and y"), [Table(cells, size=SIZE)], axes=False, note=note)


def system_panel(X: Array, y: Array, names: Sequence[str], lams: Array, penalised: Array) -> Panel:
    """Write XᵀX + λL and Xᵀy, for one λ or for one a frame. The entries that λ adds to are lit."""
    columns = X[:, :MOST_COLUMNS]
    XtX = columns.T @ columns
    Xty = columns.T @ y
    # A sum that is zero but for rounding is written as the 0 that it is.
    sizes = np.linalg.norm(columns, axis=0)
    XtX[np.abs(XtX) < ROUNDING * np.outer(sizes, sizes)] = 0
    Xty[np.abs(Xty) < ROUNDING * sizes * np.linalg.norm(y)] = 0
    without_lam = [["", *names[:MOST_COLUMNS], "Xᵀy"]]
    for name, row in zip(names, np.column_stack([XtX, Xty]).tolist(), strict=False):
        without_lam.append([name, *map(num, row)])

    diagonal = np.flatnonzero(penalised[:MOST_COLUMNS]).tolist()
    tables = []
    lit = []
    for lam in lams.tolist():
        table = [list(row) for row in without_lam]
        for j in diagonal:
            table[j + 1][j + 1] = num(XtX[j, j] + lam)
        tables.append(table)
        lit.append([(j + 1, j + 1) for j in diagonal] if lam else [])
    if len(lams) > 1:
        mark = Table(Each(tables), lit=Each(lit), size=SIZE)
    else:
        mark = Table(tables[0], lit=lit[0], size=SIZE)
    title = say("XᵀX + λL and Xᵀy") if lams.any() else say("XᵀX and Xᵀy")
    return Panel(title, [mark], axes=False, note=_columns_note(X))


def answer_panel(title: str, rows: Mapping[str, Array], scaled: bool) -> Panel:
    """Write named rows of θ, the answer first. Each is one θ a frame, or one θ for every frame."""
    frames = max(len(np.atleast_2d(thetas)) for thetas in rows.values())
    width = next(iter(rows.values())).shape[-1]
    header = ["", *map(theta_name, range(min(width, MOST_THETAS)))]
    tables = [[header] for _ in range(frames)]
    for name, thetas in rows.items():
        if thetas.ndim == 1:
            cells = [Spoiler(num(value), "?") for value in thetas[:MOST_THETAS].tolist()]
            for table in tables:
                table.append([name, *cells])
        else:
            for table, theta in zip(tables, thetas[:, :MOST_THETAS].tolist(), strict=True):
                table.append([name, *map(num, theta)])
    mark = Table(Each(tables), color="best", lit=[(1, -1)], size=SIZE)
    return Panel(title, [mark], axes=False, note=listing_note(scaled, MOST_THETAS, width))


def _columns_note(X: Array) -> str:
    if X.shape[1] <= MOST_COLUMNS:
        return ""
    return say("{some} of {width:,} columns.", some=MOST_COLUMNS, width=X.shape[1])
