"""The trees of `learn.tree.grow`, grown a level at a time: every node of every tree at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.learn.run import Array, Tick, quietly
from mlviz.learn.tree import TIE, Impurity, gain, midpoints


@dataclass(frozen=True)
class Nodes:
    """The nodes of some trees, level by level and from left to right. The roots come first."""

    depth: Array
    counts: Array  # (nodes, K)
    column: Array  # the one that is asked about; −1 in a leaf
    threshold: Array  # NaN in a leaf, and for a column of words
    gain: Array
    branches: Array  # how many children; 0 in a leaf

    @cached_property
    def trees(self) -> int:
        return int(np.sum(self.depth == 0))

    @cached_property
    def first_child(self) -> Array:
        return np.asarray(self.trees + np.cumsum(self.branches) - self.branches)

    @cached_property
    def parent(self) -> Array:
        """Each node's parent. A root is its own."""
        below_roots = np.repeat(np.arange(len(self.depth)), self.branches)
        return np.concatenate([np.arange(self.trees), below_roots])

    @cached_property
    def levels(self) -> list[Array]:
        """The nodes at each depth."""
        return np.split(np.arange(len(self.depth)), np.flatnonzero(np.diff(self.depth)) + 1)

    @cached_property
    def root(self) -> Array:
        """The root of each node's tree."""
        roots = self.parent.copy()
        for level in self.levels[1:]:
            roots[level] = roots[self.parent[level]]
        return roots

    @cached_property
    def shares(self) -> Array:
        """Each class's share of a node. A branch that no example takes has its parent's."""
        is_empty = ~self.counts.any(axis=1, keepdims=True)
        counts = np.where(is_empty, self.counts[self.parent], self.counts)
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))

    def step_down(self, X: Array, nodes: Array) -> Array:
        """Move examples from their nodes, (..., examples), to a child. In a leaf they stay."""
        column = self.column[nodes]
        answers = answers_to(X[np.arange(len(X)), column], self.threshold[nodes])
        return np.where(column < 0, nodes, self.first_child[nodes] + answers)

    def boxes(self) -> tuple[Array, Array]:
        """Return each node's lower and upper bounds, (nodes, 2), on at most two numeric columns."""
        lower = np.full((len(self.depth), 2), -np.inf)
        upper = np.full((len(self.depth), 2), np.inf)
        for level in self.levels[1:]:
            parents = self.parent[level]
            lower[level] = lower[parents]
            upper[level] = upper[parents]
            split = parents[::2]
            upper[level[::2], self.column[split]] = self.threshold[split]
            lower[level[1::2], self.column[split]] = self.threshold[split]
        return lower, upper

    def leaves_on_grid(self, x: Array, y: Array) -> Array:
        """Return each tree's leaf at each place of a grid: (trees, len(y) × len(x)).

        A leaf's number is put at the corners of its box, and running sums then fill the box.
        """
        leaves = np.flatnonzero(self.column < 0)
        bounds = np.array(self.boxes())[:, leaves]
        left, right = np.searchsorted(x, bounds[..., 0], side="right")
        bottom, top = np.searchsorted(y, bounds[..., 1], side="right")
        corners = np.zeros((self.trees, len(y) + 1, len(x) + 1), dtype=np.intp)
        for row, place, sign in (bottom, left, 1), (bottom, right, -1), (top, left, -1):
            np.add.at(corners, (self.root[leaves], row, place), sign * leaves)
        np.add.at(corners, (self.root[leaves], top, right), leaves)
        filled = corners[:, :-1, :-1].cumsum(axis=1).cumsum(axis=2)
        return filled.reshape(self.trees, -1)


def answers_to(values: Array, thresholds: Array | float) -> Array:
    """Return the branch that each value takes. With no threshold, a value numbers a word."""
    return np.where(np.isnan(thresholds), values.clip(0, 1e6), values > thresholds).astype(np.intp)


def grow_all(
    X: Array,
    y: Array,
    K: int,
    words: Sequence[int],
    impurity: Impurity,
    depth: int,
    copies: Array,
    tick: Tick = quietly,
) -> Nodes:
    """Grow a tree for each row of `copies`, which says how often it counts each example."""
    node, example = np.nonzero(copies)  # an entry for each example of each tree
    values = np.ascontiguousarray(X[example].T)
    labels = y[example].astype(np.int16)
    weights = copies[node, example]
    tallies = ((labels == np.arange(K)[:, None]) * weights).astype(float)  # (K, entries)
    orders = [_sorted_entries(x, copies) for x in X.T]
    branches_of = np.array([count or 2 for count in words])
    entries = np.arange(len(node))  # those that are not yet in a leaf
    width = len(copies)
    levels = []
    for level in range(depth + 1):
        cells = node[entries] * K + labels[entries]
        counts = np.bincount(cells, weights[entries], width * K).reshape(width, K)
        column = np.full(width, -1)
        threshold = np.full(width, np.nan)
        best = np.full(width, -np.inf)
        is_mixed = np.count_nonzero(counts, axis=1) > 1
        if level < depth and is_mixed.any():
            mixed = np.flatnonzero(is_mixed)
            stays = np.zeros(len(node), dtype=bool)
            stays[entries] = is_mixed[node[entries]]
            entries = np.flatnonzero(stays)
            sizes = np.bincount(node[entries])[mixed]
            keys = node.astype(np.min_scalar_type(width))  # small integers sort fastest
            for j, order in enumerate(orders):
                tick((level + j / len(orders)) / depth)
                order = order[stays.take(order)]
                order = order.take(np.argsort(keys.take(order), kind="stable"))
                orders[j] = order
                x = values[j].take(order)
                in_order = tallies.take(order, axis=1)
                if words[j]:
                    gains, cuts = _by_word(x, in_order, sizes, impurity, words[j])
                else:
                    gains, cuts = _by_number(x, labels.take(order), in_order, sizes, impurity)
                is_better = gains > best[mixed] + TIE
                best[mixed[is_better]] = gains[is_better]
                threshold[mixed[is_better]] = cuts[is_better]
                column[mixed[is_better]] = j
        branches = np.where(column < 0, 0, branches_of[column])
        depths = np.full(width, level)
        levels.append((depths, counts.astype(int), column, threshold, best.clip(0), branches))
        width = branches.sum()
        if not width:
            break
        entries = entries[column[node[entries]] >= 0]
        parents = node[entries]
        answers = answers_to(values[column[parents], entries], threshold[parents])
        node[entries] = (np.cumsum(branches) - branches)[parents] + answers
    return Nodes(*map(np.concatenate, zip(*levels, strict=True)))


def _sorted_entries(x: Array, copies: Array) -> Array:
    """Order the entries by their tree, and then by their value in one column."""
    numbers = np.cumsum(copies > 0).reshape(copies.shape) - 1
    order = np.argsort(x)
    return np.asarray(numbers[:, order][copies[:, order] > 0])


def _by_number(
    x: Array, labels: Array, tallies: Array, sizes: Array, impurity: Impurity
) -> tuple[Array, Array]:
    """Return each node's best gain and threshold. Its entries lie together, sorted by x."""
    ends = np.cumsum(sizes) - 1
    is_tried = _may_be_best(x, labels)
    is_tried[ends] = True  # no cut, but it closes the node's list
    cuts = np.flatnonzero(is_tried)
    last = np.searchsorted(cuts, ends)
    tried = np.diff(last, prepend=-1)
    first = last - tried + 1

    so_far = np.cumsum(tallies, axis=1).take(cuts, axis=1)
    totals = np.diff(so_far[:, last], prepend=0)
    above = np.repeat(so_far[:, last], tried, axis=1) - so_far
    below = np.repeat(totals, tried, axis=1) - above
    after = below.sum(axis=0) * impurity(below) + above.sum(axis=0) * impurity(above)
    after[last] = np.inf

    least = np.minimum.reduceat(after, first)
    examples = totals.sum(axis=0)
    tied = np.flatnonzero(after <= np.repeat(least + TIE * examples, tried))
    best = cuts[tied[np.searchsorted(tied, first)]]
    thresholds = midpoints(x[best], x.take(best + 1, mode="clip"))
    return impurity(totals) - least / examples, thresholds


def _may_be_best(x: Array, labels: Array) -> Array:
    """Mark the entries after which to try a cut. The best is never inside a run of one class."""
    is_repeat = x[:-1] == x[1:]
    may_change = labels[:-1] != labels[1:]
    may_change[1:] |= is_repeat[:-1]
    may_change[:-1] |= is_repeat[1:]
    return np.append(may_change & ~is_repeat, False)


def _by_word(
    x: Array, tallies: Array, sizes: Array, impurity: Impurity, words: int
) -> tuple[Array, Array]:
    """Return each node's gain from a branch for each word, and NaN for its threshold."""
    nodes = len(sizes)
    cells = x.astype(int) * nodes + np.repeat(np.arange(nodes), sizes)
    counts = np.array([np.bincount(cells, tally, words * nodes) for tally in tallies])
    branches = counts.reshape(-1, words, nodes).swapaxes(0, 1)
    has_choice = branches.any(axis=1).sum(axis=0) > 1
    return np.where(has_choice, gain(list(branches), impurity), -np.inf), np.full(nodes, np.nan)
