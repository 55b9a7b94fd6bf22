"""The nearest neighbours of many queries at once."""

import numpy as np

from mlviz.learn.run import Array, Tick, quietly

DISTANCES_AT_ONCE = 40_000  # they stay in the processor's cache
INDEX_BITS = 20  # enough to number a million examples
INDEX_MASK = (1 << INDEX_BITS) - 1


def nearest_to_each(X: Array, queries: Array, k: int, tick: Tick = quietly) -> Array:
    """Return the indices of each query's k nearest examples, the nearest first: (queries, k).

    Distances that agree to about ten digits count as equal, and then the earlier example is first.
    """
    columns = np.ascontiguousarray(X.T)
    at_once = max(1, DISTANCES_AT_ONCE // len(X))
    neighbours = np.empty((len(queries), k), dtype=np.int32)
    for first in range(0, len(queries), at_once):
        tick(first / len(queries))
        some = queries[first : first + at_once]
        neighbours[first : first + at_once] = _smallest(_squared_distances(columns, some), k)
    return neighbours


def _squared_distances(columns: Array, queries: Array) -> Array:
    total = np.zeros((len(queries), columns.shape[1]))
    for j, column in enumerate(columns):
        difference = column - queries[:, j, None]
        difference *= difference
        total += difference
    return total


def _smallest(squares: Array, k: int) -> Array:
    """Return where the k smallest of each row are, in order. `squares` is overwritten.

    Positive floats sort as their bits do. With each one's index in place of its last bits, a plain
    sort finds the indices and breaks the ties, several times as fast as a stable argsort.
    """
    keys = squares.view(np.int64)
    keys += INDEX_MASK // 2
    keys &= ~INDEX_MASK
    keys |= np.arange(keys.shape[1])
    if 2 * k < keys.shape[1]:
        keys.partition(k - 1, axis=1)
        keys = keys[:, :k]
    keys.sort(axis=1)
    return np.asarray(keys[:, :k] & INDEX_MASK)
