import numpy as np
import pytest

from mlviz.data.dataset import Dataset
from mlviz.models.logistic import Logistic
from mlviz.models.two_losses import TwoLosses
from tests.models.case import Case

CASES = [Case(TwoLosses(others=((1, 0, 0, 1),)), "binary", "lam", (0, 2))]
ROWS = Dataset.of(np.arange(8.0)[:, None], np.array([0, 0, 1, 0, 1, 0, 1, 1]), classes=["a", "b"])


def test_log_loss_descends_at_a_quarter_of_the_rate():
    both = TwoLosses(alpha=0.8, steps=30).fit(ROWS).learned
    alone = Logistic(optimizer="gd", alpha=0.2, steps=30).fit(ROWS)
    assert both.log_loss.costs == pytest.approx(alone.costs)
    assert both.own[1] == pytest.approx(alone.learned.own[1])  # the same first step


def test_a_descent_that_diverges_ends_both():
    both = TwoLosses(alpha=0.3, lam=100, others=((0, 1),)).fit(ROWS).learned
    assert both.squared_error.stop == both.log_loss.stop == "diverged"
    assert len(both.squared_error.steps) == len(both.log_loss.steps) < 200
