"""Least squares that keeps its digits: reduce the rows by QR, and set dependent columns aside.

Forming XᵀX squares the condition number, so nothing here does. Every test of dependence compares
a column with its own size, so the units of a feature never decide whether it counts.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.learn.run import Array

EPSILON = np.finfo(float).eps


@dataclass(frozen=True)
class Triangle:
    """‖Xθ − y‖² = ‖Rθ − target‖² + a constant, where R has at most n + 1 rows."""

    R: Array
    target: Array
    rounding: Array  # (n + 1,) how far each column may be off through rounding alone

    @staticmethod
    def of(X: Array, y: Array) -> "Triangle":
        """The first column of X is x₀ = 1."""
        columns = np.column_stack([X, y]).astype(float, copy=False)
        # A constant column is centred by its own value, so that it becomes exactly zero.
        centre = np.where(np.ptp(columns, axis=0) == 0, columns[0], columns.mean(axis=0))
        centre[0] = 0
        columns -= centre
        upper = np.asarray(np.linalg.qr(columns, mode="r"))[: X.shape[1]]
        upper[0] += upper[0, 0] * centre  # centring kept digits; this undoes it
        R = upper[:, :-1]
        slack = EPSILON * (4 + np.sqrt(max(X.shape)))
        return Triangle(R, upper[:, -1], slack * np.linalg.norm(R, axis=0))

    def first(self, width: int) -> "Triangle":
        """The problem that has only the first `width` columns."""
        if width == len(self.rounding):
            return self
        return Triangle(self.R[:width, :width], self.target[:width], self.rounding[:width])

    def penalised(self, P: Array) -> "Triangle":
        """The problem with ‖Pθ‖² added to its cost."""
        rows = np.zeros((len(P) + len(self.R), P.shape[1] + 1))
        rows[: len(P), :-1], rows[len(P) :, :-1], rows[len(P) :, -1] = P, self.R, self.target
        upper = np.asarray(np.linalg.qr(rows, mode="r"))[: P.shape[1]]
        rounding = self.rounding + 4 * EPSILON * np.linalg.norm(P, axis=0)
        return Triangle(upper[:, :-1], upper[:, -1], rounding)

    @cached_property
    def doubt(self) -> float:
        """Roughly the relative error that rounding may cause in θ. At 1, R counts as singular."""
        if len(self.R) < len(self.rounding) or not self.rounding.all():
            return 1.0
        return float(1 / max(1, np.linalg.svd(self.R / self.rounding, compute_uv=False)[-1]))

    @property
    def condition(self) -> float:
        """The largest eigenvalue of RᵀR over its smallest: ∞ if it is singular."""
        if self.doubt == 1:
            return np.inf
        return float((np.linalg.norm(self.R, 2) * np.linalg.norm(np.linalg.inv(self.R), 2)) ** 2)

    @cached_property
    def rank(self) -> int:
        """How many columns are independent, as far as rounding lets one tell."""
        width = len(self.rounding)
        return width if self.doubt < 1 else len(echelon(self, [np.full(width, True)])[0])


def echelon(triangle: Triangle, groups: list[Array]) -> tuple[Array, Array, Array]:
    """Rows E and a target t that pose the same problem, with no row for a dependent column.

    Gram-Schmidt, a group of columns at a time, always on the longest column left. What remains of
    a column is set to zero once rounding could explain it. Also gives each column's turn:
    the row that it made, or infinity for a dependent one.
    """
    left = np.column_stack([triangle.R, triangle.target])
    recipe = np.diag(triangle.rounding)  # how each remainder is made from the columns' errors
    rows: list[Array] = []
    turns = np.full(len(recipe), np.inf)
    for group in groups:
        while len(rows) < len(left):
            lengths = np.linalg.norm(left[:, :-1], axis=0)
            spent = lengths <= np.linalg.norm(recipe, axis=0)
            left[:, :-1][:, spent] = 0
            if spent[group].all():
                break
            j = int(np.where(group & ~spent, lengths, 0).argmax())
            unit = left[:, j] / lengths[j]
            row = unit @ left
            left -= np.outer(unit, row)
            left[:, j] = 0
            recipe -= np.outer(recipe[:, j], row[:-1] / lengths[j])
            turns[j] = len(rows)
            rows.append(row)
    table = np.array(rows)
    return table[:, :-1], table[:, -1], turns


def row_space(E: Array, turns: Array) -> tuple[Array, Array]:
    """E = L Zᵀ with L square and Z orthonormal. The shortest θ with Eθ = t is Z L⁻¹t."""
    order = np.argsort(turns)  # in this order, small columns keep their digits beside large ones
    Z, upper = np.linalg.qr(E.T[order])
    return upper.T, Z[np.argsort(order)]


def shortest(E: Array, turns: Array, targets: Array) -> Array:
    """The θ of least norm with Eθ = t, for each row t of `targets`. E has independent rows."""
    L, Z = row_space(E, turns)
    return np.asarray(Z @ np.linalg.solve(L[::-1, ::-1], targets.T[::-1])[::-1]).T


def damped(A: Array, target: Array, lams: Array) -> Array:
    """For each λ, the w that minimises ‖Aw − target‖² + λ‖w‖²: QR of A under the rows √λ·I."""
    n = A.shape[1]
    stack = np.zeros((len(lams), n + len(A), n + 1))
    stack[:, np.arange(n), np.arange(n)] = np.sqrt(lams)[:, None]
    stack[:, n:] = np.column_stack([A, target])
    triangles = np.asarray(np.linalg.qr(stack, mode="r"))[:, :n]
    return np.asarray(np.linalg.solve(triangles[..., :-1], triangles[..., -1:])[..., 0])
