"""The k-nearest-neighbours classifier. Fits at several k share one search for the neighbours."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import Scaler, fit_scaler
from mlviz.learn.nearest_neighbours import distances
from mlviz.learn.numerics.nearest import nearest_to_each
from mlviz.learn.run import Array
from mlviz.models.contract import Changes, Finding, Fit
from mlviz.models.votes import scores_of, voting_fit
from mlviz.progress import tick

UNEQUAL_SPREADS = 10  # a feature that spreads this many times as widely as another drowns it
VOTERS_AT_ONCE = 2_000_000


def spread_ratio(train: Dataset) -> float:
    """Return the widest feature's standard deviation over the narrowest's that is not constant."""
    spreads = train.X.std(axis=0)[np.ptp(train.X, axis=0) > 0]
    spreads = spreads[spreads > 0]
    return float(spreads.max() / spreads.min()) if len(spreads) else 1.0


@dataclass(frozen=True, eq=False)
class Memory:
    """The training set, which is all that this model learns."""

    train: Dataset
    scaler: Scaler
    ks: Array  # rising: the numbers of neighbours whose votes may be asked for

    @cached_property
    def X(self) -> Array:
        """The examples, in the units in which distances are measured."""
        return self.scaler(self.train.X)

    def neighbours(self, x: Array, k: int) -> tuple[Array, Array]:
        """Return the indices of one example's k nearest neighbours, and their distances."""
        query = self.scaler(x)
        (nearest,) = nearest_to_each(self.X, query[None], k)
        return nearest, distances(self.X[nearest], query)

    def votes(self, X: Array, ks: Array) -> Array:
        """Count the votes for each class: (ks, examples, K). The training set's are kept."""
        if np.array_equal(X, self.train.X):
            return np.asarray(self._training_votes[np.searchsorted(self.ks, ks)])
        return self._count(X, ks)

    @cached_property
    def _training_votes(self) -> Array:
        return self._count(self.train.X, self.ks)

    def _count(self, X: Array, ks: Array) -> Array:
        most = ks.max()
        has_a_vote = (np.arange(most) < ks[:, None]).astype(np.float32)
        labels = self.train.y.astype(np.int16)
        votes = np.empty((len(ks), len(X), len(self.train.classes)), dtype=np.int16)
        at_once = VOTERS_AT_ONCE // most
        for first in range(0, len(X), at_once):
            some = slice(first, first + at_once)
            voters = labels.take(nearest_to_each(self.X, self.scaler(X[some]), most, tick))
            for label in range(votes.shape[2]):
                votes[:, some, label] = has_a_vote @ (voters == label).astype(np.float32).T
        return votes


@dataclass(frozen=True)
class Voters:
    """Record r lets the `ks[r]` nearest examples vote."""

    memory: Memory
    ks: Array

    def scores(self, X: Array, records: Array) -> Array:
        ks = self.ks[records]
        return scores_of(self.memory.votes(X, ks) / ks[:, None, None])

    def joined(self, parts: Sequence[Any]) -> Voters | None:
        if not all(isinstance(part, Voters) and part.memory is self.memory for part in parts):
            return None
        return Voters(self.memory, np.array([part.ks[-1] for part in parts]))


@dataclass(frozen=True)
class NearestNeighbours:
    """With k above the number of training examples, all of them vote."""

    k: int = 5
    scale: bool = False

    def work(self, m: int, n: int, k: int) -> float:
        """Bound the work of classifying the training set, as fitting itself takes none."""
        return m * self.work_of_a_query(m, n, k)

    def work_of_a_query(self, m: int, n: int, classes: int) -> float:
        """Bound the work of classifying one example."""
        return m * (1.5 * n + 4) + min(self.k, m) * (10 + classes)

    def fit(self, train: Dataset) -> Fit[Voters]:
        return self.at_each_k([self.k], train)[0]

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        return self.at_each_k(values, train) if setting == "k" else None

    def at_each_k(self, ks: Sequence[int], train: Dataset) -> list[Fit[Any]]:
        """Fit the model at each k."""
        memory = Memory(train, fit_scaler(train.X, self.scale), np.unique(np.minimum(ks, train.m)))
        ratio = 1.0 if self.scale else spread_ratio(train)
        fits = []
        for k in map(int, ks):
            findings: list[Finding] = []
            if k >= train.m:
                findings.append("all-vote")
            if ratio > UNEQUAL_SPREADS:
                findings.append("unequal-units")
            if k == 1:
                findings.append("own-neighbour")
            voters = Voters(memory, np.array([min(k, train.m)]))
            evidence = {"spread_ratio": float(f"{ratio:.3g}")}
            fits.append(voting_fit(replace(self, k=k), train, voters, findings, evidence=evidence))
        return fits

    def remedies(self, fit: Fit[Any], finding: Finding) -> Iterator[Changes]:
        if finding == "unequal-units":
            yield {"scale": True}
        else:
            yield {"k": min(int(np.sqrt(fit.train.m)) // 2 * 2 + 1, 15)}  # odd, and near √m
