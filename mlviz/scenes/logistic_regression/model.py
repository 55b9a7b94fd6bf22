"""Training a logistic regression as the settings ask."""

from collections.abc import Callable
from dataclasses import dataclass
from math import comb

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError, refuse_over
from mlviz.learn import logistic
from mlviz.learn.features import Scaler, fit_scaler, polynomial, with_bias
from mlviz.learn.optimizers import LINE_SEARCH, Problem, minimise
from mlviz.learn.run import Array, Run
from mlviz.scenes.logistic_regression.settings import MOST_TERMS, Settings
from mlviz.scenes.progress import tick
from mlviz.scenes.starts import start_of

MOST_CELLS = 6e6  # rows × terms
MOST_RECORDED = 4e6  # steps × parameters
MOST_WORK = 1e10  # steps × the operations of one, at about a nanosecond each
LARGEST_TERM = 1e100
ILL_CONDITIONED = 1e4  # past this ratio of curvatures, line-search methods are preconditioned


@dataclass(frozen=True)
class Model:
    """The terms are made from the raw features, and then, if asked, each is standardised."""

    degree: int
    scaler: Scaler
    X: Array
    y: Array
    run: Run  # over the standardised terms, if they are
    preconditioned: bool

    def design(self, inputs: Array) -> Array:
        return with_bias(self.scaler(polynomial(inputs, self.degree)))


def fit(s: Settings, train: Dataset) -> Model:
    width = comb(train.n + s.degree, s.degree)
    _check_size(s, train.m, width)
    terms = polynomial(train.X, s.degree)
    if not np.abs(terms).max() < LARGEST_TERM:
        raise InputError(f"At degree {s.degree} the terms pass 1e100. Lower it, or change units.")
    scaler = fit_scaler(terms, s.scale)
    X, y = with_bias(scaler(terms)), train.y.astype(float)
    start = scaler.to_scaled_units(start_of(s.start, width))
    if s.optimizer in LINE_SEARCH and ill_conditioned(X, s.lam):
        run = logistic.minimise_whitened(X, y, s.lam, start, s.optimizer, s.steps, tick)
        return Model(s.degree, scaler, X, y, run, True)
    problem = Problem(
        lambda theta: logistic.cost_and_gradient(theta, X, y, s.lam),
        s.alpha,
        lambda theta: logistic.hessian(theta, X, s.lam),
    )
    run = minimise(problem, start, s.optimizer, s.steps, tick=tick)
    return Model(s.degree, scaler, X, y, run, False)


def predictor(s: Settings, train: Dataset) -> Callable[[Array], Array]:
    """Raw inputs -> θᵀx. Class 1 is predicted where it is 0 or more."""
    model = fit(s, train)
    return lambda inputs: model.design(inputs) @ model.run.thetas[-1]


def curvatures(X: Array, lam: float) -> Array:
    """The Hessian's eigenvalues at θ = 0, rising. J never curves more sharply than there."""
    return np.linalg.eigvalsh(logistic.hessian(np.zeros(X.shape[1]), X, lam))


def ill_conditioned(X: Array, lam: float) -> bool:
    flattest, sharpest = curvatures(X, lam)[[0, -1]]
    return bool(sharpest > ILL_CONDITIONED * flattest)


def step_work(optimizer: str, m: int, width: int) -> float:
    """Roughly the operations in one step. A row's logarithm and sigmoid cost about 40."""
    evaluation = m * (width + 40) * (2 if optimizer in LINE_SEARCH else 1)
    matrices = {"newton": width**2 * (m / 15 + width / 4 + 100), "bfgs": 10 * width**2}
    return evaluation + matrices.get(optimizer, 0)


def _check_size(s: Settings, m: int, width: int) -> None:
    simpler = "Lower the degree, or choose fewer features."
    refuse_over(min(width - 1, 10**18), MOST_TERMS, "polynomial terms", simpler)
    refuse_over(m * width, MOST_CELLS, "rows × terms", simpler)
    refuse_over(s.steps * width, MOST_RECORDED, "steps × parameters", "Take fewer steps.")
    work = s.steps * step_work(s.optimizer, m, width)
    refuse_over(work, MOST_WORK, "operations", "Take fewer steps, or lower the degree.")
