"""Cost and gradient functions, as they are written for Ng's and Lin's courses."""

import sys

import numpy as np
import pytest

import mlviz
from tests.homework.student import cost_of, gradient_of, network_of, ones, sigmoid

LINE = "gradient-descent?alpha=0.1"
LOGISTIC = "logistic-regression?alpha=0.1&lam=1"
NETWORK = "neural-network?layers=3&activation=sigmoid&lam=1&steps=5"


def check(link, **work):
    return mlviz.check(link, **work).result


def data_first(X, y, theta):
    return np.sum((X @ theta - y) ** 2) / (2 * len(y))


def one_feature(x, y, w, b):
    return sum((w * x[i] + b - y[i]) ** 2 for i in range(x.shape[0])) / (2 * len(x))


def one_feature_slopes(x, y, w, b):
    errors = w * x + b - y
    return np.mean(errors * x), np.mean(errors)


def two_numbers(theta0, theta1, x, y):
    return np.mean((theta0 + theta1 * x - y) ** 2) / 2


def with_matrices(X, y, theta):
    return np.sum(np.power(X * theta.T - y, 2)) / (2 * len(X))


def adds_ones(theta, X, y, m, verbose=False):
    return np.sum((ones(X) @ theta - y) ** 2) / (2 * m)


def bias_first(X, y, w, b, lambda_=1):
    errors = sigmoid(X @ w + b) - y
    return errors.mean(), (X.T @ errors + lambda_ * w) / len(y)


def bias_last(X, y, w, b, lamda):
    return bias_first(X, y, w, b, lamda)[::-1]


def propagate(w, b, X, Y, *, Lambda):
    A = sigmoid(w.T @ X + b)
    m = X.shape[1]
    cost = -np.mean(Y * np.log(A) + (1 - Y) * np.log(1 - A)) + Lambda * np.sum(w**2) / (2 * m)
    return {"dw": (X @ (A - Y).T + Lambda * w) / m, "db": np.mean(A - Y)}, cost


def converts_to_matrices(theta, X, y, learningRate):
    theta, X, y = np.matrix(theta), np.matrix(X), np.matrix(y)
    gradient = (sigmoid(X * theta.T) - y).T * X / len(X)
    gradient[0, 1:] += learningRate / len(X) * theta[0, 1:]
    return np.array(gradient).ravel()


def fixed_to_the_links_lambda(theta, X, y):
    return gradient_of("logistic")(theta, X, y, 1)


def nn_cost(nn_params, input_layer_size, hidden_layer_size, num_labels, X, y, lambda_=0.0):
    return network_of(hidden_layer_size)(nn_params, ones(X), y, lambda_)


def signed(w, X, y):
    return np.mean(-(y * sigmoid(-y * (X @ w)))[:, None] * X, axis=0)


@pytest.mark.parametrize(
    ("link", "part", "function"),
    [
        *(
            (LINE, "cost", f)
            for f in (data_first, one_feature, two_numbers, with_matrices, adds_ones)
        ),
        (LINE, "gradient", one_feature_slopes),
        *((LOGISTIC, "gradient", f) for f in (bias_first, bias_last, propagate)),
        (LOGISTIC, "cost", propagate),
        (LOGISTIC, "gradient", converts_to_matrices),
        (LOGISTIC, "gradient", fixed_to_the_links_lambda),
        (NETWORK, "cost", nn_cost),
        (NETWORK, "gradient", nn_cost),
        ("logistic-regression?notation=lin", "gradient", signed),
        (f"{LINE}&notation=lin", "cost", lambda w, X, y: np.mean((X @ w - y) ** 2)),
    ],
)
def test_right_code_is_right(link, part, function):
    for seed in range(2):
        result = check(f"{link}&seed={seed}", **{part: function})
        assert result["verdict"] == "right", result["explanation"]


def test_a_slip_is_named_in_the_courses_own_style():
    def whole_lambda(X, y, w, b, lambda_):
        dj_db, dj_dw = bias_first(X, y, w, b, 0)
        return dj_db, dj_dw + lambda_ * w

    assert check(LOGISTIC, gradient=whole_lambda)["slip"] == "whole-lambda"
    assert (
        check(LINE, cost=lambda X, y, theta: with_matrices(X, y, theta) / 2)["slip"] == "extra-half"
    )


def test_a_wrong_bias_is_found_in_either_order_of_the_parts():
    def doubles_the_bias(X, y, w, b):
        errors = X @ w + b - y
        return X.T @ errors / len(y), 2 * errors.mean()

    assert "Only the bias is off" in check(LINE, gradient=doubles_the_bias)["explanation"]


def test_lins_notation_is_asked_about_first_unless_ngs_is_stated():
    result = check("logistic-regression", gradient=signed)
    assert (result["verdict"], result["argument"]) == ("unclear", "notation")
    result = check("logistic-regression?notation=ng", gradient=signed)
    assert result["verdict"] == "wrong" and result["explanation"].startswith("It is right in Lin's")
    assert check(f"{LINE}&notation=lin", cost=data_first)["slip"] == "extra-half"


def test_names_that_do_not_tell_are_asked_about():
    def cost(p, q, r):
        return data_first(p, q, r)

    result = check(LINE, cost=cost)
    assert (result["verdict"], result["argument"]) == ("unclear", "arguments")
    assert check(LINE, cost=cost, arguments="X, y, theta")["verdict"] == "right"
    assert check(LINE, cost=cost, arguments="theta, X, y")["verdict"] == "wrong"


def test_changing_the_callers_arrays_is_wrong():
    def zeroes_the_bias(theta, X, y, lam):
        errors = sigmoid(X @ theta) - y
        theta[0] = 0
        return (X.T @ errors + lam * theta) / len(y)

    def centres(theta, X, y, lam):
        cost = cost_of("logistic")(theta, X, y, lam)
        X -= X.mean()
        return cost

    result = check(LOGISTIC, gradient=zeroes_the_bias)
    assert result["slips"] == ["changes-theta"] and "theta.copy()" in result["explanation"]
    assert check(LOGISTIC, cost=centres)["slips"] == ["changes-data"]


def test_leaving_python_is_an_exception_like_any_other():
    result = check(LINE, cost=lambda theta, X, y: sys.exit())
    assert result["slip"] == "exception" and "SystemExit" in result["explanation"]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda g: g + np.array([0.25, 0, 0]), "Only the bias is off, by 0.25"),
        (lambda g: g[[0, 2, 1]], "columns are swapped"),
        (lambda g: 3 * g, "3 times what it should be"),
    ],
)
def test_what_is_known_of_an_unknown_mistake_is_said(spoil, words):
    right = gradient_of("logistic")
    result = check(LOGISTIC, gradient=lambda theta, X, y, lam: spoil(right(theta, X, y, lam)))
    assert result["slip"] == "unknown" and words in result["explanation"]
