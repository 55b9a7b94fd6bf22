"""The two-class classifiers, trained one after another, and their joint answer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.data.dataset import MOST_CLASSES, Dataset
from mlviz.errors import refuse_over
from mlviz.learn import kernels, logistic, multiclass, svm
from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.perceptron import pla, pocket
from mlviz.learn.run import Array, Stop, Tick
from mlviz.progress import part
from mlviz.scenes.drawing.charts import thin
from mlviz.scenes.logistic_regression.model import step_work
from mlviz.scenes.multiclass.settings import MOST_STEPS, Settings
from mlviz.scenes.perceptron.model import MOST_CELLS, update_work

FRAMES = 18  # shared between the classifiers, each of which gets at least two
USUAL_STEPS = {"logistic": 50, "perceptron": 100, "svm": MOST_STEPS}
MOST_WORK = 1.5e10  # of all the classifiers together, at about a nanosecond an operation
MOST_SVM_ROWS = 20_000


@dataclass(frozen=True)
class Member:
    """One classifier. It learns from x₀ = 1 and labels of ±1."""

    steps: Array  # the steps that are kept, from 0 to the last
    weights: Array  # w after each of them
    stop: Stop
    endless: bool = False  # logistic regression with no finite optimum


@dataclass(frozen=True)
class Committee:
    s: Settings
    classes: Array  # the classes that have training rows
    sizes: Array  # how many each has
    sides: Array  # (classifiers, classes)
    members: list[Member]  # their weights are in the data's own units

    @staticmethod
    def of(s: Settings, data: Dataset) -> "Committee":
        refuse_over(len(data.classes), MOST_CLASSES, "classes", "Choose a target with fewer.")
        train, steps = data.train, s.steps or USUAL_STEPS[s.model]
        classes, y, sizes = np.unique(train.y, return_inverse=True, return_counts=True)
        split = multiclass.one_vs_all if s.strategy == "ova" else multiclass.one_vs_one
        sides = split(len(classes))
        _check_size(s, steps, abs(sides) @ sizes, data.n + 1)
        scaler = fit_scaler(train.X, s.scale)
        X, members = with_bias(scaler(train.X)), []
        for k, side in enumerate(sides):
            rows = side[y] != 0
            found = _train(s, X[rows], 1.0 * side[y[rows]], steps, len(sides), part(k, len(sides)))
            own = scaler.to_own_units(found.weights)
            members.append(Member(found.steps, own, found.stop, found.endless))
        return Committee(s, classes, sizes, sides, members)

    @cached_property
    def frames(self) -> list[tuple[int, int]]:
        """Which member is training, and which of its kept steps it has reached."""
        moves = [(k, i) for k, each in enumerate(self.members) for i in range(1, len(each.steps))]
        return [(0, 0), *moves]

    @cached_property
    def weights(self) -> Array:
        """(frames, classifiers, n + 1). A classifier is all 0 until its turn comes."""
        weights = np.zeros((len(self.frames), len(self.members), self.members[0].weights.shape[1]))
        for frame, (k, i) in enumerate(self.frames):
            weights[frame:, k] = self.members[k].weights[i]
        return weights

    def tally(self, scores: Array) -> multiclass.Tally:
        """From scores of (..., classifiers, points)."""
        if self.s.strategy == "ova":
            return multiclass.tally_all(scores)
        return multiclass.tally_pairs(scores, self.sides)

    def accuracy(self, data: Dataset) -> Array:
        """At each frame."""
        X = with_bias(data.X).T
        winners = (multiclass.decide(self.tally(w @ X))[0] for w in self.weights)
        return np.array([np.mean(self.classes[winner] == data.y) for winner in winners])


def _check_size(s: Settings, steps: int, rows: Array, width: int) -> None:
    fewer = "Choose fewer features, or allow fewer steps."
    refuse_over(rows.max() * width, MOST_CELLS, "rows × weights", "Choose fewer features.")
    if s.model == "svm":
        refuse_over(rows.max(), MOST_SVM_ROWS, "rows for one SVM", "Use logistic regression.")
    elif s.model == "perceptron":
        refuse_over(steps * update_work(rows.sum(), width), MOST_WORK, "operations", fewer)
    else:
        work = steps * sum(step_work("newton", m, width) for m in rows.tolist())
        refuse_over(work, MOST_WORK, "operations", fewer)


def _train(s: Settings, X: Array, y: Array, steps: int, count: int, tick: Tick) -> Member:
    frames, zero = max(2, FRAMES // count) + 1, np.zeros(X.shape[1])
    if s.model == "logistic":
        run = logistic.minimise_whitened(X, (y + 1) / 2, s.lam, zero, "newton", steps, tick)
        kept = thin(run.steps, frames)
        endless = s.lam == 0 and logistic.separates(run.thetas[-1], X, (y + 1) / 2)
        return Member(kept, run.thetas[kept], run.stop, endless)
    if s.model == "perceptron":
        updates = pla(X, y, zero, steps, tick=tick)
        kept = thin(updates.steps, frames)
        return Member(kept, updates.weights[pocket(updates.mistakes)[kept]], updates.stop)
    mean = X[:, 1:].mean(axis=0)  # the bias is free, so centring changes nothing but the rounding
    centred, work = X[:, 1:] - mean, svm.MOST_WORK / count
    fit = svm.solve(kernels.linear, centred, y, s.c, steps=steps, record=True, work=work, tick=tick)
    kept = thin(fit.steps, frames)
    solutions = [fit.solutions[step] for step in kept]
    w = np.array([each.beta @ centred[each.support] for each in solutions])
    return Member(kept, np.c_[[each.bias for each in solutions] - w @ mean, w], fit.stop)
