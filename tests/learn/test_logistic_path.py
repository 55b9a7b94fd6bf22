import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from mlviz.learn import logistic
from mlviz.learn.features import polynomial, with_bias
from mlviz.learn.logistic_path import logistic_path

rng = np.random.default_rng(0)
inputs = rng.normal(size=(80, 2))
X, y = with_bias(polynomial(inputs, 3)), 1.0 * (inputs.prod(axis=1) + rng.normal(size=80) > 0)


def test_each_fit_is_scikit_learns():
    widths, lams = np.array([3, 6, 10, 10]), np.array([5, 5, 5, 0.01])
    thetas, arrived = logistic_path(X, y, widths, np.outer(lams, np.arange(10) > 0))
    assert arrived.all()
    for theta, width, lam in zip(thetas, widths, lams, strict=True):
        fit = LogisticRegression(C=1 / lam, solver="newton-cholesky", tol=1e-12)
        fit.fit(X[:, 1:width], y)
        assert theta[:width] == pytest.approx([*fit.intercept_, *fit.coef_[0]], abs=1e-7)
        assert not theta[width:].any()


def test_only_the_priced_terms_feel_the_penalty():
    price = 4.0 * (np.arange(10) > 5)
    (theta,), _ = logistic_path(X, y, np.array([10]), price[None])
    slope = logistic.cost_and_gradient(theta, X, y)[1]
    assert slope == pytest.approx(-price * theta / 80, abs=1e-10)


def test_units_and_twin_columns_do_not_change_the_fit():
    odd = X[:, [0, 1, 2, 2]] * [1, 1e12, 1e-12, 1e-12]
    (plain,), _ = logistic_path(X[:, :3], y, np.array([3]), np.zeros((1, 3)))
    (theta,), arrived = logistic_path(odd, y, np.array([4]), np.zeros((1, 4)))
    assert arrived.all() and odd @ theta == pytest.approx(X[:, :3] @ plain)


def test_separable_rows_stay_separated_as_terms_are_added():
    labels = 1.0 * (inputs[:, 0] > 0.2)
    thetas, _ = logistic_path(X, labels, np.array([3, 6, 10]), np.zeros((3, 10)))
    assert all(logistic.separates(theta, X, labels) for theta in thetas)
