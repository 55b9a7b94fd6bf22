"""What a network has learned: its weights at each record, and what they make of any rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import network_training as training
from mlviz.learn.features import Scaler
from mlviz.learn.network import (
    ACTIVATIONS,
    Architecture,
    with_bias_unit,
)
from mlviz.learn.network_inputs import Term, inputs_of
from mlviz.learn.run import Array, Run
from mlviz.progress import tick

AT_ONCE = 60_000  # the activations of one layer, when several records are passed together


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
        """Turn raw rows, (m, n), into the input layer, (inputs + 1, m)."""
        inputs = self.scaler(inputs_of(X, self.terms))
        return with_bias_unit(inputs.T.astype(self.precision))

    def targets(self, y: Array) -> Array:
        """Turn y into Y, (outputs, m), which is one-hot if there are more than two classes."""
        if self.classes > 2:
            return np.asarray(np.arange(self.classes)[:, None] == y, self.precision)
        return self.y_scaler(y[None]).astype(self.precision)

    def predictions(self, z: Array) -> Array:
        """Turn scores, (..., outputs, m), into classes or numbers in y's units, (..., m)."""
        if self.classes > 2:
            return np.asarray(z.argmax(axis=-2))
        if self.classes:
            return (z[..., 0, :] >= 0).astype(int)
        return np.asarray(z[..., 0, :] * self.y_scaler.deviation + self.y_scaler.mean)

    @property
    def cost_unit(self) -> float:
        """The factor that turns a cost on a standardised y into one in y's own units."""
        return float(self.y_scaler.deviation[0] ** 2)

    def to_own_units(self, theta: Array) -> Array:
        """Find the θ, or stack of them, that predicts the same with no standardising."""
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
    """Record r is `thetas[r]`, in the units trained in. `run.costs` are each step's batch's."""

    wired: Wired
    run: Run
    thetas: Array
    train: Dataset
    lam: float

    def scores(self, X: Array, records: Array) -> Array:
        """Return the outputs before their activation function, or a regression's predictions."""
        z = self.outputs(X, records).astype(float)
        if self.wired.classes > 2:
            return z.transpose(0, 2, 1)
        return z[:, 0] if self.wired.classes else self.wired.predictions(z)

    def outputs(self, X: Array, records: Array | slice = slice(None)) -> Array:
        """Compute z of the output layer for raw rows: (records, outputs, rows)."""
        shape = self.wired.shape
        fed = self.wired.feed(X)
        stacks = self.in_stacks(len(X), records)
        return np.concatenate([training.output_scores(shape, thetas, fed) for thetas in stacks])

    def activations(self, inputs: Array, records: Array, units: list[Array]) -> list[Array]:
        """Compute some units of each layer after the inputs: (records, units, examples)."""
        shape = self.wired.shape
        stacks = []
        for thetas in self.in_stacks(inputs.shape[1], records):
            layers, z = shape.forward(thetas.astype(inputs.dtype), inputs)
            hidden = [a[:, 1:] for a in layers[1:]]
            everything = [*hidden, shape.output.h(z)]
            stacks.append([a[:, some] for a, some in zip(everything, units, strict=True)])
        return [np.concatenate(layer) for layer in zip(*stacks, strict=True)]

    def in_stacks(self, rows: int, records: Array | slice = slice(None)) -> Iterator[Array]:
        """Yield θ at the records, a few at a time, so that a long job can be abandoned."""
        thetas = self.thetas[records]
        size = max(1, AT_ONCE // max(1, rows * max(self.wired.shape.sizes)))
        for first in range(0, len(thetas), size):
            tick(1.0)
            yield thetas[first : first + size]

    def measure(self, rows: Dataset) -> Measures:
        """Measure the loss and the accuracy on these examples, at each record."""
        wired = self.wired
        X = wired.feed(rows.X)
        Y = wired.targets(rows.y)
        losses = []
        right = []
        for thetas in self.in_stacks(rows.m):
            z = training.output_scores(wired.shape, thetas, X)
            losses.append(wired.shape.output.loss(z, Y).sum(axis=(1, 2), dtype=float))
            right.append(np.count_nonzero(wired.predictions(z) == rows.y, axis=1))
        loss = np.concatenate(losses) / rows.m * wired.cost_unit
        return Measures(loss, np.concatenate(right) / rows.m)

    @cached_property
    def on_train(self) -> Measures:
        """The measurements on the training set."""
        return self.measure(self.train)

    @cached_property
    def penalties(self) -> Array:
        """The regularisation term of J at each record."""
        if not self.lam:
            return np.zeros(len(self.thetas))
        shape = self.wired.shape
        sizes = shape.penalty.size(self.thetas * shape.penalised)
        return np.asarray(self.lam / self.train.m * self.wired.cost_unit * sizes)

    @cached_property
    def costs(self) -> Array:
        """J over the whole training set at each record, penalty included."""
        return np.asarray(self.on_train.loss + self.penalties)

    @cached_property
    def dead(self) -> list[Array]:
        """For each hidden layer, (records, units): ReLU units off on every training example."""
        shape = self.wired.shape
        if shape.activation != ACTIVATIONS["relu"]:
            return [np.zeros((len(self.thetas), size), bool) for size in shape.sizes[1:-1]]
        X = self.wired.feed(self.train.X)
        stacks = [training.dead_units(shape, thetas, X) for thetas in self.in_stacks(self.train.m)]
        return [np.concatenate(layer) for layer in zip(*stacks, strict=True)]

    @cached_property
    def twins(self) -> list[Array]:
        """For each hidden layer, (records, units): units that are copies of the one above."""
        return training.twin_units(self.wired.shape, self.thetas)
