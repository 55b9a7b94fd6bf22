"""The units in which the cost of logistic regression is round."""

import numpy as np

from mlviz.learn.run import Array


def round_units(X: Array, lam: float | Array) -> tuple[Array, Array]:
    """Find E and W, with u = Eθ and θ = Wu, so that the Hessian over u is I at θ = 0."""
    m, width = X.shape
    penalty_rows = np.diag(np.sqrt(lam) * np.ones(width - 1))
    rows = np.vstack([X / 2, np.column_stack([np.zeros(width - 1), penalty_rows])])
    root = np.linalg.qr(rows, mode="r") / np.sqrt(m)
    units = np.where(root.any(axis=0), np.abs(root).max(axis=0), 1)
    _, sizes, axes = np.linalg.svd(root / units, full_matrices=False)
    felt = sizes > 1e-12 * sizes[0]  # along the other axes J does not change
    E = sizes[felt, None] * axes[felt] * units
    W = (axes[felt] / units).T / sizes[felt]
    return E, W
