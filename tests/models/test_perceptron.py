import numpy as np
import pytest
from sklearn import linear_model

from mlviz.data.dataset import Dataset
from mlviz.models.perceptron import Perceptron
from tests.models.case import Case

CASES = [
    Case(Perceptron("pocket"), "binary", "steps", (5, 50)),
    Case(Perceptron("pocket", "shuffled", scale=True), "binary", "run", (0, 1)),
]

X = np.random.default_rng(0).normal(size=(60, 3))
TRAIN = Dataset.of(X, X @ [1, -2, 0.5] > 0.3, classes=["no", "yes"])


def test_cyclic_updates_with_a_step_size_are_scikit_learns():
    theirs = linear_model.Perceptron(eta0=0.5, shuffle=False, tol=None).fit(X, TRAIN.y)
    fit = Perceptron(eta=0.5, steps=5000).fit(TRAIN)
    assert fit.stop == "converged"
    assert fit.learned.theta == pytest.approx([*theirs.intercept_, *theirs.coef_[0]])


def test_a_shuffled_run_is_the_cyclic_run_on_one_order_of_the_rows():
    cycle = np.random.default_rng([4, 2, 7]).permutation(60)
    ours = Perceptron(order="shuffled", seed=4, run=7).fit(TRAIN).learned.run
    plain = Perceptron().fit(TRAIN.take(cycle)).learned.run
    assert (ours.weights == plain.weights).all() and (ours.rows == cycle[plain.rows]).all()


def test_it_tells_rows_that_no_line_separates_from_too_few_updates():
    assert Perceptron(steps=1).fit(TRAIN).findings == {"unfinished"}
    xor = Dataset.of([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1], classes=["no", "yes"])
    assert Perceptron().fit(xor).findings == {"not-separable"}
