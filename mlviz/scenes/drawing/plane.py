"""The data panel: the points, and a grid of inputs on which to draw a model."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.edits import snap
from mlviz.learn.run import Array
from mlviz.player.marks import (
    CLASS_COLORS,
    CLASS_SHAPES,
    Color,
    Each,
    Field,
    Line,
    Mark,
    Numbers,
    Points,
)
from mlviz.player.scene import Action, Axis, Panel
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.contours import level_lines, moving_level_lines
from mlviz.words import say, say_count, sentences

MOST_DRAWN = 600
GOLDEN_RATIO = 0.6180339887498949


def shortened(name: str, most: int) -> str:
    """Cut a name to at most so many characters."""
    return name if len(name) <= most else f"{name[: most - 1]}…"


def rings(
    places: tuple[Numbers, Numbers],
    is_ringed: Array,
    label: str,
    color: Color = "alert",
    size: int = 19,
) -> Points:
    """Ring some of the examples at `places`. `is_ringed` is (frames, examples)."""
    sizes = Each(np.where(is_ringed, size, 0).astype(np.uint8))
    return Points(*places, size=sizes, hollow=True, color=color, label=label, hover=None)


class Plane:
    """Classes are drawn over the first two features; regression as y over the first.

    Any further features are held at their training mean in `grid` and `sweep`, and `note` says so.
    `equal` asks for equal units on both axes, `aspect` wide to 1 high; by default they are equal
    when the two features have similar ranges. `include` is a place that must be in sight.
    """

    def __init__(
        self,
        data: Dataset,
        resolution: int = 56,
        equal: bool | None = None,
        aspect: float = 1.25,
        include: tuple[float, float] | None = None,
    ) -> None:
        self.data = data
        self.resolution = resolution
        self.two_features = bool(data.classes) and data.n >= 2
        self.places = np.column_stack([data.X[:, 0], data.X[:, 1] if self.two_features else data.y])
        # The window is that of the unedited data, so that it holds still under a drag.
        extent = data.extent[[0, 1 if self.two_features else -1]]
        if include:
            extent = np.column_stack([extent, include])
        pad = 0.5 if data.classes and not self.two_features else 0.1
        window = np.array([span(extent[0], pad=0.1), span(extent[1], pad=pad)])
        sizes = np.ptp(window, axis=1)
        similar = 0.4 < sizes[0] / sizes[1] < 2.5
        self.equal = self.two_features and (similar if equal is None else equal)
        if self.equal:
            half = max(sizes[0] / aspect, sizes[1]) / 2 * np.array([[aspect], [1]])
            window = window.mean(axis=1, keepdims=True) + half * [-1, 1]
        self.x = Axis(data.features[0], span(window[0], self.places[:, 0], pad=0))
        named = [(float(k), shortened(name, 14)) for k, name in enumerate(data.classes)]
        self.y = Axis(
            data.features[1] if self.two_features else data.target,
            span(window[1], self.places[:, 1], pad=0),
            ticks=None if self.two_features else named or None,
        )

    @property
    def priority(self) -> Array:
        """A lasting number for each example. A sample takes the lowest, as hand-placed ones are."""
        # Multiples of the golden ratio spread evenly, and an example's does not change with edits.
        return np.where(self.data.rows < 0, -1, (self.data.rows * GOLDEN_RATIO) % 1)

    @cached_property
    def drawn(self) -> Array:
        """The indices of the rows drawn: all, or a lasting sample with every hand-placed row."""
        data = self.data
        if data.m <= MOST_DRAWN:
            return np.arange(data.m)
        priority = self.priority
        if data.classes:  # no class vanishes from the picture, however rare
            priority[np.unique(data.y, return_index=True)[1]] = -1
        return np.sort(np.argpartition(priority, MOST_DRAWN)[:MOST_DRAWN])

    @property
    def note(self) -> str:
        """Says what the picture leaves out: further features, or some of the examples."""
        hidden = self.data.n - (2 if self.two_features else 1)
        sliced = say_count(
            "The model is drawn with the other feature at its mean.",
            "The model is drawn with the other {n} features at their means.",
            hidden,
        )
        if hidden > 0:
            return sentences(sliced, self.sampling)
        return self.sampling

    @property
    def sampling(self) -> str:
        """Says how many examples are drawn, if not all are."""
        if self.data.m <= MOST_DRAWN:
            return ""
        return say("{some} of the {m:,} examples are drawn.", some=MOST_DRAWN, m=self.data.m)

    def heights_by_class(self, spread: float) -> Array:
        """Return a height for each drawn example: its class, jittered so that few overlap."""
        jitter = np.abs(self.priority[self.drawn]) - 0.5
        return np.asarray(self.data.y[self.drawn] + spread * jitter)

    def snapped(self, x: float, y: float) -> list[float]:
        """Round a place under the pointer to about a thousandth of each axis."""
        return [snap(x, np.ptp(self.x.range)), snap(y, np.ptp(self.y.range))]

    @cached_property
    def _mean(self) -> Array:
        return np.asarray(self.data.train.X.mean(axis=0))

    def inputs_at(self, x: Array, y: Array | None = None) -> Array:
        """Return the examples, (len(x), n), that stand at these places in the plane."""
        X = np.tile(self._mean, (len(x), 1))
        X[:, 0] = x
        if self.two_features:
            X[:, 1] = y
        return X

    @cached_property
    def grid(self) -> Array:
        """Inputs on a regular grid over the window, (resolution², n), the lowest row first."""
        x, y = np.meshgrid(*(np.linspace(*a.range, self.resolution) for a in (self.x, self.y)))
        return self.inputs_at(x.ravel(), y.ravel())

    def sweep(self, count: int = 120) -> Array:
        """Return inputs from the left edge to the right, (count, n), for a regression curve."""
        return self.inputs_at(np.linspace(*self.x.range, count))

    def square(self, values: Array) -> Array:
        """Reshape values on `grid` from (..., resolution²) to (..., resolution, resolution)."""
        return values.reshape(*values.shape[:-1], self.resolution, self.resolution)

    def field(self, values: Array, **style: Any) -> Field:
        """Colour the plane by values on `grid`: one row of them, or one row a frame."""
        grid = self.square(values)
        style.setdefault("opacity", 0.3 if style.get("scale") == "regions" else 0.34)
        return Field(Each(grid) if grid.ndim == 3 else grid, self.x.range, self.y.range, **style)

    def boundary(self, values: Array, *levels: float, **style: Any) -> Line:
        """Trace where values on `grid` cross the levels, or 0. Give scores, not probabilities."""
        trace = moving_level_lines if values.ndim == 2 else level_lines
        x, y = trace(self.square(values), self.x.range, self.y.range, *(levels or [0.0]))
        return Line(x, y, **{"hover": None, "pinnable": True, **style})

    def borders(self, winners: Array, scores: Array) -> Line:
        """Trace the borders between regions, from the winner on `grid` at each frame.

        `scores`, (frames, grid, K), place a border between the grid's points, so that it is smooth.
        """
        xs = []
        ys = []
        for frame, winner in enumerate(winners):
            lines = [np.full((2, 1), np.nan)]
            for k in np.unique(winner)[1:]:  # the first region's borders are all another's too
                lead = _lead_of(k, winner, scores[frame])
                lines.append(
                    np.array(level_lines(self.square(lead), self.x.range, self.y.range, 0))
                )
            x, y = np.hstack(lines)
            xs.append(x)
            ys.append(y)
        return Line(Each(xs), Each(ys), width=2, hover=None, pinnable=True)

    def points(
        self,
        z: Array | None = None,
        legend: bool = True,
        at: tuple[Numbers, Numbers] | None = None,
        **style: Any,
    ) -> list[Mark]:
        """Draw classes by colour and shape, and validation examples hollow. `z` gives heights.

        `at` gives the drawn rows other places.
        """
        data = self.data
        drawn = self.drawn
        look: dict[str, Any] = {"size": 9.5 if len(drawn) <= 250 else 7, "rows": data.rows[drawn]}
        if data.classes:
            look |= {"color": CLASS_COLORS, "shape": CLASS_SHAPES, "group": data.y[drawn]}
            look["label"] = tuple(shortened(name, 24) for name in data.classes) if legend else ""
        x, y = at or self.places[drawn].T
        height = None if z is None else z[drawn]
        marks: list[Mark] = [Points(x, y, height, hollow=data.held[drawn], **look | style)]
        if legend and data.held.any():
            marks.append(Points([], [], color="muted", hollow=True, label=say("validation")))
        return marks

    def panel(
        self,
        title: str | Each,
        under: Sequence[Mark] = (),
        over: Sequence[Mark] = (),
        note: str = "",
        action: Action | None = None,
        **look: Any,
    ) -> Panel:
        """Make the data panel, with marks under and over the examples. `look` is their style."""
        return Panel(
            title,
            [*under, *self.points(**look), *over],
            self.x,
            self.y,
            equal=self.equal,
            note=sentences(note, self.note),
            editable=self.data.drawable,
            action=action,
            row_at=lambda x, y: self.inputs_at(np.array([x]), np.array([y]))[0].tolist(),
        )


def _lead_of(k: int, winner: Array, scores: Array) -> Array:
    """Return how far output k is above the best other. It is above 0 just where k wins."""
    signs = np.where(winner == k, 1.0, -1.0)
    gaps = np.abs(scores[:, k] - np.delete(scores, k, axis=1).max(axis=1))
    return np.asarray(signs * np.maximum(gaps, 1e-30))
