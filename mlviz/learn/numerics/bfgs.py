"""The BFGS update with no product of two matrices: n² operations instead of n³."""

import numpy as np

from mlviz.learn.run import Array


def multiplied_out(B: Array, s: Array, y: Array) -> Array:
    """Compute `optimizers.bfgs_update`, as B plus a matrix of rank one and its transpose."""
    rho = 1 / y.dot(s)
    By = B.dot(y)
    half = s[:, None] * (rho * ((1 + rho * y.dot(By)) / 2 * s - By))
    return np.asarray(B + (half + half.T))
