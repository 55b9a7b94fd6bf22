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
        """The number of updates."""
        return len(self.rows)

    @property
    def stop(self) -> Stop:
        """Why the run ended. It has converged if no example is misclassified."""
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
    """Run PLA: while some example is a mistake, y·wᵀx ≤ 0, correct one by w := w + η·y·x.

    With `rng`, a mistake is chosen at random. Without it, the examples are visited in a cycle.
    """
    yx = y[:, None] * X
    weights = []
    mistakes = []
    corrected: list[int] = []
    i = -1  # the example that was corrected last
    for t in range(steps + 1):
        (wrong,) = (yx.dot(w) <= 0).nonzero()
        weights.append(w)
        mistakes.append(len(wrong))
        if len(wrong) == 0 or t == steps:
            break
        if rng:
            i = wrong[int(rng.random() * len(wrong))]
        else:  # the first mistake after example i, or else the first of all
            i = wrong[wrong.searchsorted(i + 1) % len(wrong)]
        w = w + eta * yx[i]
        corrected.append(i)
        if t % 16 == 15:
            tick(t / steps)
    return Updates(np.array(weights), np.array(mistakes), np.array(corrected, dtype=int))


def pocket(mistakes: Array) -> Array:
    """Return, after each update, the step whose w is in the pocket.

    PLA goes on regardless. Its w replaces the pocket's only with strictly fewer mistakes.
    """
    counts = mistakes.tolist()
    best = 0
    kept = []
    for t, count in enumerate(counts):
        if count < counts[best]:
            best = t
        kept.append(best)
    return np.array(kept)


def least_progress(t: Array, margin: float, ahead: float = 0.0) -> Array:
    """Return the least w*ᵀw after t updates. Each adds y·w*ᵀx, which is at least ρ."""
    return ahead + t * margin


def most_length(t: Array, radius: float, length: float = 0.0) -> Array:
    """Return the greatest ‖w‖ after t updates. A mistake has y·wᵀx ≤ 0, so ‖w‖² gains ≤ R²."""
    return np.sqrt(length**2 + t * radius**2)


def most_updates(radius: float, margin: float, ahead: float = 0.0, length: float = 0.0) -> float:
    """Return the mistake bound, which is R²/ρ² updates from w = 0.

    For a unit w*, w*ᵀw ≤ ‖w‖, so the updates end before `least_progress` passes `most_length`.
    From a start with w*ᵀw = `ahead` and ‖w‖ = `length`, the bound is the larger root t of
    (ahead + tρ)² = length² + tR².
    """
    between_roots = (np.float64(radius) / margin) ** 2 / 2 - ahead / margin
    across = np.sqrt(max(length**2 - ahead**2, 0))  # the part of the start at right angles to w*
    return float(between_roots + np.hypot(between_roots, across / margin))


def count_mistakes(w: Array, X: Array, y: Array) -> int:
    """Count the examples with y·wᵀx ≤ 0: on the wrong side of the boundary, or on it."""
    return int(np.count_nonzero(y * (X @ w) <= 0))
