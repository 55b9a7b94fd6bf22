"""How low an error can be reached on a table, found without the model that is being judged.

Several flexible models are tried: a plane, a quadratic, and bumps of several widths over all the
features or over the few that matter most. Each row is predicted from the other rows alone. The
best of them gives an upper bound on the noise.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from mlviz.learn.features import fit_scaler, polynomial
from mlviz.learn.run import Array, Tick, quietly

PENALTIES = 10.0 ** np.arange(-7, 2)  # relative to the mean curvature
BUMPS = 60
WIDTHS = {1: (0.06, 0.2, 0.7), 2: (0.3, 0.8)}  # by the number of features under the bumps
MOST_SQUARED, MOST_PAIRED = 16, 24  # features


def left_out_predictions(X: Array, y: Array, tick: Tick = quietly) -> Array:
    """For each row, what the best of the flexible models predicts from the other rows."""
    best = (y.sum() - y) / (len(y) - 1)  # the mean, until something beats it
    for terms in _candidates(fit_scaler(X)(X), y):
        tick(0)
        best = min(best, leave_one_out(terms, y), key=lambda said: ((said - y) ** 2).sum())
    return np.asarray(best)


def leave_one_out(terms: Array, y: Array) -> Array:
    """Ridge regression's prediction of each row from the others, at the best of several λ.

    No refit is needed: leaving row i out divides its residual by 1 − Hᵢᵢ, where h = Hy.
    """
    terms, centred = terms - terms.mean(axis=0), y - y.mean()
    curvatures, axes = np.linalg.eigh(terms.T @ terms)
    turned = terms @ axes
    inverses = 1 / (np.abs(curvatures)[:, None] + PENALTIES * (curvatures.mean() or 1))
    residuals = centred[:, None] - turned @ (inverses * (centred @ turned)[:, None])
    misses = residuals / np.maximum(1 - 1 / len(y) - turned**2 @ inverses, 1e-9)
    return np.asarray(y - misses[:, (misses**2).sum(axis=0).argmin()])


def _candidates(Z: Array, y: Array) -> Iterator[Array]:
    n = Z.shape[1]
    yield Z
    if n <= MOST_SQUARED:
        yield polynomial(Z, 2)
    subsets = [list(range(n))]
    if n > 1:
        subsets += _telling(Z, y - leave_one_out(Z, y))
    for subset in subsets:
        some = Z[:, subset]
        if len(subset) <= 4:
            yield polynomial(some, 5 if len(subset) < 3 else 3)
        centres = some[_spread(some)]
        apart = (some**2).sum(axis=1)[:, None] - 2 * some @ centres.T + (centres**2).sum(axis=1)
        for width in WIDTHS.get(len(subset), np.sqrt(len(subset)) * np.array([0.5, 1.2])):
            yield np.hstack([np.exp(-apart / (2 * width**2)), 0.3 * Z])


def _spread(Z: Array) -> list[int]:
    """Rows to centre the bumps on: each is the furthest from those before it."""
    chosen, nearest, squares = [0], np.full(len(Z), np.inf), (Z**2).sum(axis=1)
    for _ in range(min(BUMPS, len(Z)) - 1):
        nearest = np.minimum(nearest, squares - 2 * Z @ Z[chosen[-1]] + squares[chosen[-1]])
        chosen.append(int(nearest.argmax()))
    return chosen


def _telling(Z: Array, residuals: Array) -> list[list[int]]:
    """The feature, the pair, and the few features over which a plane's residuals differ most."""
    m, n = Z.shape
    ranks = Z.argsort(axis=0, kind="stable").argsort(axis=0)

    def explained(cells: Array) -> float:
        means = np.bincount(cells, residuals) ** 2 / np.maximum(np.bincount(cells), 1)
        return float(means.sum())

    bins = int(np.clip(m // 8, 2, 24))
    singles = sorted(range(n), key=lambda j: -explained(ranks[:, j] * bins // m))
    quarters = ranks * 4 // m
    pairs = sorted(
        combinations(singles[:MOST_PAIRED], 2),
        key=lambda pair: -explained(4 * quarters[:, pair[0]] + quarters[:, pair[1]]),
    )
    few = sorted({*singles[:2], *pairs[0]})
    return [singles[:1], list(pairs[0]), few][: 1 if n == 2 else 2 if len(few) in (2, n) else 3]
