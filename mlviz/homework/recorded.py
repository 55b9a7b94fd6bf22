"""A path of θ as Frames, so that it is played and drawn as any model's steps are."""

from dataclasses import dataclass

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.homework import slips as known
from mlviz.homework.assignment import Assignment
from mlviz.homework.descent import OVERFLOW
from mlviz.homework.marking import Paths
from mlviz.learn.features import with_bias
from mlviz.learn.perceptron import count_mistakes
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.frames import MOST_FRAMES, Frames, thin


@dataclass(frozen=True)
class Recorded:
    """An assignment's θ at each row of a path."""

    assignment: Assignment
    thetas: Array

    def scores(self, X: Array, records: Array) -> Array:
        """Score examples that are given as the assignment's terms."""
        terms = with_bias(self.assignment.scaler(X))
        _, z = self.assignment.shape.forward(self.thetas[records], terms.T)
        return z[:, 0] if z.shape[1] == 1 else z.transpose(0, 2, 1)


def frames_of(assignment: Assignment, paths: Paths, data: Dataset) -> Frames:
    """Return frames along the right path. They rest on the first wrong step, if there is one."""
    records = thin(len(paths.steps) - 1, MOST_FRAMES)
    rest = len(records) - 1
    if paths.first_wrong is not None:
        records = np.union1d(records, [max(paths.first_wrong - 1, 0), paths.first_wrong])
        rest = int(np.searchsorted(records, paths.first_wrong))
    fit = Fit(assignment.model, data.train, Recorded(assignment, paths.right), paths.steps)
    return Frames(data, [fit] * len(records), records, paths.steps[records], rest).drafted()


def costs_along(assignment: Assignment, thetas: Array) -> Array:
    """Return the true J at each θ, or the perceptron's count of mistakes."""
    if assignment.is_perceptron:
        return np.array([count_mistakes(w, assignment.X, assignment.y) for w in thetas])
    costs = np.array([known.cost(assignment, theta, assignment.lam) for theta in thetas])
    return np.where(costs < OVERFLOW, costs, np.nan)
