"""How each kind of model predicts one example, written out as a student would work it."""

from mlviz.scenes.workings import (
    anomaly,
    k_means,
    linear,
    multiclass,
    neighbours,
    network,
    pca,
    perceptron,
    svm,
    trees,
)
from mlviz.scenes.workings.dispatch import working

__all__ = [
    "anomaly",
    "k_means",
    "linear",
    "multiclass",
    "neighbours",
    "network",
    "pca",
    "perceptron",
    "svm",
    "trees",
    "working",
]
