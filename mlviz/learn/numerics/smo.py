"""The steps of `learn.svm.smo` in a fast form, and an exact step that ends their zigzag.

With βᵢ = αᵢyᵢ the dual is: maximise yᵀβ − ½βᵀKβ, with Σβᵢ = 0 and each βᵢ between 0 and Cyᵢ.
Its gradient is the residual r = y − Kβ. At the optimum no βᵢ that may rise has a larger residual
than a βⱼ that may fall. All vectors are (m,), and K is (m, m).
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlviz.learn.numerics.kernels import Gram
from mlviz.learn.run import Array

RIDGE = 1e-14  # of K's diagonal: keeps every curvature above zero, even between duplicates
TINY = 1e-150
MOST_WORK = 1e7  # of one exact step, after which it solves no further system


@dataclass
class Dual:
    """The weights β, their residuals and their bounds. Steps change it in place."""

    beta: Array
    residual: Array
    low: Array
    high: Array

    @property
    def free(self) -> Array:
        """The indices of the weights strictly between their bounds."""
        return ((self.low < self.beta) & (self.beta < self.high)).nonzero()[0]

    def part(self, rows: Array) -> "Dual":
        """Copy the problem in these weights alone, with the others held still."""
        return Dual(self.beta[rows], self.residual[rows], self.low[rows], self.high[rows])

    def pulls(self) -> tuple[Array, Array]:
        """Return r where β may rise, and −r where it may fall; −∞ elsewhere."""
        return (
            np.where(self.beta < self.high, self.residual, -np.inf),
            np.where(self.beta > self.low, -self.residual, -np.inf),
        )

    def violation(self) -> float:
        """Return how far the worst pair is from the optimum's condition."""
        up, down = self.pulls()
        return float(up.max() + down.max())


def pair_steps(
    K: Array | Gram, dual: Dual, tolerance: float, steepest: bool = False
) -> Iterator[tuple[int, int]]:
    """Raise βᵢ and lower βⱼ by t = (rᵢ − rⱼ)/(Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ), or as far as their bounds allow.

    i has the largest residual of those that may rise; j is the partner that gains the most.
    With `steepest`, j has the smallest residual of those that may fall, which is quicker to find.
    """
    beta = dual.beta
    r = dual.residual
    half_diagonal = K.diagonal() * (0.5 + RIDGE) + TINY
    # Subtracting ∞ rules out a weight that is at its bound.
    at_top = np.where(beta < dual.high, 0, np.inf)
    at_bottom = np.where(beta > dual.low, 0, np.inf)
    while True:
        i = int((r - at_top).argmax())
        row = K[i]
        slope = r[i] - r - at_bottom
        if steepest:
            j = int(slope.argmax())
        else:
            half_curvatures = abs(half_diagonal[i] + half_diagonal - row) + TINY
            j = int((slope / np.sqrt(half_curvatures)).argmax())
        if at_top[i] or not (slope[j] > tolerance or slope.max() > tolerance):
            return
        room_i = dual.high[i] - beta[i]
        room_j = beta[j] - dual.low[j]
        half_curvature = abs(half_diagonal[i] + half_diagonal[j] - row[j]) + TINY
        t = min(slope[j] / (2 * half_curvature), room_i, room_j)
        beta[i] += t
        beta[j] -= t
        at_bottom[i] = 0
        at_top[j] = 0
        if t == room_i:
            beta[i] = dual.high[i]
            at_top[i] = np.inf
        if t == room_j:
            beta[j] = dual.low[j]
            at_bottom[j] = np.inf
        r -= t * (row - K[j])
        yield i, j


def exact_step(K: Array, dual: Dual) -> float:
    """Move all the free weights at once, to where their points are exactly on the margin.

    That is one linear system: Kd + b = r with Σd = 0. A weight that meets its bound on the way
    stays there, and the rest go on. Returns the work done, in about nanoseconds.
    """
    free = dual.free
    rows = K[free]
    part = dual.part(free)
    system = np.ones((len(free) + 1, len(free) + 1))  # the last unknown is b
    system[:-1, :-1] = rows[:, free]
    system[-1, -1] = 0
    system.flat[: -1 : len(free) + 2] += 10 * RIDGE * system.diagonal()[:-1] + TINY
    is_moving = np.ones(len(system), dtype=bool)
    work = 0.0
    while work < MOST_WORK:
        unknowns = is_moving.nonzero()[0]
        moving = unknowns[:-1]
        if len(moving) < 2:
            break
        smaller = system.take(unknowns, 0).take(unknowns, 1)
        d = np.linalg.solve(smaller, np.append(part.residual[moving], 0))[:-1]
        d -= d.sum() / len(d)
        if not d @ part.residual[moving] > 0:  # only rounding is left
            break
        work += 4e4 + 10 * len(d) ** 2 + len(d) ** 3 / 30
        bounds = np.where(d > 0, part.high[moving], part.low[moving])
        share_of_room = abs(d) / (abs(bounds - part.beta[moving]) + TINY)
        first = share_of_room.argmax()
        t = 1 / max(share_of_room[first], 1)
        part.beta[moving] += t * d
        part.residual[moving] *= 1 - t  # up to a constant, which b takes up
        if not share_of_room[first] > 1:
            break
        part.beta[moving[first]] = bounds[first]
        is_moving[moving[first]] = False
    beta = part.beta.clip(part.low, part.high)
    dual.residual -= (beta - dual.beta[free]) @ rows
    dual.beta[free] = beta
    return work
