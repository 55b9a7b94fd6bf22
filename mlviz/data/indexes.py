"""Telling a column that only names its rows from one that measures something."""

import re

import numpy as np
from numpy.typing import NDArray

FEWEST_COUNTED = 10  # in fewer rows, 1, 2, 3 is more likely a worked example
_INDEX = re.compile(
    r"(?i:index|idx|#|n[or]\.?|row[ ._]?(names?)?|unnamed: \d+|level_0|编号|序号"
    r"|(.*[\W_])?id|id[\W_].*"
    r"|(s|sl|sr|serial|sample|row|case|record|obs|patient|customer)"
    r"[\W_]*(code )?(no|num|number)\.?)"
    r"|.*[a-z]I[dD]"
)
_MEASURE = re.compile(r"(?i:[xt][\d₀-₉]*|(time|year|month|week|day|hour|age|size|dose|step)s?\b.*)")


def counts_rows(values: NDArray[np.float64]) -> bool:
    """Say whether the values run 0, 1, 2, … or 1, 2, 3, … for long enough."""
    if len(values) < FEWEST_COUNTED or values[0] not in (0, 1):
        return False
    return np.array_equal(values, values[0] + np.arange(len(values)))


def is_index(name: str, values: NDArray[np.float64], first: bool) -> bool:
    """Say whether these are whole numbers named like id, or a first column that counts rows."""
    if _INDEX.fullmatch(name):
        is_fraction = np.isfinite(values) & (values != np.floor(values))
        return not is_fraction.any()
    return first and not _MEASURE.fullmatch(name) and counts_rows(values)
