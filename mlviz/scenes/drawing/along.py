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
POWER_STEPS = 12  # towards the way of widest spread


def wanted(axes: str, data: Dataset) -> bool:
    return axes == "along" and data.n > 2


class Along:
    """`scores` maps rows of features to their scores: (rows,), or (frames, rows).

    The window holds the scores of frame `rest`; those of other frames may sit at its edges.
    Up the picture is the way in which the rows spread most, apart from their score.
    """

    def __init__(
        self,
        data: Dataset,
        scores: Callable[[Array], Array],
        label: str,
        rest: int = -1,
        plane: Plane | None = None,  # says which rows are drawn
    ) -> None:
        self.plane, self._scores, self._rest = plane or Plane(data), scores, rest
        X = data.X[self.plane.drawn]
        self._drawn, self._scaler = scores(X), fit_scaler(X)
        Z, final = self._scaler(X), self._final(self._drawn)
        self._middle, score = final.mean(), final - final.mean()
        lean = score @ Z / (score @ score or 1)
        apart = Z - np.outer(score, lean)
        self._way = np.linspace(1, 2, data.n)
        for _ in range(POWER_STEPS):
            self._way = apart @ self._way @ apart
            self._way /= np.linalg.norm(self._way) or 1
        self._lean = lean @ self._way
        reach = np.abs(final).max() or 1
        self.x = axis_for(label, final, [-0.15 * reach, 0.15 * reach])
        self.y = Axis(say("widest spread across w"), span(self._up(X, self._drawn), pad=0.1))

    def places(self, X: Array) -> tuple[Array, Array]:
        """Where rows of features are drawn: across, as `scores` is shaped, and up."""
        scores = self._scores(X)
        return self._across(scores), self._up(X, scores)

    def _final(self, scores: Array) -> Array:
        return np.asarray(np.nan_to_num(np.atleast_2d(scores)[self._rest]).clip(-1e100, 1e100))

    def _up(self, X: Array, scores: Array) -> Array:
        along = (self._final(scores) - self._middle) * self._lean
        return np.asarray(self._scaler(X) @ self._way - along)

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
        style: dict[str, Any] = {"width": 3, "hover": None, **line}
        across = self._across(self._drawn)
        up = self._up(self.plane.data.X[self.plane.drawn], self._drawn)
        marks = [
            Boxes(left, low, edge, high, color="class0", opacity=0.16, hover=None),
            Boxes(edge, low, right, high, color="class1", opacity=0.16, hover=None),
            Line(upright, [low, high], **style),
            *under,
            *self.plane.points(at=(Each(across) if across.ndim == 2 else across, up)),
            *over,
        ]
        seen = say("All {n} features, seen along w.", n=self.plane.data.n)
        return Panel(title, marks, self.x, self.y, note=sentences(seen, note, self.plane.sampling))
