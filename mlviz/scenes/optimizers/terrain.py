"""The cost to be minimised, with all that is known about it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial

import numpy as np

from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.errors import InputError, refuse_over
from mlviz.learn import linear, logistic, surfaces
from mlviz.learn.features import Scaler, fit_scaler, with_bias
from mlviz.learn.optimizers import TOLERANCE, Problem, minimise
from mlviz.learn.run import Array, Objective
from mlviz.progress import tick
from mlviz.scenes.drawing.cost_map import weights_pair
from mlviz.scenes.fitting.starts import start_of
from mlviz.scenes.optimizers.settings import Settings, uses_data
from mlviz.settings.common import OWN_FILE

MOST_FEATURES = 120
MOST_CELLS = 8e6  # rows × parameters
MAP_ROWS = 300  # the logistic cost is mapped from a sample of this many rows
NEWTON_STEPS = 40  # to find the minimum that every method is measured against

Survey = Callable[[Array], tuple[Array, Array]]
"""θ in columns, (n, k) -> their costs (k,) and gradients (n, k)."""


@dataclass(frozen=True)
class Terrain:
    """All θ here are in the units descended in: scaled, if scaling is on."""

    f: Objective
    hessian: Callable[[Array], Array]
    survey: Survey
    minima: Array  # (k, n), the deepest first
    start: Array
    middle: Array  # of the map, whose two axes are θⱼ for the j in `pair`
    reach: Array  # from its middle to its edges
    pair: tuple[int, int] = (0, 1)
    scaler: Scaler = field(default_factory=lambda: Scaler(np.zeros(1), np.ones(1)))
    rows: int = 1  # that one evaluation works through
    tolerance: float = TOLERANCE
    sketch: Survey | None = None  # a quicker stand-in for `survey`, good enough for a map
    endless: bool = False  # J falls towards 0 for ever; `minima` is only a place on the way
    heldout: Objective | None = None
    note: str = ""

    @property
    def least(self) -> float:
        return 0.0 if self.endless else float(self.f(self.minima[0])[0])


def terrain_of(s: Settings, data: Dataset) -> Terrain:
    land = _of_data(s, data) if uses_data(s) else _made_up(s)
    if not s.start:
        return land
    return replace(land, start=land.scaler.to_scaled_units(start_of(s.start, len(land.start))))


def _made_up(s: Settings) -> Terrain:
    if s.surface == "valley":
        f = partial(surfaces.valley, ratio=s.ratio)
        hessian = partial(surfaces.valley_hessian, ratio=s.ratio)
        start, middle, reach = np.array([(-4.5, 0.8), (-1.6, -0.5), (3.6, 2.5)])
        return Terrain(f, hessian, f, np.zeros((1, 2)), start, middle, reach)
    if s.surface == "rosenbrock":
        start, middle, reach = np.array([(-1.2, 1), (-0.1, 0.5), (1.5, 1.05)])
        cost, curvature, minima = surfaces.rosenbrock, surfaces.rosenbrock_hessian, np.ones((1, 2))
    else:
        start, middle, reach = np.array([(0.2, 1.6), (0, 0), (1.8, 1.75)])
        cost, curvature, minima = surfaces.wells, surfaces.wells_hessian, _bottoms_of_the_wells()
    return Terrain(cost, curvature, cost, minima, start, middle, reach)


@cache
def _bottoms_of_the_wells() -> Array:
    problem = Problem(surfaces.wells, hessian=surfaces.wells_hessian)
    corners = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]])
    runs = [minimise(problem, corner, "newton", NEWTON_STEPS, 1e-12) for corner in corners]
    return np.array([run.thetas[-1] for run in sorted(runs, key=lambda run: run.costs[-1])])


def _of_data(s: Settings, data: Dataset) -> Terrain:
    refuse_over(data.n, MOST_FEATURES, "features", "Choose fewer.")
    refuse_over(data.m * (data.n + 1), MOST_CELLS, "rows × parameters", "Choose fewer features.")
    data, said = _with_target(s, data)
    train, held = data.train, data.heldout
    scaler = fit_scaler(train.X, s.scale)
    X, y, zero = with_bias(scaler(train.X)), train.y, np.zeros(data.n + 1)
    if not np.isfinite((X**4).sum() + (y**4).sum()):
        raise InputError("The data's values are too large to square. Standardise or rescale them.")
    f: Objective
    sketch, endless = None, False
    if s.surface == "linear":
        f = bowl = linear.fold(X, y, s.lam)
        survey = partial(surfaces.linear_costs, bowl=bowl)
        curvature, best, rows = bowl.hessian, linear.least_squares(X, y, s.lam), 1

        def hessian(theta: Array) -> Array:
            return curvature
    else:
        f, rows = partial(logistic.cost_and_gradient, X=X, y=y, lam=s.lam), train.m
        hessian = partial(logistic.hessian, X=X, lam=s.lam)
        survey = partial(surfaces.logistic_costs, X=X, y=y, lam=s.lam)
        way = minimise(Problem(f, hessian=hessian), zero, "newton", NEWTON_STEPS, 0, tick)
        endless = s.lam == 0 and logistic.separates(way.thetas[-1], X, y)
        best = way.thetas[np.argmax(way.costs < 0.003) or -1 if endless else -1]
        if rows > MAP_ROWS:
            some = np.random.default_rng(0).choice(rows, MAP_ROWS, replace=False)
            lam = s.lam * MAP_ROWS / rows
            sketch = partial(surfaces.logistic_costs, X=X[some], y=y[some], lam=lam)
            said += f" Contours from {MAP_ROWS} of the {rows:,} rows."
    pair = weights_pair(data.n + 1)
    cost, gradient = f(zero)
    bend = hessian(zero).diagonal()
    reach = np.maximum(np.abs(best), 0.4 * np.sqrt(2 * cost / np.where(bend > 0, bend, 1)))
    model = linear if s.surface == "linear" else logistic
    unseen = partial(model.cost_and_gradient, X=with_bias(scaler(held.X)), y=held.y)
    return Terrain(
        f,
        hessian,
        survey,
        best[None],
        zero,
        0.7 * best[[*pair]],
        np.where(reach > 0, reach, 1)[[*pair]],
        pair,
        scaler,
        rows,
        # Data in tiny units has tiny gradients everywhere, so there the tolerance shrinks too.
        TOLERANCE * min(1, 100 * float(np.linalg.norm(gradient)) or 1),
        sketch,
        endless,
        unseen if held.m else None,
        said + f" J is over the {train.m:,} training rows." * (held.m > 0),
    )


def _with_target(s: Settings, data: Dataset) -> tuple[Dataset, str]:
    """The data with a y that the chosen cost can take, and what was done to get it."""
    if data.classes:
        if s.dataset != OWN_FILE:
            data = two_of(data, s.positive, s.negative)
            data.check_trainable()
        plain = s.surface == "logistic" and data.classes == ("negative", "positive")
        return data, "" if plain else f"y is 1 for “{data.classes[1][:20]}”, else 0."
    if s.surface == "linear":
        return data, ""
    above = data.y > np.median(data.train.y)
    return replace(data, y=above.astype(int)), "Class 1: the target is above its median."
