"""A yardstick that needs no training: predict each row from the three rows nearest to it."""

import numpy as np

from mlviz.learn.features import fit_scaler
from mlviz.learn.run import Array

MOST_ROWS = 300


def neighbours_error(X: Array, y: Array, classes: bool) -> float:
    """Estimate the error of nearest neighbours.

    The share of rows that two of their neighbours do not vote for, or the mean squared error.

    Of a long table a sample is used, which makes the yardstick a little easier to meet.
    """
    rows = np.random.default_rng(0).permutation(len(y))[:MOST_ROWS]
    X = fit_scaler(X[rows])(X[rows])
    y = y[rows]
    distances = (X**2).sum(axis=1) - 2 * X @ X.T  # squared, less a constant in each row
    np.fill_diagonal(distances, np.inf)
    near = y[np.argpartition(distances, 2, axis=1)[:, :3]]
    if classes:
        return float(np.mean((near == y[:, None]).sum(axis=1) < 2))
    return float(np.mean((near.mean(axis=1) - y) ** 2))
