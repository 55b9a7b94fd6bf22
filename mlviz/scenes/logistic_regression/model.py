"""Training a logistic regression as the settings ask."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import refuse_over
from mlviz.learn import logistic
from mlviz.learn.optimizers import LINE_SEARCH, Problem, minimise
from mlviz.learn.run import Array, Run
from mlviz.progress import tick
from mlviz.scenes.fitting.records import refuse_long_record
from mlviz.scenes.fitting.starts import start_of
from mlviz.scenes.fitting.terms import Terms, term_count
from mlviz.scenes.logistic_regression.settings import Settings

MOST_WORK = 1e10  # steps × the operations of one, at about a nanosecond each
ILL_CONDITIONED = 1e4  # past this ratio of curvatures, line-search methods are preconditioned


@dataclass(frozen=True)
class Model:
    """X and the run's θ are in the units trained in: each term standardised, if scaling is on."""

    terms: Terms
    X: Array
    y: Array
    run: Run
    preconditioned: bool


def fit(s: Settings, data: Dataset) -> Model:
    train, width = data.train, term_count(data.n, s.degree) + 1
    terms = Terms.of(data, s.degree, s.scale)
    refuse_long_record(s.steps, width)
    work = s.steps * step_work(s.optimizer, train.m, width)
    refuse_over(work, MOST_WORK, "operations", "Take fewer steps, or lower the degree.")
    X, y = terms(train.X), train.y.astype(float)
    start = terms.scaler.to_scaled_units(start_of(s.start, width))
    if s.optimizer in LINE_SEARCH and ill_conditioned(X, s.lam):
        run = logistic.minimise_whitened(X, y, s.lam, start, s.optimizer, s.steps, tick)
        return Model(terms, X, y, run, True)
    problem = Problem(
        lambda theta: logistic.cost_and_gradient(theta, X, y, s.lam),
        s.alpha,
        lambda theta: logistic.hessian(theta, X, s.lam),
    )
    return Model(terms, X, y, minimise(problem, start, s.optimizer, s.steps, tick=tick), False)


def predictor(s: Settings, train: Dataset) -> Callable[[Array], Array]:
    """Raw inputs -> θᵀx. Class 1 is predicted where it is 0 or more."""
    model = fit(s, train)
    return lambda inputs: model.terms(inputs) @ model.run.thetas[-1]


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
