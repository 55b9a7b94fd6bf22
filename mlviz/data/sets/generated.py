"""Seeded data with a size and a noise level."""

import numpy as np
from numpy.random import Generator

from mlviz.data.dataset import Dataset
from mlviz.data.source import Source

TWO = ("negative", "positive")


def line(rng: Generator, size: int, noise: float) -> Dataset:
    """Generate y = 2 + 1.5x, with noise."""
    x = rng.uniform(0, 4, size)
    return Dataset.of(x, 2 + 1.5 * x + 2 * noise * rng.standard_normal(size))


def curve(rng: Generator, size: int, noise: float) -> Dataset:
    """Generate y = sin(πx), with noise."""
    x = rng.uniform(-1, 1, size)
    return Dataset.of(x, np.sin(np.pi * x) + noise * rng.standard_normal(size))


def houses(rng: Generator, size: int, noise: float) -> Dataset:
    """Generate prices from area and rooms, two features of very different sizes."""
    area = rng.uniform(50, 250, size)
    rooms = rng.integers(1, 6, size)
    price = 40 + 1.8 * area + 22 * rooms + 80 * noise * rng.standard_normal(size)
    return Dataset.of(np.c_[area, rooms], price, ("area (m²)", "rooms"), "price (thousands)")


def blobs(rng: Generator, size: int, noise: float) -> Dataset:
    """Generate two round clouds, one for each class."""
    y = np.arange(size) % 2
    centres = np.array([[-1.0, -0.7], [1.0, 0.7]])
    return Dataset.of(
        centres[y] + (0.25 + 1.5 * noise) * rng.normal(size=(size, 2)), y, classes=TWO
    )


def xor(rng: Generator, size: int, noise: float) -> Dataset:
    """Generate four clouds, in which opposite corners share a class."""
    corners = np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]])[np.arange(size) % 4]
    X = corners * rng.uniform(0.2, 2, (size, 2)) + noise * rng.normal(size=(size, 2))
    return Dataset.of(X, corners[:, 0] != corners[:, 1], classes=TWO)


def circles(rng: Generator, size: int, noise: float) -> Dataset:
    """Generate one class in a ring round the other."""
    y = np.arange(size) % 2
    angle = rng.uniform(0, 2 * np.pi, size)
    radius = 2 - y + noise * rng.standard_normal(size)
    return Dataset.of(np.c_[radius * np.cos(angle), radius * np.sin(angle)], y, classes=TWO)


def moons(rng: Generator, size: int, noise: float) -> Dataset:
    """Generate two half circles that reach into each other."""
    y = np.arange(size) % 2
    angle = rng.uniform(0, np.pi, size)
    arc = np.c_[1.5 * np.cos(angle) - 0.75, 1.5 * np.sin(angle) - 0.375]
    return Dataset.of(
        arc * (1 - 2 * y)[:, None] + noise * rng.normal(size=(size, 2)), y, classes=TWO
    )


def spiral(rng: Generator, size: int, noise: float) -> Dataset:
    """Generate two arms that wind round each other."""
    y = np.arange(size) % 2
    along = np.sqrt(np.linspace(0.01, 1, size))  # evenly spaced along each arm
    angle = 3 * np.pi * along + np.pi * y
    arms = 3 * along[:, None] * np.c_[np.cos(angle), np.sin(angle)]
    X = arms + 0.4 * noise * rng.normal(size=(size, 2))
    return Dataset.of(X, y, classes=TWO).take(rng.permutation(size))


def credit(rng: Generator, size: int, noise: float) -> Dataset:
    """Generate decisions on loans from income and debt."""
    income = rng.uniform(20, 120, size)
    debt = rng.uniform(0, 60, size)
    score = (income - 25 - 1.5 * debt) / 40 + noise * rng.standard_normal(size)
    names = ("income (thousands)", "debt (thousands)")
    return Dataset.of(np.c_[income, debt], score > 0, names, "decision", ("declined", "granted"))


def separable(rng: Generator, size: int, margin: float, flip: float) -> Dataset:
    """Generate examples at least `margin` from a line, then swap a share `flip` of the labels."""
    y = np.arange(size) % 2
    across = (2 * y - 1) * (margin + rng.uniform(0, 1.5, size)) + 0.3
    along = rng.uniform(-2, 2, size)
    X = np.outer(across, [0.8, 0.6]) + np.outer(along, [-0.6, 0.8])
    order = rng.permutation(size)
    y[rng.permutation(size)[: round(flip * size)]] ^= 1
    return Dataset.of(X[order], y[order], classes=TWO)


def clusters(rng: Generator, size: int, noise: float, classes: int) -> Dataset:
    """Generate a round cloud for each class, evenly spaced on a circle."""
    y = np.arange(size) % classes
    angle = 2 * np.pi * y / classes + 0.4
    X = 2 * np.c_[np.cos(angle), np.sin(angle)] + (0.2 + noise) * rng.normal(size=(size, 2))
    return Dataset.of(X, y, classes=tuple("ABCDEF"[:classes]))


def skewed(rng: Generator, size: int, skew: float) -> Dataset:
    """Generate a share `skew` of positives, with the class means two deviations apart."""
    y = rng.permutation(size) < max(1, round(skew * size))
    return Dataset.of(rng.normal(size=(size, 2)) + np.sqrt(2) * y[:, None], y, classes=TWO)


SETS = {
    "line": Source("Line", "regression", line),
    "curve": Source("Curve", "regression", curve),
    "houses": Source("House prices", "regression", houses),
    "blobs": Source("Two blobs", "classes", blobs),
    "xor": Source("XOR", "classes", xor),
    "circles": Source("Circles", "classes", circles),
    "moons": Source("Moons", "classes", moons),
    "spiral": Source("Spiral", "classes", spiral),
    "credit": Source("Credit approval", "classes", credit),
    "separable": Source("Separable, with a margin", "classes", separable),
    "clusters": Source("Clusters, 2 to 6 classes", "classes", clusters),
    "skewed": Source("Rare positives", "classes", skewed),
}
