from functools import partial
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from mlviz.data.sets.generated import credit, moons
from mlviz.learn import kernels
from mlviz.learn import svm as lecture
from mlviz.learn.numerics import interior, smo, svm
from mlviz.learn.numerics.kernels import gaussian
from tests.support import numerical_gradient

GAUSSIAN = partial(gaussian, sigma=0.7)
KERNELS = {
    "linear": kernels.linear,
    "polynomial": partial(kernels.polynomial, degree=2, offset=1),
    "gaussian": GAUSSIAN,
    "narrow": partial(gaussian, sigma=0.05),
    "chi-square": kernels.chi_square,
    "intersection": kernels.intersection,
}


def solve(kernel, X, y, C, **options):
    return svm.solve(svm.gram(kernel, X), y, C, **options)


def example(m, make=moons):
    data = make(np.random.default_rng(0), m, 0.3)
    return data.X - data.X.min(axis=0), 2.0 * data.y - 1


def objectives(K, y, C, beta, bias):
    """The cost and the dual, from scratch. When they meet, both are optimal."""
    norm = beta @ K @ beta / 2
    assert abs(beta.sum()) <= 1e-9 * C and (y * beta >= 0).all() and abs(beta).max() <= C
    return C * lecture.hinge(y * (K @ beta + bias)).sum() + norm, beta @ y - norm


@pytest.mark.parametrize(("m", "C"), [(80, 0.1), (80, 30), (700, 1)])
@pytest.mark.parametrize("name", KERNELS)
def test_every_kernel_reaches_scikit_learns_optimum(name, m, C):
    X, y = example(m)
    K = KERNELS[name](X, X)
    theirs, fit = (
        SVC(C=C, kernel="precomputed", tol=1e-7).fit(K, y),
        solve(KERNELS[name], X, y, C),
    )
    beta = np.zeros(m)
    beta[theirs.support_] = theirs.dual_coef_[0]
    cost, dual = objectives(K, y, C, fit.last.weights(m), fit.last.bias)
    assert fit.stop == "converged"
    assert [fit.last.cost, cost, dual] == pytest.approx([fit.last.bound] * 3, rel=1e-5)
    assert dual == pytest.approx(objectives(K, y, C, beta, theirs.intercept_)[1], rel=1e-6)
    scores = K @ fit.last.weights(m) + fit.last.bias
    assert scores == pytest.approx(theirs.decision_function(K), abs=0.02)


@pytest.mark.parametrize(("m", "most"), [(200, 600), (1500, 60)])
@pytest.mark.parametrize("C", [1, 1e3, 1e6])
def test_unscaled_features_with_a_large_c_do_not_crawl(m, most, C):
    X, y = example(m, credit)
    X -= X.mean(axis=0)
    fit = solve(kernels.linear, X, y, C)
    cost, dual = objectives(X @ X.T, y, C, fit.last.weights(m), fit.last.bias)
    assert fit.stop == "converged" and fit.steps < most
    assert cost == pytest.approx(dual, rel=1e-4)


@given(
    st.integers(0, 1000),
    st.sampled_from([2, 5, 40]),
    st.sampled_from([1e-6, 1, 1e6]),
    st.sampled_from([1e-12, 0.5, 20, 1e12]),
)
def test_duplicates_with_opposite_labels_and_extreme_settings(seed, m, C, sigma):
    rng, kernel = np.random.default_rng(seed), partial(gaussian, sigma=sigma)
    X, y = rng.integers(0, 3, (m, 2)).astype(float), np.r_[-1, 1, rng.choice([-1.0, 1], m - 2)]
    fit = solve(kernel, X, y, C)
    cost, dual = objectives(kernel(X, X), y, C, fit.last.weights(m), fit.last.bias)
    assert fit.stop == "converged" and fit.steps < 500
    assert cost - dual <= 1e-5 * m * C and fit.last.cost == pytest.approx(dual, rel=1e-4)


@pytest.mark.parametrize("m", [60, 900])
def test_the_record_is_true_at_every_step_and_changes_nothing(m):
    X, y = example(m)
    fit, K = solve(GAUSSIAN, X, y, 5, record=True), GAUSSIAN(X, X)
    assert len(fit.solutions) == fit.steps + 1
    assert fit.last.cost == solve(GAUSSIAN, X, y, 5).last.cost
    for before, after in zip(fit.solutions, fit.solutions[1:], strict=False):
        beta = after.weights(m)
        assert (after.cost, after.bound) == pytest.approx(
            objectives(K, y, 5, beta, after.bias), rel=1e-5
        )
        assert after.bound <= fit.last.cost + 1e-9 <= after.cost + 1e-4
        if after.move.kind == "pair":
            assert set(np.flatnonzero(beta != before.weights(m))) == set(after.move.rows)
            assert after.bound > before.bound


def test_residuals_are_the_duals_gradient_and_an_exact_step_levels_the_free_ones():
    X, y = example(30)
    K, dual = GAUSSIAN(X, X), smo.Dual(0 * y, y.copy(), np.minimum(0, 5 * y), np.maximum(0, 5 * y))
    assert len(list(islice(smo.pair_steps(K, dual, 0), 10))) == 10
    assert np.ptp(dual.residual[dual.free]) > 0.01
    smo.exact_step(K, dual)
    assert np.ptp(dual.residual[dual.free]) < 1e-10
    gradient = numerical_gradient(lambda beta: y @ beta - beta @ K @ beta / 2, dual.beta)
    assert dual.residual == pytest.approx(gradient, abs=1e-7)


def test_warm_starts_save_steps():
    X, y = example(200)
    cold = solve(GAUSSIAN, X, y, 2)
    warm = solve(GAUSSIAN, X, y, 2, start=2 * solve(GAUSSIAN, X, y, 1).last.weights(200))
    assert warm.last.cost == pytest.approx(cold.last.cost) and warm.steps < cold.steps / 2


def test_the_interior_start_is_already_optimal_for_an_exact_factor():
    X, y = example(1000)
    beta, best = interior.warm_start(X, y, 10), solve(kernels.linear, X, y, 10).last
    assert objectives(X @ X.T, y, 10, beta, best.bias) == pytest.approx([best.cost] * 2, rel=1e-5)


@pytest.mark.parametrize("limit", [{"steps": 5}, {"work": 1e5}])
def test_a_solve_cut_short_says_so(limit):
    fit = solve(GAUSSIAN, *example(300), 100, **limit)
    assert fit.stop == "max-steps" and not fit.rounded and fit.last.gap > 1


def test_a_solve_lost_in_rounding_is_not_called_converged():
    X, y = example(50)
    fit = solve(kernels.linear, 1e9 * X, y, 1e6)
    assert fit.stop == "max-steps" and fit.rounded


@pytest.mark.parametrize("name", ["linear", "polynomial", "gaussian"])
def test_the_tuned_solver_takes_the_lectures_steps_to_the_lectures_optimum(name):
    X, y = example(40)
    K, fit = KERNELS[name](X, X), solve(KERNELS[name], X, y, 2, record=True)
    alphas = list(lecture.smo(K, y, 2))
    for alpha, after in pairwise(alphas[:20]):
        dual = smo.Dual(alpha * y, y - K @ (alpha * y), np.minimum(0, 2 * y), np.maximum(0, 2 * y))
        next(smo.pair_steps(K, dual, 1e-6))
        assert dual.beta == pytest.approx(after * y, abs=1e-8)
    assert alphas[-1] * y == pytest.approx(fit.last.weights(40), abs=1e-3)
