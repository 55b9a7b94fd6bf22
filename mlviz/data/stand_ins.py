"""Numbers such as −999 that stand for a gap."""

from dataclasses import replace

import numpy as np

from mlviz.data.names import number_label, quoted
from mlviz.data.notes import Note, offer
from mlviz.data.table import Floats, Table
from mlviz.words import later, say

_NINES = (99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 99_999, 999_999, 9_999_999)
STAND_INS = frozenset([*(-n for n in _NINES), *(n for n in _NINES if n > 100), -999.25, -9999.25])


def as_gaps(table: Table) -> Table:
    columns, notes = dict(table.columns), list(table.notes)
    for name, column in table.columns.items():
        if isinstance(column, np.ndarray) and (found := _far_outside(column)):
            gaps = np.isin(column, found)
            columns[name] = np.where(gaps, np.nan, column)
            notes.append(_note(name, found, int(gaps.sum())))
    return replace(table, columns=columns, notes=tuple(notes))


def _far_outside(column: Floats) -> list[float]:
    """Those of the usual stand-ins that the other values come nowhere near."""
    if not {np.fmin.reduce(column), np.fmax.reduce(column)} & STAND_INS:
        return []
    suspect = np.isin(column, list(STAND_INS))
    rest = column[~suspect & np.isfinite(column)]
    if len(rest) < 3 or (low := float(rest.min())) == (high := float(rest.max())):
        return []
    below, above = low - 3 * (high - low), high + 5 * (high - low)
    below = max(below, 0) if low >= 0 and len(rest) >= 5 else below  # nothing else is negative
    return [
        v for v in np.unique(column[suspect]).tolist() if v < min(below, 0) or v > max(above, 0)
    ]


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
