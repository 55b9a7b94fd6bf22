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
    """Return every length tried, the accepted one last, or nothing if none lowers the cost.

    A length t is accepted when the cost fell enough and the slope is flatter (c₂ = `flatter`):
        J(t) ≤ J(0) + c₁·t·J′(0)   and   |J′(t)| ≤ c₂·|J′(0)|.
    If no length does both, the lowest that was found is taken.
    """
    trials: list[Trial] = []
    best = here
    beyond = None  # once this is found, an acceptable length lies between it and `best`
    blur = ROUNDING * abs(here.cost)  # within this, only the slopes can say which way is down
    for _ in range(MOST_TRIALS):
        cost, gradient = f(theta + length * direction)
        trial = Trial(length, float(cost), float(gradient.dot(direction)), gradient)
        trials.append(trial)
        enough = min(best.cost, here.cost + ENOUGH_DECREASE * length * here.slope)
        if not (trial.cost <= enough + blur and math.isfinite(trial.slope)):
            beyond = trial  # too far: the cost did not fall enough
        elif abs(trial.slope) <= -flatter * here.slope:
            return trials
        else:
            if trial.slope * (length - best.length) >= 0:  # it has passed the lowest point
                beyond = best
            best = trial
        if beyond is None:
            length = _towards(here, best, blur, least=1.5, most=100, otherwise=4)
        else:
            length = _towards(best, beyond, blur, least=0.001, most=0.9, otherwise=0.1)
        if length == best.length:
            break
    if best.cost < here.cost - blur:
        return [*trials, best]
    return []


def _towards(a: Trial, b: Trial, blur: float, least: float, most: float, otherwise: float) -> float:
    """Find the minimum of the cubic through two trials, `least` to `most` of the way from a to b.

    On a scale where a is 0 and b is 1, that cubic is J(a) + p·u + q·u² + r·u³.
    """
    width = b.length - a.length
    rise = b.cost - a.cost
    p = a.slope * width
    end = b.slope * width  # the cubic's slope at u = 1
    r = p + end - 2 * rise if abs(rise) > blur else 0.0
    q = (end - p - 3 * r) / 2
    discriminant = q * q - 3 * p * r
    denominator = q + math.sqrt(discriminant) if 0 <= discriminant < math.inf else 0.0
    share = min(max(-p / denominator, least), most) if denominator > 0 else otherwise
    return a.length + share * width
