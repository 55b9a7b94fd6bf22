"""Settings under which descent on a squared error arrives, worked out without taking a step."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.numerics.squared_error import SquaredError
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.exact import exact_work, priced, width_of
from mlviz.models.landscape import Landscape
from mlviz.models.ridge import Ridge
from mlviz.models.terms import Terms

USUAL_STEPS = 200  # a run that was cut shorter on purpose is judged as if it had these
MORE_STEPS = (20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000)
QUICK = 5e8  # operations that working it out may take


def stable(model: Ridge, train: Dataset) -> bool:
    training.afford(exact_work(train.m, train.n, model.degree))
    X = Terms.of(train, model.degree, model.scale)(train.X)
    cost = SquaredError.of(X, train.y, model.lam * priced(model.penalised, X.shape[1])[1:])
    return model.alpha < _limit(X, cost, model.batch_size)


def arriving(model: Ridge, train: Dataset, more_steps: bool) -> dict[str, Any]:
    """The least change of α, scaling and steps with which descent from 0 reaches the least cost.

    If there is none, the one that comes nearest.
    """
    if exact_work(train.m, train.n, model.degree) > QUICK:
        # Standardised, no curvature is above the number of terms, plus what λ adds.
        bound = width_of(train.n, model.degree) + model.lam / train.m
        return {"scale": True, "alpha": float(f"{1 / bound:.1g}")}
    land, changes = _quickest(model, train)
    alpha = changes.get("alpha", model.alpha) or land.cost.stable_rate / 2
    if more_steps and not _arrives(land, alpha, model.steps):
        changes["steps"] = max(model.steps, steps_enough(land, alpha) or 5000)
    return changes


def _quickest(model: Ridge, train: Dataset) -> tuple[Landscape, dict[str, Any]]:
    """The first α and scaling that arrive in the usual steps, or else the boldest."""
    steps = max(model.steps, USUAL_STEPS)
    for scale in dict.fromkeys([model.scale, True]):
        land = replace(model, scale=scale, start=()).landscape(train)
        limit = _limit(land.X, land.cost, model.batch_size)
        shares = (0.05, 0.08) if 0 < model.batch_size < train.m else (0.15, 0.5, 0.8)
        rates = [float(f"{share * limit:.{1 + (share > 0.5)}g}") for share in shares]
        given = model.alpha or limit / 2
        if scale == model.scale and given < limit and _arrives(land, given, steps):
            return land, {}
        for alpha in rates:
            if 1e-3 <= alpha <= 10 and _arrives(land, alpha, steps):
                return land, {"scale": scale, "alpha": alpha}
    return land, {"scale": True, "alpha": max(rates[-1], 1e-30)}


def steps_enough(land: Landscape, alpha: float) -> int | None:
    """A round number of steps in which batch descent arrives, if there is one that is quick."""
    quick = (steps for steps in MORE_STEPS if steps * len(land.start) <= 2e5)
    return next((steps for steps in quick if _arrives(land, alpha, steps)), None)


def _limit(X: Array, cost: SquaredError, batch_size: int) -> float:
    """The α past which J grows. On small batches it does so on average, and sooner."""
    curvature = 2 / cost.stable_rate
    if 0 < batch_size < len(X):
        sizes = np.asarray((X**2).sum(axis=1))
        curvature += max(0, (sizes**2).sum() / sizes.sum() - curvature) / batch_size
    return float(2 / curvature)


def _arrives(land: Landscape, alpha: float, steps: int) -> bool:
    near = 2e-3 * land.least + 1e-8 * land.y.var() if np.ptp(land.y) else 1e-6 * land.y[0] ** 2
    return bool(land.cost.excess_after(land.start, alpha, steps) <= near)
