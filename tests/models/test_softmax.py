import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from mlviz.learn import softmax
from mlviz.models.softmax import Softmax
from tests.models.case import Case
from tests.support import data_of, numerical_gradient


def reference(lam):
    return LogisticRegression(C=1 / lam, solver="newton-cholesky", tol=1e-12)


CASES = [Case(Softmax(2), "classes", "lam", (0, 1, 30), lambda: reference(2))]


def test_gradient_and_hessian_are_the_finite_differences():
    rng = np.random.default_rng(0)
    X, Y = np.c_[np.ones(20), rng.normal(size=(20, 3))], np.eye(3)[rng.integers(3, size=20)]
    theta = rng.normal(size=12)

    def f(flat, lam):
        cost, gradient = softmax.cost_and_gradient(flat.reshape(3, 4), X, Y, lam)
        return cost, gradient.ravel()

    assert f(theta, 3)[1] == pytest.approx(numerical_gradient(lambda t: f(t, 3)[0], theta))
    curvature = numerical_gradient(lambda t: f(t, 0)[1], theta)
    assert softmax.hessian(theta.reshape(3, 4), X) == pytest.approx(curvature, abs=1e-8)


@pytest.mark.parametrize("dataset", ["iris", "penguins", "clusters&classes=6"])
def test_weights_and_probabilities_are_scikit_learns(dataset):
    data = data_of(f"multiclass?dataset={dataset}")
    fit, theirs = Softmax(0.5).fit(data), reference(0.5).fit(data.X, data.y)
    assert fit.stop == "converged"
    assert fit.learned.theta == pytest.approx(np.c_[theirs.intercept_, theirs.coef_], abs=1e-4)
    chances = fit.probability(fit.scores(data.X))
    assert chances == pytest.approx(theirs.predict_proba(data.X), abs=1e-6)


def test_one_class_that_can_be_cut_off_leaves_no_finite_optimum():
    assert Softmax(0).fit(data_of("multiclass?dataset=iris")).findings == {"no-optimum"}
    assert Softmax(0).fit(data_of("multiclass?noise=1.5")).stop == "converged"
