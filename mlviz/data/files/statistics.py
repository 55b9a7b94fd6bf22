"""Checking whether one row's numbers are a statistic, such as the sum, of some other rows."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mlviz.data.files.grid import Indices, Mask
from mlviz.data.files.numerals import NUMBER
from mlviz.data.files.survey import Survey
from mlviz.data.table import Floats

Statistic = Callable[..., Any]


def _standard_error(values: Floats, axis: int) -> Floats:
    return np.asarray(np.nanstd(values, axis, ddof=1) / np.sqrt(len(values)))


def _count(values: Floats, axis: int) -> Indices:
    return np.asarray(np.isfinite(values).sum(axis))


SUM: list[Statistic] = [np.nansum]
MEAN: list[Statistic] = [np.nanmean]
AVERAGES: list[Statistic] = [np.nanmean, np.nanmedian]
SPREADS: list[Statistic] = [
    np.nanstd,
    np.nanvar,
    partial(np.nanstd, ddof=1),
    partial(np.nanvar, ddof=1),
    _standard_error,
]
EXTENTS: list[Statistic] = [np.nanmin, np.nanmax, np.ptp, _count]


@dataclass(frozen=True)
class Body:
    """The rows of a table. Here a row is named by its place among these, not in the grid."""

    survey: Survey
    rows: Indices

    def __len__(self) -> int:
        return len(self.rows)

    def compared(self, row: int, others: Indices, mark: str = ".") -> tuple[Floats, Floats]:
        """Give one row's numbers, and those of other rows in the same columns.

        Columns in which the row has a zero are left out, since that would agree with anything.
        """
        cells = self.survey.cells
        codes = self.survey.grid.codes
        place = self.rows[row]
        columns = (cells.kinds[place] == NUMBER) & (cells.point[codes[place]] != 0)
        own = cells.values(codes[place, columns], mark)
        return own, cells.values(codes[self.rows[others]][:, columns], mark)

    def agreement(self, row: int, others: Indices, statistics: Sequence[Statistic]) -> Mask:
        """Mark those of a row's numbers that are one of these statistics of the others, rounded."""

        def under(decimal_mark: str) -> Mask:
            own, values = self.compared(row, others, decimal_mark)
            computed = np.array([statistic(values, axis=0) for statistic in statistics])
            return np.asarray((np.abs(computed - own) <= rounding_error(own)).any(axis=0))

        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return max(under("."), under(","), key=np.count_nonzero)


def rounding_error(values: Floats) -> Floats:
    """Give a little over half a unit in the last decimal place that each value has."""
    decimals = [f"{value:.6f}".rstrip("0").partition(".")[2] for value in values.flat]
    places = np.reshape([len(digits) for digits in decimals], values.shape)
    sizes = np.abs(np.nan_to_num(values))
    return np.asarray(0.51 * 10.0**-places + 1e-9 * sizes)
