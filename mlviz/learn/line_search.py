"""Choosing how far to go along a direction: the strong Wolfe conditions."""

import math
from typing import NamedTuple

from mlviz.learn.run import Array, Objective

ENOUGH_DECREASE = 1e-4  # c₁
ROUNDING = 1e-13  # two costs closer than this, relatively, cannot be told apart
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
    If no length does both, the lowest that was found is taken.
    """
    trials: list[Trial] = []
    best, beyond = here, None  # once `beyond` is found, an acceptable length lies between the two
    blur = ROUNDING * abs(here.cost)  # within this, only the slopes can say which way is down
    for _ in range(MOST_TRIALS):
        cost, gradient = f(theta + length * direction)
        trial = Trial(length, float(cost), float(gradient.dot(direction)), gradient)
        trials.append(trial)
        enough = min(best.cost, here.cost + ENOUGH_DECREASE * length * here.slope)
        if not (trial.cost <= enough + blur and math.isfinite(trial.slope)):
            beyond = trial
        elif abs(trial.slope) <= -flatter * here.slope:
            return trials
        else:
            if trial.slope * (length - best.length) >= 0:
                beyond = best
            best = trial
        if beyond is None:
            length = _towards(here, best, blur, 1.5, 100, otherwise=4)
        else:
            length = _towards(best, beyond, blur, 0.001, 0.9, otherwise=0.1)
        if length == best.length:
            break
    return [*trials, best] if best.cost < here.cost - blur else []


def _towards(a: Trial, b: Trial, blur: float, least: float, most: float, otherwise: float) -> float:
    """The lowest point of the cubic through two trials, `least` to `most` of the way from a to b.

    On a scale where a is 0 and b is 1, that cubic is J(a) + p·u + q·u² + r·u³.
    """
    width, rise = b.length - a.length, b.cost - a.cost
    p, end = a.slope * width, b.slope * width
    r = p + end - 2 * rise if abs(rise) > blur else 0.0
    q = (end - p - 3 * r) / 2
    square = q * q - 3 * p * r
    below = q + math.sqrt(square) if 0 <= square < math.inf else 0.0
    share = min(max(-p / below, least), most) if below > 0 else otherwise
    return a.length + share * width
