"""Least squares on many small training sets in one call."""

import numpy as np

from mlviz.learn.run import Array


def refitted(terms: Array, targets: Array, lam: float, scale: bool) -> Array:
    """θ for each set of terms, (R, m, n), and each of its targets, (R, m, k): (R, n + 1, k).

    Each set is standardised by its own rows, and θ is given back for the terms as they came.
    Where many θ fit equally well, it is the shortest.
    """
    R, m, n = terms.shape
    mean, deviation = np.zeros((R, 1, n)), np.ones((R, 1, n))
    if scale:
        mean = terms.mean(axis=1, keepdims=True)
        varies = np.ptp(terms, axis=1, keepdims=True) > 0
        deviation = np.where(varies, terms.std(axis=1, ddof=int(m > 1), keepdims=True), 1)
    A = np.zeros((R, m + n * (lam > 0), n + 1))
    A[:, :m, 0], A[:, :m, 1:] = 1, (terms - mean) / deviation
    if lam > 0:
        A[:, m:, 1:] = np.sqrt(lam) * np.eye(n)
    lengths = np.linalg.norm(A, axis=1, keepdims=True)  # columns of one length keep their digits
    lengths = np.where((lengths > 0) & (A.shape[1] > n), lengths, 1)
    theta = np.linalg.pinv(A / lengths, rtol=1e-13)[:, :, :m] @ targets / lengths.mT
    theta[:, 1:] /= deviation.mT
    theta[:, :1] -= mean @ theta[:, 1:]
    return np.asarray(theta)
