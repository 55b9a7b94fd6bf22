import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from mlviz.learn import linear, work
from mlviz.learn.features import with_bias
from mlviz.learn.numerics import least_squares
from mlviz.learn.numerics.echelon import Triangle
from mlviz.learn.numerics.squared_error import SquaredError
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


def test_the_reduced_form_is_the_same_cost():
    reduced, (cost, gradient) = SquaredError.of(X, y, 3), linear.cost_and_gradient(theta, X, y, 3)
    assert reduced(theta)[0] == pytest.approx(cost) == reduced.costs(theta[None])[0]
    assert reduced(theta)[1] == pytest.approx(gradient)
    assert reduced.hessian == pytest.approx((X.T @ X + np.diag([0, 3, 3, 3])) / 12)
    assert reduced.stable_rate == pytest.approx(2 / np.linalg.eigvalsh(reduced.hessian)[-1])
    chosen = SquaredError.of(X, y, np.array([0, 5, 0]))
    assert chosen.hessian == pytest.approx((X.T @ X + np.diag([0, 0, 5, 0])) / 12)


def test_weight_decay_is_a_step_on_the_penalised_cost():
    slope = linear.cost_and_gradient(theta, X, y)[1]
    shrunk, stepped = linear.decay_step(theta, slope, 0.1, np.array([0, 6, 6, 6]), 12)
    assert shrunk == pytest.approx(theta * [1, 0.95, 0.95, 0.95])
    assert stepped == pytest.approx(theta - 0.1 * linear.cost_and_gradient(theta, X, y, 6)[1])


@pytest.mark.parametrize("share", [0.1, 0.5, 0.99])
def test_the_steps_needed_are_those_that_descent_takes(share):
    reduced = SquaredError.of(X, y, 1)

    alpha = share * reduced.stable_rate
    run = minimise(Problem(reduced, alpha), theta, "gd", 100_000, 1e-6)
    assert run.stop == "converged" and reduced.steps_needed(theta, alpha, 1e-6) == run.steps
    assert reduced.excess_after(theta, alpha, 5) == pytest.approx(run.costs[5] - run.costs[-1])
    assert reduced.steps_needed(theta, 1.01 * reduced.stable_rate, 1e-6) == np.inf


def test_a_path_is_scikit_learns_ridge_however_it_is_batched(monkeypatch):
    monkeypatch.setattr(least_squares, "NUMBERS_AT_ONCE", 40)
    lams = [0.01, 1, 7, 100, 1e4]
    for lam, found in zip(lams, least_squares.ridge_path(X, y, lams), strict=True):
        fit = Ridge(lam).fit(X[:, 1:], y)
        assert found == pytest.approx([fit.intercept_, *fit.coef_], rel=1e-10)


@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize("every", [1, 2])
def test_hard_columns_give_the_exact_shortest_answer(name, every):
    columns, rank = HARD[name]
    design, target, lams = with_bias(columns), y[: len(columns)], [0, 1e-12, 1, 1e9]
    penalised = np.isin(np.arange(design.shape[1]), range(1, 9, every))
    assert Triangle.of(design, target).rank == rank
    for lam, found in zip(
        lams, least_squares.ridge_path(design, target, lams, penalised), strict=True
    ):
        exact = floats(exact_theta(design, target, lam, penalised))
        assert found == pytest.approx(exact, rel=1e-9, abs=1e-100)


@given(st.integers(0, 10_000), st.integers(1, 6), st.integers(1, 6))
def test_small_whole_numbers_give_the_pseudo_inverse(seed, m, n):
    draw = np.random.default_rng(seed)
    design, target = with_bias(draw.integers(-1, 2, (m, n))), draw.normal(size=m)
    expected = np.linalg.pinv(design, 1e-10) @ target
    assert least_squares.least_squares(design, target) == pytest.approx(expected, abs=1e-10)


def test_the_condition_number_is_that_of_the_normal_equation():
    triangle = Triangle.of(X, y).penalised(2 * np.eye(4)[1:])
    assert triangle.condition == pytest.approx(np.linalg.cond(X.T @ X + np.diag([0, 4, 4, 4])))
    assert Triangle.of(X[:, [0, 1, 1]], y).condition == np.inf


@given(st.integers(1, 10**9), st.integers(1, 200_000))
def test_descent_is_first_the_cheaper_at_the_break_even(m, steps):
    n = work.break_even(m, steps) - np.array([0, 1])
    saved = work.normal_equation_work(m, n) / work.descent_work(m, n, steps) - 1
    assert saved[0] > -1e-12 and (saved[1] < 1e-12 or n[0] == 1)


@pytest.mark.parametrize("lam", [0, 3])
@pytest.mark.parametrize("columns", [[0, 1, 2, 3], [0, 1, 1, 2]])
def test_the_normal_equation_as_written_gives_what_qr_does(lam, columns):
    tuned = least_squares.least_squares(X[:, columns], y, lam)
    assert linear.normal_equation(X[:, columns], y, lam) == pytest.approx(tuned)


def test_the_gradient_is_the_mean_of_the_examples():
    mean = linear.example_gradients(theta, X, y).mean(axis=0)
    assert mean == pytest.approx(linear.cost_and_gradient(theta, X, y)[1])


def test_one_at_a_time_takes_the_second_slope_at_the_new_first_parameter():
    f = SquaredError.of(with_bias(np.array([1.0, 2, 3])), np.array([3.0, 5, 7]))
    stepped = linear.one_at_a_time_step(f, np.zeros(2), 0.1)
    assert stepped == pytest.approx([0.5, 0.1 * (34 / 3 - 2 * 0.5)])


@pytest.mark.parametrize("lam", [0, 2.5, np.r_[0, np.full(39, 2.5)], np.r_[7, np.zeros(39)]])
def test_on_a_wide_table_the_curvatures_foretell_a_descent(lam):
    rng = np.random.default_rng(1)
    X, y, theta = with_bias(rng.normal(size=(6, 40))), rng.normal(size=6), rng.normal(size=41)
    H = (X.T @ X + np.diag(np.append(0, lam * np.ones(40)))) / 6
    curvatures = np.linalg.eigvalsh(H)
    f = SquaredError.of(X, y, lam)
    assert f.stable_rate == pytest.approx(2 / curvatures[-1])
    assert f.narrowness == pytest.approx(curvatures[-1] / curvatures[curvatures > 1e-9][0])
    foretold = f.excess_after(theta, 0.03, 9)
    for _ in range(9):
        theta = theta - 0.03 * (H @ theta - X.T @ y / 6)
    away = theta - np.linalg.pinv(H) @ X.T @ y / 6
    assert foretold == pytest.approx(away @ H @ away / 2)
