"""Running the methods on a cost, and recording how they fared."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import SettingError
from mlviz.learn.run import Array, Run
from mlviz.models.contract import Fit
from mlviz.models.logistic import Logistic
from mlviz.models.metrics import half_mse
from mlviz.models.objective import Cost
from mlviz.models.optimiser import Optimiser
from mlviz.models.polynomials import Polynomials
from mlviz.models.ridge import Ridge
from mlviz.models.sigmoid import Sigmoid, class_probabilities
from mlviz.models.terms import Terms
from mlviz.models.training import afford
from mlviz.progress import in_turn
from mlviz.scenes.drawing.scene import theta_columns
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.settings import Settings, in_front, methods_of, uses_data
from mlviz.words import say

MOST_REMEMBERED = 1000  # steps


def optimiser_of(s: Settings, method: str) -> Optimiser:
    """Make one method's optimiser, with its hyperparameters from the settings."""
    alpha = s.adam_alpha if method == "adam" else s.alpha
    return Optimiser(method, alpha, s.steps, s.c2_cg if method == "cg" else s.c2)


def run_all(s: Settings, J: Cost) -> dict[str, Run]:
    """Run each method of the view."""
    methods = methods_of(s)
    if not methods:
        raise SettingError("methods", say("methods is empty. Choose at least one method."))
    optimisers = [optimiser_of(s, method) for method in methods]
    work = sum(optimiser.work(J) for optimiser in optimisers)
    afford(work, say("Take fewer steps, or choose fewer methods."))

    def run(optimiser: Optimiser) -> Run:
        if uses_data(s) or J.found or s.steps > MOST_REMEMBERED:
            return optimiser.run(J)
        if optimiser.searches:
            optimiser = replace(optimiser, alpha=0)  # which it ignores
        surface = Settings.model_construct(surface=s.surface, ratio=s.ratio, start=s.start)
        return _remembered(optimiser, surface)

    return dict(zip(methods, in_turn(optimisers, run), strict=True))


@lru_cache(maxsize=64)
def _remembered(optimiser: Optimiser, surface: Settings) -> Run:
    """Run on a test function, where a slider then repeats only the methods that it changes."""
    return optimiser.run(cost_of(surface, Dataset.of([], [])))


def outcome(J: Cost, run: Run) -> dict[str, Any]:
    """Return what `result` says of a run."""
    result = {
        "theta": J.scaler.to_own_units(run.thetas[-1]),
        "cost": float(run.costs[-1]),
        "steps": run.steps,
        "stop": run.stop,
        "evaluations": int(run.evaluations[-1]),
    }
    if J.heldout:
        result["heldout_cost"] = float(J.heldout(run.thetas[-1])[0])
    return result


def fit_of(s: Settings, J: Cost, run: Run) -> Fit[Any] | None:
    """Return the model that a run trained, if its cost is one of predicting the data's y."""
    if J.data is None:
        return None
    train = J.data.train
    steps = np.arange(run.steps + 1)
    terms = Terms(train.n, 1, J.scaler)
    centre = np.zeros(train.n)
    if s.surface == "linear":
        ridge = Ridge(lam=s.lam, scale=s.scale, optimizer=in_front(s), steps=s.steps)
        lines = Polynomials.of(terms, centre, run.thetas)
        return Fit(ridge, train, lines, steps, run.costs, run.stop, loss=half_mse)
    model = Logistic(lam=s.lam, scale=s.scale, optimizer=in_front(s), steps=s.steps)
    learned = Sigmoid(terms, run.thetas, centre)
    return Fit(model, train, learned, steps, run.costs, run.stop, probability=class_probabilities)


def history_of(J: Cost, runs: Mapping[str, Run]) -> dict[str, Array]:
    """Return the columns of every run by step. A run that ends early keeps its last values."""
    steps = np.arange(max(run.steps for run in runs.values()) + 1)
    history = {"step": steps}
    for method, run in runs.items():
        columns = {"cost": run.costs, "evaluations": run.evaluations}
        columns |= theta_columns(J.scaler.to_own_units(run.thetas))
        prefix = f"{method}_" if len(runs) > 1 else ""
        rows = np.minimum(steps, run.steps)
        history |= {prefix + name: column[rows] for name, column in columns.items()}
    return history
