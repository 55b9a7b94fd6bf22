"""The cost function as a contour plot or a surface, and each method's path over it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from mlviz.data.edits import snap
from mlviz.learn.run import Array, Run
from mlviz.models.objective import Cost
from mlviz.player.marks import Color, Field, Line, Mark, Points, Shape, Surface
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.drawing.charts import span, trail
from mlviz.scenes.drawing.contours import level_lines, outline
from mlviz.scenes.drawing.cost_map import slice_note, theta_axes
from mlviz.scenes.optimizers.settings import (
    NAMES,
    SURFACES,
    Settings,
    in_front,
    methods_of,
    uses_data,
)
from mlviz.settings.controls import by_ratio
from mlviz.words import say, sentences
from mlviz.words.numbers import num

FEW = 3  # so many paths can share a map; of more, one is in front


class Style(NamedTuple):
    color: Color
    shape: Shape
    dash: Literal["solid", "dash"] = "solid"


STYLES = {
    "gd": Style("class0", "circle"),
    "momentum": Style("class1", "square"),
    "adam": Style("class3", "triangle"),
    "newton": Style("model", "diamond"),
    "cg": Style("class5", "wedge"),
    "bfgs": Style("class2", "plus"),
    "lbfgs": Style("ink", "cross", "dash"),
}


class ContourMap:
    """J over two of the parameters, `aspect` wide to 1 high. The others are held at their best."""

    def __init__(self, s: Settings, J: Cost, aspect: float) -> None:
        self.J = J
        self.pair = list(J.pair)
        self.name = say(SURFACES[s.surface])
        self.note = sentences(slice_note(len(J.start), J.pair), J.note)
        self.front = in_front(s) if len(methods_of(s)) > FEW else None

        self.reach = J.reach
        self.equal = bool(0.2 < J.reach[0] / J.reach[1] < 5)
        if self.equal and aspect:
            self.reach = max(J.reach[0] / aspect, J.reach[1]) * np.array([aspect, 1])
        start_is_at = (np.abs(J.start[self.pair] - J.middle) / self.reach).max()
        if start_is_at > 1.01:  # times the way to the edge
            self.reach = self.reach * (1.1 * start_is_at)

        self.x, self.y = theta_axes(J.pair, s.scale and uses_data(s), J.middle, self.reach)
        if J.found:
            self.x = replace(self.x, label="x")
            self.y = replace(self.y, label="y")
        self.window = self.x.range, self.y.range

    def costs(self, x: Array, y: Array) -> Array:
        """Return J at places on the map, and NaN where a formula is undefined."""
        survey = self.J.sketch or self.J.survey
        costs = survey(self.J.on_the_map(x, y))[0].reshape(x.shape)
        if self.J.found:
            return np.where(np.isfinite(costs), costs, np.nan)
        return np.asarray(costs)

    def heights(self, x: Array, y: Array) -> Array:
        """Return how far J is above its bottom, at places on the map."""
        return np.asarray(np.maximum(self.costs(x, y) - self._bottom, 0))

    @cached_property
    def _bottom(self) -> float:
        """The least J or, where there is none, the lowest on the map."""
        if self.J.least is None:
            first_cost, _ = self.J.f(self.J.start)
            return span(self.costs(*self._mesh(40)), first_cost, pad=0)[0]
        if self.J.endless:
            return 0
        x, y = self.J.minima[:1, self.pair].T
        return float(self.costs(x, y)[0])

    def _mesh(self, resolution: int) -> Sequence[Array]:
        return np.meshgrid(*(np.linspace(*ends, resolution) for ends in self.window))

    @cached_property
    def grid(self) -> Array:
        """The heights all over the map."""
        return self.heights(*self._mesh(110 if self.J.rows == 1 else 40))

    def levels(self, shares: Array) -> Array:
        """Return the heights below which these shares of the map lie."""
        heights = np.sort(self.grid[::2, ::2], axis=None)
        places = shares * max(np.isfinite(heights).sum() - 1, 0)
        return np.asarray(np.nan_to_num(heights[places.astype(int)]))

    def contours(self, shaded: bool = True) -> list[Mark]:
        """Draw contours at levels that part the map's area evenly, closer near the bottom."""
        levels = self.levels(np.linspace(0.1, 0.96, 11) ** 2)
        lines = level_lines(self.grid, *self.window, *levels)
        marks: list[Mark] = [Line(*lines, color="muted", opacity=0.4, width=1, hover=None)]
        if shaded:
            depth = -np.log(self.grid[::2, ::2] + (levels[1] or 1))
            low, high = span(depth, pad=0)
            shade = Field(depth, *self.window, scale="heat", low=low, high=high, color="muted")
            marks.insert(0, replace(shade, opacity=0.2, hover=None))
        if np.isnan(self.grid).any():
            edge = outline(np.isnan(self.grid), *self.window)
            label = say("undefined")
            marks.append(
                Line(*edge, color="muted", opacity=0.5, fill="hatch", width=1, label=label)
            )
        return marks

    def panel(self, over: Sequence[Mark]) -> Panel:
        """Draw the contour plot, with a start that can be dragged."""
        start = self.J.start[self.pair]
        handle = Points(*start, hollow=True, size=14, handles=True, hover=say("start"))
        return Panel(
            self.name,
            [*self.contours(), *over, *self.stars(), handle],
            self.x,
            self.y,
            equal=self.equal,
            note=self.note,
            action=Action(say("Drag to set the start."), self._start_at),
        )

    def surface_panel(self, runs: Mapping[str, Run], shown: Array) -> Panel:
        """Draw the surface at log(1 + height/unit): straight at the bottom, squeezed higher up."""
        unit = float(self.levels(np.array([0.12]))[0]) or 1.0

        def z_at(x: object, y: object) -> Array:
            return np.asarray(np.log1p(self.heights(np.asarray(x), np.asarray(y)) / unit))

        surface = z_at(*self._mesh(25))
        top = float(np.nan_to_num(surface).max()) or 1.0
        marks: list[Mark] = [Surface(surface, *self.window, color="muted", high=top, opacity=0.75)]
        for method, run in runs.items():
            path = self.path(method, run, shown)
            marks.append(replace(path, z=z_at(path.x, path.y), dots=False, label="", opacity=1.0))
        marks += [replace(stars, z=z_at(stars.x, stars.y)) for stars in self.stars()]

        round_heights = by_ratio(unit, unit * np.exp(top) + unit, (1, 3) if top < 5 else (1,))
        ticks = [(float(np.log1p(height / unit)), num(height)) for height in (0, *round_heights)]
        z = Axis(say("height"), (0, top), ticks=[tick for tick in ticks if tick[0] <= top])
        note = sentences(say("The height is J above its lowest, on a log scale."), self.note)
        turn = -160 if len(self.J.minima) > 1 else -20  # the deepest well in front
        return Panel(self.name, marks, self.x, self.y, z, note=note, camera=(turn, 48))

    def path(self, method: str, run: Run, shown: Array) -> Line:
        """Draw a method's path. Of many paths one is bold, and the others are thin."""
        kept, upto = trail(shown, np.arange(run.steps + 1))
        x, y = run.thetas[kept][:, self.pair].T
        name = say(NAMES[method])
        style = STYLES[method]
        line = Line(x, y, upto=upto, hover=name, color=style.color, dash=style.dash)
        if self.front not in (None, method):
            return replace(line, width=1.1, opacity=0.55)
        width = 3.5 if self.front else 2.5
        return replace(line, width=width, dots=run.steps < 60, label=name, pinnable=True)

    def stars(self) -> list[Points]:
        """Mark the minima, if there are any."""
        if self.J.endless:
            return []
        x, y = self.J.minima[:, self.pair].T
        return [Points(x, y, shape="star", size=12, hover=say("minimum"))]

    def _start_at(self, x: float, y: float, handle: int) -> Changes:
        theta = self.J.start.copy()
        theta[self.pair] = snap(x, 2 * self.reach[0]), snap(y, 2 * self.reach[1])
        if not self.J.is_defined_at(theta):
            return {}
        return {"start": [float(f"{value:.8g}") for value in self.J.scaler.to_own_units(theta)]}
