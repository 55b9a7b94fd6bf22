"""Anomaly detection: fit a Gaussian density p(x), and flag each example with p(x) < ε.

A product of many small numbers underflows, so densities are kept as their logarithms.
"""

import numpy as np

from mlviz.learn import metrics
from mlviz.learn.run import Array


def separate_variances(X: Array) -> Array:
    """Return σⱼ² = (1/m)Σxⱼ² for each feature of the centred examples."""
    return np.asarray((X**2).mean(axis=0))


def full_covariance(X: Array) -> tuple[Array, Array]:
    """Return the variances along the axes of Σ = XᵀX/m, and those axes as columns.

    Along its own axes, a Gaussian with any covariance is a product of separate Gaussians.
    """
    variances, axes = np.linalg.eigh(X.T @ X / len(X))
    return variances, axes


def log_density(X: Array, variances: Array) -> Array:
    """Return log p(x) = Σⱼ log N(xⱼ; 0, σⱼ²) for each centred example."""
    log_peak = -0.5 * np.log(2 * np.pi * variances).sum()
    return np.asarray(log_peak - X**2 @ (0.5 / variances))


def best_log_epsilon(log_p: Array, y: Array) -> float:
    """Return the log ε with the highest F₁, where y is 1 for an anomaly.

    F₁ changes only where ε passes an example, so one ε in each gap between them is tried.
    """
    levels = np.unique(log_p)
    in_gaps = np.append((levels[:-1] + levels[1:]) / 2, levels[-1] + 1)
    counts = metrics.confusions(y, -log_p, -in_gaps)
    return float(in_gaps[metrics.best_f1(counts)])
