"""One module a page: its Settings, its presets, and how a run becomes a Scene."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mlviz.settings.topic import Topic

CHAPTERS = {
    "Regression": {
        "gradient-descent": "Gradient descent",
        "linear-regression": "Linear regression",
        "optimizers": "Optimisers",
        "regularization": "Regularisation",
    },
    "Classification": {
        "perceptron": "Perceptron",
        "logistic-regression": "Logistic regression",
        "multiclass": "Many classes",
    },
    "Networks": {"neural-network": "Neural network", "backpropagation": "Backpropagation"},
    "Margins": {"svm": "Support vector machine", "kernels": "Kernels"},
    "Diagnosis": {
        "bias-variance": "Bias and variance",
        "precision-recall": "Precision and recall",
        "compare": "Compare models",
    },
}
TITLES = {name: title for pages in CHAPTERS.values() for name, title in pages.items()}


def module_name(page: str) -> str:
    return page.replace("-", "_")


def topic_named(page: str) -> Topic[Any]:
    """A page's Topic, imported on first use."""
    topic: Topic[Any] = import_module(f"{__name__}.{module_name(page)}").TOPIC
    return topic
