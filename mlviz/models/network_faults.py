"""Whether a network has failed on its own training rows, and which causes the run points to."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.learn.neighbours import neighbours_error
from mlviz.learn.network import backward
from mlviz.learn.network_inputs import PLAIN, inputs_of
from mlviz.learn.run import Array
from mlviz.models.contract import Finding
from mlviz.models.network_weights import Weights

FEW_ROWS = 10  # too few for neighbours to mean anything
CLOSE = 0.05  # an error, as a share of the rows or of y's variance, that is no failure
FAINT = 2e-3  # the share of the output's δ under which the first layer hardly learns
FALLING = 0.04  # the share of the first cost that a run still loses in its last fifth
NARROW = 6  # units in a layer that can hold a network back
FAIR_TRIAL = {"gd": 300, "momentum": 30, "adam": 3}  # the sum of α over the steps


@dataclass(frozen=True)
class Evidence:
    """Errors are shares of the rows, or mean squared errors. Only training rows are looked at."""

    learned: Weights
    optimizer: str
    inputs: tuple[str, ...]
    scale: bool
    rates: Array  # α at each step taken; none for a line search
    batch: int

    @cached_property
    def error(self) -> float:
        measures = self.learned.on_train
        return float(1 - measures.accuracy[-1] if self._classes else 2 * measures.loss[-1])

    @cached_property
    def guess(self) -> float:
        """The error of always saying the commonest class, or the mean."""
        y = self.learned.train.y
        return float(1 - np.bincount(y).max() / len(y) if self._classes else y.var())

    @cached_property
    def neighbours(self) -> float:
        return self._neighbours(self.learned.train.X)

    @cached_property
    def beaten(self) -> bool:
        """Whether nearest neighbours do better, by more than luck could explain."""
        return self._clearly_above(self.error, 0) and self._clearly_above(
            self.error, self.neighbours
        )

    @property
    def idle(self) -> bool:
        return self.error >= 0.9 * self.guess > 0

    @property
    def failed(self) -> bool:
        return self.idle or self.beaten

    @cached_property
    def blind(self) -> bool:
        """Whether the inputs that are switched on leave out what the features know."""
        if set(PLAIN[: self.learned.train.n]) <= set(self.inputs):
            return False
        fed = inputs_of(self.learned.train.X, self.learned.wired.terms)
        return self._clearly_above(self._neighbours(fed), self.neighbours)

    @cached_property
    def unscaled(self) -> bool:
        """Whether raw units are far from those that small starting weights are made for."""
        train = self.learned.train
        sizes = np.abs(train.X if self._classes else np.c_[train.X, train.y]).max(axis=0)
        return not self.scale and bool(((sizes > 30) | ((sizes < 0.05) & (sizes > 0))).any())

    @cached_property
    def reach(self) -> tuple[float, float]:
        """‖δ‖ in the first hidden layer over ‖δ‖ at the output, at the start and at the end."""
        wired, rows = self.learned.wired, self.learned.train.take(slice(2000))
        shape, X, Y = wired.shape, wired.feed(rows.X), wired.targets(rows.y)

        def at(theta: Array) -> float:
            layers, z = shape.forward(theta, X)
            last = shape.output.delta(shape.output.h(z), Y)
            first = backward(shape.matrices(theta), layers, last, shape.activation)[0]
            return float(np.linalg.norm(first) / (np.linalg.norm(last) or 1))

        return at(self.learned.thetas[0]), at(self.learned.thetas[-1])

    @cached_property
    def rose(self) -> bool:
        costs = self.learned.costs
        return self.learned.run.stop == "diverged" or not costs[-1] <= 1.05 * costs[0]

    @cached_property
    def falling(self) -> bool:
        run, costs = self.learned.run, self.learned.run.costs
        if run.stop != "max-steps" or run.stalled:
            return False
        earlier = costs[int(0.7 * run.steps) : int(0.8 * run.steps) + 1]
        now = costs[-len(earlier) :]
        jitter = 3 * np.diff(costs[run.steps // 2 :]).std() / np.sqrt(len(now))
        first = self.learned.costs[0] / self.learned.wired.cost_unit
        return bool(earlier.mean() - now.mean() > max(FALLING * first, jitter))

    @property
    def brief(self) -> bool:
        """Whether the steps were too few or too short for a flat cost to mean anything."""
        run = self.learned.run
        if run.stop != "max-steps" or run.stalled:
            return False
        return run.steps < 100 or bool(self.rates.sum() < FAIR_TRIAL.get(self.optimizer, 0))

    @property
    def findings(self) -> frozenset[Finding]:
        found: set[Finding] = self._causes() if self.failed or self.rose else set()
        if not found and self.falling:
            found.add("unfinished")
        if any(layer[-1].any() for layer in self.learned.dead):
            found.add("dead-units")
        if any(layer[-1].any() for layer in self.learned.twins):
            found.add("twin-units")
        return frozenset(found)

    def _causes(self) -> set[Finding]:
        """One cause where the run rules out the others, and else each that it leaves open."""
        if len(self.rates) and self.rose:
            return {"overshoot"}
        if self.blind:
            return {"too-small"}
        hidden = self.learned.wired.shape.sizes[1:-1]
        narrow = self.beaten and (len(hidden) < 2 or min(hidden) <= NARROW)
        if (price := self._price) > 0.15:
            return {"too-much-penalty"}
        if self.reach[0] < FAINT or (self.unscaled and hidden):
            return {"vanishing-gradient"}
        if self._jumpy and price <= 0.04:
            return {"overshoot"}
        if self.brief:
            return {"unfinished"}
        left: dict[Finding, bool] = {
            "too-much-penalty": price > 0.04,
            "overshoot": self._jumpy,
            "too-small": narrow,
            "unfinished": self.falling,
        }
        return {cause for cause, open_still in left.items() if open_still}

    @property
    def _price(self) -> float:
        """The penalty on the first or the last weights, whichever is more, beside the last loss."""
        learned, shape = self.learned, self.learned.wired.shape
        size = shape.penalty.size(learned.thetas[[0, -1]] * shape.penalised).max()
        penalty = learned.lam / learned.train.m * size * learned.wired.cost_unit
        return float(penalty / (learned.on_train.loss[-1] or 1))

    @cached_property
    def _jumpy(self) -> bool:
        """Whether the cost keeps bouncing, or long steps threw the units to where g is flat."""
        if not len(self.rates) or self.learned.run.steps < 4:
            return False
        costs = self.learned.run.costs
        long = self.rates.max() * (1 if self.optimizer == "adam" else 0.1)  # a weight's move
        if long >= 0.5 or (long >= 0.1 and self.reach[1] < 0.01 * self.reach[0]):
            return True
        if long < 0.1 and self.brief:  # momentum swings at first, whatever α is
            return False
        if self.batch < self.learned.train.m:  # the batches alone make such a cost bounce
            return bool(long >= 0.2)
        return bool(np.diff(costs[len(costs) // 2 :]).clip(0).mean() > 1e-3 * costs[0])

    @property
    def _classes(self) -> bool:
        return bool(self.learned.train.classes)

    def _neighbours(self, X: Array) -> float:
        if len(X) < FEW_ROWS:
            return 0.0
        return neighbours_error(X, self.learned.train.y, self._classes)

    def _clearly_above(self, error: float, yardstick: float) -> bool:
        if not self._classes:
            return not error <= 1.3 * yardstick + CLOSE * self.guess
        luck = 1.5 * np.sqrt(yardstick * (1 - yardstick) / min(self.learned.train.m, 300))
        return bool(error > yardstick + max(CLOSE, luck))
