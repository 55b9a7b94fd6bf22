from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.metrics import pairwise

from mlviz.learn import kernels
from mlviz.learn.numerics import kernels as fast

RNG = np.random.default_rng(0)
A, B = RNG.random((7, 3)).round(1), RNG.random((5, 3)).round(1)
GAUSSIAN = partial(fast.gaussian, sigma=0.5)
CUBIC = partial(fast.polynomial, degree=3, offset=2)
MERCER = [kernels.linear, CUBIC, GAUSSIAN, kernels.chi_square, kernels.intersection]


def test_kernels_agree_with_scikit_learn():
    totals = A.sum(axis=1)[:, None] + B.sum(axis=1)
    assert GAUSSIAN(A, B) == pytest.approx(pairwise.rbf_kernel(A, B, gamma=2))
    assert GAUSSIAN(A[:1], B) == pytest.approx(pairwise.rbf_kernel(A[:1], B, gamma=2))
    assert CUBIC(A, B) == pytest.approx(pairwise.polynomial_kernel(A, B, 3, gamma=1, coef0=2))
    assert kernels.distance(A, B) == pytest.approx(pairwise.euclidean_distances(A, B))
    chi_square = (totals + pairwise.additive_chi2_kernel(A, B)) / 2
    assert kernels.chi_square(A, B) == pytest.approx(chi_square)
    intersection = (totals - pairwise.manhattan_distances(A, B)) / 2
    assert kernels.intersection(A, B) == pytest.approx(intersection)


def test_the_gaussian_keeps_its_digits_beside_a_huge_feature():
    X = np.array([[0, 0], [1e12, 0], [1e12, 1]])
    expected = [[1, 0, 0], [0, 1, np.exp(-2)], [0, np.exp(-2), 1]]
    assert GAUSSIAN(X, X) == pytest.approx(np.array(expected))


@given(st.sampled_from(MERCER), st.integers(0, 1000))
def test_gram_matrices_have_no_negative_eigenvalue(kernel, seed):
    X = np.random.default_rng(seed).integers(0, 4, (12, 3)).astype(float)
    values = np.linalg.eigvalsh(kernel(X, X))
    assert values[0] > -1e-12 * values[-1]


@given(st.text("ab", max_size=9), st.text("ab", max_size=9), st.integers(1, 4))
def test_the_string_kernel_counts_matching_places(s, t, k):
    places = [(i, j) for i in range(len(s) - k + 1) for j in range(len(t) - k + 1)]
    one, other = kernels.spectrum([s, t], k)[1]
    assert one @ other == sum(s[i : i + k] == t[j : j + k] for i, j in places)


@pytest.mark.parametrize("kernel", MERCER)
def test_a_sum_in_pieces_is_the_whole_product(kernel):
    rng = np.random.default_rng(1)
    at, X, beta = rng.random((500, 2)), rng.random((600, 2)), rng.normal(size=(600, 2))
    assert fast.weighted_sum(kernel, at, X, beta) == pytest.approx(kernel(at, X) @ beta)


def test_the_grid_sum_is_the_plain_one():
    x, y, beta = np.linspace(0, 1, 4), np.linspace(-1, 2, 3), np.arange(7.0) - 3
    grid = np.column_stack([axis.ravel() for axis in np.meshgrid(x, y)])
    total = fast.gaussian_sum_on_grid(x, y, A[:, :2], beta, 0.5)
    assert total.ravel() == pytest.approx(GAUSSIAN(grid, A[:, :2]) @ beta)


@pytest.mark.parametrize("most", [5, 100])
def test_a_factor_reports_its_true_error(most):
    X = np.random.default_rng(2).random((150, 2))
    G, _, error = fast.factor(fast.Gram(GAUSSIAN, X), 1e-6, most)
    assert abs(G @ G.T - GAUSSIAN(X, X)).max() == pytest.approx(error)
    assert (error <= 1e-6) == (G.shape[1] < most)


def test_the_fast_kernels_are_the_plain_ones():
    assert GAUSSIAN(A, B) == pytest.approx(kernels.gaussian(A, B, 0.5))
    assert CUBIC(A, B) == pytest.approx(kernels.polynomial(A, B, 3, 2))


def test_the_normal_density_is_scipys():
    assert kernels.normal_density(A, 0.3) == pytest.approx(norm(scale=0.3).pdf(A))
