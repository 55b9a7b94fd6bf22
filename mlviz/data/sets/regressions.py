"""Data for regression on several features, and for its penalty."""

import numpy as np
from numpy.random import Generator

from mlviz.data.dataset import Dataset
from mlviz.data.source import Source


def flats(rng: Generator, size: int, noise: float) -> Dataset:
    """Generate prices of flats from several features."""
    area = rng.uniform(30, 150, size)
    rooms = np.maximum(1, np.round(area / 30 + rng.normal(0, 0.8, size)))
    age = rng.integers(0, 80, size)
    distance = rng.uniform(0.5, 15, size)
    X = np.c_[area, rooms, age, distance, rng.integers(0, 12, size)]
    price = 150 + X @ [2, 12, -0.8, -7, 3] + 60 * noise * rng.standard_normal(size)
    names = ("area (m²)", "rooms", "age (years)", "distance (km)", "floor")
    return Dataset.of(X, price, names, "price (thousands)")


def related(rng: Generator, size: int, noise: float) -> Dataset:
    """Generate a linear target from two correlated features."""
    X = rng.normal(size=(size, 2)) @ np.array([[1, -0.5], [0, 0.85]])
    return Dataset.of(X, 1 + X @ [3, 1] + 2 * noise * rng.standard_normal(size))


def five_rows() -> Dataset:
    """Make five examples of two features, for working by hand.

    The best plane is y = 1 + 3x₁ + 2x₂, with residuals 1, −1, 0, −1, 1.
    """
    return Dataset.of([[-1, 0], [0, -1], [1, 1], [1, 3], [2, 2]], [-1, -2, 6, 9, 12])


def six_points() -> Dataset:
    """Make six examples of one feature, which a polynomial of degree 5 fits exactly."""
    return Dataset.of([0, 0.6, 1.2, 1.8, 2.4, 3], [0.3, 2.5, 2.3, 2.5, 3.6, 3.1])


SETS = {
    "flats": Source("Flat prices, five features", "regression", flats),
    "related": Source("Two related features", "regression", related),
    "five-rows": Source("Five examples", "regression", five_rows),
    "six-points": Source("Six points", "regression", six_points),
}
