"""One descent on a dataset, with what is known about its cost."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError, refuse_over
from mlviz.learn import linear
from mlviz.learn.batches import batches
from mlviz.learn.features import Scaler, fit_scaler, with_bias
from mlviz.learn.optimizers import TOLERANCE, Problem, minimise
from mlviz.learn.run import Array, Run
from mlviz.scenes.gradient_descent.settings import Settings
from mlviz.scenes.progress import tick
from mlviz.scenes.words import count

MOST_RECORDED = 4e6  # steps × parameters
MOST_WORK = 1e10  # steps × parameters × rows looked at


@dataclass(frozen=True)
class Landscape:
    """The cost over θ. All θ here are in the units descended in: scaled, if scaling is on."""

    X: Array
    y: Array
    scaler: Scaler
    bowl: linear.Bowl
    optimum: Array
    start: Array

    @staticmethod
    def of(s: Settings, data: Dataset) -> "Landscape":
        if s.start and len(s.start) != data.n + 1:
            raise InputError(
                f"start has {count(len(s.start), 'number')}, and this data needs {data.n + 1}: "
                "θ₀, then one for each feature. Leave it empty to start at 0."
            )
        train = data.train
        scaler = fit_scaler(train.X, s.scale)
        X = with_bias(scaler(train.X))
        start = scaler.to_scaled_units(np.array(s.start or np.zeros(data.n + 1)))
        bowl = linear.fold(X, train.y)
        return Landscape(X, train.y, scaler, bowl, linear.least_squares(X, train.y), start)

    @property
    def least(self) -> float:
        return self.bowl(self.optimum)[0]


def descend(s: Settings, land: Landscape, alpha: float) -> Run:
    """The run's costs are always over every training row; its gradients are those stepped on."""
    m, width = land.X.shape
    size = {"all": m, "mini": min(s.batch_size, m), "single": 1}[s.batch]
    refuse_over(s.steps * width, MOST_RECORDED, "steps × parameters", "Take fewer steps.")
    if size == m:
        # Data in tiny units has tiny gradients everywhere, so there the tolerance shrinks too.
        steepness = float(np.linalg.norm(land.bowl(np.zeros(width))[1])) or 1.0
        tolerance = TOLERANCE * min(1, 100 * steepness)
        run = minimise(Problem(land.bowl, alpha), land.start, "gd", s.steps, tolerance, tick)
        # Just past the limit the cost grows too slowly to blow up within the steps allowed.
        doomed = run.stop == "max-steps" and alpha > land.bowl.stable_rate
        return replace(run, stop="diverged") if doomed and run.costs[-1] > run.costs[-2] else run
    refuse_over(s.steps * width * size, MOST_WORK, "steps × parameters × rows", "Take fewer steps.")
    deal = batches(m, size, np.random.default_rng([s.seed, 2]))

    def on_a_batch(theta: Array) -> tuple[float, Array]:
        rows = next(deal)
        return land.bowl(theta)[0], linear.cost_and_gradient(theta, land.X[rows], land.y[rows])[1]

    return minimise(Problem(on_a_batch, alpha), land.start, "gd", s.steps, 0, tick)


def result_of(land: Landscape, run: Run) -> dict[str, Any]:
    return {
        "theta": land.scaler.to_own_units(run.thetas[-1]),
        "cost": float(run.costs[-1]),
        "steps": run.steps,
        "stop": run.stop,
        "optimum": land.scaler.to_own_units(land.optimum),
        "least_cost": float(land.least),
        "stable_rate": land.bowl.stable_rate,
    }


def history_of(land: Landscape, run: Run) -> dict[str, Array]:
    thetas = land.scaler.to_own_units(run.thetas)
    columns = {f"theta{j}": column for j, column in enumerate(thetas.T)}
    return {"step": np.arange(run.steps + 1), "cost": run.costs, **columns}
