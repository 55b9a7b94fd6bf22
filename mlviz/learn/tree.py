"""Decision trees: split the examples by the question that lowers their impurity most, and repeat.

`counts` holds the number of examples in each class, with the classes on its first axis.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mlviz.learn.run import Array

Impurity = Callable[[Array], Array]
TIE = 1e-12  # gains that differ by less are equal but for rounding


def gini(counts: Array) -> Array:
    """Return the Gini impurity, 1 − Σp²."""
    p = counts / np.maximum(counts.sum(axis=0), 1)
    return np.asarray(1 - (p**2).sum(axis=0))


def entropy(counts: Array) -> Array:
    """Return the entropy in bits, −Σp log₂ p, where 0 log 0 is 0."""
    p = counts / np.maximum(counts.sum(axis=0), 1)
    return np.asarray(-(p * np.log2(np.where(p > 0, p, 1))).sum(axis=0))


IMPURITIES: dict[str, Impurity] = {"gini": gini, "entropy": entropy}


def gain(branches: Sequence[Array], impurity: Impurity) -> Array:
    """Return the fall in impurity from a node to its branches, which are weighted by size."""
    node = np.sum(branches, axis=0)
    after = sum(branch.sum(axis=0) * impurity(branch) for branch in branches)
    return np.asarray(impurity(node) - after / node.sum(axis=0))


def midpoints(lower: Array, upper: Array) -> Array:
    """Return thresholds halfway between values. Rounding never puts one on the upper value."""
    middle = (lower + upper) / 2
    return np.where(middle < upper, middle, lower)


def threshold_splits(x: Array, y: Array, K: int) -> tuple[Array, Array]:
    """Return each threshold on a column of numbers, and its counts: (2, K, thresholds)."""
    order = np.argsort(x)
    values = x[order]
    so_far = np.cumsum(y[order] == np.arange(K)[:, None], axis=1)
    gaps = np.flatnonzero(values[:-1] < values[1:])
    below = so_far[:, gaps]
    above = so_far[:, -1:] - below
    return midpoints(values[gaps], values[gaps + 1]), np.array([below, above])


def word_split(x: Array, y: Array, K: int, words: int) -> Array:
    """Return the counts in each branch of a column of numbered words: (words, K)."""
    return np.array([np.bincount(y[x == word], minlength=K) for word in range(words)])


def first_best(gains: Array) -> int:
    """Return the index of the greatest gain. A tie goes to the first."""
    return int(np.argmax(gains >= gains.max() - TIE))


def best_split(x: Array, y: Array, K: int, words: int, impurity: Impurity) -> tuple[float, float]:
    """Return a column's greatest gain and its threshold. With only one value, the gain is −∞."""
    if x.min() == x.max():
        return -np.inf, np.nan
    if words:
        return float(gain(list(word_split(x, y, K, words)), impurity)), np.nan
    thresholds, branches = threshold_splits(x, y, K)
    gains = gain(list(branches), impurity)
    best = first_best(gains)
    return float(gains[best]), float(thresholds[best])


@dataclass(frozen=True)
class Node:
    """A leaf, or a question about one column with a child for each answer."""

    counts: Array
    column: int = -1
    threshold: float = np.nan
    children: Sequence["Node"] = ()


def grow(X: Array, y: Array, K: int, words: Sequence[int], impurity: Impurity, depth: int) -> Node:
    """Grow a tree. `words[j]` is how many words column j has, or 0 if it holds numbers."""
    counts = np.bincount(y, minlength=K)
    if depth == 0 or np.count_nonzero(counts) <= 1:
        return Node(counts)
    splits = [best_split(x, y, K, words[j], impurity) for j, x in enumerate(X.T)]
    gains, thresholds = np.transpose(splits)
    j = first_best(gains)
    if gains[j] == -np.inf:  # the examples are alike in every column
        return Node(counts)
    answers = X[:, j] if words[j] else X[:, j] > thresholds[j]
    children = []
    for answer in range(words[j] or 2):
        chosen = answers == answer
        children.append(grow(X[chosen], y[chosen], K, words, impurity, depth - 1))
    return Node(counts, j, thresholds[j], children)


def bootstrap(m: int, trees: int, rng: np.random.Generator) -> Array:
    """Draw m of m examples with replacement for each tree, and count how often each is drawn."""
    draws = rng.integers(m, size=(trees, m))
    return np.array([np.bincount(drawn, minlength=m) for drawn in draws])
