"""The settings of the compare page."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

from mlviz.models.catalogue import MODELS
from mlviz.settings.along import axes_setting
from mlviz.settings.common import (
    PageSettings,
    learning_rate,
    penalty,
    polynomial_degree,
    step_count,
)
from mlviz.settings.controls import choice, evenly, integer, number
from mlviz.settings.kernels import kernel_width, slack_price
from mlviz.words import later

MOST_LAYERS, MOST_UNITS, MOST_STEPS = 6, 128, 50_000
SYMBOLS = {
    "c": "C",
    "sigma": "σ",
    "lam": "λ",
    "alpha": "α",
    "degree": later("degree"),
    "width": later("width"),
    "depth": later("depth"),
    "steps": later("steps"),
}
COUNTED = ("degree", "width", "depth")  # a sweep of these always starts from 1
SIDE_BY_SIDE = [key for key, entry in MODELS.items() if entry.side_by_side]


def axes_of(s: "Settings") -> tuple[str, str]:
    """The two settings that the sweep varies: across, then up."""
    chosen = {"logistic": s.logistic_axes, "network": s.network_axes}.get(s.model)
    across, up = chosen.split(",") if chosen else MODELS[s.model].knobs[:2]
    return across, up


def _matters(knob: str) -> Callable[["Settings"], bool]:
    def when(s: "Settings") -> bool:
        if s.view == "sweep":
            return knob in MODELS[s.model].knobs and not (knob in COUNTED and knob in axes_of(s))
        return s.view == "models" or knob in (*MODELS[s.model].knobs, *MODELS["logistic"].knobs)

    return when


def _pairs(model: str, label: str) -> Any:
    both = combinations(MODELS[model].knobs, 2)
    pairs = {f"{a},{b}": f"{SYMBOLS[a]}, {SYMBOLS[b]}" for a, b in both}
    return choice(next(iter(pairs)), label, pairs, when=lambda s: s.model == model)


class Settings(PageSettings):
    sigma: float = kernel_width(
        help="For the Gaussian SVM. A sweep is centred on it.", when=_matters("sigma")
    )
    c: float = slack_price(help="For the SVMs. A sweep is centred on it.", when=_matters("c"))
    degree: int = polynomial_degree(
        1, help="Of logistic regression's features.", when=_matters("degree")
    )
    lam: float = penalty(
        0,
        help="For logistic regression and the network. A sweep is centred on it.",
        when=_matters("lam"),
    )
    alpha: float = learning_rate(
        0.03, help="For the network. A sweep is centred on it.", when=_matters("alpha")
    )
    steps: int = step_count(
        300,
        MOST_STEPS,
        help="The most for any model but an SVM. A sweep ends here.",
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
    model: str = choice(
        "gaussian", "Model", {key: e.name for key, e in MODELS.items() if len(e.knobs) > 1}
    )
    logistic_axes: str = _pairs("logistic", "Logistic settings swept")
    network_axes: str = _pairs("network", "Network settings swept")
    grid: int = integer(5, "Values of each", 2, 8, help="The sweep tries every pair of them.")
    folds: int = integer(
        3, "Folds", 2, 10, help="Each fold is scored by a model fitted to all the others."
    )
    holdout: float = number(
        0.3,
        "Validation share",
        0,
        0.9,
        evenly(0.1, 0.5, 0.05),
        help="The share of rows that no model trains on: for validation, or a sweep's test.",
    )
    shown: str = choice(
        "best",
        "Model drawn",
        {"best": "The best"} | {key: MODELS[key].name for key in SIDE_BY_SIDE},
        help="A click on a model's bar chooses it too.",
    )
    axes: str = axes_setting()
