"""AdaBoost on stumps, with a record for each round."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.boosting import Round, adaboost, margins
from mlviz.learn.run import Array, Stop
from mlviz.models.contract import Finding, Fit
from mlviz.progress import tick

VOTES_AT_ONCE = 1_000_000  # rounds × examples
DIGITS = 12  # votes that cancel to these give a score of exactly 0


@dataclass(frozen=True)
class Ensemble:
    """Record t is the vote of the first t stumps, F(x) = Σαh(x)."""

    rounds: Sequence[Round]

    @cached_property
    def alphas(self) -> Array:
        return np.array([each.alpha for each in self.rounds])

    @cached_property
    def errors(self) -> Array:
        return np.array([each.error for each in self.rounds])

    def scores(self, X: Array, records: Array) -> Array:
        features, thresholds, signs = self._stumps
        votes = (np.arange(len(signs)) < records[:, None]) * self.alphas * signs
        parts = []
        for some in np.array_split(X, 1 + len(X) * len(signs) // VOTES_AT_ONCE):
            tick(1.0)
            is_above = some.T[features] > thresholds[:, None]
            parts.append(2 * votes @ is_above - votes.sum(axis=1, keepdims=True))
        return np.concatenate(parts, axis=1).round(DIGITS)

    def grid_scores(self, x: Array, y: Array, row: Array, records: Array) -> Array:
        """Score a grid from one row and one column of it, as each stump asks about one feature."""
        X = np.tile(row, (len(x) + len(y) + 1, 1))
        X[: len(x), 0] = x
        X[len(x) : -1, 1] = y
        across, up, at_row = np.split(self.scores(X, records), [len(x), -1], axis=1)
        grid = (up - at_row)[:, :, None] + across[:, None, :]
        return np.asarray(grid.reshape(len(records), -1))

    def weights(self, train: Dataset, records: Array) -> Array:
        """Return the examples' weights after so many rounds. They are in proportion to exp(−yF)."""
        exponents = (1 - 2 * train.y) * self.scores(train.X, records)
        weights = np.exp(exponents - exponents.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def margins(self, examples: Dataset, records: Array) -> Array:
        """Return each example's margin at these records. With no stumps it is 0."""
        alpha_sums = np.append(1, np.cumsum(self.alphas))[records, None]
        return margins(self.scores(examples.X, records), 2 * examples.y - 1, alpha_sums)

    @cached_property
    def _stumps(self) -> tuple[Array, Array, Array]:
        stumps = [each.stump for each in self.rounds]
        features = np.array([stump.feature for stump in stumps], dtype=int)
        thresholds = np.array([stump.threshold for stump in stumps])
        return features, thresholds, np.array([stump.sign for stump in stumps])


@dataclass(frozen=True)
class AdaBoost:
    """Boosts stumps on two classes, for at most so many rounds."""

    rounds: int = 30

    def work(self, m: int, n: int, k: int) -> float:
        return 100 * m * n + self.rounds * (40_000 + m * (12 * n + 40))

    def fit(self, train: Dataset) -> Fit[Ensemble]:
        return self._fit_of(train, adaboost(train.X, 2.0 * train.y - 1, self.rounds, tick))

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        """Boost once, since a shorter run is the start of a longer one."""
        if setting != "rounds":
            return None
        longest = replace(self, rounds=int(max(values))).fit(train).learned.rounds
        return [replace(self, rounds=t)._fit_of(train, longest[:t]) for t in map(int, values)]

    def _fit_of(self, train: Dataset, rounds: Sequence[Round]) -> Fit[Ensemble]:
        findings: set[Finding] = set()
        if rounds and rounds[-1].error == 0:
            findings.add("perfect-stump")
        elif len(rounds) < self.rounds:
            findings.add("no-useful-stump")
        stop: Stop = "converged" if findings else "max-steps"
        steps = np.arange(len(rounds) + 1)
        return Fit(self, train, Ensemble(rounds), steps, stop=stop, findings=frozenset(findings))
