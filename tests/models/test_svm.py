from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from mlviz.data.dataset import Dataset
from mlviz.data.sets.margins import outlier
from mlviz.models import training
from mlviz.models.svm import SVM
from tests.models.case import Case
from tests.support import data_of

CASES = [
    Case(SVM(), "binary", "c", (0.1, 1, 10), lambda: SVC(kernel="linear")),
    Case(SVM("gaussian", sigma=2), "binary", "sigma", (1, 2, 4), lambda: SVC(gamma=1 / 8)),
    Case(SVM("polynomial", degree=2, scale=True, record=True), "binary", "degree", (1, 2)),
]
C_VALUES = [0.01, 0.1, 1, 10, 100, 1000]


def lattice(seed, m):
    """Whole-number points, so that many coincide or lie in a row."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 4, (m, 2))
    y = X.sum(axis=1) + rng.normal(size=m) > 3
    return Dataset.of(X, np.r_[0, 1, y[2:]], classes=("a", "b"))


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "gaussian"])
@pytest.mark.parametrize(("seed", "m"), [(0, 12), (1, 30), (2, 60), (3, 450)])
def test_the_support_vectors_do_not_depend_on_the_route(kernel, seed, m):
    data, model = lattice(seed, m), SVM(kernel, degree=2)
    up, down = (training.over(model, "c", C_VALUES[::way], data)[::way] for way in (1, -1))
    for one, other in zip(up, down, strict=True):
        cold = training.fit(one.model, data)
        routes = [fit.learned.last for fit in (cold, one, other)]
        assert len({len(last.support) for last in routes}) == 1, one.model
        machine, last = cold.learned, routes[0]
        K = one.model.function(machine.X, machine.X[last.support])
        assert K @ last.beta + last.bias == pytest.approx(cold.scores(data.X), abs=1e-4)
        assert (machine.y[last.support] * last.beta > 0).all()
        assert abs(last.beta).max() <= one.model.c


def test_the_outlier_needs_no_spare_support_vector():
    fits = training.over(SVM(), "c", C_VALUES, outlier())
    assert [len(fits[k].learned.last.support) for k in (0, 4)] == [8, 2]
    assert fits[4].learned.spare == 2


def test_where_no_line_pays_w_is_zero_and_the_count_is_of_scikit_learns_size():
    data = data_of("svm?dataset=skewed&size=1000")
    machine = training.fit(SVM(), data).learned
    theirs = len(SVC(kernel="linear").fit(data.X, data.y).support_)
    assert machine.flat and machine.thetas([-1]).tolist() == [[-1, 0, 0]]
    assert 100 <= len(machine.last.support) <= theirs


def test_a_tiny_c_is_not_taken_for_w_zero():
    assert not training.fit(SVM(c=1e-6), outlier()).learned.flat


def test_the_solver_stops_at_its_budget():
    data = lattice(0, 300)
    data = replace(data, X=data.X + np.random.default_rng(0).normal(size=(300, 2)))
    model = SVM("gaussian", c=1e6, sigma=0.5, budget=0)
    short, whole = (training.fit(replace(model, budget=budget), data) for budget in (0, 5e9))
    assert short.findings == {"unfinished"} and whole.stop == "converged"


def test_a_polynomial_of_many_terms_takes_the_warm_start():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 9))
    data = Dataset.of(X, X[:, 0] * X[:, 1] + rng.normal(size=1000) > 0, classes="ab")
    fit = training.fit(SVM("polynomial", record=True), data)
    assert fit.stop == "converged" and "warm" in {s.move.kind for s in fit.learned.solutions}


def test_a_path_to_a_huge_c_predicts_what_its_solver_found():
    data = data_of("svm?dataset=spiral&size=460&noise=0.4")
    for degree in (2, 3):
        for fit in training.over(SVM("polynomial", degree=degree), "c", [1e4, 1e5, 1e6], data):
            cold = fit.model.fit(data)
            assert (fit.predict(data.X) == cold.predict(data.X)).mean() > 0.99
    lines = training.over(SVM(), "c", [1e4, 1e5, 1e6], data)
    assert lines[-1].learned.last.width == pytest.approx(lines[0].learned.last.width, rel=1e-4)


def test_random_starts_differ_and_end_at_the_same_optimum():
    data, model = data_of("svm?dataset=moons"), SVM("gaussian", c=3, record=True)
    fits = training.over(model, "start_seed", [None, 0, 1, 2], data)
    assert len({round(fit.costs[0], 3) for fit in fits}) == 4
    for fit in fits:
        assert fit.learned.solutions[0].beta.sum() == pytest.approx(0, abs=1e-9)
        assert fit.costs[-1] == pytest.approx(fits[0].costs[-1], rel=1e-5)
