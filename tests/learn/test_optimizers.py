from functools import partial
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from benchmarks import optimizers as benchmark
from mlviz.data.sets import CATALOGUE
from mlviz.learn import linear, logistic, surfaces
from mlviz.learn.features import polynomial, with_bias
from mlviz.learn.line_search import ENOUGH_DECREASE
from mlviz.learn.numerics.least_squares import least_squares
from mlviz.learn.optimizers import (
    FIXED_RATE,
    FLATTER,
    FLATTER_CG,
    LINE_SEARCH,
    METHODS,
    Problem,
    bfgs,
    bfgs_update,
    minimise,
    walk,
)
from tests.support import numerical_gradient


def logistic_problem(name, degree=1, lam=0.0, units=1.0):
    data = CATALOGUE[name].load({"seed": 0, "size": 100, "noise": 0.3})
    X = with_bias(polynomial(units * data.X, degree))
    f = partial(logistic.cost_and_gradient, X=X, y=data.y, lam=lam)
    return Problem(f, 0.5, partial(logistic.hessian, X=X, lam=lam)), np.zeros(X.shape[1])


def linear_problem(x_units=1.0, y_units=1.0):
    rng = np.random.default_rng(0)
    x = 1 + rng.normal(size=(30, 2))
    X, y = with_bias(x_units * x), y_units * (3 + x @ [1, 2] + rng.normal(size=30))
    f = partial(linear.cost_and_gradient, X=X, y=y)
    return Problem(f, 0.1, lambda _: X.T @ X / 30), np.zeros(3), least_squares(X, y)


VALLEY = Problem(
    partial(surfaces.valley, ratio=25), 0.02, partial(surfaces.valley_hessian, ratio=25)
)
ROSENBROCK = Problem(surfaces.rosenbrock, 0.001, surfaces.rosenbrock_hessian)
WELLS = Problem(surfaces.wells, 0.01, surfaces.wells_hessian)
TABLE = {
    "valley": lambda: (VALLEY, np.array([-4.0, 1])),
    "wells": lambda: (WELLS, np.array([0.8, -0.7])),
    "linear": lambda: linear_problem()[:2],
    "logistic": lambda: logistic_problem("moons", lam=1),
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", TABLE)
def test_every_method_reaches_scipys_minimum_and_records_the_way(name, method):
    problem, start = TABLE[name]()
    calls = []
    counted = Problem(lambda t: calls.append(t) or problem.f(t), problem.alpha, problem.hessian)
    run = minimise(counted, start, method, 5000)
    expected = optimize.minimize(problem.f, start, jac=True, tol=1e-9).x
    assert run.stop == "converged" and run.thetas[-1] == pytest.approx(expected, abs=1e-4)
    assert run.thetas[0].tolist() == start.tolist() and run.steps < run.evaluations[-1]
    assert run.evaluations[-1] <= len(calls) <= run.evaluations[-1] + 4 * len(start)
    for t in (0, run.steps // 2, run.steps):
        cost, gradient = problem.f(run.thetas[t])
        assert run.costs[t] == cost and run.gradients[t].tolist() == gradient.tolist()


@pytest.mark.parametrize("problem", [VALLEY, ROSENBROCK, WELLS])
def test_the_derivatives_of_the_surfaces(problem):
    theta = np.array([0.7, -1.3])
    assert problem.f(theta)[1] == pytest.approx(
        numerical_gradient(lambda t: problem.f(t)[0], theta)
    )
    assert problem.hessian(theta) == pytest.approx(
        numerical_gradient(lambda t: problem.f(t)[1], theta)
    )


def test_the_first_steps_by_hand():
    parabola = Problem(lambda t: (t @ t, 2 * t), 0.1)
    paths = {m: minimise(parabola, np.ones(1), m, 2).thetas[:, 0] for m in FIXED_RATE}
    assert paths["gd"] == pytest.approx([1, 0.8, 0.64])
    assert paths["momentum"] == pytest.approx([1, 0.8, 0.46])
    assert paths["adam"] == pytest.approx([1, 0.9, 0.800412], abs=1e-6)


@pytest.mark.parametrize("method", LINE_SEARCH)
@pytest.mark.parametrize(
    ("name", "degree", "lam", "units"),
    [("credit", 1, 0, 1), ("credit", 1, 0, 100), ("circles", 6, 1, 0.4)],
)
def test_unscaled_logistic_costs_converge_within_400_steps(method, name, degree, lam, units):
    problem, start = logistic_problem(name, degree, lam, units)
    run = minimise(problem, start, method, 400)
    best = optimize.minimize(problem.f, start, jac=True, hess=problem.hessian, method="trust-exact")
    assert run.stop == "converged" and run.costs[-1] == pytest.approx(best.fun, rel=1e-7)


@given(st.sampled_from(list(LINE_SEARCH)), st.floats(-3, 3), st.floats(-3, 3))
def test_each_step_meets_the_strong_wolfe_conditions(method, x, y):
    steps = islice(walk(ROSENBROCK, np.array([x, y]), method), 8)
    for old, new in pairwise(step for step in steps if step.cost > 1e-12):
        slope, length = old.gradient @ new.direction, new.trials[-1].length
        assert new.cost <= old.cost + ENOUGH_DECREASE * length * slope
        flatter = FLATTER_CG if method == "cg" else FLATTER
        assert abs(new.gradient @ new.direction) <= -flatter * slope


def test_bfgs_keeps_the_secant_condition():
    for old, new in pairwise(islice(walk(ROSENBROCK, np.array([-1.2, 1]), "bfgs"), 20)):
        moved = new.inverse_hessian @ (new.gradient - old.gradient)
        assert moved == pytest.approx(new.theta - old.theta)


@pytest.mark.parametrize("method", LINE_SEARCH)
@pytest.mark.parametrize("units", [(1, 1e12), (1e6, 1e6), (1e12, 1), (1e12, 1e12)])
def test_in_huge_units_converged_means_the_minimum(method, units):
    problem, start, best = linear_problem(*units)
    run = minimise(problem, start, method, 400)
    assert run.stop == "converged" or (method == "cg" and units[0] == 1e12)
    assert run.stop != "converged" or run.thetas[-1] == pytest.approx(best, rel=1e-6, abs=0)


@pytest.mark.parametrize("method", LINE_SEARCH)
def test_a_failed_search_far_from_a_minimum_is_not_convergence(method):
    uphill = Problem(lambda t: (t @ t, -2 * t), hessian=lambda _: 2 * np.eye(2))
    run = minimise(uphill, np.array([1.0, 2]), method, 50)
    assert (run.stop, run.stalled) == ("max-steps", True) and run.costs[-1] == pytest.approx(5)


@pytest.mark.parametrize("method", LINE_SEARCH)
def test_a_search_backs_out_of_where_the_cost_is_undefined(method):
    barrier = Problem(
        lambda t: ((100 * t - np.log(t)).sum(), 100 - 1 / t), hessian=lambda t: np.diag(t**-2)
    )
    run = minimise(barrier, np.array([0.5, 3]), method, 400)
    assert run.stop == "converged" and run.thetas[-1] == pytest.approx([0.01, 0.01])


@pytest.mark.parametrize("method", FIXED_RATE)
def test_divergence_ends_on_finite_numbers(method):
    run = minimise(Problem(surfaces.rosenbrock, 1e100), np.array([-1.2, 1]), method, 50)
    assert run.stop == "diverged" and np.isfinite(run.costs).all()


@pytest.mark.parametrize("method", METHODS)
def test_the_step_limit_and_a_start_at_the_minimum(method):
    cut = minimise(ROSENBROCK, np.array([-1.2, 1]), method, 3)
    assert (cut.steps, cut.stop, cut.stalled) == (3, "max-steps", False)
    done = minimise(ROSENBROCK, np.ones(2), method, 3)
    assert (done.steps, done.stop) == (0, "converged")


@pytest.mark.parametrize("method", benchmark.SCIPY)
def test_at_most_half_as_many_evaluations_again_as_scipy(method):
    for name, f, start in benchmark.problems():
        ours, reached = benchmark.ours(f, start, method)
        theirs, they_reached = benchmark.scipys(f, start, method)
        assert reached and (ours <= 1.5 * theirs or not they_reached), name


@pytest.mark.parametrize("method", FIXED_RATE)
def test_a_schedule_changes_the_rate_from_its_step_and_keeps_the_steps_before(method):
    def thetas(alpha, *schedule):
        problem = Problem(lambda x: (x @ x / 2, x), alpha, schedule=schedule)
        return minimise(problem, np.ones(1), method, 6).thetas[:, 0]

    plain, changed = thetas(0.1), thetas(0.1, (3, 0.5), (5, 0.01))
    assert np.array_equal(plain[:4], changed[:4]) and changed[4] < plain[4]
    assert np.array_equal(thetas(7, (0, 0.1)), plain)
    if method == "gd":
        assert changed[1:] / changed[:-1] == pytest.approx([0.9, 0.9, 0.9, 0.5, 0.5, 0.99])


def test_bfgs_as_in_the_notes_takes_the_steps_of_the_tuned_form():
    problem, start = logistic_problem("moons", degree=3, lam=1)
    both = zip(bfgs(problem, start), bfgs(problem, start, bfgs_update), strict=False)
    for tuned, plain in islice(both, 12):
        assert plain.inverse_hessian == pytest.approx(tuned.inverse_hessian, rel=1e-7, abs=1e-9)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("units", [1e-3, 1e-4, 1e-6])
@pytest.mark.parametrize(("bias", "centre"), [(0, 0), (3, 0), (0, 3), (3, 3)])
def test_in_tiny_units_converged_means_the_minimum(method, units, bias, centre):
    X = with_bias(units * np.random.default_rng(0).normal(centre, size=(30, 2)))
    f = partial(linear.cost_and_gradient, X=X, y=X @ [bias, 1, 2])
    run = minimise(Problem(f, 0.1, lambda _: X.T @ X / 30), np.zeros(3), method, 400)
    error = np.abs(run.thetas[-1] - [bias, 1, 2]).max()
    if run.stop == "converged":
        assert error < 0.03
    else:
        assert run.stop == "max-steps" and (run.steps == 400 or run.stalled)
        assert error > 1e-3 or np.linalg.norm(run.gradients[-1]) > 1e-6
    assert run.stop == "converged" or method != "newton"


@pytest.mark.parametrize("units", [1e-7, 1, 1e7])
def test_the_units_of_the_target_do_not_decide_how_a_run_ends(units):
    X = with_bias(np.array([[1.0], [2], [3]]))
    f = partial(linear.cost_and_gradient, X=X, y=units * np.array([3, 5, 7]))
    assert minimise(Problem(f, 0.37), np.zeros(2), "gd", 100).stop == "diverged"
    run = minimise(Problem(f, 0.1), np.zeros(2), "gd", 5000)
    assert run.stop == "converged" and run.thetas[-1] / units == pytest.approx([1, 2], abs=0.05)
    assert units != 1 or run.steps == 785


def test_adam_from_beside_a_minimum_has_not_diverged():
    for steps in range(1, 20):
        assert minimise(VALLEY, np.array([1e-5, 0]), "adam", steps).stop != "diverged"


def test_a_run_keeps_only_the_chosen_steps_and_the_last():
    start = np.array([-1.2, 1])
    whole, some = (minimise(ROSENBROCK, start, "adam", 20, keep=k) for k in (None, {0, 7}))
    assert some.kept.tolist() == [0, 7, 20] and (some.thetas == whole.thetas[some.kept]).all()
    assert (some.costs == whole.costs).all() and some.steps == 20
