"""Gaps in a table, for an estimator that deals with them itself.

A Dataset has no gaps. So each one is filled with a stand-in that its column does not otherwise
hold, at which the example is drawn, and the estimator is given a gap again in its place.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

NO_WORD = "(missing)"
NUDGE = 1.234567e-9  # of a column's size: too small to see, and too odd to be in the column

StandIns = Mapping[str, Any]
"""By column, the value that stands for a gap."""


def stand_ins_for(tables: Sequence[pd.DataFrame], columns: Collection[str]) -> StandIns:
    """Choose a stand-in for each of these columns that has gaps: for numbers, about the median."""
    stand_ins: dict[str, Any] = {}
    for name in columns:
        cells = pd.concat([table[name] for table in tables if name in table])
        if not cells.isna().any() or cells.isna().all():
            continue
        if cells.dtype.kind == "f":
            median = cells.median()
            stand_ins[name] = float(median + NUDGE * (abs(median) or 1))
        else:
            stand_ins[name] = NO_WORD
    return stand_ins


def with_gaps_again(table: pd.DataFrame, stand_ins: StandIns) -> pd.DataFrame:
    """Put a gap back wherever a stand-in is."""
    if not stand_ins:
        return table
    return table.replace(dict(stand_ins), np.nan)
