"""How low an error can be reached on a table, found without the model that is being judged.

Several flexible models are tried: a plane, polynomials, and Gaussian bumps of several widths, over
all the features or over the few that matter most. Each example is predicted from the others alone.
The best of these models gives an upper bound on the noise.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from mlviz.learn.features import fit_scaler, polynomial
from mlviz.learn.run import Array, Tick, quietly

PENALTIES = 10.0 ** np.arange(-7, 2)  # values of λ, relative to the mean eigenvalue of XᵀX
BUMPS = 60
MOST_SQUARED = 16  # features that get a quadratic
MOST_PAIRED = 24  # features that are tried two at a time


def left_out_predictions(X: Array, y: Array, tick: Tick = quietly) -> Array:
    """Predict each example from the others, by the flexible model that does that best."""
    best = (y.sum() - y) / (len(y) - 1)  # the mean of the others, until something beats it
    for terms in _candidate_terms(fit_scaler(X)(X), y):
        tick(0)
        predictions = leave_one_out(terms, y)
        if ((predictions - y) ** 2).sum() < ((best - y) ** 2).sum():
            best = predictions
    return np.asarray(best)


def leave_one_out(X: Array, y: Array) -> Array:
    """Predict each example from the others by ridge regression, at the best of several λ.

    No refit is needed. The fitted values are Hy, and leaving example i out divides its residual
    by 1 − Hᵢᵢ. In the principal components of X, H costs little for any λ.
    """
    m, n = X.shape
    centred_y = y - y.mean()
    eigenvalues, components = _principal_components(X - X.mean(axis=0))
    lams = PENALTIES * (eigenvalues.sum() / n or 1)
    shrinkage = 1 / (eigenvalues[:, None] + lams)  # a column for each λ, from here on
    fitted = components @ (shrinkage * (centred_y @ components)[:, None])
    leverage = 1 / m + components**2 @ shrinkage
    residuals = (centred_y[:, None] - fitted) / np.maximum(1 - leverage, 1e-9)
    best = (residuals**2).sum(axis=0).argmin()
    return np.asarray(y - residuals[:, best])


def _principal_components(X: Array) -> tuple[Array, Array]:
    """Give the eigenvalues of XᵀX, and X along its eigenvectors. On a wide X, XXᵀ is quicker."""
    m, n = X.shape
    if n <= m:
        eigenvalues, directions = np.linalg.eigh(X.T @ X)
        return np.abs(eigenvalues), X @ directions
    eigenvalues, directions = np.linalg.eigh(X @ X.T)
    return np.abs(eigenvalues), directions * np.sqrt(np.abs(eigenvalues))


def _candidate_terms(X: Array, y: Array) -> Iterator[Array]:
    """Give the terms of each flexible model, for standardised features."""
    n = X.shape[1]
    yield X
    if n <= MOST_SQUARED:
        yield polynomial(X, 2)
    subsets = [list(range(n))]
    if n > 1:
        subsets += _nonlinear_features(X, y - leave_one_out(X, y))
    for subset in subsets:
        features = X[:, subset]
        if len(subset) <= 2:
            yield polynomial(features, 5)
        elif len(subset) <= 4:
            yield polynomial(features, 3)
        squared_distances = _squared_distances_to_centres(features)
        for width in _bump_widths(len(subset)):
            bumps = np.exp(-squared_distances / (2 * width**2))
            yield np.hstack([bumps, 0.3 * X])


def _bump_widths(n: int) -> list[float]:
    if n == 1:
        return [0.06, 0.2, 0.7]
    if n == 2:
        return [0.3, 0.8]
    return [0.5 * np.sqrt(n), 1.2 * np.sqrt(n)]


def _squared_distances_to_centres(X: Array) -> Array:
    """Choose examples as centres, each the furthest from those before it: (m, centres)."""
    lengths = (X**2).sum(axis=1)
    nearest = np.full(len(X), np.inf)
    columns = []
    for _ in range(min(BUMPS, len(X))):
        centre = nearest.argmax()
        columns.append(lengths - 2 * X @ X[centre] + lengths[centre])
        nearest = np.minimum(nearest, columns[-1])
    return np.column_stack(columns)


def _nonlinear_features(X: Array, residuals: Array) -> list[list[int]]:
    """Find the feature, the pair and the few features along which a plane's residuals vary most."""
    m, n = X.shape
    ranks = X.argsort(axis=0, kind="stable").argsort(axis=0)

    def explained(bins: Array) -> float:
        """Give the sum of squares that the mean residual of each bin explains."""
        sums = np.bincount(bins, residuals)
        return float((sums**2 / np.maximum(np.bincount(bins), 1)).sum())

    fine_bins = ranks * int(np.clip(m // 8, 2, 24)) // m
    best_first = sorted(range(n), key=lambda j: -explained(fine_bins[:, j]))
    if n == 2:
        return [best_first[:1]]

    quartiles = ranks * 4 // m
    pairs = combinations(best_first[:MOST_PAIRED], 2)
    pair = max(pairs, key=lambda ij: explained(4 * quartiles[:, ij[0]] + quartiles[:, ij[1]]))
    subsets = [best_first[:1], list(pair)]
    few = sorted({*best_first[:2], *pair})
    if 2 < len(few) < n:
        subsets.append(few)
    return subsets
