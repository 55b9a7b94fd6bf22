"""Posing and solving the regression that the settings ask for."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz import progress
from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array, Run, Tick
from mlviz.player.scene import Fix, Notice
from mlviz.scenes.fitting import landscape
from mlviz.scenes.fitting.fits import doubt_notice
from mlviz.scenes.fitting.rates import overshoot_notice, rate_for
from mlviz.scenes.fitting.regression import Regression
from mlviz.scenes.fitting.terms import Terms
from mlviz.scenes.linear_regression.settings import Settings

THIN = 1000  # the condition number past which a cost is called a thin valley


def columns_of(s: Settings, n: int) -> list[int]:
    """The features that the model sees, the first one twice if it is duplicated."""
    return [0] * s.duplicate + list(range(n))


def widened(s: Settings, data: Dataset) -> Dataset:
    kept = columns_of(s, data.n)
    names = tuple(data.features[j] for j in kept)
    return replace(data, X=data.X[:, kept], features=names, extent=data.extent[[*kept, -1]])


def pose(s: Settings, data: Dataset, scale: bool) -> Regression:
    data = widened(s, data)
    terms = Terms.of(data, s.degree, scale)
    return Regression.of(terms, data.train, s.lam, terms.degrees > 0, s.start)


def descend(s: Settings, problem: Regression, tick: Tick = progress.tick) -> Run:
    alpha = rate_for(problem.land, s.optimizer, s.alpha)
    return problem.land.descend(s.optimizer, alpha, s.steps, tick)


def jump(problem: Regression) -> Run:
    """The normal equation, as a run of one step."""
    land = problem.land
    (cost, slope), flat = land.bowl(land.start), land.bowl(land.optimum)[1]
    thetas, costs = np.array([land.start, land.optimum]), np.array([cost, land.least])
    return Run(thetas, costs, np.array([slope, flat]), np.arange(2), "converged")


def solved(s: Settings, problem: Regression, tick: Tick = progress.tick) -> Run:
    return jump(problem) if s.solver == "normal" else descend(s, problem, tick)


def result_of(s: Settings, problem: Regression, run: Run) -> dict[str, Any]:
    exact = {"optimum": problem.best.own[0], "condition": problem.condition}
    if s.solver == "normal":
        exact["theta"] = problem.best.own[0]
    return landscape.result_of(problem.land, run) | exact


def history_of(s: Settings, problem: Regression, run: Run) -> dict[str, Array]:
    history = landscape.history_of(problem.land, run)
    if s.solver == "normal":
        for j, value in enumerate(problem.best.own[0]):
            history[f"theta{j}"][-1] = value
    return history


def notice_of(s: Settings, problem: Regression, run: Run) -> Notice | None:
    land = problem.land
    thin = not s.scale and problem.condition > THIN and problem.doubt < 1
    standardise = [Fix("Standardise the features", {"scale": True, "alpha": 0})] * thin
    if run.stop == "diverged":
        return overshoot_notice(land, s.optimizer, s.alpha, *standardise)
    doubt = doubt_notice(problem.terms, problem.train, problem.doubt, s.lam, s.scale)
    short = run.costs[-1] - land.least > 0.1 * max(land.least, 1e-3 * run.costs[0])
    if doubt or not short or problem.condition < THIN or not land.y.any():
        return doubt
    solve = [Fix("Use the normal equation", {"solver": "normal"})] * (s.solver != "normal")
    text = "The cost is a long thin valley, and this run has ended well short of its bottom."
    return Notice(text, standardise + solve, alert=False)
