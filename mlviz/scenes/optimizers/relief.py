"""The cost seen from above or in 3D, and each method's path over it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mlviz.data.edits import snap
from mlviz.learn.run import Array, Run
from mlviz.player.marks import Field, Line, Mark, Points, Surface
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.drawing.charts import span, trail
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.optimizers.settings import SHORT, SURFACES, Settings, uses_data
from mlviz.scenes.optimizers.terrain import Terrain
from mlviz.settings.controls import by_ratio
from mlviz.words.numbers import count, num, theta_name

STYLES: dict[str, dict[str, Any]] = {
    "gd": {"color": "class0"},
    "momentum": {"color": "class1"},
    "adam": {"color": "class3"},
    "newton": {"color": "model"},
    "cg": {"color": "class5"},
    "bfgs": {"color": "class2"},
    "lbfgs": {"color": "class4", "dash": "dash"},
}


class Relief:
    """J over two of the parameters, `aspect` wide to 1 high. The others are held at their best."""

    def __init__(self, s: Settings, land: Terrain, aspect: float) -> None:
        self.land, self.pair, self.name = land, [*land.pair], SURFACES[s.surface]
        reach = land.reach
        self.equal = bool(0.2 < reach[0] / reach[1] < 5)
        if self.equal and aspect:
            reach = max(reach[0] / aspect, reach[1]) * np.array([aspect, 1])
        outside = (np.abs(land.start[self.pair] - land.middle) / reach).max()
        self.reach = reach * (1.1 * outside if outside > 1.01 else 1)
        units = " (scaled)" * (s.scale and uses_data(s))
        self.x, self.y = (
            Axis(theta_name(j) + units, (float(mid - half), float(mid + half)))
            for j, mid, half in zip(land.pair, land.middle, self.reach, strict=True)
        )
        others = len(land.start) - 2
        sliced = (
            f"Paths projected; J sliced at the best of {count(others, 'other θⱼ', 'other θⱼ')}."
        )
        self.note = f"{sliced * (others > 0)} {land.note}".strip()

    def thetas(self, x: Array, y: Array) -> Array:
        """Places on the map as whole θ, in columns."""
        thetas = np.repeat(self.land.minima[0][:, None], x.size, axis=1)
        thetas[self.pair] = x.ravel(), y.ravel()
        return thetas

    def gaps(self, x: Array, y: Array) -> Array:
        """How far J is above its least, at places on the map."""
        survey = self.land.sketch or self.land.survey
        least = 0 if self.land.endless else survey(self.land.minima[:1].T)[0]
        return np.asarray(np.maximum(survey(self.thetas(x, y))[0] - least, 0).reshape(x.shape))

    def grid(self, resolution: int) -> Array:
        lines = (np.linspace(*axis.range, resolution) for axis in (self.x, self.y))
        return self.gaps(*np.meshgrid(*lines))

    def ground(self, shaded: bool = True) -> list[Mark]:
        """Contours at levels that part the map's area evenly, closer near the bottom."""
        gaps = self.grid(110 if self.land.rows == 1 else 40)
        levels = np.quantile(gaps[::2, ::2], np.linspace(0.1, 0.96, 11) ** 2)
        window = self.x.range, self.y.range
        lines = Line(
            *level_lines(gaps, *window, *levels), color="muted", opacity=0.45, width=1, hover=None
        )
        depth = -np.log(gaps + (levels[1] or 1))
        low, high = span(depth, pad=0)
        look: dict[str, Any] = {"color": "muted", "opacity": 0.2, "hover": None}
        shade = Field(depth, *window, scale="heat", low=low, high=high, **look)
        return [shade, lines] if shaded else [lines]

    def panel(self, over: Sequence[Mark], title: str = "") -> Panel:
        start = self.land.start[self.pair]
        handle = Points(*start, hollow=True, size=14, handles=True, hover="start")
        return Panel(
            title or self.name,
            [*self.ground(), *over, *self.stars(), handle],
            self.x,
            self.y,
            equal=self.equal,
            note=self.note,
            action=Action("Drag to set the start.", self._start_at),
        )

    def solid_panel(self, runs: Mapping[str, Run], shown: Array) -> Panel:
        """Heights are log(1 + gap/unit): straight near the bottom, squeezed up the walls."""
        gaps = self.grid(25)
        unit = float(np.quantile(gaps, 0.12)) or 1.0
        heights = np.log1p(gaps / unit)
        top = float(heights.max()) or 1.0
        window = self.x.range, self.y.range
        marks: list[Mark] = [Surface(heights, *window, color="muted", high=top, opacity=0.75)]
        for method, run in runs.items():
            path = self.path(method, run, shown)
            z = np.log1p(self.gaps(np.asarray(path.x), np.asarray(path.y)) / unit)
            marks.append(Line(path.x, path.y, z, upto=path.upto, **_look(method)))
        powers = by_ratio(unit, unit * np.exp(top) + unit, (1, 3) if top < 5 else (1,))
        ticks = [(float(np.log1p(gap / unit)), num(gap)) for gap in (0, *powers)]
        z_axis = Axis("J above the least", (0, top), ticks=[t for t in ticks if t[0] <= top])
        note = f"Heights are on a log scale. {self.note}".strip()
        marks += self.stars(unit)
        turn = -160 if len(self.land.minima) > 1 else -20  # the deepest well in front
        return Panel(self.name, marks, self.x, self.y, z_axis, note=note, camera=(turn, 48))

    def path(self, method: str, run: Run, shown: Array) -> Line:
        kept, upto = trail(shown, np.arange(run.steps + 1))
        x, y = run.thetas[kept][:, self.pair].T
        return Line(x, y, upto=upto, dots=run.steps < 60, **_look(method))

    def stars(self, unit: float | None = None) -> list[Mark]:
        x, y = self.land.minima[:, self.pair].T
        z = None if unit is None else np.log1p(self.gaps(x, y) / unit)
        return (
            [] if self.land.endless else [Points(x, y, z, shape="star", size=12, hover="minimum")]
        )

    def _start_at(self, x: float, y: float, handle: int) -> Changes:
        theta = self.land.start.copy()
        theta[self.pair] = snap(x, 2 * self.reach[0]), snap(y, 2 * self.reach[1])
        return {"start": [float(f"{v:.8g}") for v in self.land.scaler.to_own_units(theta)]}


def _look(method: str) -> dict[str, Any]:
    return {"label": SHORT[method], "pinnable": True, **STYLES[method]}
