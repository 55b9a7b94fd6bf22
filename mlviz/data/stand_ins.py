"""Numbers such as −999 that stand for a gap."""

from dataclasses import replace

import numpy as np

from mlviz.data.names import number_label, quoted
from mlviz.data.notes import Note, offer
from mlviz.data.table import Floats, Table
from mlviz.words import later, say

_NINES = [float("9" * k + end) for k in range(2, 10) for end in ("", ".9", ".99", ".999")]
_OTHERS = (-888, -8888, -998, -999.25, -9999.25, -32768, -1e30, 1e30, -3.4e38)
STAND_INS = frozenset([*(-n for n in _NINES), *(n for n in _NINES if n > 100), *_OTHERS])


def as_gaps(table: Table, start: int = 0) -> Table:
    """The rows before `start` stay as they are."""
    columns, notes = dict(table.columns), list(table.notes)
    for name, column in table.columns.items():
        if isinstance(column, np.ndarray) and (found := _far_outside(column)):
            gaps = np.isin(column, found) & (np.arange(len(column)) >= start)
            columns[name] = np.where(gaps, np.nan, column)
            notes += [_note(name, found, int(gaps.sum()))] if gaps.any() else []
    return replace(table, columns=columns, notes=tuple(notes))


def _far_outside(column: Floats) -> list[float]:
    """Those of the usual stand-ins that the other values come nowhere near."""
    if not {np.fmin.reduce(column), np.fmax.reduce(column)} & STAND_INS:
        return []
    suspect = np.isin(column, list(STAND_INS))
    rest = column[~suspect & np.isfinite(column)]
    if len(rest) < 3:
        return []
    low, lower, upper, high = np.percentile(rest, [0, 25, 75, 100]).tolist()

    def is_far(value: float, count: int) -> bool:
        if low == high:
            return value < 0 and count < len(rest)
        if value < 0:  # where nothing else is negative, less is enough
            odd = count > 1 or len(rest) >= 30 or 2 * (low - value) > upper - lower
            return value < low - 2 * (high - low) or (low >= 0 and len(rest) >= 5 and odd)
        long_tail = high > 0 and value / high < high / np.median(rest[rest > 0])
        prices = ((rest % 10 == 9) | np.isclose(rest % 1, 0.99)).mean() > 0.6  # 49, 19.99
        return value > high + 3 * (high - low) and not (prices or (long_tail and value < 20 * high))

    values, counts = np.unique(column[suspect], return_counts=True)
    return [v for v, count in zip(values.tolist(), counts, strict=True) if is_far(v, count)]


def _note(name: str, values: list[float], cells: int) -> Note:
    return Note(
        lambda: say(
            "In {name}, {values} is far from the rest and counts as a gap (cells: {cells:,}).",
            name=quoted(name),
            values=" / ".join(map(number_label, values)).replace("-", "−"),
            cells=cells,
        ),
        offer(later("Keep them as numbers"), keep="stand-ins"),
        column=name,
    )
