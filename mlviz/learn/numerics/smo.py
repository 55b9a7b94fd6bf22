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
        """A copy of the problem in these weights alone, with the others held still."""
        return Dual(self.beta[rows], self.residual[rows], self.low[rows], self.high[rows])

    def pulls(self) -> tuple[Array, Array]:
        """r where β may rise, and −r where it may fall; −∞ elsewhere."""
        return (
            np.where(self.beta < self.high, self.residual, -np.inf),
            np.where(self.beta > self.low, -self.residual, -np.inf),
        )

    def violation(self) -> float:
        """How far the worst pair is from the optimum's condition."""
        up, down = self.pulls()
        return float(up.max() + down.max())


def pair_steps(K: Array | Gram, dual: Dual, tolerance: float) -> Iterator[tuple[int, int]]:
    """Raise βᵢ and lower βⱼ by t = (rᵢ − rⱼ)/(Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ), or as far as their bounds allow.

    i has the largest residual of those that may rise; j is the partner that gains the most.
    """
    beta, r, low, high = dual.beta, dual.residual, dual.low, dual.high
    half = K.diagonal() * (0.5 + RIDGE) + TINY
    at_top, at_bottom = np.where(beta < high, 0, np.inf), np.where(beta > low, 0, np.inf)
    while True:
        i = int((r - at_top).argmax())
        row = K[i]
        slope, bend = r[i] - r - at_bottom, abs(half[i] + half - row) + TINY
        j = int((slope / np.sqrt(bend)).argmax())
        if at_top[i] or not (slope[j] > tolerance or slope.max() > tolerance):
            return
        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        t = min(slope[j] / (2 * bend[j]), room_i, room_j)
        beta[i] = high[i] if t == room_i else beta[i] + t
        beta[j] = low[j] if t == room_j else beta[j] - t
        r -= t * (row - K[j])
        at_top[i], at_bottom[i] = np.inf if t == room_i else 0, 0
        at_top[j], at_bottom[j] = 0, np.inf if t == room_j else 0
        yield i, j


def exact_step(K: Array, dual: Dual) -> float:
    """Move all the free weights at once, to where their points are exactly on the margin.

    That is one linear system: Kd + b = r with Σd = 0. A weight that meets its bound on the way
    stays there, and the rest go on. Returns the work done, in about nanoseconds.
    """
    free = dual.free
    rows, part = K[free], dual.part(free)
    system = np.ones((len(free) + 1, len(free) + 1))
    system[:-1, :-1], system[-1, -1] = rows[:, free], 0
    system.flat[: -1 : len(free) + 2] += 10 * RIDGE * system.diagonal()[:-1] + TINY
    moving, work, blocked = np.ones(len(system), dtype=bool), 0.0, True
    while blocked and len(kept := moving.nonzero()[0]) > 2 and work < MOST_WORK:
        on, smaller = kept[:-1], system.take(kept, 0).take(kept, 1)
        d = np.linalg.solve(smaller, np.append(part.residual[on], 0))[:-1]
        d -= d.sum() / len(d)
        if not d @ part.residual[on] > 0:  # only rounding is left
            break
        wall = np.where(d > 0, part.high[on], part.low[on])
        haste = abs(d) / (abs(wall - part.beta[on]) + TINY)
        first = haste.argmax()
        blocked, t = haste[first] > 1, 1 / max(haste[first], 1)
        part.beta[on] += t * d
        part.residual[on] *= 1 - t  # up to a constant, which b takes up
        if blocked:
            part.beta[on[first]], moving[on[first]] = wall[first], False
        work += 4e4 + 10 * len(d) ** 2 + len(d) ** 3 / 30
    beta = part.beta.clip(part.low, part.high)
    dual.residual -= (beta - dual.beta[free]) @ rows
    dual.beta[free] = beta
    return work
