"""A squared-error cost over two of its θⱼ, and paths on it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.data.edits import snap
from mlviz.learn.run import Array, Run
from mlviz.player.marks import Field, Line, Mark, Points, Surface
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.drawing.charts import trail
from mlviz.scenes.fitting.landscape import Landscape
from mlviz.words.numbers import theta_name


class CostMap:
    """J over a `pair` of θⱼ, round the optimum. Any other θⱼ is held at its optimum.

    The axes have equal units if that leaves room for both, or if `equal` insists.
    A `close` window holds little more than the way from 0 to the optimum.
    """

    def __init__(
        self,
        land: Landscape,
        scaled: bool,
        aspect: float = 1.0,
        pair: tuple[int, int] = (0, 1),
        equal: bool = False,
        close: bool = False,
    ) -> None:
        self.land, self.pair = land, list(pair)
        self.centre, self.start = land.optimum[self.pair], land.start[self.pair]
        self.curvature = land.bowl.hessian[np.ix_(pair, pair)]
        # The window holds θ = 0 and the optimum, and stays put while the start moves inside it.
        middle, reach = 0.75 * self.centre, np.abs(self.centre)
        bend = np.where(np.diag(self.curvature) > 0, np.diag(self.curvature), 1)
        height = land.bowl(0 * land.optimum)[0] if 0 in pair else float(self.costs(*np.zeros(2)))
        reach = np.maximum(reach, 0.4 * np.sqrt(2 * height / bend))
        reach = np.where(reach > 0, reach, 1)
        if close:
            middle, reach = self.centre / 2, 0.65 * reach
        self.equal = equal or bool(0.2 < reach[0] / reach[1] < 5)
        if self.equal:
            reach = max(reach[0] / aspect, reach[1]) * np.array([aspect, 1])
        outside = (np.abs(self.start - middle) / reach).max()
        reach *= 1.1 * outside if outside > 1.01 else 1
        units = " (scaled)" if scaled else ""
        self.x, self.y = (
            Axis(name + units, (float(mid - half), float(mid + half)))
            for name, mid, half in zip(map(theta_name, pair), middle, reach, strict=True)
        )
        self.note = slice_note(len(land.optimum), pair, "Path projected; J")

    def costs(self, theta0: Array, theta1: Array) -> Array:
        """J on the slice, which is exactly quadratic."""
        away = np.stack([theta0, theta1], axis=-1) - self.centre
        return np.asarray(self.land.least + ((away @ self.curvature) * away).sum(axis=-1) / 2)

    def grid(self, resolution: int) -> Array:
        return self.costs(
            *np.meshgrid(*(np.linspace(*a.range, resolution) for a in (self.x, self.y)))
        )

    def panel(
        self, title: str, paths: Sequence[Mark], legend: bool = True, drag: bool = True
    ) -> Panel:
        costs = self.grid(48)
        shade = -np.sqrt(np.maximum(costs - self.land.least, 0))
        rises = (costs.max() - self.land.least) * np.linspace(0, 1, 13)[1:] ** 3.4
        rings = ellipses(self.centre, self.curvature, rises)
        marks = [
            Field(
                shade,
                self.x.range,
                self.y.range,
                scale="heat",
                low=shade.min(),
                high=0,
                color="model",
                opacity=0.17,
                hover=None,
            ),
            Line(*rings, color="muted", opacity=0.55, width=1, hover=None),
            *paths,
            self.star(label="optimum" if legend else ""),
            Points(*self.start, hollow=True, size=13, handles=drag, hover="start"),
        ]
        action = (
            Action("Drag to set the start." if legend else "", self._start_at) if drag else None
        )
        return Panel(title, marks, self.x, self.y, equal=self.equal, note=self.note, action=action)

    def surface_panel(self, run: Run, shown: Array) -> Panel:
        costs = self.grid(25)
        kept, upto = trail(shown, np.arange(run.steps + 1))
        theta0, theta1 = run.thetas[kept][:, self.pair].T
        heights = self.costs(theta0, theta1)
        # Cut the far corners off, or they flatten the part that the path is on.
        top = float(min(costs.max(), max(np.quantile(costs, 0.8), 1.1 * heights[0]))) or 1.0
        marks = [
            Surface(costs, self.x.range, self.y.range, color="class0", high=top, opacity=0.8),
            Line(theta0, theta1, 0 * heights, upto=upto, color="muted", width=1.2, hover=None),
            Line(theta0, theta1, heights, upto=upto, **path_style("path")),
            self.star(z=self.land.least, label="optimum"),
        ]
        z = Axis("J", (0, top))
        return Panel("Cost surface", marks, self.x, self.y, z, note=self.note, camera=(-62, 24))

    def star(self, z: float | None = None, label: str = "") -> Points:
        x, y = self.centre
        return Points(x, y, z, color="best", shape="star", size=14, label=label, hover="optimum")

    def _start_at(self, x: float, y: float, handle: int) -> Changes:
        theta = self.land.start.copy()
        theta[self.pair] = snap(x, np.ptp(self.x.range)), snap(y, np.ptp(self.y.range))
        return {"start": [float(f"{v:.8g}") for v in self.land.scaler.to_own_units(theta)]}


def ellipses(centre: Array, curvature: Array, rises: Array, arcs: int = 120) -> tuple[Array, Array]:
    """Where J is above its least by `rises`. They are exact, so no valley is too thin to draw."""
    bends, directions = np.linalg.eigh(curvature)
    bends = np.maximum(bends, 1e-14 * bends[1])
    angle = np.append(np.linspace(0, 2 * np.pi, arcs + 1), np.nan)
    unit = (np.c_[np.cos(angle), np.sin(angle)] / np.sqrt(bends)) @ directions.T
    x, y = (centre + np.sqrt(2 * rises)[:, None, None] * unit).reshape(-1, 2).T
    return x, y


def slice_note(width: int, pair: Sequence[int], what: str = "Sliced") -> str:
    others = [j for j in range(width) if j not in pair]
    held = theta_name(others[0]) if len(others) == 1 else f"other θⱼ ({len(others)})"
    return f"{what} at best {held}." if others else ""


def weights_pair(width: int) -> tuple[int, int]:
    """The first two weights, or the bias and the only one."""
    return (1, 2) if width > 2 else (0, 1)


def path_style(label: str) -> dict[str, Any]:
    return {"color": "model", "dots": True, "label": label, "pinnable": True}


def path_mark(run: Run, shown: Array, pair: Sequence[int] = (0, 1), **style: Any) -> Line:
    kept, upto = trail(shown, np.arange(run.steps + 1))
    x, y = run.thetas[kept][:, pair].T
    return Line(x, y, upto=upto, **path_style("") | style)


def floor_line(centre: Array, curvature: Array, x: Axis, y: Axis) -> list[Mark]:
    """The line of equal minima, if the cost is a trough."""
    (a, b), (_, c) = curvature
    if a * c - b * b > 1e-13 * a * c or a + c == 0:
        return []
    along = np.linalg.eigh(curvature)[1][:, 0]
    reach = 1 / np.abs(along / [np.ptp(x.range), np.ptp(y.range)]).max()
    ends = centre + np.outer([-reach, reach], along)
    return [Line(ends[:, 0], ends[:, 1], color="best", dash="dash", width=2, label="all minima")]
