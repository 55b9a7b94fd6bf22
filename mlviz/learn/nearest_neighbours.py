"""k-nearest neighbours: the k training examples nearest to a query vote on its class."""

import numpy as np

from mlviz.learn.run import Array


def distances(X: Array, query: Array) -> Array:
    """Return the Euclidean distance from the query to each example."""
    return np.asarray(np.sqrt(((X - query) ** 2).sum(axis=1)))


def nearest(X: Array, query: Array, k: int) -> Array:
    """Return the indices of the k nearest examples. Of two equally near, the earlier is first."""
    return np.argsort(distances(X, query), kind="stable")[:k]


def votes(labels: Array, K: int) -> Array:
    """Count the neighbours in each of the K classes."""
    return np.bincount(labels, minlength=K)


def classify(X: Array, y: Array, query: Array, k: int, K: int) -> int:
    """Return the class with the most votes. A tie goes to the first class."""
    neighbours = nearest(X, query, k)
    return int(votes(y[neighbours], K).argmax())
