"""The perceptron. X is (m, n + 1) with x₀ = 1, y is (m,) of −1 and +1, w is (n + 1,)."""

from dataclasses import dataclass

import numpy as np

from mlviz.learn.run import Array, Stop, Tick, quietly


@dataclass(frozen=True)
class Updates:
    """Row t of `weights` and `mistakes` is the state after t updates; row 0 is the start."""

    weights: Array  # (steps + 1, n + 1)
    mistakes: Array  # (steps + 1,) how many examples are wrong
    rows: Array  # (steps,) the example that each update corrected

    @property
    def steps(self) -> int:
        return len(self.rows)

    @property
    def stop(self) -> Stop:
        return "max-steps" if self.mistakes[-1] else "converged"


def pla(
    X: Array,
    y: Array,
    w: Array,
    steps: int,
    rng: np.random.Generator | None = None,
    tick: Tick = quietly,
    eta: float = 1.0,
) -> Updates:
    """While some example is a mistake, y·wᵀx ≤ 0, correct one: w := w + η·y·x.

    With `rng` it is any mistake, at random; without, the next one round the rows.
    """
    yx = y[:, None] * X
    weights, mistakes, rows, i = [], [], list[int](), -1
    for t in range(steps + 1):
        (wrong,) = (yx.dot(w) <= 0).nonzero()
        weights.append(w)
        mistakes.append(len(wrong))
        if len(wrong) == 0 or t == steps:
            break
        place = int(rng.random() * len(wrong)) if rng else wrong.searchsorted(i + 1)
        i = wrong[place % len(wrong)]
        w = w + eta * yx[i]
        rows.append(i)
        if t % 16 == 15:
            tick(t / steps)
    return Updates(np.array(weights), np.array(mistakes), np.array(rows, dtype=int))


def pocket(mistakes: Array) -> Array:
    """After each update, the step whose w is in the pocket.

    PLA goes on regardless; its w replaces the pocket's only with strictly fewer mistakes.
    """
    better = np.r_[True, mistakes[1:] < np.minimum.accumulate(mistakes)[:-1]]
    return np.maximum.accumulate(better * np.arange(len(mistakes)))


def most_updates(radius: float, margin: float, ahead: float = 0.0, length: float = 0.0) -> float:
    """The bound on PLA's updates: R²/ρ² from w = 0.

    Each update adds at least ρ to w*ᵀw and at most R² to ‖w‖², and w*ᵀw ≤ ‖w‖ for a unit w*.
    From a start with w*ᵀw = `ahead` and ‖w‖ = `length`, (ahead + tρ)² ≤ length² + tR².
    """
    middle = (np.float64(radius) / margin) ** 2 / 2 - ahead / margin
    return float(middle + np.hypot(middle, np.sqrt(max(length**2 - ahead**2, 0)) / margin))


def count_mistakes(w: Array, X: Array, y: Array) -> int:
    """How many examples have y·wᵀx ≤ 0: on the wrong side of the boundary, or on it."""
    return int(np.count_nonzero(y * (X @ w) <= 0))


def angle_from(w: Array, x: Array) -> Array:
    """The turn a from w to each row x in a plane. wᵀx = ‖w‖‖x‖·cos a changes sign at 90°."""
    return np.asarray(np.arctan2(x @ [-w[1], w[0]], x @ w))


def mistakes_by_angle(X: Array, y: Array, angles: Array) -> Array:
    """The mistakes of w = (cos a, sin a) at each angle a in 0 … 2π, for X of (m, 2) with no bias.

    An example is wrong on the half turn that faces away from y·x, and always wrong at the origin.
    """
    away = X.any(axis=1)
    first = np.sort(turning_points(X[away], y[away]))
    first = np.r_[first - 2 * np.pi, first]
    wrong = first.searchsorted(angles, "right") - first.searchsorted(angles - np.pi)
    return np.asarray(wrong + (~away).sum())


def turning_points(X: Array, y: Array) -> Array:
    """The angle at which each example becomes a mistake. Half a turn later it is right again."""
    return np.asarray((np.arctan2(y * X[:, 1], y * X[:, 0]) + np.pi / 2) % (2 * np.pi))
