import numpy as np
import pytest
from sklearn import linear_model

from mlviz.data.dataset import Dataset
from mlviz.learn.features import with_bias
from mlviz.learn.lasso import coordinate_descent
from mlviz.models import training
from mlviz.models.lasso import Lasso
from tests.models.case import Case

CASES = [
    Case(
        Lasso(lam=18), "regression", "lam", (0, 1, 30), lambda: linear_model.Lasso(0.2, tol=1e-10)
    ),
    Case(Lasso(degree=2, lam=3, scale=True), "regression", "degree", (1, 2, 3)),
    Case(Lasso(degree=2, lam=2, scale=True), "binary", "lam", (0, 0.5, 8)),
]


@pytest.mark.parametrize("lam", [0.5, 10, 40, 500])
def test_it_is_coordinate_descent_and_scikit_learns_lasso_zero_for_zero(lam):
    rng = np.random.default_rng(1)
    X = rng.normal(1, 1, (40, 5))
    y = X @ [2, 0, -1, 0, 0.3] + rng.normal(size=40)
    theta = Lasso(lam=lam).fit(Dataset.of(X, y)).learned.own[0]
    theirs = linear_model.Lasso(lam / 40, tol=1e-13).fit(X, y)
    for other in (
        coordinate_descent(with_bias(X), y, lam, 300),
        [theirs.intercept_, *theirs.coef_],
    ):
        assert theta == pytest.approx(other, rel=1e-7, abs=0)


@pytest.mark.parametrize("seed", range(30))
def test_the_optimality_conditions_hold_on_wide_repeated_and_nearly_parallel_columns(seed):
    rng = np.random.default_rng(seed)
    m, (n, degree) = rng.choice([1, 3, 15, 60]), [(1, 15), (1, 9), (3, 3), (8, 1)][seed % 4]
    X = rng.uniform(-1, 1, (m, n)).round(rng.choice([0, 3]))
    X[:, -1] = X[:, 0]
    train, lams = Dataset.of(X, np.sin(3 * X[:, 0]) + rng.normal(0, 0.3, m)), [1e-5, 1e-2, 1, 99]
    for fit in training.over(Lasso(degree, scale=True), "lam", lams, train):
        lam = fit.model.lam
        terms, theta = fit.learned.terms(X), fit.learned.thetas[0]
        pulls, active = (train.y - terms @ theta) @ terms[:, 1:], theta[1:] != 0
        assert pulls[active] == pytest.approx(lam * np.sign(theta[1:][active]), rel=1e-3)
        assert (np.abs(pulls) < 1.001 * lam).all()


@pytest.mark.parametrize("lam", [0.1, 3, 12])
def test_on_two_classes_it_is_scikit_learns_l1_logistic_regression(lam):
    rng = np.random.default_rng(2)
    X = rng.normal(size=(80, 5))
    y = X @ [2, 0, -1, 0, 0.3] + 0.5 + rng.logistic(size=80) > 0
    fit = Lasso(lam=lam).fit(Dataset.of(X, y, classes="ab"))
    theirs = linear_model.LogisticRegression(
        C=1 / lam, l1_ratio=1, solver="saga", tol=1e-11, max_iter=20_000, random_state=0
    ).fit(X, y)
    assert fit.stop == "converged"
    assert fit.learned.theta == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], 1e-4, 0)
