"""The settings of the compare page."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

from mlviz.models.sweeps.scoring import FOR_CLASSES
from mlviz.scenes.compare.catalogue import MODELS
from mlviz.settings.along import axes_setting
from mlviz.settings.common import (
    PageSettings,
    learning_rate,
    penalty,
    polynomial_degree,
    step_count,
)
from mlviz.settings.controls import by_ratio, choice, evenly, flag, integer, number
from mlviz.settings.kernels import kernel_width, slack_price
from mlviz.settings.sweeps import RANGES, fold_count, metric_choice
from mlviz.words import later

MOST_LAYERS = 6
MOST_UNITS = 128
MOST_STEPS = 50_000
SYMBOLS = {
    "c": "C",
    "sigma": "σ",
    "lam": "λ",
    "alpha": "α",
    "degree": later("degree"),
    "width": later("width"),
    "depth": later("depth"),
    "steps": later("steps"),
    "k": "k",
    "tree_depth": later("depth"),
    "rounds": later("rounds"),
}
COUNTED = ("degree", "width", "depth")  # a grid of these always starts from 1
SIDE_BY_SIDE = [key for key, entry in MODELS.items() if entry.side_by_side]


def axes_of(s: "Settings") -> tuple[str, str]:
    """Name the two hyperparameters of the grid search: across, and then up."""
    if s.model == "logistic":
        names = s.logistic_axes.split(",")
    elif s.model == "network":
        names = s.network_axes.split(",")
    else:
        names = list(MODELS[s.model].hyperparameters)
    return names[0], names[1]


def compared(s: "Settings") -> list[str]:
    """Name the models that stand side by side."""
    return [
        key for key in SIDE_BY_SIDE if s.with_trees or key == s.shown or not MODELS[key].optional
    ]


def _matters(name: str) -> Callable[["Settings"], bool]:
    """Make the test of whether a hyperparameter shapes the picture."""

    def matters(s: "Settings") -> bool:
        if s.view == "models":
            return name in s.swept or any(
                name in MODELS[key].hyperparameters for key in compared(s)
            )
        of_the_model = name in MODELS[s.model].hyperparameters
        if s.view == "helps":
            return of_the_model or name in MODELS["logistic"].hyperparameters
        if name not in axes_of(s):
            return of_the_model
        is_typed = getattr(s, RANGES[axes_of(s).index(name)])
        return name not in COUNTED and not is_typed

    return matters


def _pairs(model: str, label: str) -> Any:
    """Declare the choice of two of a model's hyperparameters."""
    pairs = combinations(MODELS[model].hyperparameters, 2)
    options = {f"{a},{b}": f"{SYMBOLS[a]}, {SYMBOLS[b]}" for a, b in pairs}
    return choice(next(iter(options)), label, options, when=lambda s: s.model == model)


class Settings(PageSettings):
    sigma: float = kernel_width(
        help="For the Gaussian SVM. The grid search is centred on it.", when=_matters("sigma")
    )
    c: float = slack_price(
        help="For the SVMs. The grid search is centred on it.", when=_matters("c")
    )
    degree: int = polynomial_degree(
        1, help="Of logistic regression's features.", when=_matters("degree")
    )
    lam: float = penalty(
        0,
        help="For logistic regression and the network. The grid search is centred on it.",
        when=_matters("lam"),
    )
    alpha: float = learning_rate(
        0.03, help="For the network. The grid search is centred on it.", when=_matters("alpha")
    )
    steps: int = step_count(
        300,
        MOST_STEPS,
        help="The most for any model but an SVM. The grid search ends here.",
        when=_matters("steps"),
    )
    width: int = integer(
        8,
        "Network width",
        1,
        MOST_UNITS,
        [1, 2, 3, 4, 6, 8, 12, 16, 24, 32],
        help="Units in each hidden layer.",
        when=_matters("width"),
    )
    depth: int = integer(
        1, "Network depth", 1, MOST_LAYERS, help="Hidden layers.", when=_matters("depth")
    )
    with_trees: bool = flag(
        False, "Neighbours and trees too", help="Adds nearest neighbours, a tree and boosting."
    )
    k: int = integer(
        5, "Neighbours k", 1, 1000, range(1, 52), help="For nearest neighbours.", when=_matters("k")
    )
    tree_depth: int = integer(
        4,
        "Tree depth",
        1,
        100,
        range(1, 21),
        help="The most questions that the tree asks.",
        when=_matters("tree_depth"),
    )
    rounds: int = integer(
        30, "Rounds", 1, 5000, by_ratio(1, 1000), help="For boosting.", when=_matters("rounds")
    )
    model: str = choice(
        "gaussian",
        "Model",
        {key: entry.name for key, entry in MODELS.items() if len(entry.hyperparameters) > 1},
    )
    logistic_axes: str = _pairs("logistic", "Hyperparameters of logistic regression")
    network_axes: str = _pairs("network", "Hyperparameters of the network")
    grid: int = integer(
        5,
        "Values of each",
        2,
        8,
        help="The grid search tries every pair of them.",
        when=lambda s: not (s.first_range and s.second_range),
    )
    folds: int = fold_count(3)
    metric: str = metric_choice(FOR_CLASSES)
    holdout: float = number(
        0.3,
        "Validation share",
        0,
        0.9,
        evenly(0.1, 0.5, 0.05),
        help="The share of examples that no model trains on. A sweep keeps them as its test set.",
    )
    shown: str = choice(
        "best",
        "Model drawn",
        {"best": "The best"} | {key: MODELS[key].name for key in SIDE_BY_SIDE},
        help="A click on a model's bar chooses it too.",
    )
    axes: str = axes_setting()
