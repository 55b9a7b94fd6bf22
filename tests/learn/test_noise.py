import numpy as np
import pytest
from sklearn.linear_model import Ridge, RidgeCV

from mlviz.learn.noise import PENALTIES, leave_one_out
from mlviz.learn.numerics.refitting import refitted
from mlviz.learn.selection import useless_features


def test_leaving_one_out_needs_no_refit():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 8))
    y = X[:, 0] + rng.normal(size=30)
    reference = RidgeCV(PENALTIES * 30 * X.var(axis=0).mean()).fit(X, y)
    assert ((leave_one_out(X, y) - y) ** 2).mean() == pytest.approx(-reference.best_score_)


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("lam", [0, 3])
def test_each_refit_is_ridge_on_its_own_rows_scaled_by_themselves(scale, lam):
    rng = np.random.default_rng(0)
    terms, targets = rng.normal(size=(3, 20, 3)) * [1, 50, 0.1] + 7, rng.normal(size=(3, 20, 2))
    for X, y, theta in zip(terms, targets, refitted(terms, targets, lam, scale), strict=True):
        unit = X.std(axis=0, ddof=1) if scale else 1
        expected = Ridge(lam, solver="svd").fit(X / unit, y).predict(X / unit)
        assert theta[0] + X @ theta[1:] == pytest.approx(expected)


def test_a_feature_that_acts_only_in_a_product_is_not_useless():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 5))
    assert useless_features(X, X[:, 1] * X[:, 3] + rng.normal(size=300), 2) == [0, 2, 4]


def test_of_two_copies_one_stays():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 2))[:, [0, 0, 1]]
    assert useless_features(X, X[:, 0] + X[:, 2] + rng.normal(size=100), 1) in ([0], [1])
