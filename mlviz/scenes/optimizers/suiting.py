"""The rates, scaling and steps that suit a typed cost or a table."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.minima import grid
from mlviz.models.objective import Cost
from mlviz.player.scene import Changes
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.settings import Settings, runners, uses_data
from mlviz.settings.common import OWN_FILE
from mlviz.settings.topic import Suiting

LOPSIDED = 1e3  # past this ratio of curvatures, a table's features are standardised
MORE_STEPS = (200, 500, 1000, 2000, 5000)
QUICK = 5e5  # steps × rows that many starts may take unasked


def _for_given_surface(s: Settings, data: Dataset) -> Changes:
    """A built-in surface or set keeps the declared rates unless they overshoot."""
    if s.surface == "formula":
        return {}
    s = s.model_copy(update={"start": ()})  # so that α holds still while the start is dragged
    J = cost_of(s, data)
    flattest, sharpest = np.linalg.eigvalsh(J.hessian(J.start))[[0, -1]]
    if s.dataset != OWN_FILE or not uses_data(s):
        return {} if s.alpha * sharpest < 2 else _rates(s, J)
    # With a penalty, scaling would change the minimum and not just the way to it.
    if s.lam == 0 and sharpest > LOPSIDED * flattest:
        return {"scale": True, **_rates(s, cost_of(s.model_copy(update={"scale": True}), data))}
    return _rates(s, J)


def _for_formula(s: Settings, data: Dataset) -> Changes:
    return _rates(s, cost_of(s, data)) if s.surface == "formula" else {}


def _rates(s: Settings, J: Cost) -> Changes:
    rates = {}
    if not {"gd", "momentum"}.isdisjoint(runners(s)):
        rates["alpha"] = safe_everywhere(J) if s.view == "starts" else safe_rate(J)
    if "adam" in runners(s):
        way = max(J.reach.max(), np.abs(J.minima[0] - J.start).max())
        rates["adam_alpha"] = round_rate(way / 20)
    return rates


def _steps_on_data(s: Settings, data: Dataset) -> Changes:
    """Enough for the flattest direction, where each step of descent takes α·λmin of the way."""
    if not uses_data(s) or s.dataset != OWN_FILE or (J := cost_of(s, data)).endless:
        return {}
    bends = np.linalg.eigvalsh(J.hessian(J.minima[0]))
    needed = 5 / (s.alpha * bends[bends > 1e-12 * bends[-1]].min(initial=np.inf) or np.inf)
    allowed = [s.steps, *(steps for steps in MORE_STEPS if steps * min(J.rows, 700) <= QUICK)]
    return {"steps": next((steps for steps in allowed if steps >= needed), allowed[-1])}


def _steps_on_formula(s: Settings, data: Dataset) -> Changes:
    """A rate that is safe all over a formula's map is slow near its minima."""
    return {"steps": 200} if s.surface == "formula" else {}


RATES = (
    Suiting(("alpha", "adam_alpha", "scale", "optimizer"), _for_given_surface),
    Suiting(("alpha", "adam_alpha"), _for_formula),
)
RATES_AND_STEPS = (
    *RATES,
    Suiting(("alpha", "adam_alpha", "scale", "optimizer", "steps"), _steps_on_data),
    Suiting(("steps",), _steps_on_formula),
)


def safe_rate(J: Cost, stride: float = 0.1) -> float:
    """About 1/λmax, by the sharpest curvature at the start, at a minimum or at θ = 0.

    A formula may have none, or a kink, so its first step is also kept to `stride` of the way
    from the middle of the map to its edge.
    """
    places = [J.start, J.minima[0], 0 * J.start]
    if J.found:
        lowest = J.start if J.endless else J.minima[0] + 0.02 * J.reach * [1, 0.6]
        places = [J.start, lowest]
    sharpest = np.abs(np.linalg.eigvalsh(np.nan_to_num([J.hessian(at) for at in places]))).max()
    if J.found:
        sharpest = max(sharpest, np.hypot(*J.f(J.start)[1]) / J.reach.min() / stride) or 1
    return round_rate(1 / sharpest)


def safe_everywhere(J: Cost) -> float:
    """A rate that is safe from each corner of the map."""
    corners = np.repeat(J.minima[:1], 4, axis=0)
    corners[:, J.pair] = grid(J.middle, J.reach * [1.22, 1], 2).reshape(2, -1).T
    defined = [at for at in corners if np.isfinite(np.append(*J.f(at))).all()]
    return min(safe_rate(replace(J, start=at), 0.5) for at in defined or [J.start])


def round_rate(rate: float) -> float:
    return float(f"{np.clip(rate, 1e-30, 1e6):.1g}")
