"""Choosing how far to go along a direction: the strong Wolfe conditions."""

from typing import NamedTuple

import numpy as np

from mlviz.learn.run import Array, Objective

ENOUGH_DECREASE = 1e-4  # c₁
MOST_TRIALS = 40


class Trial(NamedTuple):
    """The objective at θ + length·direction. `slope` is its derivative along the direction."""

    length: float
    cost: float
    slope: float
    gradient: Array


def strong_wolfe(
    f: Objective, theta: Array, direction: Array, here: Trial, length: float, flatter: float
) -> list[Trial]:
    """Every length tried, the accepted one last; empty if no length lowers the cost.

    A length t is accepted when the cost fell enough and the ground is flatter (c₂ = `flatter`):
        J(t) ≤ J(0) + c₁·t·J′(0)   and   |J′(t)| ≤ c₂·|J′(0)|.
    """
    trials: list[Trial] = []
    best, beyond = here, None  # once `beyond` is found, an acceptable length lies between the two
    for _ in range(MOST_TRIALS):
        cost, gradient = f(theta + length * direction)
        trial = Trial(length, cost, float(gradient @ direction), gradient)
        trials.append(trial)
        if not cost <= here.cost + ENOUGH_DECREASE * length * here.slope or cost > best.cost:
            beyond = trial
        elif abs(trial.slope) <= -flatter * here.slope:
            return trials
        else:
            if trial.slope * (length - best.length) >= 0:
                beyond = best
            best = trial
        length = 4 * length if beyond is None else _between(best, beyond)
    return [*trials, best] if best.cost < here.cost else []


def _between(a: Trial, b: Trial) -> float:
    """The lowest point of the cubic through two trials, kept away from both ends."""
    width = np.float64(b.length - a.length)
    d1 = a.slope + b.slope - 3 * (b.cost - a.cost) / width
    d2 = np.sign(width) * np.sqrt(d1**2 - a.slope * b.slope)
    share = 1 - (b.slope + d2 - d1) / (b.slope - a.slope + 2 * d2)
    return float(a.length + width * (np.clip(share, 0.01, 0.9) if np.isfinite(share) else 0.1))
