import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from mlviz.learn import linear, work
from mlviz.learn.echelon import Folded
from mlviz.learn.features import with_bias
from mlviz.learn.optimizers import Problem, minimise
from tests.learn.exact import exact_theta, floats
from tests.support import numerical_gradient

rng = np.random.default_rng(0)
X, y, theta = with_bias(rng.normal(1, 2, (12, 3))), rng.normal(size=12), rng.normal(size=4)
a, b, c = rng.integers(-50, 50, (3, 12)).astype(float)
HARD = {  # the columns, and the rank that they have with the bias
    "twins": (np.c_[a, a, b], 3),
    "huge twins": (np.c_[a * 2.0**40, a * 2.0**40, b], 3),
    "tiny twins": (np.c_[a * 2.0**-40, a * 2.0**-39, b * 2.0**40], 3),
    "constants": (np.c_[a, 0 * a + 0.1, 0 * a], 2),
    "only constants": (np.c_[0 * a + 3], 1),
    "a small difference of large columns": (np.c_[a + 1e6, a + b + 1e6, b, c], 4),
    "graded": (rng.normal(size=(12, 4)) * [1e-12, 1e12, 1, 1e6], 5),
    "wide": (rng.normal(size=(4, 7)), 4),
    "wide and graded": (rng.normal(size=(3, 5)) * [1e9, 1e-12, 1, 1e12, 1e-5], 3),
    "one row": (np.array([[2.0, 3.0]]), 1),
}


def test_the_gradient_is_the_slope_of_the_cost():
    numerical = numerical_gradient(lambda t: linear.cost_and_gradient(t, X, y, 3)[0], theta)
    assert linear.cost_and_gradient(theta, X, y, 3)[1] == pytest.approx(numerical)


def test_the_bowl_is_the_same_cost():
    bowl, (cost, gradient) = linear.fold(X, y, 3), linear.cost_and_gradient(theta, X, y, 3)
    assert bowl(theta)[0] == pytest.approx(cost) == bowl.costs(theta[None])[0]
    assert bowl(theta)[1] == pytest.approx(gradient)
    assert bowl.hessian == pytest.approx((X.T @ X + np.diag([0, 3, 3, 3])) / 12)
    assert bowl.stable_rate == pytest.approx(2 / np.linalg.eigvalsh(bowl.hessian)[-1])
    chosen = linear.fold(X, y, np.array([0, 5, 0]))
    assert chosen.hessian == pytest.approx((X.T @ X + np.diag([0, 0, 5, 0])) / 12)


def test_weight_decay_is_a_step_on_the_penalised_cost():
    slope = linear.cost_and_gradient(theta, X, y)[1]
    shrunk, stepped = linear.decay_step(theta, slope, 0.1, np.array([0, 6, 6, 6]), 12)
    assert shrunk == pytest.approx(theta * [1, 0.95, 0.95, 0.95])
    assert stepped == pytest.approx(theta - 0.1 * linear.cost_and_gradient(theta, X, y, 6)[1])


@pytest.mark.parametrize("share", [0.1, 0.5, 0.99])
def test_the_steps_needed_are_those_that_descent_takes(share):
    bowl = linear.fold(X, y, 1)
    alpha = share * bowl.stable_rate
    run = minimise(Problem(bowl, alpha), theta, "gd", 100_000, 1e-6)
    assert run.stop == "converged" and bowl.steps_needed(theta, alpha, 1e-6) == run.steps
    assert bowl.steps_needed(theta, 1.01 * bowl.stable_rate, 1e-6) == np.inf


def test_a_path_is_scikit_learns_ridge_however_it_is_batched(monkeypatch):
    monkeypatch.setattr(linear, "NUMBERS_AT_ONCE", 40)
    lams = [0.01, 1, 7, 100, 1e4]
    for lam, found in zip(lams, linear.ridge_path(X, y, lams), strict=True):
        fit = Ridge(lam).fit(X[:, 1:], y)
        assert found == pytest.approx([fit.intercept_, *fit.coef_], rel=1e-10)


@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize("every", [1, 2])
def test_hard_columns_give_the_exact_shortest_answer(name, every):
    columns, rank = HARD[name]
    design, target, lams = with_bias(columns), y[: len(columns)], [0, 1e-12, 1, 1e9]
    penalised = np.isin(np.arange(design.shape[1]), range(1, 9, every))
    assert Folded.of(design, target).rank == rank
    for lam, found in zip(lams, linear.ridge_path(design, target, lams, penalised), strict=True):
        exact = floats(exact_theta(design, target, lam, penalised))
        assert found == pytest.approx(exact, rel=1e-9, abs=1e-100)


@given(st.integers(0, 10_000), st.integers(1, 6), st.integers(1, 6))
def test_small_whole_numbers_give_the_pseudo_inverse(seed, m, n):
    draw = np.random.default_rng(seed)
    design, target = with_bias(draw.integers(-1, 2, (m, n))), draw.normal(size=m)
    expected = np.linalg.pinv(design, 1e-10) @ target
    assert linear.least_squares(design, target) == pytest.approx(expected, abs=1e-10)


def test_the_condition_number_is_that_of_the_normal_equation():
    folded = Folded.of(X, y).penalised(2 * np.eye(4)[1:])
    assert folded.condition == pytest.approx(np.linalg.cond(X.T @ X + np.diag([0, 4, 4, 4])))
    assert Folded.of(X[:, [0, 1, 1]], y).condition == np.inf


@given(st.integers(1, 10**9), st.integers(1, 200_000))
def test_descent_is_first_the_cheaper_at_the_break_even(m, steps):
    n = work.break_even(m, steps) - np.array([0, 1])
    saved = work.normal_equation_work(m, n) / work.descent_work(m, n, steps) - 1
    assert saved[0] > -1e-12 and (saved[1] < 1e-12 or n[0] == 1)
