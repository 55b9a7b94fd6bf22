"""One module a page: its Settings, its presets, and how a run becomes a Scene."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlviz.errors import InputError
from mlviz.words import say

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
    "Neighbours and trees": {
        "nearest-neighbors": "Nearest neighbours",
        "decision-tree": "Decision tree",
        "boosting": "Boosting",
    },
    "Unsupervised": {
        "k-means": "k-means clustering",
        "pca": "Principal components",
        "anomaly-detection": "Anomaly detection",
    },
    "Learning theory": {"generalization": "Generalisation"},
}
TITLES = {name: title for pages in CHAPTERS.values() for name, title in pages.items()}


@dataclass(frozen=True)
class OwnPage:
    """A page that a user made."""

    topic: Topic[Any]
    file: Path | None = None  # whose import makes it; None for a notebook's or an estimator's
    explanations: Mapping[str, Path] = field(default_factory=dict)  # by language; "" is for any
    is_estimator: bool = False


_added: dict[str, OwnPage] = {}


def module_name(page: str) -> str:
    """Return the name of a page's package."""
    return page.replace("-", "_")


def topic_named(page: str) -> Topic[Any]:
    """Return a page's Topic. A built-in one is imported on first use."""
    if page in _added:
        return _added[page].topic
    topic: Topic[Any] = import_module(f"{__name__}.{module_name(page)}").TOPIC
    return topic


def has_page(page: str) -> bool:
    """Say whether a link may name this page."""
    return page in TITLES or page in _added


def title_of(topic: Topic[Any]) -> str:
    """Return a page's title, in the language in use."""
    return say(topic.title or TITLES[topic.name])


def own_pages() -> Mapping[str, OwnPage]:
    """Return the pages that users have made in this program, by name."""
    return _added


def add_page(page: OwnPage) -> None:
    """Let links name a user's own page. A later one of the same name replaces it."""
    name = page.topic.name
    if name in TITLES or name in ("mlviz", "home", "course", "pictures", "runtime", "thumbnails"):
        raise InputError(say("“{page}” is a built-in page. Choose another name.", page=name))
    _added[name] = page
