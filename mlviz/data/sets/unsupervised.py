"""Data for principal components and for anomaly detection."""

import numpy as np
from numpy.random import Generator

from mlviz.data.dataset import Dataset
from mlviz.data.source import Source
from mlviz.learn.run import Array

STATES = ("normal", "anomaly")


def cloud(rng: Generator, size: int, noise: float) -> Dataset:
    """Make a long cloud that is tilted by 40°. Both of its columns are equally noisy."""
    tilt = np.radians(40)
    along = 1.5 * rng.normal(size=(size, 1)) * [np.cos(tilt), np.sin(tilt)]
    X = [5, 4] + along + (0.1 + 2 * noise) * rng.normal(size=(size, 2))
    return Dataset.of(X[:, 0], X[:, 1], ["x₁"], "x₂")


def servers(rng: Generator, size: int, skew: float) -> Dataset:
    """Make two independent measurements. An anomaly is far from the usual, in any direction."""
    is_anomaly = _anomalies(rng, size, skew)
    angle = rng.uniform(0, 2 * np.pi, size)
    far = rng.uniform(2.8, 5, (size, 1)) * np.column_stack([np.cos(angle), np.sin(angle)])
    deviations = np.where(is_anomaly[:, None], far, rng.normal(size=(size, 2)))
    X = [15, 12] + deviations * [1.4, 1]
    return Dataset.of(X, is_anomaly, ["latency", "throughput"], "state", STATES)


def engines(rng: Generator, size: int, skew: float) -> Dataset:
    """Make two measurements that rise together. In an anomaly each is usual, but not the pair."""
    is_anomaly = _anomalies(rng, size, skew)
    along = rng.normal(size=size)
    off_the_line = rng.choice([-1, 1], size) * rng.uniform(0.7, 1.2, size)
    across = np.where(is_anomaly, off_the_line, 0.17 * rng.normal(size=size))
    X = np.column_stack([8 + along + across, 6 + along - across])
    return Dataset.of(X, is_anomaly, ["heat", "vibration"], "state", STATES)


def _anomalies(rng: Generator, size: int, share: float) -> Array:
    return rng.permutation(size) < max(1, round(share * size))


SETS = {
    "cloud": Source("A tilted cloud", "regression", cloud),
    "servers": Source("Failing servers", "classes", servers),
    "engines": Source("Faulty engines", "classes", engines),
}
