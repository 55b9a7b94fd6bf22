"""Examples small enough to check by hand."""

from mlviz.data.dataset import Dataset
from mlviz.data.source import Source


def three_points() -> Dataset:
    """Make three examples on the line y = 1 + 2x, for working by hand."""
    return Dataset.of([1, 2, 3], [3, 5, 7])


SETS = {"three-points": Source("Three points", "regression", three_points)}
