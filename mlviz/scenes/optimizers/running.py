"""Running the methods on a cost, and recording how they fared."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import SettingError
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.learn.run import Array, Run
from mlviz.models.contract import Fit
from mlviz.models.logistic import Logistic
from mlviz.models.objective import Cost
from mlviz.models.optimiser import Optimiser
from mlviz.models.polynomials import Polynomials
from mlviz.models.ridge import Ridge
from mlviz.models.sigmoid import Sigmoid, chances
from mlviz.models.terms import Terms
from mlviz.models.training import afford
from mlviz.progress import in_turn
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.settings import Settings, leader, runners, uses_data
from mlviz.words import later, say

MOST_REMEMBERED = 1000  # steps
STATES = {
    "converged": later("converged"),
    "diverged": later("diverged"),
    "max-steps": later("unfinished"),
    "stuck": later("stuck"),
}


def optimiser_of(s: Settings, method: str) -> Optimiser:
    alpha = s.adam_alpha if method == "adam" else s.alpha
    return Optimiser(method, alpha, s.steps, s.c2_cg if method == "cg" else s.c2)


def run_all(s: Settings, J: Cost) -> dict[str, Run]:
    each = [optimiser_of(s, method) for method in runners(s)]
    if not each:
        raise SettingError("methods", say("methods is empty. Choose at least one runner."))
    afford(sum(one.work(J) for one in each), say("Take fewer steps, or choose fewer runners."))

    def run(one: Optimiser) -> Run:
        if uses_data(s) or J.found or s.steps > MOST_REMEMBERED:
            return one.run(J)
        surface = Settings.model_construct(surface=s.surface, ratio=s.ratio, start=s.start)
        return _remembered(one if one.method in FIXED_RATE else replace(one, alpha=0), surface)

    return dict(zip(runners(s), in_turn(each, run), strict=True))


@lru_cache(maxsize=64)
def _remembered(optimiser: Optimiser, surface: Settings) -> Run:
    """On a made-up surface, a slider runs again only the methods that it changes."""
    return optimiser.run(cost_of(surface, Dataset.of([], [])))


def outcome(J: Cost, run: Run) -> dict[str, Any]:
    held = {"heldout_cost": float(J.heldout(run.thetas[-1])[0])} if J.heldout else {}
    return {
        "theta": J.scaler.to_own_units(run.thetas[-1]),
        "cost": float(run.costs[-1]),
        "steps": run.steps,
        "stop": run.stop,
        "evaluations": int(run.evaluations[-1]),
        **held,
    }


def fit_of(s: Settings, J: Cost, run: Run) -> Fit[Any] | None:
    """A run on a cost of the data, as the model that it trained, if that predicts the data's y."""
    if J.data is None:
        return None
    train, steps = J.data.train, np.arange(run.steps + 1)
    terms, centre = Terms(train.n, 1, J.scaler), np.zeros(train.n)
    if s.surface == "linear":
        ridge = Ridge(lam=s.lam, scale=s.scale, optimizer=leader(s), steps=s.steps)
        lines = Polynomials.of(terms, centre, run.thetas)
        return Fit(ridge, train, lines, steps, run.costs, run.stop)
    model = Logistic(lam=s.lam, scale=s.scale, optimizer=leader(s), steps=s.steps)
    learned = Sigmoid(terms, run.thetas, centre, train.classes)
    return Fit(model, train, learned, steps, run.costs, run.stop, probability=chances)


def history_of(J: Cost, runs: Mapping[str, Run]) -> dict[str, Array]:
    """A run that ends early keeps its last values. With several runs, names say whose."""
    steps = np.arange(max(run.steps for run in runs.values()) + 1)
    history = {"step": steps}
    for method, run in runs.items():
        thetas = J.scaler.to_own_units(run.thetas).T
        columns = {"cost": run.costs, "evaluations": run.evaluations}
        columns |= {f"theta{j}": column for j, column in enumerate(thetas)}
        prefix, rows = f"{method}_" * (len(runs) > 1), np.minimum(steps, run.steps)
        history |= {prefix + name: column[rows] for name, column in columns.items()}
    return history


def state_of(run: Run) -> str:
    """How a run ended: a key of STATES."""
    return "stuck" if run.stalled else run.stop
