"""The borders between the regions of more than two classes."""

import numpy as np
import pytest

from mlviz.data.dataset import Dataset
from mlviz.models.frames import over_steps
from mlviz.models.softmax import Softmax
from mlviz.scenes.drawing.data_panel import DataPicture

CENTRES = np.array([[0.0, 2], [-2, -1], [2, -1]])


@pytest.fixture
def picture():
    y = np.arange(60) % 3
    X = CENTRES[y] + np.random.default_rng(0).normal(size=(60, 2))
    return DataPicture(over_steps(Softmax(lam=1), Dataset.of(X, y, classes=list("abc"))))


def vertices(line):
    places = np.column_stack([line.x.frames[-1], line.y.frames[-1]])
    return places[np.isfinite(places).all(axis=1)]


def test_a_border_runs_where_the_two_highest_scores_are_equal(picture):
    _, borders = picture.model_marks()
    scores = picture.frames.fit.scores(vertices(borders))
    ranked = np.sort(scores, axis=1)
    assert np.quantile(ranked[:, 2] - ranked[:, 1], 0.95) < 0.01
    assert set(scores.argmin(axis=1)) == {0, 1, 2}  # each pair of classes has its border


def test_tied_scores_give_one_border_at_the_edge_of_the_winners_region(picture):
    plane = picture.plane
    x = plane.grid[:, 0]
    votes = np.column_stack([x < 1, x > -1, np.zeros(len(x))])[None].astype(float)
    across = vertices(plane.borders(votes.argmax(axis=2), votes))[:, 0]
    cell = np.ptp(plane.x.range) / (plane.resolution - 1)
    assert len(across) and across == pytest.approx(1, abs=cell)
