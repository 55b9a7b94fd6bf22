"""A target with two causes, among features that have nothing to do with it."""

from numpy.random import Generator

from mlviz.data.dataset import Dataset
from mlviz.data.source import Source


def decoys(rng: Generator, size: int, noise: float) -> Dataset:
    """Generate twelve features, of which only the second and the fifth affect y."""
    X = rng.uniform(-1, 1, (size, 12))
    return Dataset.of(X, X[:, 1] - 0.8 * X[:, 4] + noise * rng.normal(size=size))


SETS = {"decoys": Source("Two causes among twelve features", "regression", decoys)}
