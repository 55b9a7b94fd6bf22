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
    """They train one after another, and the records run through all of theirs in turn.

    A class with no training rows has no classifier, and scores −∞.
    """

    fits: list[Fit[Any]]
    scaler: Scaler
    pairs: bool
    sides: Array  # (classifiers, classes), as in learn.multiclass
    classes: Array  # those that have training rows
    names: tuple[str, ...]  # of all the classes

    @cached_property
    def firsts(self) -> Array:
        """The record at which each classifier starts to train, and then the last record."""
        return np.cumsum([0, *(len(fit.steps) - 1 for fit in self.fits)])

    def reached(self, records: Array) -> Array:
        """Each classifier's own record at each of these: (classifiers, records)."""
        return np.asarray((records - self.firsts[:-1, None]).clip(0, np.diff(self.firsts)[:, None]))

    def each_score(self, X: Array, records: Array) -> Array:
        """(records, classifiers, rows)."""
        rows, reached = self.scaler(X), self.reached(records)
        each = [fit.learned.scores(rows, own) for fit, own in zip(self.fits, reached, strict=True)]
        return np.stack(each, axis=1)

    def tally(self, each: Array) -> multiclass.Tally:
        """From scores of (..., classifiers, rows)."""
        return (
            multiclass.tally_pairs(each, self.sides) if self.pairs else multiclass.tally_all(each)
        )

    def scores(self, X: Array, records: Array) -> Array:
        """Each class's own score; or its votes, plus under a third of one for its confidence."""
        votes, confidence = self.tally(self.each_score(X, records))
        merged = votes + confidence / (3 * (abs(confidence) + 1)) if self.pairs else confidence
        scores = np.full((len(records), len(X), len(self.names)), -np.inf)
        scores[..., self.classes] = merged.swapaxes(1, 2)
        return scores

    @property
    def titles(self) -> list[str]:
        names = [self.names[k] for k in self.classes]
        if self.pairs:
            pairs = ((names[side.argmax()], names[side.argmin()]) for side in self.sides)
            return [say("{one} vs {other}", one=one, other=other) for one, other in pairs]
        return [say("{one} vs rest", one=name) for name in names]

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
    """`scale` standardises by all the training rows, once for all the classifiers."""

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
    model: Model
    scale: bool = False

    def work(self, m: int, n: int, k: int) -> float:
        return k * (k - 1) / 2 * self.model.work(2 * m // k, n, 2)

    def fit(self, train: Dataset) -> Fit[Classifiers]:
        return _fit_each(self, train, pairs=True)


def _shares(scores: Array) -> Array:
    """Each class's sigmoid output, as a share of their sum."""
    return softmax(-np.logaddexp(0, -scores))


def _fit_each(whole: OneVsAll | OneVsOne, train: Dataset, pairs: bool) -> Fit[Classifiers]:
    classes, y = np.unique(train.y, return_inverse=True)
    sides = (multiclass.one_vs_one if pairs else multiclass.one_vs_all)(len(classes))
    scaler = fit_scaler(train.X, whole.scale)
    scaled = replace(train, X=scaler(train.X), classes=("−", "+"), codes=(0, 1))

    def fit_one(side: Array) -> Fit[Any]:
        return whole.model.fit(replace(scaled, y=(side[y] > 0).astype(int)).take(side[y] != 0))

    fits = in_turn(list(sides), fit_one)
    learned = Classifiers(fits, scaler, pairs, sides, classes, train.classes)
    reached = list(zip(fits, learned.reached(np.arange(learned.firsts[-1] + 1)), strict=True))
    return Fit(
        whole,
        train,
        learned,
        np.sum([fit.steps[own] for fit, own in reached], axis=0),
        np.sum([fit.costs[own] for fit, own in reached], axis=0),
        "converged" if all(fit.stop == "converged" for fit in fits) else "max-steps",
        findings=frozenset().union(*(fit.findings for fit in fits)),
    )
