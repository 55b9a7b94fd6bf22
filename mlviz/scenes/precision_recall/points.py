"""The examples that are judged, with the decision boundary of each frame's threshold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.frames import Frames
from mlviz.models.metrics import predictions_from
from mlviz.player.marks import Color, Mark
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import MOST_DRAWN, Plane, rings
from mlviz.scenes.precision_recall.settings import CELLS
from mlviz.words import say

MOST_SCORE = 12.0  # with many features, scores beyond this are drawn at the edge
FEW_POINTS = 250


class JudgedPlane(Plane):
    """Draws the validation set, and any example added by hand, with the rarer class on top."""

    def __init__(self, data: Dataset, aspect: float) -> None:
        none_hollow = replace(data, held=np.zeros(data.m, dtype=bool))
        super().__init__(none_hollow, resolution=36, aspect=aspect)
        self.is_judged = data.held if data.held.any() else ~data.held
        self.rare = int(2 * data.y.sum() <= data.m)
        candidates = np.flatnonzero(self.is_judged | (data.rows < 0))
        by_priority = candidates[np.argsort(self.priority[candidates])]
        is_rare = data.y[by_priority] == self.rare
        rare = by_priority[is_rare][: MOST_DRAWN // 2]
        common = by_priority[~is_rare][: MOST_DRAWN - len(rare)]
        self.drawn = np.concatenate([np.sort(common), np.sort(rare)])
        self._is_sample = len(self.drawn) < len(candidates)

    @property
    def sampling(self) -> str:
        """Says how many examples are drawn, if not all are."""
        if not self._is_sample:
            return ""
        return say("{some} are drawn, favouring the rarer class.", some=len(self.drawn))


def picture_of(frames: Frames, aspect: float) -> DataPicture:
    """Set up the standard picture, for the judged examples alone."""
    plane = JudgedPlane(frames.data, aspect)
    return DataPicture(frames, plane=plane, score_name=say("score θᵀx"), reach=MOST_SCORE)


def cells_of(ring: str) -> list[int]:
    """Return the cells of the confusion matrix that the setting `ring` means."""
    names = ["fp", "fn"] if ring == "mistakes" else [ring]
    return [list(CELLS).index(name) for name in names]


def ring_color(ring: str) -> Color:
    """Choose the colour that rings a cell's examples: one if right, another if wrong."""
    return "best" if ring in ("tn", "tp") else "alert"


def points_panel(picture: DataPicture, title: str, ring: str, over: Sequence[Mark] = ()) -> Panel:
    """Draw the examples, and ring those in the chosen cells of the confusion matrix."""
    plane = picture.plane
    assert isinstance(plane, JudgedPlane)
    actual = picture.data.y[plane.drawn]
    predicted = predictions_from(picture.frames.fits, picture.drawn_scores)
    is_judged = plane.is_judged[plane.drawn]
    is_ringed = is_judged & np.isin(2 * actual + predicted, cells_of(ring))
    label = say(CELLS[ring]) if ring in CELLS else say("mistakes")
    is_rare = actual == plane.rare
    return picture.panel(
        title,
        over=[rings(picture.places, is_ringed, label, ring_color(ring)), *over],
        note="" if is_judged.all() else say("The training examples are faint."),
        model=None if picture.projection else [_predicted_sides(picture), picture.boundary()],
        opacity=np.select([~is_judged, is_rare], [0.35, 1], default=0.7),
        size=np.where(is_rare, 10, 7) if len(actual) > FEW_POINTS else 9.5,
    )


def _predicted_sides(picture: DataPicture) -> Mark:
    """Colour the plane by the score beyond the threshold, so the colours meet at the boundary."""
    thresholds = np.array([[fit.threshold] for fit in picture.frames.fits])
    beyond = (picture.grid_scores - thresholds).clip(-1, 1)
    return picture.plane.field(beyond, low=-1.8, high=1.8, hover=None)
