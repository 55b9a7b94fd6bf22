"""Least squares that keeps its digits: reduce the rows by QR, and set dependent columns aside.

Forming XᵀX squares the condition number, so nothing here does. Every test of dependence compares
a column with its own size, so the units of a feature never decide whether it counts.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.learn.run import Array, Tick, quietly

EPSILON = np.finfo(float).eps
WIDE = 501  # columns


@dataclass(frozen=True)
class Triangle:
    """‖Xθ − y‖² = ‖Rθ − target‖² + a constant, where R has at most n + 1 rows."""

    R: Array
    target: Array
    rounding: Array  # (n + 1,) how far each column may be off through rounding alone
    tick: Tick = quietly  # told how far `echelon` has got

    @staticmethod
    def of(X: Array, y: Array, tick: Tick = quietly) -> "Triangle":
        """Reduce the rows. The first column of X is x₀ = 1."""
        columns = np.column_stack([X, y]).astype(float, copy=False)
        # A constant column is centred by its own value, so that it becomes exactly zero.
        centre = np.where(np.ptp(columns, axis=0) == 0, columns[0], columns.mean(axis=0))
        centre[0] = 0
        columns -= centre
        upper = np.asarray(np.linalg.qr(columns, mode="r"))[: X.shape[1]]
        upper[0] += upper[0, 0] * centre  # centring kept digits; this undoes it
        R = upper[:, :-1]
        slack = EPSILON * (4 + np.sqrt(max(X.shape)))
        return Triangle(R, upper[:, -1], slack * np.linalg.norm(R, axis=0), tick)

    def first(self, width: int) -> "Triangle":
        """Return the problem that has only the first `width` columns."""
        if width == len(self.rounding):
            return self
        R = self.R[:width, :width]
        return Triangle(R, self.target[:width], self.rounding[:width], self.tick)

    def penalised(self, P: Array) -> "Triangle":
        """Return the problem with ‖Pθ‖² added to its cost."""
        rows = np.zeros((len(P) + len(self.R), P.shape[1] + 1))
        rows[: len(P), :-1] = P
        rows[len(P) :] = np.column_stack([self.R, self.target])
        upper = np.asarray(np.linalg.qr(rows, mode="r"))[: P.shape[1]]
        rounding = self.rounding + 4 * EPSILON * np.linalg.norm(P, axis=0)
        return Triangle(upper[:, :-1], upper[:, -1], rounding, self.tick)

    @cached_property
    def doubt(self) -> float:
        """Roughly the relative error that rounding may cause in θ. At 1, R counts as singular."""
        if len(self.R) < len(self.rounding) or not self.rounding.all():
            return 1.0
        return float(1 / max(1, np.linalg.svd(self.R / self.rounding, compute_uv=False)[-1]))

    def doubt_with_penalty(self, root: float, indices: Array) -> float:
        """Return the `doubt` once ‖root·θⱼ‖² is added to the cost for each j in `indices`."""
        width = len(self.rounding)
        if not len(indices):
            return self.doubt
        if width > WIDE and np.array_equal(indices, np.arange(1, width)):
            # No singular value is much below `root`, and that bound spares a large decomposition.
            rounding = self.rounding + 4 * EPSILON * root
            return float(min(1, rounding[0] / abs(self.R[0, 0]) + np.linalg.norm(rounding) / root))
        return self.penalised(root * (indices[:, None] == np.arange(width))).doubt

    @property
    def condition(self) -> float:
        """The largest eigenvalue of RᵀR over its smallest: ∞ if it is singular."""
        if self.doubt == 1:
            return np.inf
        return float((np.linalg.norm(self.R, 2) * np.linalg.norm(np.linalg.inv(self.R), 2)) ** 2)

    @property
    def rank(self) -> int:
        """How many columns are independent, as far as rounding lets one tell."""
        return len(self.rounding) if self.doubt < 1 else len(self.independent_rows[0])

    @cached_property
    def independent_rows(self) -> tuple[Array, Array, Array]:
        """The `echelon` of all the columns as one group."""
        return echelon(self, [np.full(len(self.rounding), True)])


def echelon(triangle: Triangle, groups: list[Array]) -> tuple[Array, Array, Array]:
    """Return rows E and a target t that pose the same problem, with no row for a dependent column.

    Gram-Schmidt, a group of columns at a time, always on the longest column left. What remains of
    a column is set to zero once rounding could explain it. Also gives each column's turn:
    the row that it made, or infinity for a dependent one.
    """
    left = np.column_stack([triangle.R, triangle.target])
    columns = left[:, :-1]
    # Row k has how much of the rounding in the kth pivot column each remainder has taken on.
    inherited = np.zeros(columns.shape)
    rows: list[Array] = []
    turns = np.full(columns.shape[1], np.inf)
    for group in groups:
        while (turn := len(rows)) < len(left):
            triangle.tick(turn / len(left))
            lengths = np.sqrt(_column_squares(columns))
            errors = np.sqrt(triangle.rounding**2 + _column_squares(inherited[:turn]))
            spent = lengths <= errors
            columns[:, spent & (lengths > 0)] = 0
            if spent[group].all():
                break
            j = int(np.where(group & ~spent, lengths, 0).argmax())
            unit = left[:, j] / lengths[j]
            row = unit @ left
            left -= np.outer(unit, row)
            left[:, j] = 0
            inherited[turn, j] = triangle.rounding[j]
            inherited[: turn + 1] -= np.outer(inherited[: turn + 1, j], row[:-1] / lengths[j])
            turns[j] = turn
            rows.append(row)
    table = np.array(rows)
    return table[:, :-1], table[:, -1], turns


def echelon_work(rows: int, width: int) -> float:
    """Estimate the operations of `echelon` on a triangle of this shape."""
    return 3.0 * rows**2 * width


def _column_squares(A: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->j", A, A))


def row_space(E: Array, turns: Array) -> tuple[Array, Array]:
    """Factorise E by its row space.

    E = L Zᵀ with L square and Z orthonormal. The shortest θ with Eθ = t is Z L⁻¹t.
    """
    order = np.argsort(turns)  # in this order, small columns keep their digits beside large ones
    Z, upper = np.linalg.qr(E.T[order])
    return upper.T, Z[np.argsort(order)]


def shortest(E: Array, turns: Array, targets: Array) -> Array:
    """Find the θ of least norm with Eθ = t, for each row t of `targets`. E has independent rows."""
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
