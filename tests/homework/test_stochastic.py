"""Stochastic gradient descent on the logistic-regression page."""

from itertools import pairwise

import numpy as np
import pytest

import mlviz
from tests.homework.student import ones, rows, sigmoid


@pytest.mark.parametrize("lam", [0, 3])
def test_an_epoch_of_stochastic_descent_takes_each_example_once(lam):
    data = inputs, y = rows("logistic", 0)
    link = f"logistic-regression?batch=single&alpha=0.1&steps=40&lam={lam}"
    history = mlviz.run(link, data).history
    thetas = np.column_stack([history[f"theta{j}"] for j in range(3)])
    X = ones(inputs)
    taken = []
    for before, after in pairwise(thetas):
        gradients = (sigmoid(X @ before) - y)[:, None] * X + lam / 40 * before * [0, 1, 1]
        fits = np.isclose(before - 0.1 * gradients, after, rtol=1e-9).all(axis=1)
        taken += np.flatnonzero(fits).tolist()
    assert sorted(taken) == list(range(40))
