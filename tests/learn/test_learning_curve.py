import numpy as np
import pytest
from sklearn.linear_model import Ridge

from mlviz.learn.features import with_bias
from mlviz.learn.linear import normal_equation
from mlviz.learn.numerics.learning_curve import growing_fits, stand_ins
from mlviz.learn.numerics.refitting import refitted

SIZES = np.array([3, 20, 70, 71, 500])


def awkward_rows():
    """Columns of unlike sizes, one far from 0, one constant at first and one always."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 5)) * [1, 50, 0.1, 1, 0] + [0, 0, 2000, 0, 0.1]
    X[:80, 3] = 7
    return X, X @ [1, 0.1, 3, 1, 0] + rng.normal(size=500)


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("lam", [0.01, 30])
def test_each_fit_is_ridge_on_its_own_rows_scaled_by_themselves(scale, lam):
    X, y = awkward_rows()
    for m, theta in zip(SIZES, growing_fits(with_bias(X), y, SIZES, lam, scale), strict=True):
        unit = np.where(np.ptp(X[:m], axis=0) > 0, X[:m].std(axis=0, ddof=1), 1) if scale else 1
        expected = Ridge(lam, solver="svd").fit(X[:m] / unit, y[:m]).predict(X / unit)
        assert with_bias(X) @ theta == pytest.approx(expected, rel=1e-8)


def test_a_few_rows_stand_in_for_many():
    rows = awkward_rows()[0]
    *_, few = stand_ins(rows, SIZES)
    assert len(few) == 6 and few.mean(axis=0) == pytest.approx(rows.mean(axis=0))
    assert 5 * np.cov(few.T) == pytest.approx(499 * np.cov(rows.T))


@pytest.mark.parametrize("lam", [0, 2.5])
def test_the_tuned_forms_solve_the_normal_equation(lam):
    rng = np.random.default_rng(7)
    X, y = with_bias(rng.normal(size=(90, 3))), rng.normal(size=90)
    plain = np.array([normal_equation(X[:m], y[:m], lam) for m in (9, 90)])
    assert growing_fits(X, y, np.array([9, 90]), lam, False) == pytest.approx(plain)
    assert refitted(X[None, :, 1:], y[None, :, None], lam, False).ravel() == pytest.approx(plain[1])
