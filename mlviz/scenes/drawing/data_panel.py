"""The standard picture of a model on its data: a boundary, regions, clusters or a curve."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.frames import Frames, is_linear
from mlviz.models.metrics import predictions_from
from mlviz.player.marks import (
    CLASS_COLORS,
    CLASS_SHAPES,
    Each,
    Line,
    Mark,
    Numbers,
    Points,
)
from mlviz.player.scene import Action, Axis, Panel
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.plane import Plane, rings
from mlviz.scenes.drawing.projection import Projection
from mlviz.words import say, sentences

CURVE_POINTS = 160
MOST_KNOTS = 100  # with more examples than this, a curve is not made to pass through each one's x
STRAIGHT_RESOLUTION = 32
LARGEST_SCORE = 1e30  # what single precision holds with room to spare


def data_panel(frames: Frames, title: str | Each = "", axes: str = "along") -> Panel:
    """Draw the data with the model on it, in whatever way suits the task and the features."""
    return DataPicture(frames, axes).panel(title)


def curve_inputs(plane: Plane) -> Array:
    """Choose where to evaluate a curve: evenly, and at and between the examples."""
    x = np.linspace(*plane.x.range, CURVE_POINTS)
    knots = np.unique(plane.places[plane.drawn, 0])
    if 1 < len(knots) <= MOST_KNOTS:
        pieces = max(1, CURVE_POINTS // len(knots))
        shares = np.arange((len(knots) - 1) * pieces + 1) / pieces
        x = np.union1d(x, np.interp(shares, np.arange(len(knots)), knots))
    return plane.inputs_at(x)


class DataPicture:
    """The data panel, for a view that adds marks of its own.

    | Task | One or two features | More |
    |---|---|---|
    | Two classes | A shaded plane and the decision boundary | Each example at its score |
    | More classes | A region for each class | Principal components, with mistakes ringed |
    | Clusters | A region for each cluster | Principal components |
    | Numbers | The curve, for one feature | Predicted against actual values |

    With `axes="features"`, many features are sliced instead: the others are held at their means.
    Pass a `plane` to choose the window, the resolution or the examples that are drawn.
    """

    def __init__(
        self,
        frames: Frames,
        axes: str = "along",
        *,
        plane: Plane | None = None,
        aspect: float = 1.25,
        score_name: str = "",
        reach: float = np.inf,  # in the projection, scores beyond this are drawn at the edge
    ) -> None:
        self.frames = frames
        self.data = frames.data
        self.is_binary = len(self.data.classes) == 2 and frames.fit.is_supervised
        self.is_regression = not self.data.classes and not frames.fit.clusters
        self.score_name = score_name or say("score")
        resolution = STRAIGHT_RESOLUTION if self.is_straight else 64
        self.plane = plane or Plane(self.data, resolution, aspect=aspect)
        self.projection: Projection | None = None
        if axes == "along" and self.data.n > 2 and not self.is_regression:
            scores = frames.scores if self.is_binary else None
            label = self.score_name if self.is_binary else ""
            self.projection = Projection(self.plane, scores, label, frames.rest, reach)

    @property
    def is_straight(self) -> bool:
        """Whether the score is a linear function of the features, at every frame."""
        return all(is_linear(fit.learned) for fit in self.frames.whole.fits)

    @cached_property
    def drawn_scores(self) -> Array:
        """The scores of the examples that are drawn, which are `plane.drawn`."""
        return self.frames.scores(self.data.X[self.plane.drawn])

    @cached_property
    def grid_scores(self) -> Array:
        """The scores on `plane.grid`."""
        plane = self.plane
        if plane.two_features:
            x = np.linspace(*plane.x.range, plane.resolution)
            y = np.linspace(*plane.y.range, plane.resolution)
            scores = self.frames.grid_scores(x, y, plane.inputs_at(x[:1], y[:1])[0])
        else:
            scores = self.frames.scores(plane.grid)
        return scores.clip(-LARGEST_SCORE, LARGEST_SCORE).astype(np.float32)

    @property
    def places(self) -> tuple[Numbers, Numbers]:
        """Where the drawn examples stand in the panel, for rings and other marks on them."""
        if self.projection:
            return self.projection.places()
        x, y = self.plane.places[self.plane.drawn].T
        if self.is_regression and self.data.n > 1:
            return self.data.y[self.plane.drawn], Each(self.drawn_scores)
        return x, y

    def panel(
        self,
        title: str | Each = "",
        under: Sequence[Mark] = (),
        over: Sequence[Mark] = (),
        note: str = "",
        action: Action | None = None,
        model: Sequence[Mark] | None = None,
        **look: Any,
    ) -> Panel:
        """Draw the model, then `under`, the examples and `over`.

        `model` replaces the usual marks of the model. `look` is the style of the examples.
        """
        if self.is_regression and self.data.n > 1:
            return self._predicted_against_actual(title, under, over, note, **look)
        under = [*(self.model_marks() if model is None else model), *under]
        if self.frames.fit.clusters:
            clusters = Each(predictions_from(self.frames.fits, self.drawn_scores))
            look = {"color": CLASS_COLORS, "shape": CLASS_SHAPES, "group": clusters, **look}
            look.setdefault("label", "")  # the legend would name classes, and these are clusters
        if not self.projection:
            return self.plane.panel(title, under, over, note, action, **look)
        if not self.is_binary and self.frames.fit.is_supervised:
            over = [self.mistakes(), *over]
        return self.projection.panel(title, under, over, note, **look)

    def model_marks(self) -> list[Mark]:
        """Return the marks that show the model."""
        if not self.frames.fit.predicts:
            return []
        if self.is_regression:
            return [self.curve()]
        if self.projection:
            if not self.is_binary:
                return []
            return self.projection.sides(self._thresholds, label=say("decision boundary"))
        if not self.is_binary:
            return [self.regions(), *self.borders()]
        return [self.shading(), self.boundary()]

    def curve(self) -> Line:
        """Return a regression's predictions along the one feature."""
        inputs = self.curve_inputs
        heights = Each(self.frames.scores(inputs))
        return Line(inputs[:, 0], heights, color="model", width=3.5, label="h(x)", pinnable=True)

    @cached_property
    def curve_inputs(self) -> Array:
        """Where the curve is evaluated."""
        return self.plane.sweep(2) if self.is_straight else curve_inputs(self.plane)

    def shading(self) -> Mark:
        """Return the probability of the positive class over the plane, or else the score."""
        if self.frames.fit.probability:
            probabilities = 1 / (1 + np.exp(-self.grid_scores.clip(-50, 50)))
            return self.plane.field(probabilities, hover=say("probability"))
        return self.plane.field(self.grid_scores, low=-2.5, high=2.5, hover=None)

    def boundary(self) -> Line:
        """Return the decision boundary between two classes."""
        label = say("decision boundary")
        thresholds = np.reshape(self._thresholds, (-1, 1))
        if self.frames.thetas is None or not self.is_straight:
            return self.plane.boundary(self.grid_scores - thresholds, width=3, label=label)
        weights = self.frames.thetas.copy()
        weights[:, :1] -= thresholds
        return halfplanes.line(self.plane, weights, width=3, label=label, pinnable=True)

    def regions(self) -> Mark:
        """Return the plane, coloured by the class or cluster that is predicted."""
        return self.plane.field(self._grid_predictions, scale="regions", hover=None)

    def borders(self) -> list[Line]:
        """Return the decision boundaries between the regions, if each class has a score."""
        if self.frames.fit.clusters or self.grid_scores.ndim < 3:
            return []
        return [self.plane.borders(self._grid_predictions, self.grid_scores)]

    def mistakes(self) -> Points:
        """Return a ring round each drawn example that is misclassified."""
        predictions = predictions_from(self.frames.fits, self.drawn_scores)
        is_wrong = predictions != self.data.y[self.plane.drawn]
        return rings(self.places, is_wrong, say("misclassified"), size=17)

    @cached_property
    def _grid_predictions(self) -> Array:
        return predictions_from(self.frames.fits, self.grid_scores)

    @property
    def _thresholds(self) -> float | Array:
        """The score at which the positive class begins: one number, or one a frame."""
        if all(fit.threshold == self.frames.fit.threshold for fit in self.frames.whole.fits):
            return self.frames.fit.threshold
        return np.array([fit.threshold for fit in self.frames.fits])

    def _predicted_against_actual(
        self, title: str | Each, under: Sequence[Mark], over: Sequence[Mark], note: str, **look: Any
    ) -> Panel:
        """Draw each prediction against its actual value, as no one curve is the fit."""
        data = self.data
        low, high = span(data.y, pad=0.1)
        start = self.drawn_scores[0]
        starts_flat_nearby = np.ptp(start) == 0 and 2 * low - high < start[0] < 2 * high - low
        in_sight = start[:1] if starts_flat_nearby else []
        perfect = Line([low, high], [low, high], color="best", dash="dash", label=say("perfect"))
        examples = self.plane.points(at=self.places, **{"rows": None, "pinnable": True, **look})
        uses_all = say("Each prediction uses all {n} features.", n=data.n)
        return Panel(
            title,
            [perfect, *under, *examples, *over],
            Axis(say("actual {target}", target=data.target), (low, high)),
            Axis(say("predicted"), span(data.y, in_sight, pad=0.1)),
            note=sentences(note, uses_all, self.plane.sampling),
        )
