"""Least squares on more and more rows, for the price of one pass over them.

X is (m, n + 1) with x₀ = 1 and y is (m,). Each fit standardises by its own rows alone, and its θ is
given back in the units of X.
"""

from collections.abc import Iterator

import numpy as np

from mlviz.learn.features import Scaler, fit_scaler, with_bias
from mlviz.learn.numerics.least_squares import least_squares
from mlviz.learn.run import Array, Tick, quietly

FEW_ROWS = 10  # a column: so few are quicker to fit as they are


def growing_fits(
    X: Array, y: Array, sizes: Array, lam: float, scale: bool, tick: Tick = quietly
) -> Array:
    """The θ fitted to the first m rows, for each m of the rising `sizes`: (len(sizes), n + 1)."""
    thetas = []
    for m, rows in zip(sizes, stand_ins(np.column_stack([X[:, 1:], y]), sizes), strict=True):
        tick(m / sizes[-1])
        scaler = fit_scaler(rows[:, :-1], scale)
        if scale and len(rows) < m:  # the same sum of squares is shared among m rows
            scaler = Scaler(scaler.mean, scaler.deviation * np.sqrt((len(rows) - 1) / (m - 1)))
        theta = least_squares(with_bias(scaler(rows[:, :-1])), rows[:, -1], lam)
        thetas.append(scaler.to_own_units(theta))
    return np.array(thetas)


def stand_ins(rows: Array, sizes: Array) -> Iterator[Array]:
    """For each m, a few rows with the means and centred cross-products of the first m.

    Least squares with a free bias sees nothing else of the data. The triangle R of [1, rows] = QR
    holds the means in its first row and the rest below, and takes in new rows without the old.
    """
    width = rows.shape[1]
    zero_mean_columns = np.linalg.qr(np.tri(width + 1))[0][:, 1:]
    R, taken = np.empty((0, width + 1)), 0
    for m in sizes:
        if m <= FEW_ROWS * width:
            yield rows[:m]
            continue
        stack: Array = np.vstack([R, with_bias(rows[taken:m] - rows[0])])
        R, taken = np.asarray(np.linalg.qr(stack, mode="r")), m
        yield rows[0] + R[0, 1:] / R[0, 0] + zero_mean_columns @ R[1:, 1:]
