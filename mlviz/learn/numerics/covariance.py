"""The mean and the covariance of many examples, in one pass and with no copy of them."""

import numpy as np

from mlviz.learn.run import Array

BLOCK = 30_000  # numbers, which fit in the processor's cache


def mean_and_covariance(X: Array) -> tuple[Array, Array]:
    """Return μ and Σ = (X − μ)ᵀ(X − μ)/m.

    Sums are taken about the first example. So a large offset cancels before it is squared, and a
    constant feature has a variance of exactly 0.
    """
    m, n = X.shape
    rows = min(m, max(BLOCK // n, n))
    origin = np.tile(X[0], (rows, 1))
    ones = np.ones(rows)
    sums = np.zeros(n)
    products = np.zeros((n, n))
    for first in range(0, m, rows):
        block = X[first : first + rows] - origin[: m - first]
        sums += ones[: m - first] @ block
        products += block.T @ block
    shift = sums / m
    return X[0] + shift, products / m - np.outer(shift, shift)
