"""One-vs-all and one-vs-one: K classes from any two-class model."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import multiclass
from mlviz.learn.features import Scaler, fit_scaler, with_bias
from mlviz.learn.run import Array
from mlviz.models.contract import Fit, Model
from mlviz.models.frames import is_linear, parameters_of
from mlviz.models.sigmoid import class_probabilities
from mlviz.progress import in_turn, tick

SCORES_AT_ONCE = 2_000_000  # records × classifiers × examples, which bounds the memory


@dataclass(frozen=True)
class Classifiers:
    """The base classifiers. They train one after another, so their records follow in turn.

    A class with no training examples has no classifier, and scores −∞.
    """

    fits: list[Fit[Any]]
    scaler: Scaler
    pairs: bool
    sides: Array  # (classifiers, classes), as in learn.multiclass
    classes: Array  # those that have training examples
    class_count: int  # with any that have none

    @cached_property
    def firsts(self) -> Array:
        """Return the record at which each classifier starts to train, and then the last record."""
        return np.cumsum([0, *(len(fit.steps) - 1 for fit in self.fits)])

    def reached(self, records: Array) -> Array:
        """Return each classifier's own record at each of these: (classifiers, records)."""
        starts = self.firsts[:-1, None]
        ends = self.firsts[1:, None]
        return np.asarray(np.clip(records, starts, ends) - starts)

    def each_score(self, X: Array, records: Array) -> Array:
        """Return every classifier's scores: (records, classifiers, rows)."""
        scaled = self.scaler(X)
        thetas = self._scaled_thetas(records)
        if thetas is not None:  # one product scores them all
            return np.asarray(thetas @ with_bias(scaled).T)
        each = []
        for fit, own_records in zip(self.fits, self.reached(records), strict=True):
            each.append(fit.learned.scores(scaled, own_records))
        return np.stack(each, axis=1)

    def tally(self, each: Array) -> multiclass.Tally:
        """Count the votes in scores of (..., classifiers, rows)."""
        if self.pairs:
            return multiclass.tally_pairs(each, self.sides)
        return multiclass.tally_all(each)

    def scores(self, X: Array, records: Array) -> Array:
        """Return each class's own score, or for one-vs-one its votes."""
        scores = np.full((len(records), len(X), self.class_count), -np.inf)
        at_once = max(1, SCORES_AT_ONCE // (len(records) * len(self.fits)))
        for first in range(0, len(X), at_once):
            some = slice(first, first + at_once)
            votes, merged = self.tally(self.each_score(X[some], records))
            if self.pairs:  # confidence adds under a third of a vote, so it can only break a tie
                merged = votes + merged / (3 * (abs(merged) + 1))
            scores[:, some, self.classes] = merged.swapaxes(1, 2)
            if first:
                tick(1.0)
        return scores

    def parameters(self, records: Array) -> Array | None:
        """Return every classifier's θ, (records, classifiers, n + 1), if they are all linear."""
        thetas = self._scaled_thetas(records)
        return None if thetas is None else self.scaler.to_own_units(thetas)

    def _scaled_thetas(self, records: Array) -> Array | None:
        """Do as `parameters` does, in the units that the classifiers were trained in."""
        each = []
        for fit, own_records in zip(self.fits, self.reached(records), strict=True):
            thetas = parameters_of(fit.learned, own_records)
            if thetas is None or not is_linear(fit.learned):
                return None
            each.append(thetas)
        return np.stack(each, axis=1)


@dataclass(frozen=True)
class OneVsAll:
    """One classifier for each class. `scale` standardises the features once, for all of them."""

    model: Model
    scale: bool = False

    def work(self, m: int, n: int, k: int) -> float:
        """Estimate the operations of k classifiers, each on all the examples."""
        return k * self.model.work(m, n, 2)

    def fit(self, train: Dataset) -> Fit[Classifiers]:
        """Fit a classifier for each class against the rest."""
        fit = _fit_each(self, train, pairs=False)
        if fit.learned.fits[0].probability is None:
            return fit
        return replace(fit, probability=class_probabilities)


@dataclass(frozen=True)
class OneVsOne:
    """One classifier for each pair of classes, trained on those two classes alone."""

    model: Model
    scale: bool = False

    def work(self, m: int, n: int, k: int) -> float:
        """Estimate the operations of a classifier for each pair, on that pair's examples."""
        pairs = k * (k - 1) / 2
        return pairs * self.model.work(2 * m // k, n, 2)

    def fit(self, train: Dataset) -> Fit[Classifiers]:
        """Fit a classifier for each pair of classes."""
        return _fit_each(self, train, pairs=True)


def _fit_each(whole: OneVsAll | OneVsOne, train: Dataset, pairs: bool) -> Fit[Classifiers]:
    """Train the base classifiers in turn. Steps and costs are summed over them."""
    classes, y = np.unique(train.y, return_inverse=True)
    K = len(classes)
    sides = multiclass.one_vs_one(K) if pairs else multiclass.one_vs_all(K)
    scaler = fit_scaler(train.X, whole.scale)
    scaled = replace(train, X=scaler(train.X), classes=("−", "+"), codes=(0, 1))

    def fit_one(side: Array) -> Fit[Any]:
        signs = side[y]
        relabelled = replace(scaled, y=(signs > 0).astype(int))
        return whole.model.fit(relabelled.take(signs != 0))

    fits = in_turn(list(sides), fit_one)
    learned = Classifiers(fits, scaler, pairs, sides, classes, len(train.classes))
    return Fit(
        whole,
        train,
        learned,
        _summed([fit.steps for fit in fits]),
        _summed([fit.costs for fit in fits]),
        "converged" if all(fit.stop == "converged" for fit in fits) else "max-steps",
        findings=frozenset().union(*(fit.findings for fit in fits)),
    )


def _summed(each: list[Array]) -> Array:
    """Sum the classifiers' steps or costs at each record, as one after another changes its own."""
    if not all(len(values) for values in each):
        return np.empty(0)
    start = sum(values[0] for values in each)
    changes = [np.diff(values) for values in each]
    return np.cumsum(np.concatenate([[start], *changes]))
