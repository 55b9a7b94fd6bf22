"""The projection for many features, and the histogram of repeated runs."""

import numpy as np
import pytest

from mlviz.data.dataset import Dataset
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.projection import Projection
from mlviz.scenes.drawing.repeats import histogram_panel

rng = np.random.default_rng(0)


def test_projected_by_score_every_example_is_on_the_side_of_its_score_in_every_frame():
    X, weights = rng.normal(size=(80, 5)) * [1, 1e3, 1, 1e-3, 1], rng.normal(size=(4, 5))
    data = Dataset.of(X, X[:, 0] > 0, classes="ab")
    along = Projection(Plane(data), lambda rows: weights @ rows.T, "score")
    points = along.panel("").marks[0]
    assert (np.sign(points.x.frames) == np.sign(weights @ X.T)).all()
    assert abs(np.corrcoef(points.y, X @ weights[-1])[0, 1]) < 1e-9
    assert along.places(X[:3])[1] == pytest.approx(points.y[:3])


@pytest.mark.parametrize(
    "values",
    [
        rng.integers(9, 90, 500),
        rng.integers(40, 60, 50) / 500,
        rng.random(40),
        np.zeros(5),
        np.array([0.5, 0.45, 0.4, 0.575]),
        *(rng.integers(10, 30, 4) / 40 for _ in range(30)),
    ],
)
def test_the_bars_hold_every_run_and_a_click_opens_one_of_that_bar(values):
    panel = histogram_panel({"cost": values}, "cost", 0)
    bars = panel.marks[0]
    assert bars.y2.sum() == len(values) and panel.marks[1].x[0] == pytest.approx(values.mean())
    for left, right in zip(bars.x, bars.x2, strict=True):
        opened = values[panel.action.apply((left + right) / 2, 0, -1)["run"]]
        assert abs(opened - (left + right) / 2) <= 0.57 * (right - left)
