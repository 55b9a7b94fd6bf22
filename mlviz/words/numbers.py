"""Numbers as they are written on screen."""

import math
from collections.abc import Iterable

from mlviz.words import say

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_AS_TYPED = _FULL_WIDTH | str.maketrans("−–—。、\u3000", "---., ")


def as_typed(text: str) -> str:
    """Turn digits and signs from a Chinese keyboard, or copied from the screen, into ASCII."""
    return text.translate(_AS_TYPED)


def num(value: float, digits: int = 4) -> str:
    """Write a number to `digits` significant digits, with a true minus. Never "nan" or "inf"."""
    if math.isnan(value):
        return say("undefined")
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value + 0.0:.{digits}g}"
    if "e+" in text and abs(value) < 1e7:
        text = f"{value:,.0f}"
    return text.replace("e+", "e").replace("e0", "e").replace("e-0", "e-").replace("-", "−")


def factor(value: float, digits: int = 4) -> str:
    """Write a number as `num` does, in brackets if negative, to follow an operator."""
    return f"({num(value, digits)})" if value < 0 else num(value, digits)


def vector(values: Iterable[float], digits: int = 4, most: int = 5) -> str:
    """Write numbers in brackets, with an ellipsis after the first `most`."""
    shown = [num(value, digits).replace(",", "") for value in values]  # commas part them
    return f"({', '.join(shown if len(shown) <= most else [*shown[:most], '…'])})"


def percent(share: float) -> str:
    """Write a share as a percentage, to a tenth, never rounded up to 100% or down to 0%."""
    if math.isnan(share):
        return say("undefined")
    return f"{min(max(100 * share, 0.1), 99.9) if 0 < share < 1 else 100 * share:.1f}%".replace(
        ".0%", "%"
    )


def count(n: int, noun: str, plural: str = "") -> str:
    """Write a number with its English noun, singular or plural."""
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def subscript(number: int) -> str:
    """Write a whole number in subscript digits."""
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def theta_name(j: int) -> str:
    """Return θ with the subscript j."""
    return f"θ{subscript(j)}"
