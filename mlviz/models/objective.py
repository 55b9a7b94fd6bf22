"""A cost to be minimised, with all that is known about it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError, refuse_over
from mlviz.learn import linear, logistic, surfaces
from mlviz.learn.features import Scaler, fit_scaler, with_bias
from mlviz.learn.minima import Findings
from mlviz.learn.numerics.least_squares import least_squares
from mlviz.learn.numerics.squared_error import SquaredError
from mlviz.learn.optimizers import Problem, minimise
from mlviz.learn.run import Array, Objective, Run
from mlviz.progress import tick
from mlviz.words import later, say

MOST_FEATURES = 120
MOST_CELLS = 8e6  # rows × parameters
MAP_ROWS = 300  # the logistic cost is mapped from a sample of this many rows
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


def to_the_bottom(
    f: Objective, hessian: Callable[[Array], Array], start: Array, tolerance: float = 0
) -> Run:
    return minimise(Problem(f, hessian=hessian), start, "newton", NEWTON_STEPS, tolerance, tick)


def data_cost(data: Dataset, classes: bool, lam: float, scale: bool) -> Cost:
    """The cost of logistic regression on the training rows, or of linear regression."""
    remedy = say("Choose fewer features.")
    refuse_over(
        data.n, MOST_FEATURES, later("Too large: {n} features, and the limit is {most}."), remedy
    )
    refuse_over(
        data.m * (data.n + 1),
        MOST_CELLS,
        later("Too large: {n} rows × parameters, and the limit is {most}."),
        remedy,
    )
    train, held, model = data.train, data.heldout, logistic if classes else linear
    scaler = fit_scaler(train.X, scale)
    X, y, zero = with_bias(scaler(train.X)), train.y, np.zeros(data.n + 1)
    if not np.isfinite((X**4).sum() + (y**4).sum()):
        raise InputError(
            say("The data's values are too large to square. Standardise or rescale them.")
        )
    f: Objective
    sketch, endless = None, False
    if classes:
        f, rows = partial(logistic.cost_and_gradient, X=X, y=y, lam=lam), train.m
        hessian = partial(logistic.hessian, X=X, lam=lam)
        survey = partial(surfaces.logistic_costs, X=X, y=y, lam=lam)
        way = to_the_bottom(f, hessian, zero)
        endless = lam == 0 and logistic.separates(way.thetas[-1], X, y)
        best = way.thetas[np.argmax(way.costs < 0.003) or -1 if endless else -1]
        if rows > MAP_ROWS:
            some = np.random.default_rng(0).choice(rows, MAP_ROWS, replace=False)
            sketch = partial(survey, X=X[some], y=y[some], lam=lam * MAP_ROWS / rows)
    else:
        f = squares = SquaredError.of(X, y, lam)
        hessian = partial(lambda theta: squares.hessian)
        survey = partial(surfaces.linear_costs, squares=squares)
        best, rows = least_squares(X, y, lam), 1
    pair, bend = (1, 2) if data.n > 1 else (0, 1), hessian(zero).diagonal()
    reach = np.maximum(np.abs(best), 0.4 * np.sqrt(2 * f(zero)[0] / np.where(bend > 0, bend, 1)))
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
        heldout=unseen if held.m else None,
    )
