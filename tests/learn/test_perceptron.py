from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

from mlviz.learn.features import with_bias
from mlviz.learn.perceptron import most_updates, pla, pocket
from mlviz.learn.separation import separate
from mlviz.learn.turning import mistakes_by_angle

seeds = st.integers(0, 10**6)


def separable(seed):
    rng = np.random.default_rng(seed)
    X = with_bias(rng.normal(size=(40, 3)))
    scores = X @ [0.3, 1, -1, 0.5]
    return X[abs(scores) > 0.2], np.sign(scores[abs(scores) > 0.2])


@given(seeds)
def test_cyclic_order_ends_where_scikit_learn_does(seed):
    X, y = separable(seed)
    fit = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=300).fit(X, y)
    assert pla(X, y, np.zeros(4), 10_000).weights[-1] == pytest.approx(fit.coef_[0])


@given(seeds, st.sampled_from([0, 1, 10]))
def test_every_update_corrects_a_mistake_and_there_are_no_more_than_the_bound(seed, far):
    X, y = separable(seed)
    rng = np.random.default_rng(seed)
    start, best = far * rng.normal(size=4), separate(X, y)
    run = pla(X, y, start, 10_000, rng)
    yx = (y[:, None] * X)[run.rows]
    assert ((run.weights[:-1] * yx).sum(axis=1) <= 0).all()
    assert np.diff(run.weights, axis=0) == pytest.approx(yx)
    radius = np.linalg.norm(X, axis=1).max()
    bound = most_updates(radius, best.margin, best.w @ start, np.linalg.norm(start))
    assert run.stop == "converged" and run.steps <= bound


def test_the_bound_is_reached_on_orthogonal_examples():
    X, y = np.eye(9), np.ones(9)
    assert pla(X, y, np.zeros(9), 100).steps == pytest.approx(most_updates(1, 1 / 3))


def test_the_pocket_changes_only_for_strictly_fewer_mistakes():
    assert pocket(np.array([5, 3, 4, 3, 2, 2, 6])).tolist() == [0, 1, 1, 1, 4, 4, 4]


def test_the_pocket_does_not_freeze_in_any_order():
    X, y = with_bias(np.arange(1.0, 5)), np.array([-1, -1, 1, 1])
    for order in map(list, permutations(range(4))):
        run = pla(X[order], y[order], np.zeros(2), 100)
        assert run.mistakes[pocket(run.mistakes)[-1]] == 0


@given(seeds)
def test_mistakes_by_angle_are_those_counted_one_by_one(seed):
    rng = np.random.default_rng(seed)
    X, y = np.r_[rng.normal(size=(20, 2)), [[0, 0]]], rng.choice([-1, 1], 21)
    angles = np.linspace(0, 2 * np.pi, 50)
    counted = (y * (np.c_[np.cos(angles), np.sin(angles)] @ X.T) <= 0).sum(axis=1)
    assert (mistakes_by_angle(X, y, angles) == counted).all()
