"""A target with a strong curved cause and a weaker straight one, which a model may leave out."""

import numpy as np
from numpy.random import Generator

from mlviz.data.dataset import Dataset
from mlviz.data.source import Source


def two_causes(rng: Generator, size: int, noise: float) -> Dataset:
    """Generate a target that curves with one feature, and rises gently with the other."""
    X = rng.uniform(-1, 1, (size, 2))
    return Dataset.of(X, np.sin(np.pi * X[:, 0]) + 0.4 * X[:, 1] + noise * rng.normal(size=size))


SETS = {"two-causes": Source("Curve with a second cause", "regression", two_causes)}
