"""The learning rates, scaling and steps that suit a typed cost or a table."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.objective import Cost
from mlviz.models.rates import (
    curvatures_at,
    round_rate,
    safe_everywhere,
    safe_rate,
    steps_to_converge,
)
from mlviz.player.scene import Changes
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.settings import Settings, methods_of, uses_alpha, uses_data
from mlviz.settings.common import OWN_FILE
from mlviz.settings.topic import Suiting

ILL_CONDITIONED = 1e3  # past this ratio of curvatures, a table's features are standardised
MORE_STEPS = (200, 500, 1000, 2000, 5000)
QUICK = 5e5  # steps × rows that many starts may take unasked


def _on_own_data(s: Settings) -> bool:
    return uses_data(s) and s.dataset == OWN_FILE


def _rates_on_given_surface(s: Settings, data: Dataset) -> Changes:
    """Suit the rates to a user's table. Anything built in keeps its own unless they overshoot."""
    if s.surface == "formula":
        return {}
    s = s.model_copy(update={"start": ()})  # so that α holds still while the start is dragged
    J = cost_of(s, data)
    smallest, largest = curvatures_at(J, J.start)[[0, -1]]
    if not _on_own_data(s):
        return {} if s.alpha * largest < 2 else _rates(s, J)
    # With a penalty, scaling would change the minimum and not just the way to it.
    if s.lam == 0 and largest > ILL_CONDITIONED * smallest:
        scaled = cost_of(s.model_copy(update={"scale": True}), data)
        return {"scale": True, **_rates(s, scaled)}
    return _rates(s, J)


def _rates_on_formula(s: Settings, data: Dataset) -> Changes:
    return _rates(s, cost_of(s, data)) if s.surface == "formula" else {}


def _rates(s: Settings, J: Cost) -> Changes:
    rates = {}
    if uses_alpha(s):
        rates["alpha"] = safe_everywhere(J) if s.view == "starts" else safe_rate(J)
    if "adam" in methods_of(s):
        distance = max(J.reach.max(), np.abs(J.minima[0] - J.start).max())
        rates["adam_alpha"] = round_rate(distance / 20)
    return rates


def _steps_on_own_data(s: Settings, data: Dataset) -> Changes:
    """Take enough steps to converge, as far as that is quick."""
    if not _on_own_data(s):
        return {}
    J = cost_of(s, data)
    if J.endless:
        return {}
    needed = steps_to_converge(J, s.alpha)
    quick = [s.steps, *(steps for steps in MORE_STEPS if steps * min(J.rows, 700) <= QUICK)]
    return {"steps": next((steps for steps in quick if steps >= needed), quick[-1])}


def _steps_on_formula(s: Settings, data: Dataset) -> Changes:
    """Take more steps, since a rate that is safe all over the map is slow near its minima."""
    return {"steps": 200} if s.surface == "formula" else {}


RATES = (
    Suiting(("alpha", "adam_alpha", "scale", "optimizer"), _rates_on_given_surface),
    Suiting(("alpha", "adam_alpha"), _rates_on_formula),
)
RATES_AND_STEPS = (
    *RATES,
    Suiting(("alpha", "adam_alpha", "scale", "optimizer", "steps"), _steps_on_own_data),
    Suiting(("steps",), _steps_on_formula),
)
