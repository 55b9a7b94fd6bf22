"""The same training from several random starts, for a network and for an SVM."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.network import Network
from mlviz.models.repeats import repeat
from mlviz.models.svm import SVM

MOST_KEPT = 24  # fits, beside the network's own run
SVM_EXAMPLES = 300
SVM_STARTS = 3
APART = 0.02  # costs that differ by this share, and by a thousandth, are different endings


def network_restarts(
    model: Network, count: int, data: Dataset
) -> tuple[dict[str, Array], dict[int, Fit[Any]]]:
    """Train from `count` starts. Give the measures of all, and the fits of the first by run."""
    fits: dict[int, Fit[Any]] = {}

    def keep(fit: Any) -> float:
        if fit.model.run < MOST_KEPT or fit.model.run == model.run:
            fits[fit.model.run] = fit
        return training.work_of(model, fit.train)

    runs = repeat(lambda run: replace(model, run=run, diagnose=run == model.run), count, data, keep)
    if model.run not in fits:
        fits[model.run] = training.fit(model, data.train)
    return runs, fits


def svm_restarts(train: Dataset, seed: int) -> list[Fit[Any]]:
    """Solve one Gaussian SVM from several random starts, on a sample of a large training set."""
    if train.m > SVM_EXAMPLES:
        shuffled = np.random.default_rng([seed, 5]).permutation(train.m)
        _, one_of_each = np.unique(train.y, return_index=True)  # so that a rare class is not lost
        train = train.take(np.union1d(shuffled[: SVM_EXAMPLES - 2], one_of_each))
    model = SVM("gaussian", sigma=float(np.sqrt(train.n / 8)), scale=True)
    return training.over(model, "start_seed", range(seed, seed + SVM_STARTS), train)


def endings(costs: Array) -> int:
    """Count the clearly different costs."""
    ordered = np.sort(costs[np.isfinite(costs)])
    is_apart = np.diff(ordered) > np.maximum(APART * ordered[1:], 1e-3)
    return 1 + int(is_apart.sum())
