"""A cost to be minimised, with all that is known about it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from mlviz import refusals
from mlviz.data.dataset import Dataset
from mlviz.errors import refuse_over
from mlviz.learn import linear, logistic, surfaces
from mlviz.learn.features import Scaler, fit_scaler, with_bias
from mlviz.learn.minima import Findings
from mlviz.learn.numerics.least_squares import least_squares
from mlviz.learn.numerics.squared_error import SquaredError
from mlviz.learn.optimizers import Problem, minimise
from mlviz.learn.run import Array, Objective, Run
from mlviz.progress import tick

MOST_FEATURES = 120
MOST_CELLS = 8e6  # rows × parameters
MAP_ROWS = 300  # the logistic cost is mapped from a sample of this many rows
OFF_THE_MAP = 1e4  # map widths: a run on a formula that gets this far has run away
NEWTON_STEPS = 40  # to find the minimum that every method is measured against
NEARLY_0 = 0.003  # a log loss that stands for the minimum, where there is none

Hessian = Callable[[Array], Array]

Survey = Callable[[Array], tuple[Array, Array]]
"""θ in columns, (n, k) -> their costs (k,) and gradients (n, k)."""


@dataclass(frozen=True)
class Cost:
    """All θ here are in the units descended in: scaled, if scaling is on.

    Its map is over two of the θⱼ, with any others held as they are at the deepest minimum.
    """

    f: Objective
    hessian: Hessian
    survey: Survey
    minima: Array  # (k, n), the deepest first
    start: Array
    middle: Array  # of the map
    reach: Array  # from its middle to its edges
    pair: tuple[int, int] = (0, 1)  # the j of the map's two axes
    scaler: Scaler = field(default_factory=lambda: Scaler(np.zeros(1), np.ones(1)))
    rows: int = 1  # that one evaluation works through
    extra_work: float = 0.0  # further operations in one evaluation: a formula's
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

    @property
    def depths(self) -> Array:
        """J at each of the minima."""
        return self.survey(self.minima.T)[0]

    def on_the_map(self, x: Array, y: Array) -> Array:
        """Return the whole θ of places on the map, in columns."""
        thetas = np.repeat(self.minima[0][:, None], x.size, axis=1)
        thetas[list(self.pair)] = x.ravel(), y.ravel()
        return thetas

    def is_defined_at(self, theta: Array) -> bool:
        """Say whether the cost and its gradient are finite at θ."""
        cost, gradient = self.f(theta)
        return bool(np.isfinite(cost) and np.isfinite(gradient).all())

    def ran_away(self, theta: Array) -> bool:
        """Say whether θ is far off the map of a typed formula."""
        return bool(self.found and (np.abs(theta - self.middle) > OFF_THE_MAP * self.reach).any())


def to_the_bottom(f: Objective, hessian: Hessian, start: Array, tolerance: float = 0) -> Run:
    """Run Newton's method as far as it goes."""
    return minimise(Problem(f, hessian=hessian), start, "newton", NEWTON_STEPS, tolerance, tick)


def data_cost(data: Dataset, classes: bool, lam: float, scale: bool) -> Cost:
    """Return the cost of logistic regression on the training set, or of linear regression."""
    refuse_over(data.n, MOST_FEATURES, refusals.FEATURES, refusals.FEWER_FEATURES)
    refuse_over(data.m * (data.n + 1), MOST_CELLS, refusals.CELLS, refusals.FEWER_FEATURES)

    train = data.train
    scaler = fit_scaler(train.X, scale)
    X = with_bias(scaler(train.X))
    if not np.isfinite((X**4).sum() + (train.y**4).sum()):
        raise refusals.too_large_to_square()
    J = _log_loss(X, train.y, lam) if classes else _squared_error(X, train.y, lam)
    if data.held.any():
        cost = logistic.cost_and_gradient if classes else linear.cost_and_gradient
        held = data.heldout
        J = replace(J, heldout=partial(cost, X=with_bias(scaler(held.X)), y=held.y))
    return replace(J, scaler=scaler)


def _squared_error(X: Array, y: Array, lam: float) -> Cost:
    f = SquaredError.of(X, y, lam)
    survey = partial(surfaces.linear_costs, squares=f)
    return _from_zero(f, lambda theta: f.hessian, survey, least_squares(X, y, lam))


def _log_loss(X: Array, y: Array, lam: float) -> Cost:
    m, width = X.shape
    f = partial(logistic.cost_and_gradient, X=X, y=y, lam=lam)
    hessian = partial(logistic.hessian, X=X, lam=lam)
    survey = partial(surfaces.logistic_costs, X=X, y=y, lam=lam)

    run = to_the_bottom(f, hessian, np.zeros(width))
    best = run.thetas[-1]
    endless = lam == 0 and logistic.separates(best, X, y)
    if endless and (run.costs < NEARLY_0).any():
        best = run.thetas[np.argmax(run.costs < NEARLY_0)]

    sketch = None
    if m > MAP_ROWS:
        some = np.random.default_rng(0).choice(m, MAP_ROWS, replace=False)
        sketch = partial(survey, X=X[some], y=y[some], lam=lam * MAP_ROWS / m)
    return replace(_from_zero(f, hessian, survey, best), rows=m, sketch=sketch, endless=endless)


def _from_zero(f: Objective, hessian: Hessian, survey: Survey, best: Array) -> Cost:
    """Make a Cost that starts at θ = 0, with a map that holds both 0 and `best`."""
    zero = np.zeros(len(best))
    pair = (1, 2) if len(best) > 2 else (0, 1)
    curvatures = hessian(zero).diagonal()
    bowl_widths = np.sqrt(2 * f(zero)[0] / np.where(curvatures > 0, curvatures, 1))
    reach = np.maximum(np.abs(best), 0.4 * bowl_widths)[list(pair)]
    middle = 0.7 * best[list(pair)]
    return Cost(f, hessian, survey, best[None], zero, middle, np.where(reach > 0, reach, 1), pair)
