from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neural_network import MLPClassifier

from mlviz.learn import network_training as training
from mlviz.learn.gradient_check import numerical_gradient as stacked_gradient
from mlviz.learn.gradient_check import relative_error
from mlviz.learn.network import (
    ACTIVATIONS,
    OUTPUTS,
    PENALTIES,
    Architecture,
    random_start,
    with_bias_unit,
)
from mlviz.learn.optimizers import Problem, minimise
from mlviz.learn.wrong_gradients import WRONG_GRADIENTS
from tests.support import numerical_gradient


def examples(network, m=7):
    rng = np.random.default_rng(1)
    X = with_bias_unit(rng.normal(size=(network.sizes[0], m)))
    return X, rng.integers(0, 2, (network.sizes[-1], m)).astype(float)


@pytest.mark.parametrize("sizes", [(2, 1), (3, 4, 1), (2, 3, 4, 2, 3)])
@pytest.mark.parametrize(("g", "output", "penalty"), list(product(ACTIVATIONS, OUTPUTS, PENALTIES)))
def test_the_gradient_matches_finite_differences(sizes, g, output, penalty):
    network = Architecture(sizes, ACTIVATIONS[g], OUTPUTS[output], PENALTIES[penalty])
    theta, (X, Y) = random_start(network, 0), examples(network)
    cost, gradient = network.cost_and_gradient(theta, X, Y, 0.7)
    assert cost == pytest.approx(network.cost(theta, X, Y, 0.7))
    expected = numerical_gradient(lambda t: network.cost(t, X, Y, 0.7), theta)
    assert_allclose(gradient, expected, atol=1e-8)


def test_the_cost_is_the_one_in_the_notes_and_spares_the_biases():
    network = Architecture((2, 2, 2))
    theta, (X, Y) = random_start(network, 0), examples(network)
    first, second = network.matrices(theta)
    h = 1 / (1 + np.exp(-second @ np.vstack([np.ones(7), 1 / (1 + np.exp(-first @ X))])))
    loss = -(Y * np.log(h) + (1 - Y) * np.log(1 - h)).sum() / 7
    squares = (first[:, 1:] ** 2).sum() + (second[:, 1:] ** 2).sum()
    assert network.cost(theta, X, Y, 3) == pytest.approx(loss + 3 / 14 * squares)


def test_descent_takes_the_same_steps_as_scikit_learn():
    network = Architecture((2, 4, 3, 1), ACTIVATIONS["tanh"])
    theta, (X, Y) = random_start(network, 0), examples(network, 20)
    theirs = MLPClassifier(
        (4, 3), "tanh", solver="sgd", alpha=0.5, learning_rate_init=0.3, momentum=0, batch_size=20
    ).partial_fit(X[1:].T, Y[0], classes=[0, 1])
    theirs.coefs_ = [Theta[:, 1:].T.copy() for Theta in network.matrices(theta)]
    theirs.intercepts_ = [Theta[:, 0].copy() for Theta in network.matrices(theta)]
    for _ in range(30):
        theirs.partial_fit(X[1:].T, Y[0])
    problem = Problem(training.full_objective(network, X, Y, 0.5), 0.3)
    ours = minimise(problem, theta, "gd", 30).thetas[-1]
    for Theta, weights in zip(network.matrices(ours), theirs.coefs_, strict=True):
        assert_allclose(Theta[:, 1:], weights.T, rtol=1e-9)


@pytest.mark.parametrize(("precision", "tolerance"), [(np.float64, 1e-12), (np.float32, 1e-5)])
def test_blocks_and_a_round_of_batches_add_up_to_the_whole(precision, tolerance):
    network = Architecture((2, 3, 2))
    theta, (X, Y) = random_start(network, 0), examples(network, 5000)
    cost, gradient = network.cost_and_gradient(theta, X, Y, 40)
    X, Y = X.astype(precision), Y.astype(precision)
    on_a_batch = training.batch_objective(network, X, Y, 40, 500, np.random.default_rng(0))
    for parts in [[training.full_objective(network, X, Y, 40)], [on_a_batch] * 10]:
        costs, gradients = zip(*(part(theta) for part in parts), strict=True)
        assert np.mean(costs) == pytest.approx(cost, abs=tolerance)
        assert_allclose(np.mean(gradients, axis=0), gradient, atol=tolerance)


@pytest.mark.parametrize("slip", WRONG_GRADIENTS)
def test_the_check_passes_the_true_gradient_and_fails_each_slip(slip):
    network = Architecture((2, 3, 1))
    theta, (X, Y) = random_start(network, 0), examples(network)
    numerical = stacked_gradient(lambda t: network.cost(t, X, Y, 1), theta, 1e-5)
    assert relative_error(network.cost_and_gradient(theta, X, Y, 1)[1], numerical) < 1e-9
    assert relative_error(WRONG_GRADIENTS[slip](network, theta, X, Y, 1), numerical) > 1e-2
