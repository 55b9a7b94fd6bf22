"""The view along w: each row at its own score, so that its side of the boundary is the true one."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import fit_scaler
from mlviz.learn.run import Array
from mlviz.player.marks import Boxes, Each, Line, Mark
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.charts import axis_for, span
from mlviz.scenes.drawing.plane import Plane
from mlviz.words import say, sentences

GRAINS = 1024  # across the picture: places are rounded to these, which deflates well


def wanted(axes: str, data: Dataset) -> bool:
    return axes == "along" and data.n > 2


class Along:
    """`scores` maps rows of features to their scores: (rows,), or (frames, rows).

    The window holds the scores of frame `rest`; those of other frames may sit at its edges.
    Up the picture is the way in which the rows spread most, apart from their score.
    """

    def __init__(
        self, data: Dataset, scores: Callable[[Array], Array], label: str, rest: int = -1
    ) -> None:
        self.plane, self._scores = Plane(data), scores
        X = data.X[self.plane.drawn]
        self._drawn = scores(X)
        final = np.nan_to_num(np.atleast_2d(self._drawn)[rest]).clip(-1e100, 1e100)
        self._scaler = fit_scaler(X)
        Z, score = self._scaler(X), final - final.mean()
        lean = score @ Z / (score @ score or 1)
        rest_of_Z = Z - np.outer(score, lean)
        way = np.linalg.eigh(rest_of_Z.T @ rest_of_Z)[1][:, -1]
        way *= np.sign(way[np.abs(way).argmax()])
        self._up = np.linalg.lstsq(Z, rest_of_Z @ way)[0]
        reach = np.abs(final).max() or 1
        self.x = axis_for(label, final, [-0.15 * reach, 0.15 * reach])
        self.y = Axis(say("widest spread across w"), span(Z @ self._up, pad=0.1))

    def places(self, X: Array) -> tuple[Array, Array]:
        """Where rows of features are drawn: across, as `scores` is shaped, and up."""
        return self._across(self._scores(X)), self._scaler(X) @ self._up

    def _across(self, scores: Array) -> Array:
        (low, high), width = self.x.range, np.ptp(self.x.range)
        grain = 2.0 ** np.floor(np.log2(width / GRAINS))
        kept = np.nan_to_num(scores).clip(low + 0.012 * width, high - 0.012 * width)
        return np.asarray(np.sign(kept) * np.ceil(np.abs(kept) / grain) * grain)

    def panel(
        self,
        title: str | Each,
        under: Sequence[Mark] = (),
        over: Sequence[Mark] = (),
        note: str = "",
        cut: float | Array = 0.0,
        **line: Any,
    ) -> Panel:
        """The rows on two tints that meet at the score `cut`, which may have one value a frame."""
        (left, right), (low, high) = self.x.range, self.y.range
        cuts = np.clip(cut, left, right)
        edge: Any = Each(cuts[:, None]) if cuts.ndim else float(cuts)
        upright: Any = Each(np.c_[cuts, cuts]) if cuts.ndim else [edge, edge]
        across = self._across(self._drawn)
        up = self._scaler(self.plane.data.X[self.plane.drawn]) @ self._up
        marks = [
            Boxes(left, low, edge, high, color="class0", opacity=0.16, hover=None),
            Boxes(edge, low, right, high, color="class1", opacity=0.16, hover=None),
            Line(upright, [low, high], **{"width": 3, "hover": None} | line),
            *under,
            *self.plane.points(at=(Each(across) if across.ndim == 2 else across, up)),
            *over,
        ]
        seen = say("All {n} features, seen along w.", n=self.plane.data.n)
        return Panel(title, marks, self.x, self.y, note=sentences(seen, note, self.plane.sampling))
