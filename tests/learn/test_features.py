import numpy as np
import pytest
from sklearn.preprocessing import PolynomialFeatures

from mlviz.learn.features import fit_scaler, monomials, polynomial, recentring, with_bias

X = np.random.default_rng(0).normal([5, -300, 0], [1, 40, 0.01], (12, 3))


def test_the_scaler_uses_the_sample_deviation():
    scaled = fit_scaler(X)(X)
    assert scaled.mean(axis=0) == pytest.approx(0) and scaled.std(axis=0, ddof=1) == pytest.approx(
        1
    )
    assert (fit_scaler(X, scale=False)(X) == X).all()


@pytest.mark.parametrize("rows", [1, 7])
def test_a_constant_column_becomes_exactly_zero(rows):
    column = np.full((rows, 1), 0.1)
    assert not fit_scaler(column)(column).any()


def test_a_change_of_units_keeps_every_prediction():
    scaler, thetas = fit_scaler(X), np.random.default_rng(1).normal(size=(5, 4))
    own = scaler.to_own_units(thetas)
    assert own @ with_bias(X).T == pytest.approx(thetas @ with_bias(scaler(X)).T)
    assert scaler.to_scaled_units(own) == pytest.approx(thetas)


def test_terms_come_by_total_degree_as_in_scikit_learn():
    assert list(monomials(2, 2)) == [(0,), (1,), (0, 0), (0, 1), (1, 1)]
    assert with_bias(polynomial(X, 4)) == pytest.approx(PolynomialFeatures(4).fit_transform(X))


@pytest.mark.parametrize("degree", [1, 4])
def test_recentring_keeps_the_polynomial(degree):
    centre = np.array([2.0, -3.0, 0.0])
    about_centre = with_bias(polynomial(X - centre, degree)) @ recentring(centre, degree)
    assert about_centre == pytest.approx(with_bias(polynomial(X, degree)))
