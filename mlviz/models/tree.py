"""A decision tree with a record for each split, and a forest with a record for each tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.numerics.forest import Nodes, grow_all
from mlviz.learn.run import Array
from mlviz.learn.tree import IMPURITIES, bootstrap
from mlviz.models.columns import Column, columns_of, table_of
from mlviz.models.contract import Changes, Finding, Fit
from mlviz.models.votes import scores_of, voting_fit
from mlviz.progress import tick

BOOTSTRAP_STREAM = 11  # which of the seed's streams of random numbers
MANY_LONE_LEAVES = 3  # so many leaves of one example each are a sign of overfitting
VISITS_AT_ONCE = 500_000  # trees × examples


@dataclass(frozen=True)
class Splits:
    """Record r is the tree after its first r splits, which are made level by level."""

    columns: list[Column]
    nodes: Nodes

    @cached_property
    def split_at(self) -> Array:
        """The first record in which each node has children: ∞ for a leaf."""
        is_split = self.nodes.column >= 0
        return np.where(is_split, np.cumsum(is_split), np.inf)

    @cached_property
    def made_at(self) -> Array:
        """The first record that has each node."""
        return np.where(self.nodes.depth == 0, 0, self.split_at[self.nodes.parent])

    def paths(self, X: Array) -> Array:
        """Return each example's node at each depth: (levels, examples). In a leaf it stays."""
        table = table_of(self.columns, X)
        path = [np.zeros(len(X), dtype=int)]
        for _ in self.nodes.levels[1:]:
            path.append(self.nodes.step_down(table, path[-1]))
        return np.array(path)

    def path(self, x: Array, record: int) -> Array:
        """Return the nodes that one example visits at a record, from the root to its leaf."""
        visited = np.unique(self.paths(x[None]))
        return np.asarray(visited[self.made_at[visited] <= record])

    def scores(self, X: Array, records: Array) -> Array:
        return self._scores_from(self.paths(X)[-1], records)

    def grid_scores(self, x: Array, y: Array, row: Array, records: Array) -> Array | None:
        if not _is_a_plane(self.columns):
            return None
        return self._scores_from(self.nodes.leaves_on_grid(x, y)[0], records)

    def _scores_from(self, leaves: Array, records: Array) -> Array:
        """Score examples by their final leaves. A node not yet made hands them to its parent."""
        stand_ins = np.zeros((len(records), len(self.made_at)), dtype=int)
        for level in self.nodes.levels[1:]:
            is_made = self.made_at[level] <= records[:, None]
            stand_ins[:, level] = np.where(is_made, level, stand_ins[:, self.nodes.parent[level]])
        return scores_of(self.nodes.shares)[stand_ins].take(leaves, axis=1)


@dataclass(frozen=True)
class Trees:
    """Record r is the mean of the first r + 1 trees' shares."""

    columns: list[Column]
    nodes: Nodes
    copies: Array  # (trees, m): how often each tree drew each training example

    def leaves(self, X: Array, trees: Array) -> Array:
        """Return each example's leaf in each of these trees: (trees, examples)."""
        table = table_of(self.columns, X)
        reached = np.repeat(trees[:, None], len(X), axis=1)
        for _ in self.nodes.levels[1:]:
            reached = self.nodes.step_down(table, reached)
        return reached

    def scores(self, X: Array, records: Array) -> Array:
        trees = np.arange(records.max() + 1)
        parts = []
        for some in np.array_split(X, 1 + len(X) * len(trees) // VISITS_AT_ONCE):
            tick(1.0)
            parts.append(self._scores_from(self.leaves(some, trees), records))
        return np.concatenate(parts, axis=1)

    def grid_scores(self, x: Array, y: Array, row: Array, records: Array) -> Array | None:
        if not _is_a_plane(self.columns):
            return None
        return self._scores_from(self.nodes.leaves_on_grid(x, y), records)

    def _scores_from(self, leaves: Array, records: Array) -> Array:
        has_a_vote = np.arange(len(leaves)) <= records[:, None]
        weights = has_a_vote / has_a_vote.sum(axis=1, keepdims=True)
        means = [weights @ shares.take(leaves) for shares in self.nodes.shares.T]
        return scores_of(np.stack(means, axis=-1))


@dataclass(frozen=True)
class DecisionTree:
    """A tree that splits until its leaves are pure, or `depth` questions have been asked."""

    criterion: str = "gini"
    depth: int = 3

    def work(self, m: int, n: int, k: int) -> float:
        return _work(self.depth, m, n, k)

    def fit(self, train: Dataset) -> Fit[Splits]:
        columns = columns_of(train)
        nodes = _grow(self, train, columns, np.ones((1, train.m), dtype=int))
        return self._fit_of(train, Splits(columns, nodes))

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        """Grow the deepest tree once, since each of the others is its top."""
        if setting != "depth":
            return None
        deepest = replace(self, depth=int(max(values))).fit(train).learned
        fits = []
        for depth in map(int, values):
            top = Splits(deepest.columns, _top(deepest.nodes, depth))
            fits.append(replace(self, depth=depth)._fit_of(train, top))
        return fits

    def remedies(self, fit: Fit[Splits], finding: Finding) -> Iterator[Changes]:
        if finding == "lone-leaves":
            depths = fit.learned.nodes.depth[fit.learned.nodes.counts.sum(axis=1) == 1]
            yield {"depth": max(int(depths[MANY_LONE_LEAVES - 1]) - 1, 1)}

    def _fit_of(self, train: Dataset, splits: Splits) -> Fit[Splits]:
        nodes = splits.nodes
        is_leaf = nodes.column < 0
        is_mixed = np.count_nonzero(nodes.counts, axis=1) > 1
        lone_leaves = int(np.sum(nodes.counts.sum(axis=1) == 1))
        findings: list[Finding] = []
        if lone_leaves >= MANY_LONE_LEAVES:
            findings.append("lone-leaves")
        if np.any(is_leaf & is_mixed & (nodes.depth < self.depth)):
            findings.append("conflicting-labels")
        is_cut_short = np.any(is_mixed & (nodes.depth == self.depth))
        return voting_fit(
            self,
            train,
            splits,
            findings,
            steps=np.arange(np.sum(~is_leaf) + 1),
            stop="max-steps" if is_cut_short else "converged",
            evidence={"lone_leaves": lone_leaves},
        )


@dataclass(frozen=True)
class Forest:
    """Bagged trees: each is grown on its own bootstrap sample, and their shares are averaged."""

    criterion: str = "gini"
    depth: int = 20
    trees: int = 30
    seed: int = 0

    def work(self, m: int, n: int, k: int) -> float:
        return self.trees * _work(self.depth, m, n, k)

    def fit(self, train: Dataset) -> Fit[Trees]:
        columns = columns_of(train)
        rng = np.random.default_rng([self.seed, BOOTSTRAP_STREAM])
        copies = bootstrap(train.m, self.trees, rng)
        return self._fit_of(train, Trees(columns, _grow(self, train, columns, copies), copies))

    def path(self, setting: str, values: Sequence[Any], train: Dataset) -> list[Fit[Any]] | None:
        """Grow the largest forest once, since each of the others is its first trees."""
        if setting != "trees":
            return None
        largest = replace(self, trees=int(max(values))).fit(train).learned
        return [replace(self, trees=int(trees))._fit_of(train, largest) for trees in values]

    def _fit_of(self, train: Dataset, trees: Trees) -> Fit[Trees]:
        return voting_fit(self, train, trees, steps=np.arange(1, self.trees + 1), stop="max-steps")


def _work(depth: int, m: int, n: int, k: int) -> float:
    """Bound the work of one tree, each level of which passes over every example and column."""
    return min(depth, m) * m * (n * (25 + 12 * k) + 60)


def _grow(
    model: DecisionTree | Forest, train: Dataset, columns: list[Column], copies: Array
) -> Nodes:
    table = table_of(columns, train.X)
    words = [len(column.words) for column in columns]
    impurity = IMPURITIES[model.criterion]
    return grow_all(table, train.y, len(train.classes), words, impurity, model.depth, copies, tick)


def _top(nodes: Nodes, depth: int) -> Nodes:
    """Cut a tree off at a depth."""
    kept = nodes.depth <= depth
    is_leaf = nodes.depth[kept] == depth
    return Nodes(
        nodes.depth[kept],
        nodes.counts[kept],
        np.where(is_leaf, -1, nodes.column[kept]),
        np.where(is_leaf, np.nan, nodes.threshold[kept]),
        np.where(is_leaf, 0, nodes.gain[kept]),
        np.where(is_leaf, 0, nodes.branches[kept]),
    )


def _is_a_plane(columns: list[Column]) -> bool:
    return len(columns) == 2 and not any(column.words for column in columns)
