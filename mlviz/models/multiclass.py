"""One-vs-all and one-vs-one: K classes from any two-class model."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import multiclass
from mlviz.learn.features import Scaler, fit_scaler
from mlviz.learn.run import Array
from mlviz.learn.softmax import softmax
from mlviz.models.contract import Fit, Model
from mlviz.progress import in_turn
from mlviz.words import say
from mlviz.words.numbers import num


@dataclass(frozen=True)
class Classifiers:
    """The base classifiers. They train one after another, so their records follow in turn.

    A class with no training examples has no classifier, and scores −∞.
    """

    fits: list[Fit[Any]]
    scaler: Scaler
    pairs: bool
    sides: Array  # (classifiers, classes), as in learn.multiclass
    classes: Array  # those that have training rows
    names: tuple[str, ...]  # of all the classes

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
        votes, confidence = self.tally(self.each_score(X, records))
        merged = confidence
        if self.pairs:  # confidence adds under a third of a vote, so it can only break a tie
            merged = votes + confidence / (3 * (abs(confidence) + 1))
        scores = np.full((len(records), len(X), len(self.names)), -np.inf)
        scores[..., self.classes] = merged.swapaxes(1, 2)
        return scores

    @property
    def titles(self) -> list[str]:
        names = [self.names[k] for k in self.classes]
        if not self.pairs:
            return [say("{one} vs rest", one=name) for name in names]
        return [
            say("{one} vs {other}", one=names[side.argmax()], other=names[side.argmin()])
            for side in self.sides
        ]

    def working(self, x: Array) -> list[str]:
        each = self.each_score(x[None], self.firsts[-1:])[0]
        winner, tied = multiclass.decide(self.tally(each))
        name = self.names[self.classes[winner[0]]]
        if not self.pairs:
            verdict = say("The highest score is that of {name}.", name=name)
        elif tied[0]:
            verdict = say("The votes are tied, and {name} has the higher sum of scores.", name=name)
        else:
            verdict = say("Above 0 is a vote for the first class. {name} has most.", name=name)
        scores = [f"{title}: {num(z)}" for title, (z,) in zip(self.titles, each, strict=True)]
        return [" · ".join(scores), verdict]


@dataclass(frozen=True)
class OneVsAll:
    """One classifier for each class. `scale` standardises the features once, for all of them."""

    model: Model
    scale: bool = False

    def work(self, m: int, n: int, k: int) -> float:
        return k * self.model.work(m, n, 2)

    def fit(self, train: Dataset) -> Fit[Classifiers]:
        fit = _fit_each(self, train, pairs=False)
        if fit.learned.fits[0].probability is None:
            return fit
        return replace(fit, probability=_shares)


@dataclass(frozen=True)
class OneVsOne:
    """One classifier for each pair of classes, trained on those two classes alone."""

    model: Model
    scale: bool = False

    def work(self, m: int, n: int, k: int) -> float:
        pairs = k * (k - 1) / 2
        return pairs * self.model.work(2 * m // k, n, 2)

    def fit(self, train: Dataset) -> Fit[Classifiers]:
        return _fit_each(self, train, pairs=True)


def _shares(scores: Array) -> Array:
    """Return each class's sigmoid output, as a share of their sum."""
    log_sigmoid = -np.logaddexp(0, -scores)
    return softmax(log_sigmoid)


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
    learned = Classifiers(fits, scaler, pairs, sides, classes, train.classes)
    records = np.arange(learned.firsts[-1] + 1)
    reached = list(zip(fits, learned.reached(records), strict=True))
    return Fit(
        whole,
        train,
        learned,
        np.sum([fit.steps[own] for fit, own in reached], axis=0),
        np.sum([fit.costs[own] for fit, own in reached], axis=0),
        "converged" if all(fit.stop == "converged" for fit in fits) else "max-steps",
        findings=frozenset().union(*(fit.findings for fit in fits)),
    )
