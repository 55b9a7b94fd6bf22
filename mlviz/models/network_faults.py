"""Whether a network has failed on its own training rows, and which causes the run points to."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.learn.neighbours import neighbours_error
from mlviz.learn.network_inputs import PLAIN, inputs_of
from mlviz.learn.network_training import delta_ratio
from mlviz.learn.run import Array
from mlviz.models.contract import Finding
from mlviz.models.network_weights import Weights

FEW_ROWS = 10  # too few for nearest neighbours to mean anything
CLOSE = 0.05  # an error, as a share of the examples or of y's variance, that is no failure
VANISHING = 2e-3  # the share of the output's δ under which the first layer hardly learns
FALLING = 0.04  # the share of the first cost that an unfinished run loses in its last fifth
NARROW = 6  # units in a layer that can hold a network back
HEAVY_PENALTY = 0.15  # as a share of the loss: enough to explain a failure
NOTABLE_PENALTY = 0.04  # and enough to have a part in one
FAIR_TRIAL = {"gd": 300, "momentum": 30, "adam": 3}  # the sum of α over the steps


@dataclass(frozen=True)
class Evidence:
    """What a run shows on its training set. Errors are shares wrong, or mean squared errors."""

    learned: Weights
    optimizer: str
    inputs: tuple[str, ...]
    scale: bool
    rates: Array  # α at each step taken; none for a line search
    batch_size: int

    @property
    def findings(self) -> frozenset[Finding]:
        """Name what went wrong, if anything did."""
        found: set[Finding] = set()
        if self.failed or self.cost_rose:
            found = self._causes()
        if not found and self.still_falling:
            found.add("unfinished")
        if any(layer[-1].any() for layer in self.learned.dead):
            found.add("dead-units")
        if any(layer[-1].any() for layer in self.learned.twins):
            found.add("twin-units")
        return frozenset(found)

    def _causes(self) -> set[Finding]:
        """Name one cause where the run rules out the others, and else each that it leaves open."""
        hidden = self.learned.wired.shape.sizes[1:-1]
        if len(self.rates) and self.cost_rose:
            return {"overshoot"}
        if self.lacks_inputs:
            return {"too-small"}
        if self._penalty_share > HEAVY_PENALTY:
            return {"too-much-penalty"}
        if self.first_delta_ratio < VANISHING or (self.needs_scaling and hidden):
            return {"vanishing-gradient"}
        if self._overshoots and self._penalty_share <= NOTABLE_PENALTY:
            return {"overshoot"}
        if self.too_brief:
            return {"unfinished"}

        possible: set[Finding] = set()
        if self._penalty_share > NOTABLE_PENALTY:
            possible.add("too-much-penalty")
        if self._overshoots:
            possible.add("overshoot")
        if self.worse_than_neighbours and (len(hidden) < 2 or min(hidden) <= NARROW):
            possible.add("too-small")
        if self.still_falling:
            possible.add("unfinished")
        return possible

    @property
    def failed(self) -> bool:
        """Whether it hardly beats the baseline, or nearest neighbours clearly beat it."""
        near_baseline = self.error >= 0.9 * self.baseline_error > 0
        return near_baseline or self.worse_than_neighbours

    @cached_property
    def error(self) -> float:
        """The training error at the last step."""
        measures = self.learned.on_train
        if self._classifies:
            return float(1 - measures.accuracy[-1])
        return float(2 * measures.loss[-1])

    @cached_property
    def baseline_error(self) -> float:
        """The error of always predicting the commonest class, or the mean."""
        y = self.learned.train.y
        if self._classifies:
            return float(1 - np.bincount(y).max() / len(y))
        return float(y.var())

    @cached_property
    def neighbours_error(self) -> float:
        """The error of predicting each example from its three nearest neighbours."""
        return self._neighbours_error_on(self.learned.train.X)

    @cached_property
    def worse_than_neighbours(self) -> bool:
        """Whether nearest neighbours do better, by more than luck could explain."""
        if not self._clearly_above(self.error, 0):
            return False  # and the neighbours need not be found
        return self._clearly_above(self.error, self.neighbours_error)

    @cached_property
    def lacks_inputs(self) -> bool:
        """Whether the inputs that are switched on leave out what the features say about y."""
        train = self.learned.train
        if set(PLAIN[: train.n]) <= set(self.inputs):
            return False
        inputs = inputs_of(train.X, self.learned.wired.terms)
        return self._clearly_above(self._neighbours_error_on(inputs), self.neighbours_error)

    @cached_property
    def needs_scaling(self) -> bool:
        """Whether the raw units are far from those that small starting weights are made for."""
        if self.scale:
            return False
        train = self.learned.train
        columns = train.X if self._classifies else np.column_stack([train.X, train.y])
        sizes = np.abs(columns).max(axis=0)
        sizes = sizes[sizes > 0]
        return bool((sizes > 30).any() or (sizes < 0.05).any())

    @cached_property
    def first_delta_ratio(self) -> float:
        """The share of the output's δ that reaches the first hidden layer, before any step."""
        return self._delta_ratio_at(self.learned.thetas[0])

    @cached_property
    def cost_rose(self) -> bool:
        """Whether the cost ended above its start."""
        costs = self.learned.costs
        return self.learned.run.stop == "diverged" or not costs[-1] <= 1.05 * costs[0]

    @cached_property
    def still_falling(self) -> bool:
        """Whether the cost fell clearly in the last fifth of a run that used all its steps."""
        if not self._ran_out_of_steps:
            return False
        steps = self.learned.run.steps
        costs = self.learned.run.costs
        earlier = costs[int(0.7 * steps) : int(0.8 * steps) + 1]
        latest = costs[-len(earlier) :]
        jitter = 3 * np.diff(costs[steps // 2 :]).std() / np.sqrt(len(latest))
        first = self.learned.costs[0] / self.learned.wired.cost_unit
        return bool(earlier.mean() - latest.mean() > max(FALLING * first, jitter))

    @property
    def too_brief(self) -> bool:
        """Whether the steps were too few or too short for a flat cost to mean anything."""
        if not self._ran_out_of_steps:
            return False
        too_short = self.rates.sum() < FAIR_TRIAL.get(self.optimizer, 0)
        return self.learned.run.steps < 100 or bool(too_short)

    @property
    def _ran_out_of_steps(self) -> bool:
        return self.learned.run.stop == "max-steps" and not self.learned.run.stalled

    @cached_property
    def _penalty_share(self) -> float:
        """The penalty on the first or the last weights, whichever is more, over the last loss.

        Steps that overshoot inflate the weights. That is not λ's fault, so only the first count.
        """
        learned = self.learned
        first, last = learned.penalties[[0, -1]]
        penalty = first if self._overshoots else max(first, last)
        return float(penalty / (learned.on_train.loss[-1] or 1))

    @cached_property
    def _overshoots(self) -> bool:
        """Whether the cost keeps bouncing, or long steps threw the units to where g is flat."""
        if not len(self.rates) or self.learned.run.steps < 4:
            return False
        move = self.rates.max()  # about how far one step of Adam moves a weight
        if self.optimizer != "adam":
            move *= 0.1
        if move >= 0.5:
            return True
        if move >= 0.1 and self._saturated():
            return True
        if move < 0.1 and self.too_brief:  # momentum swings at first, whatever α is
            return False
        if self.batch_size < self.learned.train.m:  # mini-batches alone make the cost bounce
            return bool(move >= 0.2)
        costs = self.learned.run.costs
        rises = np.diff(costs[len(costs) // 2 :]).clip(min=0)
        return bool(rises.mean() > 1e-3 * costs[0])

    def _saturated(self) -> bool:
        """Tell whether far less of δ reaches the first layer at the end than at the start."""
        return self._delta_ratio_at(self.learned.thetas[-1]) < 0.01 * self.first_delta_ratio

    def _delta_ratio_at(self, theta: Array) -> float:
        wired = self.learned.wired
        sample = self.learned.train.take(slice(2000))
        return delta_ratio(wired.shape, theta, wired.feed(sample.X), wired.targets(sample.y))

    @property
    def _classifies(self) -> bool:
        return bool(self.learned.train.classes)

    def _neighbours_error_on(self, X: Array) -> float:
        if len(X) < FEW_ROWS:
            return 0.0
        return neighbours_error(X, self.learned.train.y, self._classifies)

    def _clearly_above(self, error: float, other: float) -> bool:
        """Tell whether one error is above another by more than luck could explain."""
        if not self._classifies:
            return not error <= 1.3 * other + CLOSE * self.baseline_error
        examples = min(self.learned.train.m, 300)
        luck = 1.5 * np.sqrt(other * (1 - other) / examples)
        return bool(error > other + max(CLOSE, luck))
