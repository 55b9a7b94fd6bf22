"""Examples for linear classifiers."""

from numpy.random import Generator

from mlviz.data.dataset import Dataset
from mlviz.data.sets.generated import TWO
from mlviz.data.source import Source


def exam(rng: Generator, size: int, noise: float) -> Dataset:
    """Generate passes and fails in an exam.

    Away from the origin, so that a boundary that starts there has some way to travel.
    """
    X = rng.uniform(0, [4, 3.5], (size, 2))
    score = X @ [1, 0.9] - 3.5 + 2 * noise * rng.standard_normal(size)
    names = ("revision (days)", "practice (days)")
    return Dataset.of(X, score > 0, names, "result", ("failed", "passed"))


def six_in_a_row() -> Dataset:
    """Make six examples of one feature, three of each class."""
    return Dataset.of([1, 2, 3, 4, 5, 6], [0, 0, 0, 1, 1, 1], classes=TWO)


def stray_negative() -> Dataset:
    """Make nine examples of one feature, with a negative far beyond the positives."""
    return Dataset.of([-4, -3, -2, -1, 1, 2, 3, 4, 20], [0, 0, 0, 1, 0, 1, 1, 1, 0], classes=TWO)


def three_pairs() -> Dataset:
    """Make three classes on which one-vs-one has a tie.

    Each class beats one of the others round the origin, so one-vs-one ties there.
    """
    X = [(-1, -2), (5, -2), (2.2, 0.1), (-0.8, 5.3), (-1.2, 1.9), (-4.2, -3.3)]
    return Dataset.of(X, [0, 0, 1, 1, 2, 2], classes=("A", "B", "C"))


SETS = {
    "exam": Source("Exam results", "classes", exam),
    "six-in-a-row": Source("Six in a row", "classes", six_in_a_row),
    "stray-negative": Source("One stray negative", "classes", stray_negative),
    "three-pairs": Source("Three pairs", "classes", three_pairs),
}
