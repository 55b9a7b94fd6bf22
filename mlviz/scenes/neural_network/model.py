"""Settings and training rows -> a trained network."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError, refuse_over
from mlviz.learn import network_training as training
from mlviz.learn.features import Scaler, fit_scaler
from mlviz.learn.network import (
    ACTIVATIONS,
    OUTPUTS,
    PENALTIES,
    Architecture,
    random_start,
    with_bias_unit,
)
from mlviz.learn.optimizers import FIXED_RATE, TOLERANCE, Problem, minimise
from mlviz.learn.run import Array, Run
from mlviz.progress import tick
from mlviz.scenes.drawing.charts import thin
from mlviz.scenes.in_sight import needed
from mlviz.scenes.neural_network.inputs import Inputs
from mlviz.scenes.neural_network.settings import Settings

FRAMES = 60
MOST_VALUES = 8e6  # rows × inputs
MOST_WORK = 3e10  # operations, as `_refuse_too_much` counts them
MOST_BFGS_WEIGHTS = 1500  # its matrix has the square of this
LARGEST_INPUT = 1e60
SINGLE_UP_TO = 1e3  # inputs no larger than this pass through the network in single precision
EQUAL_START = 0.5


@dataclass(frozen=True)
class Model:
    """A network, with what turns a dataset's rows into its inputs and targets."""

    network: Architecture
    inputs: Inputs
    scaler: Scaler
    y_scaler: Scaler  # changes only a number to predict, and only when scaling is on
    classes: int  # 0 for regression
    precision: type

    @staticmethod
    def of(s: Settings, train: Dataset) -> "Model":
        inputs, classes = Inputs.of(s.inputs, train.n), len(train.classes)
        network = Architecture(
            (len(inputs.labels), *s.layers, classes if classes > 2 else 1),
            ACTIVATIONS[s.activation],
            OUTPUTS["logistic" if classes else "linear"],
            PENALTIES[s.penalty],
        )
        _refuse_too_much(s, network, train.m)
        terms, y = inputs(train.X), train.y[:, None]
        largest = max(np.abs(terms).max(), np.abs(y).max())
        if not largest < LARGEST_INPUT:
            raise InputError(f"The data or its inputs pass {LARGEST_INPUT:g}. Use larger units.")
        # A line search compares nearly equal costs, so it needs every digit.
        single = s.optimizer in FIXED_RATE and (s.scale or largest <= SINGLE_UP_TO)
        scalers = fit_scaler(terms, s.scale), fit_scaler(y, s.scale and not classes)
        return Model(network, inputs, *scalers, classes, np.float32 if single else np.float64)

    def feed(self, X: Array) -> Array:
        """Raw rows, (m, n) -> the input layer, (inputs + 1, m)."""
        return with_bias_unit(self.scaler(self.inputs(X)).T.astype(self.precision))

    def targets(self, y: Array) -> Array:
        """(m,) -> (outputs, m): one row for each class, if there are more than two."""
        if self.classes > 2:
            return np.asarray(np.arange(self.classes)[:, None] == y, self.precision)
        return self.y_scaler(y[None]).astype(self.precision)

    def predictions(self, z: Array) -> Array:
        """Output scores, (..., outputs, m) -> classes, or numbers in the data's units, (..., m)."""
        if self.classes > 2:
            return np.asarray(z.argmax(axis=-2))
        if self.classes:
            return (z[..., 0, :] >= 0).astype(int)
        return np.asarray(z[..., 0, :] * self.y_scaler.deviation + self.y_scaler.mean)

    @property
    def cost_unit(self) -> float:
        """Turns a cost on a standardised target into one in the target's own units."""
        return float(self.y_scaler.deviation[0] ** 2)

    def to_own_units(self, theta: Array) -> Array:
        """The θ that gives the same predictions with no standardising."""
        theta = theta.copy()
        Thetas = self.network.matrices(theta)
        Thetas[0][:] = self.scaler.to_own_units(Thetas[0])
        Thetas[-1] *= self.y_scaler.deviation
        Thetas[-1][:, 0] += self.y_scaler.mean
        return theta


def batch_of(s: Settings, m: int) -> int:
    """How many of m rows each step looks at."""
    return min(s.batch_size, m) if s.optimizer in FIXED_RATE else m


def fit(s: Settings, model: Model, train: Dataset, frames: int = FRAMES) -> Run:
    network, X, Y = model.network, model.feed(train.X), model.targets(train.y)
    size = batch_of(s, train.m)
    if size == train.m:
        objective, tolerance = training.full_objective(network, X, Y, s.lam), TOLERANCE
    else:
        rng = np.random.default_rng([s.seed, 2])
        objective, tolerance = training.batch_objective(network, X, Y, s.lam, size, rng), 0
    if s.init == "random":
        start = random_start(network, s.seed)
    else:
        start = np.full(network.count, EQUAL_START if s.init == "equal" else 0.0)
    keep = set(needed(thin(s.steps, frames), spare=9).tolist())
    return minimise(Problem(objective, s.alpha), start, s.optimizer, s.steps, tolerance, tick, keep)


def predictor(s: Settings, train: Dataset) -> Callable[[Array], Array]:
    """Raw X -> z of the output unit, for two classes: class 1 where z ≥ 0."""
    model = Model.of(s, train)
    theta = fit(s, model, train, frames=2).thetas[-1]
    return lambda X: training.output_scores(model.network, theta, model.feed(X))[0].astype(float)


def _refuse_too_much(s: Settings, network: Architecture, m: int) -> None:
    """An operation is one weight meeting one row; units and steps count at their relative times."""
    refuse_over(m * network.sizes[0], MOST_VALUES, "rows × inputs", "Use fewer of either.")
    a_row = network.count + 14 * sum(network.sizes)
    a_step = batch_of(s, m) * a_row + 70_000 * len(network.sizes) + 60 * network.count
    if s.optimizer == "bfgs":
        refuse_over(network.count, MOST_BFGS_WEIGHTS, "weights for BFGS", "L-BFGS has no limit.")
        a_step += 15 * network.count**2
    a_step *= 1 if s.optimizer in FIXED_RATE else 5  # double precision, and several trials
    work = s.steps * a_step + FRAMES * m * a_row
    refuse_over(
        work, MOST_WORK, "operations", "Use fewer steps, units or rows, or smaller batches."
    )
