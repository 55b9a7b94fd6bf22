"""The cost seen from above or in 3D, and each method's path over it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.edits import snap
from mlviz.learn.run import Array, Run
from mlviz.models.objective import Cost
from mlviz.player.marks import Field, Line, Mark, Points, Shape, Surface
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.drawing.charts import span, trail
from mlviz.scenes.drawing.contours import level_lines, outline
from mlviz.scenes.drawing.cost_map import slice_note
from mlviz.scenes.optimizers.settings import (
    FEW,
    SHORT,
    SURFACES,
    Settings,
    leader,
    runners,
    uses_data,
)
from mlviz.settings.controls import by_ratio
from mlviz.words import say, sentences
from mlviz.words.numbers import num, theta_name

STYLES: dict[str, dict[str, Any]] = {
    "gd": {"color": "class0"},
    "momentum": {"color": "class1"},
    "adam": {"color": "class3"},
    "newton": {"color": "model"},
    "cg": {"color": "class5"},
    "bfgs": {"color": "class2"},
    "lbfgs": {"color": "ink", "dash": "dash"},
}
SHAPES: dict[str, Shape] = {
    "gd": "circle",
    "momentum": "square",
    "adam": "triangle",
    "newton": "diamond",
    "cg": "wedge",
    "bfgs": "plus",
    "lbfgs": "cross",
}


class ContourMap:
    """J over two of the parameters, `aspect` wide to 1 high. The others are held at their best."""

    def __init__(self, s: Settings, J: Cost, aspect: float) -> None:
        self.J, self.pair, self.name = J, [*J.pair], say(SURFACES[s.surface])
        self.front = leader(s) if len(runners(s)) > FEW else None
        reach = J.reach
        self.equal = bool(0.2 < reach[0] / reach[1] < 5)
        if self.equal and aspect:
            reach = max(reach[0] / aspect, reach[1]) * np.array([aspect, 1])
        outside = (np.abs(J.start[self.pair] - J.middle) / reach).max()
        self.reach = reach * (1.1 * outside if outside > 1.01 else 1)
        names = ["x", "y"] if J.found else [theta_name(j) for j in J.pair]
        if s.scale and uses_data(s):
            names = [say("{theta} (standardised)", theta=name) for name in names]
        self.x, self.y = (
            Axis(name, (float(mid - half), float(mid + half)))
            for name, mid, half in zip(names, J.middle, self.reach, strict=True)
        )
        self.note = sentences(slice_note(len(J.start), J.pair), J.note)

    def thetas(self, x: Array, y: Array) -> Array:
        """Places on the map as whole θ, in columns."""
        thetas = np.repeat(self.J.minima[0][:, None], x.size, axis=1)
        thetas[self.pair] = x.ravel(), y.ravel()
        return thetas

    def costs(self, x: Array, y: Array) -> Array:
        """J at places on the map, and NaN where it is undefined."""
        costs = (self.J.sketch or self.J.survey)(self.thetas(x, y))[0].reshape(x.shape)
        return np.where(np.isfinite(costs), costs, np.nan) if self.J.found else np.asarray(costs)

    def gaps(self, x: Array, y: Array) -> Array:
        """How far J is above the bottom, at places on the map."""
        return np.asarray(np.maximum(self.costs(x, y) - self.bottom, 0))

    @cached_property
    def bottom(self) -> float:
        """The least J or, where there is none, the lowest on the map."""
        if self.J.least is None:
            return span(self.costs(*self._mesh(40)), self.J.f(self.J.start)[0], pad=0)[0]
        survey = self.J.sketch or self.J.survey
        return 0 if self.J.endless else float(survey(self.J.minima[:1].T)[0][0])

    def _mesh(self, resolution: int) -> Sequence[Array]:
        return np.meshgrid(*(np.linspace(*axis.range, resolution) for axis in (self.x, self.y)))

    @cached_property
    def grid(self) -> Array:
        return self.gaps(*self._mesh(110 if self.J.rows == 1 else 40))

    def levels(self, shares: Array) -> Array:
        """The heights below which these shares of the map lie."""
        gaps = np.sort(self.grid[::2, ::2], axis=None)
        places = shares * max(np.isfinite(gaps).sum() - 1, 0)
        return np.asarray(np.nan_to_num(gaps[places.astype(int)]))

    def ground(self, shaded: bool = True) -> list[Mark]:
        """Contours at levels that part the map's area evenly, closer near the bottom."""
        gaps, levels = self.grid, self.levels(np.linspace(0.1, 0.96, 11) ** 2)
        window = self.x.range, self.y.range
        lines = level_lines(gaps, *window, *levels)
        marks: list[Mark] = [Line(*lines, color="muted", opacity=0.4, width=1, hover=None)]
        if shaded:
            depth = -np.log(gaps[::2, ::2] + (levels[1] or 1))
            low, high = span(depth, pad=0)
            look: dict[str, Any] = {"color": "muted", "opacity": 0.2, "hover": None}
            marks.insert(0, Field(depth, *window, scale="heat", low=low, high=high, **look))
        if np.isnan(gaps).any():
            edge, label = outline(np.isnan(gaps), *window), say("undefined")
            marks.append(
                Line(*edge, color="muted", opacity=0.5, fill="hatch", width=1, label=label)
            )
        return marks

    def panel(self, over: Sequence[Mark], title: str = "") -> Panel:
        start = self.J.start[self.pair]
        handle = Points(*start, hollow=True, size=14, handles=True, hover=say("start"))
        return Panel(
            title or self.name,
            [*self.ground(), *over, *self.stars(), handle],
            self.x,
            self.y,
            equal=self.equal,
            note=self.note,
            action=Action(say("Drag to set the start."), self._start_at),
        )

    def solid_panel(self, runs: Mapping[str, Run], shown: Array) -> Panel:
        """Heights are log(1 + gap/unit): straight near the bottom, squeezed up the walls."""
        unit = float(self.levels(np.array([0.12]))[0]) or 1.0
        heights = np.log1p(self.gaps(*self._mesh(25)) / unit)
        top = float(np.nan_to_num(heights).max()) or 1.0
        window = self.x.range, self.y.range
        marks: list[Mark] = [Surface(heights, *window, color="muted", high=top, opacity=0.75)]
        for method, run in runs.items():
            path = self.path(method, run, shown)
            z = np.log1p(self.gaps(np.asarray(path.x), np.asarray(path.y)) / unit)
            marks.append(replace(path, z=z, dots=False, label="", opacity=1.0))
        powers = by_ratio(unit, unit * np.exp(top) + unit, (1, 3) if top < 5 else (1,))
        ticks = [(float(np.log1p(gap / unit)), num(gap)) for gap in (0, *powers)]
        z_axis = Axis(say("height"), (0, top), ticks=[t for t in ticks if t[0] <= top])
        note = sentences(say("Heights are on a log scale."), self.note)
        marks += self.stars(unit)
        turn = -160 if len(self.J.minima) > 1 else -20  # the deepest well in front
        return Panel(self.name, marks, self.x, self.y, z_axis, note=note, camera=(turn, 48))

    def path(self, method: str, run: Run, shown: Array) -> Line:
        """Of many paths one is bold, and the others are thin."""
        kept, upto = trail(shown, np.arange(run.steps + 1))
        x, y = run.thetas[kept][:, self.pair].T
        name = say(SHORT[method])
        line = Line(x, y, upto=upto, hover=name, **STYLES[method])
        if self.front not in (None, method):
            return replace(line, width=1.1, opacity=0.55)
        width = 3.5 if self.front else 2.5
        return replace(line, width=width, dots=run.steps < 60, label=name, pinnable=True)

    def stars(self, unit: float | None = None) -> list[Mark]:
        x, y = self.J.minima[:, self.pair].T
        z = None if unit is None else np.log1p(self.gaps(x, y) / unit)
        return (
            [] if self.J.endless else [Points(x, y, z, shape="star", size=12, hover=say("minimum"))]
        )

    def _start_at(self, x: float, y: float, handle: int) -> Changes:
        theta = self.J.start.copy()
        theta[self.pair] = snap(x, 2 * self.reach[0]), snap(y, 2 * self.reach[1])
        if not np.isfinite(np.append(*self.J.f(theta))).all():
            return {}
        return {"start": [float(f"{v:.8g}") for v in self.J.scaler.to_own_units(theta)]}
