"""A training run, measured at each of its frames."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import network_training as training
from mlviz.learn.run import Array, Run
from mlviz.progress import tick
from mlviz.scenes.neural_network.model import FRAMES, Model, fit
from mlviz.scenes.neural_network.settings import Settings

MANY_UNITS = 30  # a larger network gets fewer frames, so that its scene stays small
FEWER_FRAMES = 40


@dataclass(frozen=True)
class Measures:
    """How well some rows are fitted, a value a frame. The loss leaves the penalty out."""

    loss: Array
    accuracy: Array


@dataclass(frozen=True)
class Outcome:
    s: Settings
    data: Dataset
    model: Model
    run: Run

    @staticmethod
    def of(s: Settings, data: Dataset) -> "Outcome":
        train = data.train
        model = Model.of(s, train)
        frames = FEWER_FRAMES if sum(min(size, 8) for size in s.layers) > MANY_UNITS else FRAMES
        return Outcome(s, data, model, fit(s, model, train, frames))

    @cached_property
    def train(self) -> Measures:
        return self._measure(self.data.train)

    @cached_property
    def heldout(self) -> Measures | None:
        return self._measure(self.data.heldout) if self.data.held.any() else None

    @cached_property
    def costs(self) -> Array:
        """J over all the training rows at each frame, penalty included."""
        network = self.model.network
        penalties = network.penalty.size(self.run.thetas * network.penalised)
        price = self.s.lam / np.count_nonzero(~self.data.held) * self.model.cost_unit
        return np.asarray(self.train.loss + (price * penalties if price else 0))

    @cached_property
    def dead(self) -> list[Array]:
        """For each hidden layer, (frames, units): ReLU units that are off on every training row."""
        if self.s.activation != "relu":
            return [np.zeros((len(self.run.kept), size), dtype=bool) for size in self.s.layers]
        X = self.model.feed(self.data.train.X)
        frames = [training.dead_units(self.model.network, theta, X) for theta in self._frames()]
        return [np.array(layer) for layer in zip(*frames, strict=True)]

    @cached_property
    def twins(self) -> list[Array]:
        """For each hidden layer, (frames, units): units that are copies of the one above."""
        return training.twin_units(self.model.network, self.run.thetas)

    def scores(self, X: Array) -> Array:
        """z of the output layer for a few raw rows, (frames, outputs, rows)."""
        network, fed = self.model.network, self.model.feed(X)
        return np.array([training.output_scores(network, theta, fed) for theta in self._frames()])

    def _frames(self) -> Iterator[Array]:
        """θ at each frame, with a chance between them for a long job to be abandoned."""
        for theta in self.run.thetas:
            tick(1.0)
            yield theta

    def _measure(self, rows: Dataset) -> Measures:
        model, X, Y = self.model, self.model.feed(rows.X), self.model.targets(rows.y)
        losses, accuracies = [], []
        for theta in self._frames():
            z = training.output_scores(model.network, theta, X)
            losses.append(model.network.output.loss(z, Y).sum(dtype=float) / rows.m)
            accuracies.append(np.count_nonzero(model.predictions(z) == rows.y) / rows.m)
        return Measures(np.array(losses) * model.cost_unit, np.array(accuracies))

    @property
    def result(self) -> dict[str, Any]:
        theta = self.model.to_own_units(self.run.thetas[-1])
        result = {
            "theta": theta,
            "weights": self.model.network.matrices(theta),
            "cost": float(self.costs[-1]),
            "steps": self.run.steps,
            "stop": self.run.stop,
            "dead_units": sum(int(layer[-1].sum()) for layer in self.dead),
            "twin_units": sum(int(layer[-1].sum()) for layer in self.twins),
        }
        return result | {name: float(values[-1]) for name, values in self._columns.items()}

    @property
    def history(self) -> dict[str, Array]:
        """The cost on every step's own batch; the measures over all rows, at the frames only."""
        steps = np.arange(self.run.steps + 1)
        history = {"step": steps, "batch_cost": self.run.costs * self.model.cost_unit}
        for name, values in {"cost": self.costs, **self._columns}.items():
            history[name] = np.full(len(steps), np.nan)
            history[name][self.run.kept] = values
        return history

    @property
    def _columns(self) -> dict[str, Array]:
        columns = {}
        for prefix, measures in (("", self.train), ("heldout_", self.heldout)):
            if measures:
                columns[prefix + "loss"] = measures.loss
            if measures and self.data.classes:
                columns[prefix + "accuracy"] = measures.accuracy
        return columns
