"""A weighted sum, written out so that it is true as printed."""

import numpy as np

from mlviz.learn.run import Array
from mlviz.words import say
from mlviz.words.numbers import factor, num

MOST_WRITTEN = 6  # terms, with the bias


def written_sum(theta: Array, x: Array) -> str:
    """ "θ₀ + θ₁ × x₁ + … = total", for x with its x₀ = 1. The total is `num(θᵀx)`.

    The terms get as many digits as it takes for a hand calculation to give that total.
    """
    total = tidy_sum(theta, x)
    shown = len(x) if len(x) <= MOST_WRITTEN else MOST_WRITTEN - 2
    rest = float(theta[shown:] @ x[shown:])
    for digits in range(4, 16):
        a, b = (np.array([float(f"{v:.{digits}g}") for v in each]) for each in (theta, x))
        by_hand = tidy_sum(np.append(a[:shown], float(f"{rest:.{digits}g}")), np.r_[b[:shown], 1])
        if num(by_hand) == num(total):
            break
    parts = [num(theta[0], digits)]
    parts += [f"{factor(theta[j], digits)} × {factor(x[j], digits)}" for j in range(1, shown)]
    if shown < len(x):
        others = len(x) - shown
        parts.append(say("{sum} (the other {n:,} terms)", sum=factor(rest, digits), n=others))
    return f"{' + '.join(parts)} = {num(total)}"


def tidy_sum(theta: Array, x: Array) -> float:
    """θᵀx, or 0 if it differs from 0 only by rounding."""
    total = float(theta @ x)
    return total if abs(total) > 1e-14 * float(np.abs(theta) @ np.abs(x)) else 0.0
