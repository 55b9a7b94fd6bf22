"""The one projection for many features, in which every example stands where it truly belongs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.learn.features import fit_scaler
from mlviz.learn.projection import widest_direction
from mlviz.learn.run import Array
from mlviz.player.marks import Boxes, Each, Line, Mark, Numbers
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.charts import axis_for, span
from mlviz.scenes.drawing.plane import Plane
from mlviz.words import say, sentences

GRAINS = 1024  # across the picture: places are rounded to these, which deflates well


class Projection:
    """Places examples with many features in a plane.

    Given `scores`, an example stands at its own score across the picture, so that it is on the
    side of the decision boundary that the model gives it. Without them, the first principal
    component is used. Up the picture is the direction in which the examples differ most besides.

    `scores` maps examples to (examples,), or to (frames, examples). The window holds the scores
    of frame `rest`, up to ±`reach`, and any others are drawn at its edges.
    """

    def __init__(
        self,
        plane: Plane,  # says which examples are drawn
        scores: Callable[[Array], Array] | None = None,
        label: str = "",
        rest: int = -1,
        reach: float = np.inf,
    ) -> None:
        self.plane = plane
        self.by_score = scores is not None
        X = plane.data.X[plane.drawn]
        self._scaler = fit_scaler(X)
        standardised = self._scaler(X)
        if scores is None:
            component = widest_direction(standardised)
            self._scores: Callable[[Array], Array] = lambda X: self._scaler(X) @ component
        else:
            self._scores = scores
        self._rest = rest
        self._drawn_scores = self._scores(X)

        resting = self._resting(self._drawn_scores)
        self._mean_score = resting.mean()
        centred = resting - self._mean_score
        slopes = centred @ standardised / (centred @ centred or 1)  # of each feature on the score
        self._direction = widest_direction(standardised - np.outer(centred, slopes))
        self._slope = slopes @ self._direction

        self.is_cut = bool(np.abs(resting).max() > reach)
        self.reach = reach
        around_zero = (np.abs(resting).max() or 1) * np.array([-0.15, 0.15])
        label = label or (say("score") if self.by_score else say("first principal component"))
        self.x = axis_for(label, resting.clip(-reach, reach), around_zero.clip(-reach, reach))
        up = say("largest other variation") if self.by_score else say("second principal component")
        self.y = Axis(up, span(self._up(X, self._drawn_scores), pad=0.1))

    def places(self, X: Array | None = None) -> tuple[Numbers, Array]:
        """Return where examples are drawn, across and up. By default, the plane's own sample."""
        if X is None:
            X = self.plane.data.X[self.plane.drawn]
            scores = self._drawn_scores
        else:
            scores = self._scores(X)
        across = self._across(scores)
        return (Each(across) if across.ndim == 2 else across), self._up(X, scores)

    @property
    def note(self) -> str:
        """Says how the picture was made."""
        n = self.plane.data.n
        if self.by_score:
            method = say("Each example stands at its score, which uses all {n} features.", n=n)
        else:
            method = say("For drawing, the {n} features are standardised and projected.", n=n)
        edge = ""
        if self.is_cut:
            edge = say("Scores beyond ±{most:g} are drawn at the edge.", most=self.reach)
        return sentences(method, edge, self.plane.sampling)

    def sides(self, threshold: float | Array = 0.0, **style: Any) -> list[Mark]:
        """Return two tints and the boundary between them. `threshold` may have a value a frame."""
        left, right = self.x.range
        low, high = self.y.range
        cuts = np.clip(threshold, left, right)
        edge: Numbers = Each(cuts[:, None]) if cuts.ndim else float(cuts)
        upright: Numbers = Each(np.column_stack([cuts, cuts])) if cuts.ndim else [cuts, cuts]
        return [
            Boxes(left, low, edge, high, color="class0", opacity=0.16, hover=None),
            Boxes(edge, low, right, high, color="class1", opacity=0.16, hover=None),
            replace(Line(upright, [low, high], width=3, hover=None), **style),
        ]

    def panel(
        self,
        title: str | Each,
        under: Sequence[Mark] = (),
        over: Sequence[Mark] = (),
        note: str = "",
        **look: Any,
    ) -> Panel:
        """Draw the examples, with marks under and over them. `look` is the points' style."""
        marks = [*under, *self.plane.points(at=self.places(), **look), *over]
        return Panel(
            title, marks, self.x, self.y, note=sentences(note, self.note), place_of=self.places
        )

    def _resting(self, scores: Array) -> Array:
        resting = np.atleast_2d(scores)[self._rest if scores.ndim == 2 else 0]
        return np.asarray(np.nan_to_num(resting).clip(-1e100, 1e100))

    def _up(self, X: Array, scores: Array) -> Array:
        explained = (self._resting(scores) - self._mean_score) * self._slope
        return np.asarray(self._scaler(X) @ self._direction - explained)

    def _across(self, scores: Array) -> Array:
        """Keep scores in the window, and round them away from 0, so that none changes side."""
        left, right = self.x.range
        width = right - left
        kept = np.nan_to_num(scores).clip(left + 0.012 * width, right - 0.012 * width)
        return rounded_from_zero(kept, width / GRAINS)


def rounded_from_zero(values: Array, precision: float) -> Array:
    """Round away from 0, to multiples of the largest power of two that is within `precision`."""
    grain = 2.0 ** np.floor(np.log2(precision))
    return np.asarray(np.sign(values) * np.ceil(np.abs(values) / grain) * grain)
