"""A squared-error cost over θ, and runs down it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz import progress
from mlviz.errors import refuse_over
from mlviz.learn import linear
from mlviz.learn.features import Scaler
from mlviz.learn.optimizers import TOLERANCE, Problem, minimise
from mlviz.learn.run import Array, Run, Tick
from mlviz.scenes.fitting.records import refuse_long_record
from mlviz.words.numbers import count

MOST_NEWTON = 3e10  # steps × parameters³
ENDINGS = {"converged": "Converged", "max-steps": "Stopped", "diverged": "Diverged"}


@dataclass(frozen=True)
class Landscape:
    """All θ here are in the units descended in: scaled, if scaling is on."""

    X: Array
    y: Array
    scaler: Scaler
    bowl: linear.Bowl
    optimum: Array
    least: float
    start: Array

    @property
    def tolerance(self) -> float:
        """Data in tiny units has tiny gradients everywhere, so there the tolerance shrinks too."""
        steepness = float(np.linalg.norm(self.bowl(0 * self.start)[1])) or 1.0
        return TOLERANCE * min(1, 100 * steepness)

    def descend(self, method: str, alpha: float, steps: int, tick: Tick = progress.tick) -> Run:
        """One of the optimisers, on every training row at each step."""
        width = len(self.start)
        refuse_long_record(steps, width)
        if method == "newton":
            refuse_over(steps * width**3, MOST_NEWTON, "steps × parameters³", "Take fewer steps.")
        problem = Problem(self.bowl, alpha, lambda _: self.bowl.hessian)
        run = minimise(problem, self.start, method, steps, self.tolerance, tick)
        # Just past the limit the cost grows too slowly to blow up within the steps allowed.
        doomed = method == "gd" and run.stop == "max-steps" and alpha > self.bowl.stable_rate
        return replace(run, stop="diverged") if doomed and run.costs[-1] > run.costs[-2] else run


def ending(run: Run) -> str:
    return f"{'Stalled' if run.stalled else ENDINGS[run.stop]} after {count(run.steps, 'step')}"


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
