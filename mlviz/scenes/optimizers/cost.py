"""The cost to be minimised, with all that is known about it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial

import numpy as np

from mlviz.data.classes import two_of
from mlviz.data.dataset import Dataset
from mlviz.data.sets.generated import TWO
from mlviz.data.shown import key_of
from mlviz.errors import InputError, SettingError, refuse_over
from mlviz.learn import autodiff, linear, logistic, surfaces
from mlviz.learn.features import Scaler, fit_scaler, with_bias
from mlviz.learn.minima import Findings, search
from mlviz.learn.numerics.least_squares import least_squares
from mlviz.learn.numerics.squared_error import SquaredError
from mlviz.learn.optimizers import Problem, minimise
from mlviz.learn.run import Array, Objective
from mlviz.models.starts import start_of
from mlviz.progress import tick
from mlviz.scenes.optimizers.formula import parse
from mlviz.scenes.optimizers.settings import Settings, uses_data
from mlviz.scenes.optimizers.window import start_in, window_for
from mlviz.settings.common import OWN_FILE
from mlviz.words import say, sentences

MOST_FEATURES = 120
MOST_CELLS = 8e6  # rows × parameters
MAP_ROWS = 300  # the logistic cost is mapped from a sample of this many rows
MOST_MINIMA = 6  # of a formula: one for each colour
OFF_THE_MAP = 1e4  # map widths: a run on a formula that gets this far has run away
NEWTON_STEPS = 40  # to find the minimum that every method is measured against

Survey = Callable[[Array], tuple[Array, Array]]
"""θ in columns, (n, k) -> their costs (k,) and gradients (n, k)."""


@dataclass(frozen=True)
class Cost:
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
    price: float = 0.0  # further operations in one evaluation: a formula's
    sketch: Survey | None = None  # a quicker stand-in for `survey`, good enough for a map
    endless: bool = False  # J has no minimum; `minima` is only a place on the way down
    found: Findings | None = None  # what the search of a formula found
    data: Dataset | None = None  # if the model behind J predicts the data's own y
    heldout: Objective | None = None
    note: str = ""

    @property
    def least(self) -> float | None:
        """The least J, or what J falls towards. None if a formula has no lowest point."""
        if self.found and self.found.lower is not None:
            return None
        return 0.0 if self.endless else float(self.f(self.minima[0])[0])

    def ran_away(self, theta: Array) -> bool:
        return bool(self.found and (np.abs(theta - self.middle) > OFF_THE_MAP * self.reach).any())


def cost_of(s: Settings, data: Dataset) -> Cost:
    J = _of_data(s, data) if uses_data(s) else _typed(s) if s.surface == "formula" else _made_up(s)
    if not s.start or s.view == "starts":
        return J
    if not uses_data(s) and len(s.start) != 2:
        raise SettingError("start", say("start needs 2 numbers on this surface."))
    start = J.scaler.to_scaled_units(start_of(s.start, len(J.start)))
    if not np.isfinite(np.append(*J.f(start))).all():
        message = say("At this start the cost or its slope is undefined, or too large to hold.")
        raise SettingError("start", message)
    return replace(J, start=start)


def _typed(s: Settings) -> Cost:
    formula = parse(s.formula)
    found = search(formula.J, tick)
    if not found:
        raise SettingError(
            "formula",
            say(
                "The formula is undefined at every place tried. Look for a division by 0, or "
                "the root or logarithm of a negative number."
            ),
        )
    shown = found.minima[:MOST_MINIMA]
    middle, reach = window_for(formula.J, shown, found.lower)
    f = partial(autodiff.gradient, formula.J)
    return Cost(
        f,
        partial(autodiff.hessian, formula.J),
        f,
        shown if len(shown) else middle[None],
        start_in(formula.J, middle, reach),
        middle,
        reach,
        price=600.0 * formula.size,
        endless=not len(shown),
        found=found,
    )


def _made_up(s: Settings) -> Cost:
    if s.surface == "valley":
        f = partial(surfaces.valley, ratio=s.ratio)
        hessian = partial(surfaces.valley_hessian, ratio=s.ratio)
        start, middle, reach = np.array([(-4.5, 0.8), (-1.6, -0.5), (3.6, 2.5)])
        return Cost(f, hessian, f, np.zeros((1, 2)), start, middle, reach)
    if s.surface == "rosenbrock":
        start, middle, reach = np.array([(-1.2, 1), (-0.1, 0.5), (1.5, 1.05)])
        cost, curvature, minima = surfaces.rosenbrock, surfaces.rosenbrock_hessian, np.ones((1, 2))
    else:
        start, middle, reach = np.array([(0.2, 1.6), (0, 0), (1.8, 1.75)])
        cost, curvature, minima = surfaces.wells, surfaces.wells_hessian, _bottoms_of_the_wells()
    return Cost(cost, curvature, cost, minima, start, middle, reach)


@cache
def _bottoms_of_the_wells() -> Array:
    problem = Problem(surfaces.wells, hessian=surfaces.wells_hessian)
    corners = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]])
    runs = [minimise(problem, corner, "newton", NEWTON_STEPS, 1e-12) for corner in corners]
    return np.array([run.thetas[-1] for run in sorted(runs, key=lambda run: run.costs[-1])])


def _of_data(s: Settings, data: Dataset) -> Cost:
    refuse_over(data.n, MOST_FEATURES, say("features"), say("Choose fewer features."))
    cells = data.m * (data.n + 1)
    refuse_over(cells, MOST_CELLS, say("rows × parameters"), say("Choose fewer features."))
    own_y = len(data.classes) == (2 if s.surface == "logistic" else 0)
    data, said = _with_target(s, data)
    train, held = data.train, data.heldout
    scaler = fit_scaler(train.X, s.scale)
    X, y, zero = with_bias(scaler(train.X)), train.y, np.zeros(data.n + 1)
    if not np.isfinite((X**4).sum() + (y**4).sum()):
        raise InputError(
            say("The data's values are too large to square. Standardise or rescale them.")
        )
    f: Objective
    sketch, endless = None, False
    if s.surface == "linear":
        f = squares = SquaredError.of(X, y, s.lam)
        survey = partial(surfaces.linear_costs, squares=squares)
        curvature, best, rows = squares.hessian, least_squares(X, y, s.lam), 1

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
            said = sentences(
                said, say("Contours from {some} of the {rows:,} rows.", some=MAP_ROWS, rows=rows)
            )
    pair = (1, 2) if data.n > 1 else (0, 1)
    cost = f(zero)[0]
    bend = hessian(zero).diagonal()
    reach = np.maximum(np.abs(best), 0.4 * np.sqrt(2 * cost / np.where(bend > 0, bend, 1)))
    model = linear if s.surface == "linear" else logistic
    unseen = partial(model.cost_and_gradient, X=with_bias(scaler(held.X)), y=held.y)
    return Cost(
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
        sketch=sketch,
        endless=endless,
        data=data if own_y else None,
        heldout=unseen if held.m else None,
        note=sentences(said, say("J is over the {m:,} training rows.", m=train.m) * (held.m > 0)),
    )


def _with_target(s: Settings, data: Dataset) -> tuple[Dataset, str]:
    """The data with a y that the chosen cost can take, and what was done to get it."""
    if data.classes:
        if s.dataset != OWN_FILE:
            data = two_of(data, s.positive, s.negative)
            data.check_trainable()
        plain = s.surface == "logistic" and tuple(map(key_of, data.classes)) == TWO
        return data, "" if plain else say("y is 1 for “{name}”, else 0.", name=data.classes[1][:20])
    if s.surface == "linear":
        return data, ""
    above = data.y > np.median(data.train.y)
    return replace(data, y=above.astype(int)), say("Class 1: the target is above its median.")
