"""Choosing an SVM's support vectors where several choices give the very same f(x).

That happens when more points are on the margin than it takes to hold it. A solver then ends at
whichever choice its route leads to. Here one choice is made from f alone: the weight goes to the
points nearest the middle. That is a linear programme, and its answer has no spare support vector.
"""

from dataclasses import replace

import numpy as np

from mlviz.learn.kernels import Kernel, linear
from mlviz.learn.numerics.kernels import Gram, factor, weighted_sum
from mlviz.learn.numerics.svm import Solution
from mlviz.learn.run import Array, Tick, quietly

ON_MARGIN = 1e-5  # how near to 1 a point's y·f(x) must be
DEPENDENT = 1e-11  # of K's diagonal: a row explained this well by others adds nothing
NEGLIGIBLE = 1e-7  # a weight this small, beside the largest and in its effect on f, is rounding
MOST_HELD = 2500  # points on the margin for which all of K is made
MOST_WORK = 2e9  # of looking for the rows that span the others


def settle(
    kernel: Kernel, X: Array, y: Array, C: float, optimum: Solution, tick: Tick = quietly
) -> tuple[Solution, int]:
    """Return the optimum with the chosen weights, and how many on the margin have none."""
    beta = optimum.weights(len(y))
    scores = weighted_sum(kernel, X, X[optimum.support], optimum.beta, tick) + optimum.bias
    near = np.flatnonzero(abs(y * scores - 1) < ON_MARGIN)
    if len(near) > 1:
        beta[near] = _chosen(kernel, X[near], y[near], C, beta[near], tick)
    small = np.flatnonzero((beta != 0) & (abs(beta) < NEGLIGIBLE * abs(beta).max()))
    if len(small):
        effects = abs(beta[small]) * Gram(kernel, X).diagonal().max()
        beta[small[effects < 100 * NEGLIGIBLE]] = 0
    support = np.flatnonzero(beta)
    spare = int(np.count_nonzero(beta[near] == 0))
    return replace(optimum, support=support, beta=beta[support]), spare


def _chosen(kernel: Kernel, X: Array, y: Array, C: float, beta: Array, tick: Tick) -> Array:
    """Choose weights for these examples with the same Σβφ(x) and the same Σβ."""
    m = len(y)
    K = kernel(X, X) if m <= MOST_HELD else Gram(kernel, X)
    size = K.diagonal().max() or 1.0
    if not isinstance(K, Gram) and _independent(K + size, size):
        return beta
    G, _, left = factor(K, DEPENDENT * size, min(m, int(np.sqrt(MOST_WORK / m))), tick)
    if left > DEPENDENT * size:
        return beta
    G = np.column_stack([G / np.sqrt(size), np.ones(m)])
    basis = factor(Gram(linear, G), DEPENDENT, G.shape[1], tick)
    table = np.linalg.solve(basis.G[basis.rows].T, basis.G.T)
    # An irregular trace of the row number decides between points as near the middle as each other.
    prices = ((G - G.mean(axis=0)) ** 2).sum(axis=1) + 1e-6 * np.sqrt(np.arange(m) / m)
    low = np.minimum(0, C * y)
    high = np.maximum(0, C * y)
    chosen = _cheapest(table, np.array(basis.rows), beta, prices * y, low, high, tick)
    same = abs(G @ ((chosen - beta) @ G)).max() * size < ON_MARGIN
    return chosen if same else beta


def _independent(K: Array, size: float) -> bool:
    try:
        return bool(np.linalg.cholesky(K).diagonal().min() ** 2 > 1e3 * DEPENDENT * size)
    except np.linalg.LinAlgError:
        return False


def _cheapest(
    table: Array, basis: Array, beta: Array, prices: Array, low: Array, high: Array, tick: Tick
) -> Array:
    """Find the cheapest weights within bounds that keep `table @ beta`, by the dual simplex.

    `table` gives each point as a mixture of those in `basis`.
    """
    involved = np.count_nonzero(abs(table) > 1e-9, axis=1) > 1
    fixed = basis[~involved]
    table = table[involved]
    basis = basis[involved]
    gains = prices - prices[basis] @ table
    chosen = np.where(gains < 0, high, low)
    tolerance = 1e-10 * abs(beta).max()
    chosen[fixed] = beta[fixed]
    for _ in range(10 * len(basis) + 50):
        chosen[basis] += table @ (beta - chosen)
        excess = chosen[basis] - chosen[basis].clip(low[basis], high[basis])
        if not abs(excess).max(initial=0) > tolerance:
            break
        worst = abs(excess).argmax()
        row = table[worst]
        other_bound = np.where(chosen == low, high, low)
        relief = np.where(abs(row) > 1e-9, np.sign(excess[worst]) * row * (other_bound - chosen), 0)
        relief[basis] = 0
        queue = np.flatnonzero(relief > 0)
        if not len(queue):
            break
        queue = queue[np.argsort(abs(gains[queue] / row[queue]), kind="stable")]
        count = min(int(relief[queue].cumsum().searchsorted(abs(excess[worst]))), len(queue) - 1)
        flipped = queue[:count]
        entering = queue[count]
        leaving = basis[worst]
        chosen[flipped] = other_bound[flipped]
        chosen[leaving] = high[leaving] if excess[worst] > 0 else low[leaving]
        row = row / row[entering]
        gains -= gains[entering] * row
        table -= np.outer(table[:, entering], row)
        table[worst] = row
        basis[worst] = entering
        tick(1.0)
    return np.asarray(chosen.clip(low, high))
