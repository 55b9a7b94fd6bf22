"""Settings under which descent on a squared error converges, worked out without taking a step."""

from dataclasses import replace
from typing import Any

from mlviz.data.dataset import Dataset
from mlviz.learn.numerics.squared_error import SquaredError
from mlviz.models import training
from mlviz.models.exact import exact_work, penalised_mask, width_of
from mlviz.models.landscape import Landscape, stability_limit
from mlviz.models.rates import round_rate
from mlviz.models.ridge import Ridge
from mlviz.models.terms import Terms
from mlviz.models.trials import TRIAL_BUDGET

USUAL_STEPS = 200  # a run that was cut shorter on purpose is judged as if it had these


def stable(model: Ridge, train: Dataset) -> bool:
    """Tell whether the model's α is below the stability limit."""
    training.afford(exact_work(train.m, train.n, model.degree))
    X = Terms.of(train, model.degree, model.scale)(train.X)
    cost = SquaredError.of(X, train.y, model.lam * penalised_mask(model.penalised, X.shape[1])[1:])
    return model.alpha < stability_limit(X, cost, model.batch_size)


def arriving(model: Ridge, train: Dataset, more_steps: bool) -> dict[str, Any]:
    """Find the least change of α, scaling and steps with which descent from 0 reaches the minimum.

    If there is none, return the one that comes nearest.
    """
    if exact_work(train.m, train.n, model.degree) > TRIAL_BUDGET:
        # Standardised, no curvature is above the number of terms, plus what λ adds.
        largest_curvature = width_of(train.n, model.degree) + model.lam / train.m
        return {"scale": True, "alpha": round_rate(1 / largest_curvature)}
    landscape, changes = _quickest(model, train)
    alpha = changes.get("alpha", model.alpha) or landscape.cost.stable_rate / 2
    if more_steps and not landscape.arrives(alpha, model.steps):
        changes["steps"] = max(model.steps, landscape.steps_enough(alpha) or 5000)
    return changes


def _quickest(model: Ridge, train: Dataset) -> tuple[Landscape, dict[str, Any]]:
    """Find the first α and scaling that arrive in the usual steps, or else the boldest."""
    steps = max(model.steps, USUAL_STEPS)
    scale_choices = [True] if model.scale else [False, True]
    for scale in scale_choices:
        landscape = replace(model, scale=scale, start=()).landscape(train)
        limit = stability_limit(landscape.X, landscape.cost, model.batch_size)
        given = model.alpha or limit / 2
        if scale == model.scale and given < limit and landscape.arrives(given, steps):
            return landscape, {}
        if 0 < model.batch_size < train.m:
            rates = [round_rate(0.05 * limit), round_rate(0.08 * limit)]
        else:
            rates = [round_rate(0.15 * limit), round_rate(0.5 * limit), round_rate(0.8 * limit, 2)]
        for alpha in rates:
            if 1e-3 <= alpha <= 10 and landscape.arrives(alpha, steps):
                return landscape, {"scale": scale, "alpha": alpha}
    return landscape, {"scale": True, "alpha": rates[-1]}
