"""A sweep of any model of the catalogue, over a grid that is centred on its settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import budgets, training
from mlviz.models.sweeps.folds import folds_of, has_own_validation_set
from mlviz.models.sweeps.grid import Grid
from mlviz.models.sweeps.search import Sweep, best_among_neighbours
from mlviz.player.scene import Changes, Fix, Scene
from mlviz.scenes.compare.rivals import Rival, need_validation_set
from mlviz.scenes.compare.settings import MOST_LAYERS, SYMBOLS, Settings, axes_of
from mlviz.scenes.sweeps.scene import Presentation, run_sweep, sweep_scene
from mlviz.scenes.sweeps.views import Plan
from mlviz.words import say
from mlviz.words.numbers import num

DECADES = {"c": 2, "sigma": 1, "lam": 3, "alpha": 1.5}  # on each side of the chosen value
WIDTHS = (1, 2, 4, 8, 16, 32, 3, 6)  # in the order that a finer grid takes them
FIRST_LAM = 0.001  # no ratio leads away from λ = 0, so that grid is 0 and then up from here
BRISK = 0.6 * training.MOST_WORK  # the usual work of a grid whose size is left to suit the data


def grid_search(s: Settings, data: Dataset, plan: Plan) -> Scene:
    """Cross-validate a model at every cell of a grid of hyperparameters."""
    if data.test is None:
        need_validation_set(data)
    look = Presentation(
        s.axes,
        title=Rival.of(s, s.model).name,
        opens=lambda cell: Rival.of(s, s.model, **cell).link(s, data) or {},
        beyond=partial(_beyond, plan),
    )
    folds = folds_of(data, s.folds, s.seed)
    grid = grid_of(s, plan.typed_or(partial(_values_of, s)))
    done = run_sweep(grid, data, folds, s.metric or "accuracy", look, best_among_neighbours)
    scene = sweep_scene(done, data, look)
    best = Rival.of(s, s.model, **scene.result["best"])
    result = {**scene.result, **_accuracies(done), "link": best.link(s, data)}
    result["scores"] = scene.result["validation"].mean(axis=2).T
    row_by_row = np.arange(len(done.scores.means)).reshape(done.scores.grid.shape).T.ravel()
    table = {**scene.history, "mean": done.scores.means}
    history = {name: np.asarray(column)[row_by_row] for name, column in table.items()}
    return replace(scene, result=result, history=history)


def grid_of(s: Settings, values: Mapping[str, Sequence[float]] | None = None) -> Grid:
    """Make the grid of these values, or of the usual ones, with the model of each cell."""
    values = values or {name: _values_of(s, name) for name in axes_of(s)}
    return Grid.of(values, lambda cell: Rival.of(s, s.model, **cell).model)


def suit_size(s: Settings, data: Dataset) -> Changes:
    """Take fewer values, and then fewer folds, where each fit is long."""
    train = data.train
    sizes = [(grid, s.folds) for grid in range(s.grid, 2, -1)] + [(min(s.grid, 3), 2), (2, 2)]
    for grid, k in sizes:
        training_sets = [train.take(slice(train.m - train.m // k))] * k
        if has_own_validation_set(data):
            training_sets = [train]
        models = grid_of(s.model_copy(update={"grid": grid})).models
        work = sum(budgets.usual_work(model, training_sets[0]) for model in models)
        if len(training_sets) * work <= BRISK:
            break
    chosen = {"grid": grid}
    if not has_own_validation_set(data):
        rarest = int(np.bincount(train.y).min())
        chosen["folds"] = max(min(k, rarest), 2)
    return {name: value for name, value in chosen.items() if value != getattr(s, name)}


def _values_of(s: Settings, name: str) -> list[float]:
    """Choose up to `grid` rising values for one side of the grid."""
    if name == "degree":
        return list(range(1, s.grid + 1))
    if name == "depth":
        return list(range(1, min(s.grid, MOST_LAYERS) + 1))
    if name == "width":
        return sorted(WIDTHS[: s.grid] if s.grid > 3 else (1, 16, 4)[: s.grid])
    if name == "steps":
        return sorted({round(steps) for steps in np.geomspace(1, s.steps, s.grid).tolist()})
    centre = getattr(s, name)
    if centre == 0:
        return [0.0, *(float(f"{FIRST_LAM}e{k}") for k in range(s.grid - 1))]
    low, high = _limits(name)
    values = set()
    for exponent in np.linspace(-DECADES[name], DECADES[name], s.grid):
        value = centre if abs(exponent) < 1e-9 else float(f"{centre * 10**exponent:.2g}")
        values.add(min(max(value, low), high))
    return sorted(values)


def _limits(name: str) -> tuple[float, float]:
    rules = Settings.model_fields[name].metadata
    low = next(rule.ge for rule in rules if hasattr(rule, "ge"))
    high = next(rule.le for rule in rules if hasattr(rule, "le"))
    return low, high


def _beyond(plan: Plan, name: str, tried: Sequence[float], best: float) -> Fix | None:
    """Offer to move a range that lies around its setting, and to extend any other."""
    if name not in DECADES or plan.typed(name):
        return plan.beyond(name, tried, best)
    if best in _limits(name):
        return None
    label = say("Centre on {name} = {value}", name=SYMBOLS[name], value=num(best))
    return Fix(label, {name: best})


def _accuracies(done: Sweep) -> dict[str, Any]:
    """Return the best model's accuracy and error on each set, as the other pages name them."""
    result = {"accuracy": 1 - done.final.error(done.final.train)}
    if done.scores.metric == "accuracy":
        result["validation_accuracy"] = float(done.scores.means[done.best])
        result["validation_error"] = 1 - result["validation_accuracy"]
    if done.scores.metric == "accuracy" and done.test_score is not None:
        result["test_accuracy"] = done.test_score
        result["test_error"] = 1 - done.test_score
    return result
