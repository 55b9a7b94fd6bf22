"""Gram matrices of any similarity, and their eigenvalues."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import kernels
from mlviz.learn.features import fit_scaler
from mlviz.learn.run import Array
from mlviz.models.kernels.histograms import floor_of
from mlviz.models.svm import ON_HISTOGRAMS, SVM

ROUNDING = 1e-10  # an eigenvalue this small beside the largest is 0


def gram_matrix(model: SVM, train: Dataset, chosen: Array) -> Array:
    """Give K(xᵢ, xⱼ) for the chosen examples. The "kernel" may also be string or distance."""
    if model.kernel == "string":  # the features are counts of substrings
        return kernels.linear(train.X[chosen], train.X[chosen])
    X = fit_scaler(train.X, model.scale)(train.X)
    if model.kernel in ON_HISTOGRAMS:
        X = X - floor_of(X)
    X = X[chosen]
    model.check_magnitude(X)
    if model.kernel == "distance":
        return kernels.distance(X, X)
    if model.kernel == "gaussian":
        return kernels.gaussian(X, X, model.sigma)
    return model.function(X, X)


def growing_eigenvalues(K: Array) -> Array:
    """Give in row k the eigenvalues for the first k + 1 examples, largest first, and then NaN."""
    table = np.full(K.shape, np.nan)
    for size in range(1, len(K) + 1):
        eigenvalues = np.linalg.eigvalsh(K[:size, :size])[::-1]
        is_rounding = np.abs(eigenvalues) <= ROUNDING * np.abs(eigenvalues).max()
        table[size - 1, :size] = np.where(is_rounding, 0, eigenvalues)
    return table
