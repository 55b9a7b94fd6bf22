"""Least squares on more and more examples, for the price of one pass over them.

X is (m, n + 1) with x₀ = 1, and y is (m,). Each fit standardises by its own examples alone, and its
θ is given back in the units of X.
"""

from collections.abc import Iterator

import numpy as np

from mlviz.learn.features import Scaler, fit_scaler, with_bias
from mlviz.learn.numerics.least_squares import least_squares
from mlviz.learn.run import Array, Tick, quietly

FEW_ROWS = 10  # for each column: so few are quicker to fit as they are


def growing_fits(
    X: Array, y: Array, sizes: Array, lam: float, scale: bool, tick: Tick = quietly
) -> Array:
    """Fit θ to the first m examples, for each m of the rising `sizes`: (len(sizes), n + 1)."""
    table = np.column_stack([X[:, 1:], y])
    thetas = np.empty((len(sizes), X.shape[1]))
    for k, rows in enumerate(stand_ins(table, sizes)):
        m = sizes[k]
        tick(m / sizes[-1])
        features = rows[:, :-1]
        scaler = fit_scaler(features, scale)
        if scale and len(rows) < m:  # the same sum of squares is shared among m examples
            scaler = Scaler(scaler.mean, scaler.deviation * np.sqrt((len(rows) - 1) / (m - 1)))
        theta = least_squares(with_bias(scaler(features)), rows[:, -1], lam)
        thetas[k] = scaler.to_own_units(theta)
    return thetas


def stand_ins(rows: Array, sizes: Array) -> Iterator[Array]:
    """For each m, give a few rows with the means and centred cross-products of the first m.

    Least squares with a free bias sees nothing else of the data. The triangle R of [1, rows] = QR
    holds the means in its first row and the rest below, and takes in new rows without the old.
    """
    width = rows.shape[1]
    zero_mean_columns = None
    R = np.empty((0, width + 1))
    taken = 0
    for m in sizes:
        if m <= FEW_ROWS * width:
            yield rows[:m]
            continue
        if zero_mean_columns is None:  # orthonormal, and each at right angles to a column of 1s
            zero_mean_columns = np.linalg.qr(np.tri(width + 1))[0][:, 1:]
        new_rows = with_bias(rows[taken:m] - rows[0])
        R = np.asarray(np.linalg.qr(np.vstack([R, new_rows]), mode="r"))
        taken = m
        means = rows[0] + R[0, 1:] / R[0, 0]
        yield means + zero_mean_columns @ R[1:, 1:]
