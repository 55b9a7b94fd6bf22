"""Neighbours, trees and boosting, against scikit-learn, the lecture forms and brute force."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from mlviz.data.dataset import Dataset
from mlviz.learn import nearest_neighbours, tree
from mlviz.learn.numerics.forest import grow_all
from mlviz.models import training
from mlviz.models.boosting import AdaBoost
from mlviz.models.nearest_neighbours import NearestNeighbours
from mlviz.models.tree import DecisionTree, Forest
from tests.models.case import Case

each_seed = pytest.mark.parametrize("seed", range(6))

CASES = [
    Case(NearestNeighbours(), "binary", "k", (1, 5, 15), KNeighborsClassifier),
    Case(DecisionTree(), "classes", "depth", (1, 3, 6)),
    Case(Forest(trees=8), "binary", "trees", (2, 5, 8)),
    Case(AdaBoost(), "binary", "rounds", (3, 10, 30)),
]


def table(seed, m=60, n=3, K=3, levels=0):
    """With `levels`, the values are few, so there are ties and duplicates. A column is constant."""
    rng = np.random.default_rng(seed)
    X = rng.integers(levels, size=(m, n)) if levels else rng.normal(size=(m, n))
    X = np.insert(X.astype(np.float32), 1, 7, axis=1) if n != 2 else X
    return Dataset.of(X, rng.permutation(m) % K, classes="ABCDE"[:K])


def shares(fit, X, record=-1):
    return fit.probability(fit.scores(X, record))


@each_seed
@pytest.mark.parametrize("scale", [False, True])
def test_neighbours_vote_as_in_scikit_learn_with_tied_votes_too(seed, scale):
    data = table(seed, K=2 + seed % 2)
    queries = np.vstack([data.X, table(99).X])
    units = StandardScaler(with_std=scale).fit(data.X).transform
    for fit in training.over(NearestNeighbours(scale=scale), "k", [1, 2, 6, 31, 60, 500], data):
        theirs = KNeighborsClassifier(min(fit.model.k, 60)).fit(units(data.X), data.y)
        assert np.allclose(shares(fit, queries), theirs.predict_proba(units(queries)))
        assert np.array_equal(fit.predict(queries), theirs.predict(units(queries)))
        assert np.array_equal(fit.predict(data.X), theirs.predict(units(data.X)))
        assert ("all-vote" in fit.findings) == (fit.model.k >= 60)


@each_seed
def test_equally_near_examples_are_taken_in_order(seed):
    data = table(seed, levels=3)
    tenths = replace(data, X=data.X / 10 + 0.7)  # rounding must not break the ties
    for k in 1, 4, 9:
        plain = [nearest_neighbours.classify(data.X, data.y, x, k, 3) for x in data.X]
        assert NearestNeighbours(k).fit(data).predict(data.X).tolist() == plain
        assert NearestNeighbours(k).fit(tenths).predict(tenths.X).tolist() == plain


def assert_same_tree(plain, nodes, node):
    assert plain.counts.tolist() == nodes.counts[node].tolist()
    assert (plain.column, len(plain.children)) == (nodes.column[node], nodes.branches[node])
    np.testing.assert_equal(plain.threshold, nodes.threshold[node])
    for branch, child in enumerate(plain.children):
        assert_same_tree(child, nodes, nodes.first_child[node] + branch)


@each_seed
@pytest.mark.parametrize("impurity", [tree.gini, tree.entropy])
def test_a_forest_grown_at_once_is_the_lectures_trees_with_ties_and_words(seed, impurity):
    data = table(seed, m=40, levels=4)
    words = [0, 0, 4 * (seed % 2), 0]
    copies = tree.bootstrap(data.m, 3, np.random.default_rng(seed))
    nodes = grow_all(data.X, data.y, 3, words, impurity, 2 + seed, copies)
    for root, counts in enumerate(copies):
        sample = data.take(np.repeat(np.arange(data.m), counts))
        assert_same_tree(tree.grow(sample.X, sample.y, 3, words, impurity, 2 + seed), nodes, root)


@each_seed
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_every_split_gains_what_scikit_learns_best_would(seed, criterion):
    """It breaks ties at random, so whole trees differ, but no node's best gain may."""
    data = table(seed, m=40, levels=5 * (seed % 2))
    fit = DecisionTree(criterion, 20).fit(data)
    nodes, paths = fit.learned.nodes, fit.learned.paths(data.X)
    for node in np.flatnonzero(nodes.column >= 0):
        here = data.take((paths == node).any(axis=0))
        stump = DecisionTreeClassifier(criterion=criterion, max_depth=1).fit(here.X, here.y).tree_
        after = stump.impurity[1:] @ stump.n_node_samples[1:] / here.m
        assert nodes.gain[node] == pytest.approx(stump.impurity[0] - after, abs=1e-9)
    whole = DecisionTreeClassifier(criterion=criterion).fit(data.X, data.y)
    assert np.allclose(shares(fit, data.X), whole.predict_proba(data.X))
    assert ("conflicting-labels" in fit.findings) == (whole.score(data.X, data.y) < 1)


def test_a_forest_is_the_mean_of_scikit_learns_trees_on_its_samples():
    data = table(0, m=80, n=1)
    fit = Forest(trees=8, depth=100).fit(data)
    queries = table(1, n=1).X
    trees = [DecisionTreeClassifier().fit(data.X, data.y, each) for each in fit.learned.copies]
    each = np.array([each.predict_proba(queries) for each in trees])
    for record in 0, 3, 7:
        assert np.allclose(shares(fit, queries, record), each[: record + 1].mean(axis=0))


def slow_adaboost(X, y, rounds):
    weights = np.full(len(y), 1 / len(y))
    stumps = []
    for j, x in enumerate(X.T):
        values = np.unique(x)
        for threshold in [-np.inf, *(values[1:] + values[:-1]) / 2]:
            stumps += [(j, threshold, s, np.where(x > threshold, s, -s)) for s in (1, -1)]
    for _ in range(rounds):
        j, threshold, sign, h = min(stumps, key=lambda s: round(weights[s[3] != y].sum(), 11))
        error = weights[h != y].sum()
        alpha = np.log((1 - error) / error) / 2
        yield j, threshold, sign, alpha
        weights = weights * np.exp(-alpha * y * h)
        weights /= weights.sum()


@each_seed
def test_adaboost_takes_the_stumps_that_brute_force_takes(seed):
    data = table(seed, m=30, K=2, levels=4 * (seed % 2))
    rounds = AdaBoost(12).fit(data).learned.rounds
    ours = [(r.stump.feature, r.stump.threshold, r.stump.sign, r.alpha) for r in rounds]
    np.testing.assert_allclose(ours, list(slow_adaboost(data.X, 2 * data.y - 1, 12)))


def test_adaboost_stops_at_a_perfect_stump_or_a_useless_one():
    perfect = AdaBoost().fit(Dataset.of([1, 2, 3, 4], [1, 1, 0, 0], classes="AB"))
    assert perfect.findings == {"perfect-stump"} and perfect.error(perfect.train) == 0
    xor = Dataset.of([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], classes="AB")
    assert AdaBoost().fit(xor).findings == {"no-useful-stump"}
    assert DecisionTree().fit(xor).error(xor) == 0  # a split that gains nothing is still made


@pytest.mark.parametrize(
    ("model", "setting"),
    [(DecisionTree(depth=9), "depth"), (Forest(trees=9), "trees"), (AdaBoost(9), "rounds")],
)
def test_shared_work_and_quick_grids_change_no_score(model, setting):
    data = table(3, n=2, K=2, levels=6)
    x = np.arange(-1, 6.5, 0.5)  # on the thresholds too
    grid = np.column_stack([np.tile(x, len(x) - 2), np.repeat(x[2:], len(x))])
    for fit in training.over(model, setting, [1, 2, 5], data):
        assert np.allclose(fit.scores(grid), fit.model.fit(data).scores(grid))
        records = np.arange(len(fit.steps))
        quick = fit.learned.grid_scores(x, x[2:], np.zeros(2), records)
        assert np.allclose(quick, fit.learned.scores(grid, records))
