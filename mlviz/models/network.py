"""A feed-forward network, for two classes, several classes or a number."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError, SettingError, refuse_over
from mlviz.learn import network_training as training
from mlviz.learn.features import Scaler, fit_scaler
from mlviz.learn.logistic import sigmoid
from mlviz.learn.network import (
    ACTIVATIONS,
    OUTPUTS,
    PENALTIES,
    Architecture,
    random_start,
    with_bias_unit,
)
from mlviz.learn.network_inputs import PLAIN, Term, inputs_of, terms_for
from mlviz.learn.optimizers import FIXED_RATE, TOLERANCE, Problem, minimise
from mlviz.learn.run import Array, Run
from mlviz.models.contract import Fit
from mlviz.progress import tick
from mlviz.words import say
from mlviz.words.numbers import num, vector
from mlviz.words.sums import weighted_sum, worked

MOST_BFGS_WEIGHTS = 1500  # its matrix has the square of this
LARGEST_INPUT = 1e60
SINGLE_UP_TO = 1e3  # inputs no larger than this pass through the network in single precision
EQUAL_START = 0.5
AT_ONCE = 60_000  # the activations of one layer, when several records are passed together
MOST_TERMS_SHOWN = 9


@dataclass(frozen=True)
class Network:
    layers: tuple[int, ...] = (4, 3)
    activation: str = "tanh"
    inputs: tuple[str, ...] = PLAIN
    lam: float = 0.0
    penalty: str = "l2"
    scale: bool = True
    optimizer: str = "adam"
    alpha: float = 0.03
    schedule: tuple[tuple[int, float], ...] = ()
    steps: int = 300
    batch_size: int = 256
    init: str = "random"
    seed: int = 0
    keep: tuple[int, ...] = ()  # the steps to record, beside the last

    def architecture(self, n: int, k: int) -> Architecture:
        """For n features and k classes, or none for a number."""
        inputs = len(terms_for(self.inputs, n)) + max(n - 2, 0)
        if not inputs:
            message = say("Switch on at least one input that this data has, such as x₁.")
            raise SettingError("inputs", message)
        return Architecture(
            (inputs, *self.layers, k if k > 2 else 1),
            ACTIVATIONS[self.activation],
            OUTPUTS["logistic" if k else "linear"],
            PENALTIES[self.penalty],
        )

    def batch(self, m: int) -> int:
        """How many of m rows each step looks at."""
        return min(self.batch_size, m) if self.optimizer in FIXED_RATE else m

    def work(self, m: int, n: int, k: int) -> float:
        shape = self.architecture(n, k)
        a_row = shape.count / 8 + 3 * sum(shape.sizes)
        a_step = self.batch(m) * a_row + 15_000 * len(shape.sizes) + 15 * shape.count
        if self.optimizer == "bfgs":
            a_step += 3 * shape.count**2
        a_step *= 1 if self.optimizer in FIXED_RATE else 3  # double precision, and several trials
        return self.steps * a_step + (len(self.keep) + 3) * m * a_row

    def fit(self, train: Dataset) -> Fit[Weights]:
        wired = self._wire(train)
        shape, X, Y = wired.shape, wired.feed(train.X), wired.targets(train.y)
        if (size := self.batch(train.m)) == train.m:
            objective, tolerance = training.full_objective(shape, X, Y, self.lam), TOLERANCE
        else:
            rng = np.random.default_rng([self.seed, 2])
            objective, tolerance = training.batch_objective(shape, X, Y, self.lam, size, rng), 0
        if self.init == "random":
            start = random_start(shape, self.seed)
        else:
            start = np.full(shape.count, EQUAL_START if self.init == "equal" else 0.0)
        problem = Problem(objective, self.alpha, schedule=self.schedule)
        run = minimise(problem, start, self.optimizer, self.steps, tolerance, tick, set(self.keep))
        learned = Weights(wired, run, train)
        with np.errstate(all="ignore"):
            costs = learned.on_train.loss
            if self.lam:
                penalties = shape.penalty.size(run.thetas * shape.penalised)
                costs = costs + self.lam / train.m * wired.cost_unit * penalties
        probability = chances if train.classes else None
        return Fit(
            self, train, learned, np.asarray(run.kept), costs, run.stop, probability=probability
        )

    def _wire(self, train: Dataset) -> Wired:
        classes, terms = len(train.classes), terms_for(self.inputs, train.n)
        shape = self.architecture(train.n, classes)
        if self.optimizer == "bfgs":
            remedy = say("L-BFGS has no such limit.")
            refuse_over(shape.count, MOST_BFGS_WEIGHTS, say("weights for BFGS"), remedy)
        inputs, y = inputs_of(train.X, terms), train.y[:, None]
        largest = max(np.abs(inputs).max(), np.abs(y).max())
        if not largest < LARGEST_INPUT:
            raise InputError(
                say(
                    "The data or its inputs pass {most}. Use larger units.", most=num(LARGEST_INPUT)
                )
            )
        # A line search compares nearly equal costs, so it needs every digit.
        single = self.optimizer in FIXED_RATE and (self.scale or largest <= SINGLE_UP_TO)
        scalers = fit_scaler(inputs, self.scale), fit_scaler(y, self.scale and not classes)
        return Wired(shape, terms, *scalers, classes, np.float32 if single else np.float64)


def chances(scores: Array) -> Array:
    """Each class's probability. Separate sigmoid outputs are divided by their sum."""
    z = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    logs = -np.logaddexp(0, -z)
    h = np.exp(logs - logs.max(axis=1, keepdims=True))
    return np.asarray(h / h.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class Wired:
    """An architecture, with what turns a dataset's rows into its inputs and targets."""

    shape: Architecture
    terms: list[Term]
    scaler: Scaler
    y_scaler: Scaler  # changes only a number to predict, and only when scaling is on
    classes: int  # 0 for regression
    precision: type

    def feed(self, X: Array) -> Array:
        """Raw rows, (m, n) -> the input layer, (inputs + 1, m)."""
        return with_bias_unit(self.scaler(inputs_of(X, self.terms)).T.astype(self.precision))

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
        """The θ, or stack of them, that gives the same predictions with no standardising."""
        theta = theta.copy()
        Thetas = self.shape.matrices(theta)
        Thetas[0][:] = self.scaler.to_own_units(Thetas[0])
        Thetas[-1] *= self.y_scaler.deviation
        Thetas[-1][..., 0] += self.y_scaler.mean
        return theta


class Measures(NamedTuple):
    """How well some rows are fitted, a value a record. The loss leaves the penalty out."""

    loss: Array
    accuracy: Array


@dataclass(frozen=True)
class Weights:
    """Record r is `run.thetas[r]`, in the units trained in. `run.costs` are each step's batch's."""

    wired: Wired
    run: Run
    train: Dataset

    def scores(self, X: Array, records: Array) -> Array:
        z = self.outputs(X, records).astype(float)
        if self.wired.classes > 2:
            return z.transpose(0, 2, 1)
        return z[:, 0] if self.wired.classes else self.wired.predictions(z)

    def outputs(self, X: Array, records: Array | slice = slice(None)) -> Array:
        """z of the output layer for raw rows, (records, outputs, rows)."""
        shape, fed = self.wired.shape, self.wired.feed(X)
        stacks = self.in_stacks(len(X), records)
        return np.concatenate([training.output_scores(shape, thetas, fed) for thetas in stacks])

    def in_stacks(self, rows: int, records: Array | slice = slice(None)) -> Iterator[Array]:
        """θ at the records, a few at a time, with a chance between them to abandon a long job."""
        thetas = self.run.thetas[records]
        size = max(1, AT_ONCE // max(1, rows * max(self.wired.shape.sizes)))
        for first in range(0, len(thetas), size):
            tick(1.0)
            yield thetas[first : first + size]

    def measure(self, rows: Dataset) -> Measures:
        wired, X, Y = self.wired, self.wired.feed(rows.X), self.wired.targets(rows.y)
        losses, right = [], []
        for thetas in self.in_stacks(rows.m):
            z = training.output_scores(wired.shape, thetas, X)
            losses.append(wired.shape.output.loss(z, Y).sum(axis=(1, 2), dtype=float))
            right.append(np.count_nonzero(wired.predictions(z) == rows.y, axis=1))
        loss = np.concatenate(losses) / rows.m * wired.cost_unit
        return Measures(loss, np.concatenate(right) / rows.m)

    @cached_property
    def on_train(self) -> Measures:
        return self.measure(self.train)

    @cached_property
    def dead(self) -> list[Array]:
        """For each hidden layer, (records, units): ReLU units off on every training row."""
        shape = self.wired.shape
        if shape.activation != ACTIVATIONS["relu"]:
            return [np.zeros((len(self.run.thetas), size), bool) for size in shape.sizes[1:-1]]
        X = self.wired.feed(self.train.X)
        stacks = [training.dead_units(shape, thetas, X) for thetas in self.in_stacks(self.train.m)]
        return [np.concatenate(layer) for layer in zip(*stacks, strict=True)]

    @cached_property
    def twins(self) -> list[Array]:
        """For each hidden layer, (records, units): units that are copies of the one above."""
        return training.twin_units(self.wired.shape, self.run.thetas)

    def working(self, x: Array) -> list[str]:
        wired, theta = self.wired, self.wired.to_own_units(self.run.thetas[-1])
        first = with_bias_unit(inputs_of(x[None], wired.terms).T)
        layers, z = wired.shape.forward(theta, first)
        lines = [say("The inputs are {values}.", values=vector(first[1:, 0], most=8))]
        for number, a in enumerate(layers[1:], 2):
            values = vector(a[1:, 0], 3, most=8)
            lines.append(say("Layer {number} gives {values}.", number=number, values=values))
        if wired.classes > 2:
            outputs = vector(sigmoid(z[:, 0]), 3, most=10)
            return [*lines, say("The outputs are {values}, and the highest wins.", values=outputs)]
        weights = wired.shape.matrices(theta)[-1][0]
        if len(weights) > MOST_TERMS_SHOWN:
            added = f"Θa = {num(z.item())}"
        else:
            added = weighted_sum(weights.tolist(), layers[-1][:, 0].tolist())
        if not wired.classes:
            return [*lines, f"h = {added}"]
        h = worked("1/(1 + exp(−{}))", lambda v: 1 / (1 + np.exp(-v)), [z.item()], 3)
        return [*lines, f"z = {added}", f"h = {h}"]
