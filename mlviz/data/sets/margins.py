"""Small examples for margins and kernels."""

from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.data.sets import real
from mlviz.data.sets.generated import TWO
from mlviz.data.source import Source


def outlier() -> Dataset:
    """Make two tidy groups four apart, and one positive that stands among the negatives."""
    negatives = [(1, 1), (1, 2), (1, 3), (0, 2)]
    positives = [(5, 1), (5, 2), (5, 3), (6, 2), (1.5, 2)]
    return Dataset.of(negatives + positives, [0] * 4 + [1] * 5, classes=TWO)


def zero_one_two() -> Dataset:
    """Make three examples of one feature, few enough for an SVM by hand."""
    return Dataset.of([0, 1, 2], [0, 0, 1], classes=TWO)


def three_or_eight() -> Dataset:
    """Take the handwritten threes and eights."""
    pair = two_of(real.measurements("digits"), positive="8", negative="3")
    return Dataset.of(pair.X, pair.y, pair.features, pair.target, pair.classes)


SETS = {
    "outlier": Source("One outlier", "classes", outlier),
    "zero-one-two": Source("The points 0, 1, 2", "classes", zero_one_two),
    "three-or-eight": Source(
        "Handwritten 3s and 8s", "classes", three_or_eight, real.SETS["digits"].credit
    ),
}
