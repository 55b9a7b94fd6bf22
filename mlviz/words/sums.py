"""Arithmetic that is true as it is printed: a reader who redoes it gets the answer shown."""

from collections.abc import Callable, Sequence
from math import isfinite

import numpy as np

from mlviz.words.numbers import num

ROUNDING = 1e-13  # a sum this small beside its terms is what rounding left of a zero


def worked(
    pattern: str, rule: Callable[..., float], operands: Sequence[float], digits: int = 4
) -> str:
    """Write `pattern` with the operands in its {} gaps, then " = " and what `rule` makes of them.

    The operands get as many digits as it takes for the answer to follow from them.
    """
    with np.errstate(all="ignore"):
        answer = num(float(rule(*map(np.float64, operands))), digits)
        for shown in range(digits, 18):
            texts = [num(value, shown) for value in operands]
            if num(float(rule(*map(_as_read, texts, operands))), digits) == answer:
                break
    bracketed = (f"({text})" if text[0] == "−" else text for text in texts)
    return f"{pattern.format(*bracketed)} = {answer}"


def _as_read(text: str, value: float) -> np.float64:
    return np.float64(float(text.replace("−", "-").replace(",", "")) if isfinite(value) else value)


def total(*terms: float) -> float:
    """Return the sum, which is exactly 0 where the terms cancel."""
    added = sum(terms)
    return 0.0 if abs(added) < ROUNDING * max(map(abs, terms)) else added


def products(*pairs: float) -> float:
    """Return u₁v₁ + u₂v₂ + … from u₁, v₁, u₂, v₂, …"""
    return total(*(u * v for u, v in zip(pairs[::2], pairs[1::2], strict=True)))


def weighted_sum(weights: Sequence[float], values: Sequence[float]) -> str:
    """Write out a weighted sum, such as "0.5 × 1 + (−2) × 0.3 = −0.1"."""
    pairs = [number for pair in zip(weights, values, strict=True) for number in pair]
    return worked(" + ".join(["{} × {}"] * len(weights)), products, pairs)
