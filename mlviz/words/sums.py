"""Arithmetic that is true as it is printed: a reader who redoes it gets the answer shown."""

from collections.abc import Callable, Sequence

import numpy as np

from mlviz.words.numbers import factor, num

ROUNDING = 1e-13  # a sum this small beside its terms is what rounding left of a zero


def worked(
    pattern: str, rule: Callable[..., float], operands: Sequence[float], digits: int = 4
) -> str:
    """`pattern` with the operands in its {} gaps, then " = " and what `rule` makes of them.

    The operands get as many digits as it takes for the answer to follow from them.
    """
    with np.errstate(all="ignore"):
        answer = num(rule(*map(np.float64, operands)), digits)
        for shown in range(digits, 18):
            rounded = [_as_read(value, shown) for value in operands]
            if num(rule(*rounded), digits) == answer:
                break
    return f"{pattern.format(*(factor(value, shown) for value in operands))} = {answer}"


def _as_read(value: float, digits: int) -> np.float64:
    text = num(value, digits).replace("−", "-").replace(",", "")
    return np.float64(text if np.isfinite(value) else value)


def total(*terms: float) -> float:
    """The sum, which is exactly 0 where the terms cancel."""
    added = sum(terms)
    return 0.0 if abs(added) < ROUNDING * max(map(abs, terms)) else added


def products(*pairs: float) -> float:
    """u₁v₁ + u₂v₂ + … from u₁, v₁, u₂, v₂, …"""
    return total(*(u * v for u, v in zip(pairs[::2], pairs[1::2], strict=True)))


def weighted_sum(weights: Sequence[float], values: Sequence[float]) -> str:
    """Such as "0.5 × 1 + (−2) × 0.3 = −0.1"."""
    pairs = [number for pair in zip(weights, values, strict=True) for number in pair]
    return worked(" + ".join(["{} × {}"] * len(weights)), products, pairs)
