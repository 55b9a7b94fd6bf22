"""The linear SVM written with λ on the weights, in place of C on the slack."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.learn.svm import hinge
from mlviz.models import training
from mlviz.models.svm import LAST, SVM, Machine


def solve_with_lambda(model: SVM, train: Dataset, lams: Array) -> tuple[Array, Array]:
    """Minimise slack + λ·½‖w‖² for each λ. Return (b, w) and the least cost, a row for each.

    With v = w√λ that is slack + ½‖v‖² on the features x/√λ: a solve of its own, with C = 1.
    """
    roots = np.sqrt(lams)
    jobs = [(replace(model, c=1.0), replace(train, X=train.X / root)) for root in roots]
    fits = training.fit_each(jobs)
    weights = np.array([fit.learned.thetas(LAST)[0] for fit in fits])
    weights[:, 1:] /= roots[:, None]
    return weights, np.array([fit.costs[-1] for fit in fits])


def stretched_costs(
    machine: Machine, weights: Array, stretches: Array, on_slack: Array, on_norm: Array
) -> Array:
    """Return on_slack·slack + on_norm·½‖w‖² when each row (b, w) is multiplied by each stretch."""
    margins = machine.y * (weights[:, :1] + weights[:, 1:] @ machine.X.T)
    slacks = np.column_stack([hinge(stretch * margins).sum(axis=1) for stretch in stretches])
    norms = np.outer((weights[:, 1:] ** 2).sum(axis=1), stretches**2) / 2
    return np.asarray(on_slack[:, None] * slacks + on_norm[:, None] * norms)
