import numpy as np
import pytest
from sklearn import linear_model

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.models import training
from mlviz.models.ridge import Ridge
from mlviz.scenes.workings import working
from tests.models.case import Case

CASES = [
    Case(Ridge(lam=3), "regression", "lam", (0, 1, 100), lambda: linear_model.Ridge(3)),
    Case(Ridge(degree=2, lam=1, scale=True), "regression", "degree", (1, 2, 3)),
    Case(
        Ridge(lam=3, optimizer="bfgs"), "regression", "lam", (0, 9), lambda: linear_model.Ridge(3)
    ),
    Case(Ridge(optimizer="gd", batch_size=8, scale=True), "regression", "alpha", (0.01, 0.1)),
]


@pytest.mark.parametrize("size", [1e-3, 1e-4, 1e-6, 1e-9])
@pytest.mark.parametrize("optimizer", ["gd", "momentum", "cg", "bfgs", "newton"])
@pytest.mark.parametrize("bias", [0, 5])
def test_tiny_features_are_converged_only_with_the_right_slopes(size, optimizer, bias):
    X = size * np.random.default_rng(0).normal(size=(30, 2))
    fit = Ridge(optimizer=optimizer, alpha=0.1, steps=400).fit(Dataset.of(X, bias + X @ [1, 2]))
    if fit.stop == "converged":
        assert fit.learned.own[-1, 1:] == pytest.approx([1, 2], rel=0.01)
    else:
        assert "unfinished" in fit.findings and optimizer != "newton"


def test_a_schedule_keeps_the_earlier_steps_and_is_judged_by_its_last_rate():
    train = Dataset.of([1, 2, 3], [3, 5, 7])
    wild = Ridge(optimizer="gd", alpha=0.37, steps=60).fit(train)
    saved = Ridge(optimizer="gd", alpha=0.37, steps=60, schedule=((15, 0.1),)).fit(train)
    assert wild.stop == "diverged" and "overshoot" not in saved.findings
    assert np.array_equal(wild.costs[:16], saved.costs[:16]) and saved.costs[16] < saved.costs[15]


def test_a_long_run_on_large_batches_is_refused():
    train = Dataset.of(np.arange(200_000), np.zeros(200_000))
    with pytest.raises(InputError, match="Too large"):
        training.fit(Ridge(optimizer="gd", steps=200_000, batch_size=10_000), train)


@pytest.mark.parametrize("seed", range(5))
def test_a_worked_prediction_is_true_as_printed(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(50, 60, 30)
    fit = Ridge(degree=1 + seed, scale=True).fit(Dataset.of(x, np.sin(x / 3)))
    _, _, left, right = working(fit.learned, fit, np.array([55.5]), 0)[0].split(" = ")
    plain = str.maketrans({"−": "-", "×": "*", ",": ""})
    assert f"{eval(left.translate(plain)):.4g}" == right.translate(plain)
    assert float(right.translate(plain)) == pytest.approx(fit.predict(np.array([[55.5]])), abs=2e-3)
