"""The settings of the compare page. A model's own are borrowed from its page."""

from copy import copy
from dataclasses import replace
from itertools import combinations
from typing import Any

from mlviz.scenes.logistic_regression.settings import Settings as Logistic
from mlviz.scenes.neural_network.settings import MOST_LAYERS, MOST_UNITS
from mlviz.scenes.neural_network.settings import Settings as Network
from mlviz.scenes.svm.settings import Settings as Svm
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import Control, choice, evenly, integer, number

NAMES = {
    "perceptron": "Perceptron",
    "logistic": "Logistic regression",
    "linear": "Linear SVM",
    "gaussian": "Gaussian SVM",
    "polynomial": "Polynomial SVM",
    "network": "Network",
}
KNOBS = {
    "perceptron": ("steps",),
    "logistic": ("degree", "lam", "steps"),
    "linear": ("c",),
    "gaussian": ("c", "sigma"),
    "polynomial": ("c", "degree"),
    "network": ("alpha", "width", "depth", "lam", "steps"),
}
SYMBOLS = {"c": "C", "sigma": "σ", "lam": "λ", "alpha": "α"}
COUNTED = ("degree", "width", "depth")  # a sweep of these always starts from 1


def symbol(knob: str) -> str:
    return SYMBOLS.get(knob, knob)


def axes_of(s: "Settings") -> tuple[str, str]:
    """The two settings that the sweep varies: across, then up."""
    chosen = {"logistic": s.logistic_axes, "network": s.network_axes}.get(s.model)
    across, up = chosen.split(",") if chosen else KNOBS[s.model]
    return across, up


def _matters(knob: str, s: "Settings") -> bool:
    if s.view != "sweep":
        return True
    return knob in KNOBS[s.model] and not (knob in COUNTED and knob in axes_of(s))


def _borrowed(page: type[PageSettings], knob: str, help: str) -> Any:
    """A setting with the range, stops and label that it has on a model's own page."""
    info = copy(page.model_fields[knob])
    info.metadata = [
        replace(item, help=help, when=lambda s: _matters(knob, s))
        if isinstance(item, Control)
        else item
        for item in info.metadata
    ]
    return info


def _pairs(model: str) -> Any:
    pairs = {f"{a},{b}": f"{symbol(a)} and {symbol(b)}" for a, b in combinations(KNOBS[model], 2)}
    label = f"{NAMES[model].split()[0]} settings swept"
    return choice(next(iter(pairs)), label, pairs, when=lambda s: s.model == model)


class Settings(PageSettings):
    sigma: float = _borrowed(Svm, "sigma", "For the Gaussian SVM. A sweep is centred on it.")
    c: float = _borrowed(Svm, "c", "For the SVMs. A sweep is centred on it.")
    degree: int = _borrowed(Logistic, "degree", "Of logistic regression's features.")
    lam: float = _borrowed(
        Logistic, "lam", "For logistic regression and the network. A sweep is centred on it."
    )
    alpha: float = _borrowed(Network, "alpha", "For the network. A sweep is centred on it.")
    steps: int = _borrowed(
        Network, "steps", "The most for any model but an SVM. A sweep ends here."
    )
    width: int = integer(
        8,
        "Network width",
        1,
        MOST_UNITS,
        [1, 2, 3, 4, 6, 8, 12, 16, 24, 32],
        help="Units in each hidden layer.",
        when=lambda s: _matters("width", s),
    )
    depth: int = integer(
        1,
        "Network depth",
        1,
        MOST_LAYERS,
        help="Hidden layers.",
        when=lambda s: _matters("depth", s),
    )
    model: str = choice(
        "gaussian", "Model", {key: name for key, name in NAMES.items() if len(KNOBS[key]) > 1}
    )
    logistic_axes: str = _pairs("logistic")
    network_axes: str = _pairs("network")
    grid: int = integer(5, "Values of each", 2, 8, help="The sweep tries every pair of them.")
    folds: int = integer(
        3, "Folds", 2, 10, help="Each fold is scored by a model fitted to all the others."
    )
    holdout: float = number(
        0.3,
        "Held out",
        0,
        0.9,
        evenly(0.1, 0.5, 0.05),
        help="The share of rows that no model trains on: for validation, or a sweep's test.",
    )
