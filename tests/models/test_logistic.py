import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from mlviz.data.dataset import Dataset
from mlviz.learn import logistic
from mlviz.learn.features import polynomial, with_bias
from mlviz.learn.numerics.penalised_newton import penalised_newton
from mlviz.learn.optimizers import METHODS, minimise
from mlviz.models import training
from mlviz.models.logistic import Logistic
from mlviz.models.thresholds import AtThreshold
from mlviz.scenes.workings.sums import written_sum
from tests.models.case import Case


def reference(lam):
    return LogisticRegression(C=1 / lam, solver="newton-cholesky", tol=1e-12)


CASES = [
    Case(Logistic(lam=2), "binary", "lam", (0, 0.1, 30), lambda: reference(2)),
    Case(Logistic(lam=1, scale=True), "binary", "degree", (1, 3, 2)),
    Case(Logistic(optimizer="gd", alpha=0.3), "binary", "alpha", (0.1, 0.2)),
    Case(Logistic(lam=1, optimizer="bfgs"), "binary", "lam", (1, 3), lambda: reference(1)),
    Case(AtThreshold(Logistic(lam=1), 0.5), "binary", "threshold", (0.2, 0.5, 0.9)),
]

rng = np.random.default_rng(0)
INPUTS = rng.normal(size=(80, 2))
LABELS = INPUTS.prod(axis=1) + rng.normal(size=80) > 0


def two_classes(X, y):
    return Dataset.of(X, y, classes=["no", "yes"])


def test_each_fit_on_a_path_is_scikit_learns():
    fits = training.over(Logistic(lam=0.01), "degree", [3, 1, 2], two_classes(INPUTS, LABELS))
    for degree, fit in zip([3, 1, 2], fits, strict=True):
        theirs = reference(0.01).fit(polynomial(INPUTS, degree), LABELS)
        assert fit.stop == "converged" and not fit.findings
        assert fit.learned.theta == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-7)


def test_only_the_penalised_terms_feel_the_penalty():
    theta = Logistic(3, 4.0, penalised=(6, 7, 8, 9)).fit(two_classes(INPUTS, LABELS)).learned.theta
    slope = logistic.cost_and_gradient(theta, with_bias(polynomial(INPUTS, 3)), 1.0 * LABELS)[1]
    assert slope == pytest.approx(-4 * (np.arange(10) > 5) * theta / 80, abs=1e-8)


def test_units_twin_columns_and_offsets_do_not_change_an_unpenalised_fit():
    odd = INPUTS[:, [0, 1, 1]] * [1e12, 1e-12, 1e-12]
    plain = Logistic().fit(two_classes(INPUTS, LABELS)).scores(INPUTS)
    assert Logistic().fit(two_classes(odd, LABELS)).scores(odd) == pytest.approx(plain, abs=1e-5)
    near, far = (Logistic(4).fit(two_classes(INPUTS + c, LABELS)) for c in (0, 2000))
    assert far.costs[-1] == pytest.approx(near.costs[-1], abs=1e-8)


@pytest.mark.parametrize("optimizer", ["", *METHODS])
@pytest.mark.parametrize(
    ("x", "y", "endless"),
    [
        ([0, 1, 2, 3], [0, 0, 1, 1], True),
        ([0, 1, 1, 2], [0, 0, 1, 1], True),  # two rows lie on the only boundary
        ([0, 1, 2], [1, 1, 1], True),
        ([0, 1, 2, 3], [0, 1, 0, 1], False),
        ([0, 1, 2, 3, 1e4], [0, 1, 0, 1, 1], False),
    ],
)
def test_no_finite_optimum_is_found_and_is_never_converged(optimizer, x, y, endless):
    fit = Logistic(optimizer=optimizer, steps=50).fit(two_classes(x, y))
    assert ("no-optimum" in fit.findings) == endless
    assert not (endless and fit.stop == "converged")


def test_a_penalty_gives_an_optimum_unless_the_free_terms_separate():
    train = two_classes(INPUTS, INPUTS[:, 0] > 0.2)
    assert Logistic(2, 1e-4).fit(train).stop == "converged"
    assert "no-optimum" in Logistic(2, 1.0, penalised=(2, 3, 4, 5)).fit(train).findings


@pytest.mark.parametrize("seed", range(40))
def test_a_written_sum_is_true_as_printed(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 9)
    theta, x = rng.normal(size=n + 1), np.append(1, rng.normal(size=n) * 10.0 ** rng.integers(4))
    theta[0] -= (theta @ x) * rng.choice([0, 0.999])
    text = re.sub(r" \(the other.*?\)|,", "", written_sum(theta, x)).replace("−", "-")
    terms, total = text.replace("(", "").replace(")", "").split(" = ")
    by_hand = sum(np.prod([float(v) for v in term.split(" × ")]) for term in terms.split(" + "))
    assert f"{by_hand:.4g}" == f"{float(total):.4g}" == f"{theta @ x:.4g}"


@pytest.mark.parametrize("seed", range(5))
def test_the_tuned_newton_arrives_where_the_plain_one_does(seed):
    rng = np.random.default_rng(seed)
    inputs, model = rng.normal(size=(40, 2)), Logistic(lam=10.0 ** (seed - 3))
    X, y = with_bias(polynomial(inputs, 4)), 1.0 * (inputs.prod(axis=1) > rng.normal(size=40) / 4)
    plain = minimise(model.problem(X, y), np.zeros(15), "newton", 60, 1e-10)
    theta, cost, _ = penalised_newton(X, y, model.lam, np.zeros(15))
    assert theta == pytest.approx(plain.thetas[-1], abs=1e-5)
    assert cost == pytest.approx(plain.costs[-1], rel=1e-12)
