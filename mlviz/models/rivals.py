"""Other lines that fit a linear SVM's training set, and the empty band that each leaves."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import with_bias
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.logistic import Logistic
from mlviz.models.perceptron import Perceptron, update_work
from mlviz.models.svm import LAST, Machine
from mlviz.models.terms import MOST_TERMS
from mlviz.models.training import RECORDING_WORK
from mlviz.models.trials import TRIAL_BUDGET


@dataclass(frozen=True)
class Hyperplane:
    """A straight decision boundary, θᵀx = 0, in the data's own units."""

    theta: Array

    def scores(self, X: Array, records: Array) -> Array:
        """Return θᵀx, which is the same at every record."""
        return np.tile(with_bias(X) @ self.theta, (len(records), 1))

    @property
    def is_linear(self) -> bool:
        """A hyperplane's score is always linear."""
        return True

    def parameters(self, records: Array) -> Array:
        """Return θ, once for each record."""
        return np.tile(self.theta, (len(records), 1))


@dataclass(frozen=True)
class Rival:
    """One line. Lengths are in the units that the SVM was solved in."""

    fit: Fit[Any]
    theta: Array  # in the data's own units
    norm: float  # ‖w‖, by which a score is divided to give a distance
    errors: int
    width: float  # twice the distance to the nearest example; 0 if any is on the wrong side
    nearest: int  # that example's index in the training set


def rivals_of(svm: Fit[Machine], lines: int, updates: int, seed: int, remedy: str) -> list[Rival]:
    """Return some runs of the pocket perceptron, logistic regression with λ = 1/C, and the SVM."""
    machine = svm.learned
    as_solved = replace(svm.train, X=machine.X)
    pocket = Perceptron("pocket", "random", steps=updates, seed=seed, stream=3, prove=False)
    logistic = Logistic(lam=1 / machine.model.c)
    if as_solved.n > MOST_TERMS:  # Newton's method would take too long
        logistic = replace(logistic, optimizer="lbfgs", prove=False)
    others = training.over(pocket, "run", range(lines), as_solved, remedy)
    others.append(training.fit(logistic, as_solved, remedy))

    rivals = []
    for other in others:
        weights = other.learned.theta
        line = Hyperplane(machine.scaler.to_own_units(weights))
        # Each minimised a cost of its own, which cannot be set beside the SVM's.
        fit = Fit(other.model, svm.train, line, costs=np.array([np.nan]))
        rivals.append(_measured(fit, weights, machine))
    return [*rivals, _measured(svm, machine.weights(LAST)[0], machine)]


def quick_updates(train: Dataset) -> int:
    """Return a round number of perceptron updates that is quick to make on this training set."""
    width = train.n + 1
    one_update = max(update_work(train.m, width), RECORDING_WORK * width)
    return max(int(float(f"{0.4 * TRIAL_BUDGET / one_update:.1g}")), 1)


def _measured(fit: Fit[Any], weights: Array, machine: Machine) -> Rival:
    """Measure the line whose (b, w) in the solver's units is `weights`."""
    scores = with_bias(machine.X) @ weights
    margins = machine.y * scores
    norm = float(np.linalg.norm(weights[1:]))
    return Rival(
        fit,
        machine.scaler.to_own_units(weights),
        norm,
        errors=int(np.sum((scores >= 0) != (machine.y > 0))),
        width=2 * max(margins.min(), 0) / norm if norm else 0.0,
        nearest=int(margins.argmin()),
    )
