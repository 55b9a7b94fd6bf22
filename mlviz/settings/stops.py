"""Where a slider rests: at least a hundred places, all of them round numbers."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

POSITIONS = 100


def refined(stops: Sequence[float]) -> list[float]:
    """Add round numbers between the stops, spread evenly or by ratio as they are."""
    declared = sorted({float(stop) for stop in stops})
    gaps = [high - low for low, high in pairwise(declared)]
    by_ratio = declared[0] >= 0 and max(gaps) > 3 * min(gaps) and gaps[-1] > 3 * gaps[0]
    low = declared[1] if by_ratio and not declared[0] else declared[0]
    high = declared[-1]
    ladders = _by_ratio(low, high) if by_ratio else _evenly(low, high)
    ladder = next(each for each in ladders if len(each) >= POSITIONS)
    return sorted({*declared, *(stop for stop in ladder if low <= stop <= high)})


def _step(k: int) -> float:
    """Return 1, 0.5, 0.2, 0.1, … for k = 0, 1, 2, 3, …"""
    return float(f"{(1, 0.5, 0.2)[k % 3]}e{-(k // 3)}")


def _multiples(low: float, high: float, step: float) -> list[float]:
    places = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [float(f"{k * step:.12g}") for k in places]


def _evenly(low: float, high: float) -> Iterator[list[float]]:
    return (_multiples(low, high, _step(k)) for k in count(-3 * math.ceil(math.log10(high - low))))


def _by_ratio(low: float, high: float) -> Iterator[list[float]]:
    decades = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    for k in count():
        parts = ((1, 2, _step(k + 2)), (2, 5, _step(k + 1)), (5, 10, _step(k)))
        digits = [stop for part in parts for stop in _multiples(*part)[:-1]]
        stops = (float(f"{digit}e{decade}") for decade in decades for digit in digits)
        yield [stop for stop in stops if low <= stop <= high]
