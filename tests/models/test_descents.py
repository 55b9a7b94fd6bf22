import numpy as np
import pytest

from mlviz.data.dataset import Dataset
from mlviz.models.descents import Descents
from mlviz.models.logistic import Logistic
from tests.models.case import Case

CASES = [
    Case(Descents(others=((1, 0, 0, 1),)), "binary", "lam", (0, 2)),
    Case(Descents("squared", scale=True), "binary", "alpha", (0.5, 2)),
]
ROWS = Dataset.of(np.arange(8.0)[:, None], np.array([0, 0, 1, 0, 1, 0, 1, 1]), classes=["a", "b"])


def test_log_loss_takes_the_steps_of_logistic_regression():
    shared = {"alpha": 0.2, "lam": 1, "steps": 30, "start": (1, -1)}
    ours, theirs = Descents(**shared).fit(ROWS), Logistic(optimizer="gd", **shared).fit(ROWS)
    assert ours.learned.own == pytest.approx(theirs.learned.own)
    assert ours.costs == pytest.approx(theirs.costs)


@pytest.mark.parametrize(
    ("alpha", "lam", "stop", "findings"),
    [
        (3, 0, "converged", set()),
        (0.01, 0, "max-steps", {"unfinished"}),
        (3, 100, "diverged", {"overshoot", "unfinished"}),
    ],
)
def test_it_says_how_the_descents_ended(alpha, lam, stop, findings):
    fit = Descents("log", alpha, lam, True, others=((2, -2),)).fit(ROWS)
    assert (fit.stop, fit.findings) == (stop, findings)
