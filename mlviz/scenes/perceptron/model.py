"""Training a perceptron as the settings ask."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import refuse_over
from mlviz.learn.features import Scaler, fit_scaler, with_bias
from mlviz.learn.perceptron import Updates, pla, pocket
from mlviz.learn.run import Array
from mlviz.progress import tick
from mlviz.scenes.fitting.records import MOST_RECORDED
from mlviz.scenes.fitting.starts import start_of
from mlviz.scenes.perceptron.settings import Settings

MOST_CELLS = 6e6  # rows × weights
MOST_WORK = 1e10  # updates × the operations of one, at about a nanosecond each


@dataclass(frozen=True)
class Model:
    """X and the run's weights are in the units trained in: scaled, if scaling is on."""

    scaler: Scaler
    X: Array
    y: Array  # −1 and +1
    run: Updates
    answers: Array  # after each update, the step whose w is the answer: itself, or the pocket's

    @property
    def w(self) -> Array:
        return np.asarray(self.run.weights[self.answers[-1]])

    def scores(self, inputs: Array) -> Array:
        return np.asarray(with_bias(self.scaler(inputs)) @ self.w)


def fit(s: Settings, train: Dataset) -> Model:
    width, fewer = train.n + 1, "Allow fewer updates."
    refuse_over(train.m * width, MOST_CELLS, "rows × weights", "Choose fewer features.")
    refuse_over(s.steps * width, MOST_RECORDED, "updates × weights", fewer)
    refuse_over(s.steps * update_work(train.m, width), MOST_WORK, "operations", fewer)
    scaler = fit_scaler(train.X, s.scale)
    X, y = with_bias(scaler(train.X)), 2.0 * train.y - 1
    start = scaler.to_scaled_units(start_of(s.start, width))
    rng = np.random.default_rng([s.seed, 2]) if s.order == "random" else None
    run = pla(X, y, start, s.steps, rng, tick)
    answers = pocket(run.mistakes) if s.algorithm == "pocket" else np.arange(run.steps + 1)
    return Model(scaler, X, y, run, answers)


def predictor(s: Settings, train: Dataset) -> Callable[[Array], Array]:
    """Raw inputs -> wᵀx. Class 1 is predicted where it is above 0."""
    return fit(s, train).scores


def update_work(m: int, width: int) -> float:
    """Roughly the operations in one update, which scores every row and lists the mistakes."""
    return m * (width + 2)
