import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from mlviz.learn import logistic
from mlviz.learn.features import with_bias
from mlviz.learn.optimizers import LINE_SEARCH
from mlviz.models.whitened import minimise_whitened
from tests.support import numerical_gradient

rng = np.random.default_rng(0)
X = with_bias(rng.normal(size=(60, 3)))
Y = 1.0 * (X @ [0.3, 1, -1, 0.5] + rng.normal(size=60) > 0)
THETA = rng.normal(size=4)


def test_gradient_and_hessian_are_the_finite_differences():
    def f(theta):
        return logistic.cost_and_gradient(theta, X, Y, 3.0)

    assert f(THETA)[1] == pytest.approx(numerical_gradient(lambda t: f(t)[0], THETA))
    assert logistic.hessian(THETA, X, 3.0) == pytest.approx(
        numerical_gradient(lambda t: f(t)[1], THETA), abs=1e-8
    )


def test_both_forms_of_the_cost_are_minus_log_of_the_true_labels_probability():
    z = X @ THETA
    h = 1 / (1 + np.exp(-z))
    expected = -Y * np.log(h) - (1 - Y) * np.log(1 - h)
    assert logistic.label_costs(z, Y) == pytest.approx(expected)
    assert logistic.margin_costs(z, 2 * Y - 1) == pytest.approx(expected)


def test_huge_scores_do_not_overflow():
    z = np.array([-1e4, 1e4])
    assert logistic.label_costs(z, np.ones(2)).tolist() == [1e4, 0]
    assert logistic.sigmoid(z).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("costs", "slopes"),
    [
        (logistic.label_costs, logistic.label_slopes),
        (logistic.squared_errors, logistic.squared_error_slopes),
    ],
)
def test_each_start_steps_against_its_own_gradient(costs, slopes):
    def cost(theta):
        return costs(X @ theta, Y).mean() + 3 * theta[1:] @ theta[1:] / (2 * len(Y))

    starts = np.array([THETA, -2 * THETA])
    after = logistic.descend_from(starts, X, Y, slopes, 0.5, 3.0, 1)[1]
    for start, end in zip(starts, after, strict=True):
        assert (start - end) / 0.5 == pytest.approx(numerical_gradient(cost, start), abs=1e-8)


@pytest.mark.parametrize("method", LINE_SEARCH)
def test_whitening_finds_the_same_optimum_in_any_units(method):
    fit = LogisticRegression(C=np.inf, tol=1e-12).fit(X[:, 1:], Y)
    units = np.array([1, 1e-12, 1, 1e12])
    run = minimise_whitened(X * units, Y, 0, THETA / units, method, 100)
    assert run.stop == "converged" and (run.thetas[0] == THETA / units).all()
    assert run.thetas[-1] * units == pytest.approx([*fit.intercept_, *fit.coef_[0]], abs=1e-4)


def test_whitening_keeps_the_penalty_and_survives_a_duplicate_column():
    twice = np.c_[X, X[:, 1]]
    fit = LogisticRegression(C=1 / 3, tol=1e-12).fit(twice[:, 1:], Y)
    run = minimise_whitened(twice, Y, 3.0, np.zeros(5), "newton", 20)
    assert run.thetas[-1] == pytest.approx([*fit.intercept_, *fit.coef_[0]], abs=1e-5)
    assert run.costs[-1] == pytest.approx(
        logistic.cost_and_gradient(run.thetas[-1], twice, Y, 3)[0]
    )
