"""Least squares on many small training sets in one call."""

import numpy as np

from mlviz.learn.run import Array


def refitted(terms: Array, targets: Array, lam: float, scale: bool) -> Array:
    """Fit θ to each of R sets of terms, (R, m, n), for each of its k targets, (R, m, k).

    The answer is (R, n + 1, k). Each set is standardised by its own examples, and θ is given back
    for the terms as they came. Where many θ fit equally well, it is the shortest.
    """
    R, m, n = terms.shape
    mean = np.zeros((R, 1, n))
    deviation = np.ones((R, 1, n))
    if scale:
        mean = terms.mean(axis=1, keepdims=True)
        varies = np.ptp(terms, axis=1, keepdims=True) > 0
        deviation = np.where(varies, terms.std(axis=1, ddof=min(1, m - 1), keepdims=True), 1)

    # The penalty λθⱼ² is the squared error of one more example, with xⱼ = √λ and y = 0.
    penalty_rows = n if lam > 0 else 0
    A = np.zeros((R, m + penalty_rows, n + 1))
    A[:, :m, 0] = 1
    A[:, :m, 1:] = (terms - mean) / deviation
    if lam > 0:
        A[:, m:, 1:] = np.sqrt(lam) * np.eye(n)

    # Columns of equal length keep their digits, but would change which θ is the shortest.
    lengths = np.ones((R, 1, n + 1))
    if m + penalty_rows > n:
        lengths = np.linalg.norm(A, axis=1, keepdims=True)
        lengths[lengths == 0] = 1
    theta = np.linalg.pinv(A / lengths, rtol=1e-13)[:, :, :m] @ targets / lengths.mT

    theta[:, 1:] /= deviation.mT
    theta[:, :1] -= mean @ theta[:, 1:]
    return np.asarray(theta)
