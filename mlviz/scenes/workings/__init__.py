"""How each kind of model predicts one example, written out as a student would work it."""

from mlviz.scenes.workings import linear, multiclass, network, perceptron, svm
from mlviz.scenes.workings.dispatch import working

__all__ = ["linear", "multiclass", "network", "perceptron", "svm", "working"]
