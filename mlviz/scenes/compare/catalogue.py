"""The two-class models that can be compared. A new one needs its own file, and a line here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mlviz.models import training
from mlviz.models.boosting import AdaBoost
from mlviz.models.contract import Model
from mlviz.models.logistic import Logistic
from mlviz.models.nearest_neighbours import NearestNeighbours
from mlviz.models.network import Network
from mlviz.models.perceptron import Perceptron
from mlviz.models.svm import SVM
from mlviz.models.tree import DecisionTree
from mlviz.words import later


@dataclass(frozen=True)
class Entry:
    name: str
    model: Model
    hyperparameters: tuple[str, ...] = ()  # the settings that it takes; a grid search needs two
    page: str = ""  # its own, if it has one
    picked_by: tuple[str, ...] = ()  # the fields of `model` that tell that page which one it is
    side_by_side: bool = True  # False: only in a grid search
    optional: bool = False  # it stands beside the others only when it is asked for

    def with_settings(self, values: Mapping[str, Any]) -> Model:
        """Return the model, with those of the values that it has a field for."""
        taken = {name: value for name, value in values.items() if hasattr(self.model, name)}
        model = training.changed(self.model, **taken)
        return model.quickest() if isinstance(model, Logistic) else model


MODELS = {
    "perceptron": Entry(
        later("Perceptron"),
        Perceptron("pocket", prove=False),
        ("steps",),
        "perceptron",
        ("algorithm",),
    ),
    "logistic": Entry(
        later("Logistic regression"),
        Logistic(optimizer="newton"),
        ("degree", "lam", "steps"),
        "logistic-regression",
        ("optimizer",),
    ),
    "linear": Entry(later("Linear SVM"), SVM("linear"), ("c",), "svm", ("kernel",)),
    "gaussian": Entry(later("Gaussian SVM"), SVM("gaussian"), ("c", "sigma"), "svm", ("kernel",)),
    "polynomial": Entry(
        later("Polynomial SVM"),
        SVM("polynomial"),
        ("c", "degree"),
        "svm",
        ("kernel",),
        side_by_side=False,
    ),
    "network": Entry(
        later("Neural network"),
        Network(diagnose=False),
        ("alpha", "width", "depth", "lam", "steps"),
        "neural-network",
        ("optimizer",),
    ),
    "neighbors": Entry(
        later("Nearest neighbours"), NearestNeighbours(), ("k",), "nearest-neighbors", optional=True
    ),
    "tree": Entry(
        later("Decision tree"), DecisionTree(), ("tree_depth",), "decision-tree", optional=True
    ),
    "boosting": Entry(later("Boosting"), AdaBoost(), ("rounds",), "boosting", optional=True),
}
