"""Numbers such as −999 that stand for a gap."""

from dataclasses import replace

import numpy as np

from mlviz.data.names import number_label, quoted
from mlviz.data.notes import Note, offer
from mlviz.data.table import DataTable, Floats
from mlviz.words import later, say

_NINES = [float("9" * k + end) for k in range(2, 10) for end in ("", ".9", ".99", ".999")]
_OTHERS = (-888, -8888, -998, -999.25, -9999.25, -32768, -1e30, 1e30, -3.4e38)
_NEGATIVE = [-nines for nines in _NINES]
_POSITIVE = [nines for nines in _NINES if nines > 100]  # 99 is too often a true value
STAND_INS = frozenset([*_NEGATIVE, *_POSITIVE, *_OTHERS])


def as_gaps(table: DataTable, start: int = 0) -> DataTable:
    """Turn the stand-ins into gaps, from the row `start` on."""
    columns = dict(table.columns)
    notes = list(table.notes)
    for name, column in table.columns.items():
        if not isinstance(column, np.ndarray):
            continue
        stand_ins = _stand_ins_in(column)
        if not stand_ins:
            continue
        gaps = np.isin(column, stand_ins)
        gaps[:start] = False
        if gaps.any():
            columns[name] = np.where(gaps, np.nan, column)
            notes.append(_note(name, stand_ins, int(gaps.sum())))
    return replace(table, columns=columns, notes=tuple(notes))


def _stand_ins_in(column: Floats) -> list[float]:
    """Find those of the usual stand-ins that the column's other values come nowhere near."""
    extremes = {np.fmin.reduce(column), np.fmax.reduce(column)}
    if extremes.isdisjoint(STAND_INS):
        return []
    is_suspect = np.isin(column, list(STAND_INS))
    others = column[~is_suspect & np.isfinite(column)]
    if len(others) < 3:
        return []
    values, counts = np.unique(column[is_suspect], return_counts=True)
    found = []
    for value, count in zip(values.tolist(), counts.tolist(), strict=True):
        if others.min() == others.max():
            is_far = value < 0 and count < len(others)
        elif value < 0:
            is_far = _is_far_below(value, count, others)
        else:
            is_far = _is_far_above(value, others)
        if is_far:
            found.append(value)
    return found


def _is_far_below(value: float, count: int, others: Floats) -> bool:
    """Judge a negative value that occurs `count` times."""
    lowest, first_quartile, third_quartile, highest = np.percentile(
        others, [0, 25, 75, 100]
    ).tolist()
    if value < lowest - 2 * (highest - lowest):
        return True
    if lowest < 0 or len(others) < 5:
        return False
    # Nothing else is negative, so less is enough.
    stands_apart = 2 * (lowest - value) > third_quartile - first_quartile
    return bool(count > 1 or len(others) >= 30 or stands_apart)


def _is_far_above(value: float, others: Floats) -> bool:
    """Judge a value such as 999, which may also be a price or the end of a long tail."""
    lowest = float(others.min())
    highest = float(others.max())
    if value <= highest + 3 * (highest - lowest):
        return False
    is_like_a_price = (others % 10 == 9) | np.isclose(others % 1, 0.99)  # 49, 19.99
    if is_like_a_price.mean() > 0.6:
        return False
    if highest <= 0 or value >= 20 * highest:
        return True
    ends_a_long_tail = value / highest < highest / np.median(others[others > 0])
    return not ends_a_long_tail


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
