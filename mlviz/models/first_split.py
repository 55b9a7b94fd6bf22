"""The splits that a tree can choose from at its root, each as a tree of its own."""

from dataclasses import dataclass

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import tree
from mlviz.learn.numerics.forest import answers_to
from mlviz.learn.run import Array
from mlviz.models.columns import Column, columns_of
from mlviz.models.votes import scores_of
from mlviz.progress import in_turn


@dataclass(frozen=True)
class OneSplit:
    """A tree of one question."""

    column: Column
    threshold: float  # NaN for words
    counts: Array  # (branches, K)
    gain: float

    @property
    def share_below(self) -> float:
        """The share of the examples that take the first branch, to six digits."""
        return float(f"{self.counts[0].sum() / self.counts.sum():.6g}")

    def branches(self, X: Array) -> Array:
        """Return the branch that each example takes."""
        return answers_to(self.column.values(X), self.threshold)

    def scores(self, X: Array, records: Array) -> Array:
        is_empty = ~self.counts.any(axis=1, keepdims=True)
        counts = np.where(is_empty, self.counts.sum(axis=0), self.counts)
        scores = scores_of(counts / counts.sum(axis=1, keepdims=True))[self.branches(X)]
        return np.repeat(scores[None], len(records), axis=0)


@dataclass(frozen=True)
class Candidates:
    """Every split on one column, by rising threshold. A column of words has just one."""

    column: Column
    thresholds: Array
    counts: Array  # (branches, K, splits)
    gains: Array

    @property
    def best(self) -> int:
        return tree.first_best(self.gains)

    def split(self, index: int) -> OneSplit:
        threshold = float(self.thresholds[index])
        return OneSplit(self.column, threshold, self.counts[..., index], float(self.gains[index]))

    def nearest(self, share_below: float) -> int:
        """Find the split that comes nearest to leaving this share of the examples below it."""
        shares = self.counts[0].sum(axis=0) / self.counts[..., 0].sum()
        return int(np.abs(shares - share_below).argmin())


def candidates(column: Column, train: Dataset, criterion: str) -> Candidates:
    """List the splits on a column. A constant one has a split that separates nothing."""
    x = column.values(train.X)
    K = len(train.classes)
    if column.words:
        thresholds = np.array([np.nan])
        counts = tree.word_split(x, train.y, K, len(column.words))[..., None]
    elif x.min() == x.max():
        thresholds = x[:1]
        counts = tree.word_split(np.zeros(train.m), train.y, K, 2)[..., None]
    else:
        thresholds, counts = tree.threshold_splits(x, train.y, K)
    gains = tree.gain(list(counts), tree.IMPURITIES[criterion])
    return Candidates(column, thresholds, counts, np.where(gains < tree.TIE, 0, gains))


def root_gains(train: Dataset, criterion: str) -> Array:
    """Return the greatest gain that each column offers at the root."""
    columns = columns_of(train)
    return np.array(in_turn(columns, lambda each: candidates(each, train, criterion).gains.max()))
