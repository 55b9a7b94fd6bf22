"""Running the methods on a cost, and recording how they fared."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.errors import SettingError
from mlviz.learn.optimizers import Problem, minimise
from mlviz.learn.run import Array, Objective, Run
from mlviz.models.contract import Fit
from mlviz.models.logistic import Logistic
from mlviz.models.polynomials import Polynomials
from mlviz.models.ridge import Ridge
from mlviz.models.sigmoid import Sigmoid, chances
from mlviz.models.terms import Terms
from mlviz.models.training import afford
from mlviz.progress import part
from mlviz.scenes.optimizers.cost import Cost
from mlviz.scenes.optimizers.settings import Settings, leader, runners
from mlviz.words import later, say, say_count

STATES = {
    "converged": later("converged"),
    "diverged": later("diverged"),
    "max-steps": later("unfinished"),
    "stuck": later("stuck"),
}


def work(J: Cost, evaluations: float) -> float:
    """Each evaluation has a fixed price, and one for each row."""
    return evaluations * ((J.rows + 1000) * (len(J.start) + 30) + J.price)


def problem_of(s: Settings, J: Cost, method: str) -> Problem:
    alpha = s.adam_alpha if method == "adam" else s.alpha
    f = _fenced(J) if J.found else J.f
    return Problem(f, alpha, J.hessian, s.c2_cg if method == "cg" else s.c2)


def _fenced(J: Cost) -> Objective:
    """A formula, with a slope of 0 far off its map, so that a run that falls for ever ends.

    At a kink a line search can take any number of trials, so the work is counted as it is done.
    """
    calls = 0

    def f(theta: Array) -> tuple[float, Array]:
        nonlocal calls
        calls += 1
        if calls % 1024 == 0:
            afford(calls * (J.price + 1e4), say("Take fewer steps."))
        cost, gradient = J.f(theta)
        return cost, 0 * theta if J.ran_away(theta) else gradient

    return f


def run_all(s: Settings, J: Cost) -> dict[str, Run]:
    methods = runners(s)
    if not methods:
        raise SettingError("methods", say("methods is empty. Choose at least one runner."))
    afford(work(J, s.steps * len(methods)), say("Take fewer steps, or choose fewer runners."))
    runs = {}
    for index, method in enumerate(methods):
        problem = problem_of(s, J, method)
        run = minimise(problem, J.start, method, s.steps, tick=part(index, len(methods)))
        runs[method] = replace(run, stop="diverged") if J.ran_away(run.thetas[-1]) else run
    return runs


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


def ending(run: Run) -> str:
    n = run.steps
    return {
        "converged": say_count("Converged after {n:,} step.", "Converged after {n:,} steps.", n),
        "diverged": say_count("Diverged after {n:,} step.", "Diverged after {n:,} steps.", n),
        "max-steps": say_count("Stopped after {n:,} step.", "Stopped after {n:,} steps.", n),
        "stuck": say_count("Stuck after {n:,} step.", "Stuck after {n:,} steps.", n),
    }[state_of(run)]
