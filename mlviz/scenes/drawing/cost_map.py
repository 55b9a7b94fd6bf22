"""A squared-error cost over two of its θⱼ, and paths on it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.data.edits import snap
from mlviz.learn.run import Array, Run
from mlviz.models.landscape import Landscape
from mlviz.player.marks import Each, Field, Line, Mark, Points, Surface
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.drawing.charts import trail
from mlviz.words import say
from mlviz.words.numbers import theta_name


class CostMap:
    """J over a `pair` of θⱼ, round the optimum. Any other θⱼ is held at its optimum.

    The axes have equal units if that leaves room for both, or if `equal` insists. The window holds
    θ = 0 and the optimum, and with `zigzag` the longest stable jump from 0. It depends on no α,
    and stays put while the start moves inside it.
    """

    def __init__(
        self,
        land: Landscape,
        scaled: bool,
        aspect: float = 1.0,
        pair: tuple[int, int] = (0, 1),
        equal: bool = False,
        zigzag: bool = False,
    ) -> None:
        self.land, self.pair = land, list(pair)
        self.centre, self.start = land.optimum[self.pair], land.start[self.pair]
        self.curvature = land.cost.curvature(pair)
        height, slope = land.cost(0 * land.optimum)
        height = height if 0 in pair else float(self.costs(*np.zeros(2)))
        held = np.array([[0, 0], self.centre, -zigzag * land.cost.stable_rate * slope[self.pair]])
        middle, reach = (held.min(axis=0) + held.max(axis=0)) / 2, 0.8 * np.ptp(held, axis=0)
        bend = np.where(np.diag(self.curvature) > 0, np.diag(self.curvature), 1)
        reach = np.maximum(reach, 0.3 * np.sqrt(2 * height / bend))
        reach = np.where(reach > 0, reach, 1)
        self.equal = equal or bool(0.2 < reach[0] / reach[1] < 5)
        if self.equal:
            reach = max(reach[0] / aspect, reach[1]) * np.array([aspect, 1])
        outside = (np.abs(self.start - middle) / reach).max()
        reach *= 1.1 * outside if outside > 1.01 else 1
        self.middle, self.reach = middle, reach
        self.x, self.y = (
            Axis(theta_label(j, scaled), (float(mid - half), float(mid + half)))
            for j, mid, half in zip(pair, middle, reach, strict=True)
        )
        self.note = slice_note(len(land.optimum), pair)

    def costs(self, theta0: Array, theta1: Array) -> Array:
        """J on the slice, which is exactly quadratic."""
        away = np.stack([theta0, theta1], axis=-1) - self.centre
        return np.asarray(self.land.least + ((away @ self.curvature) * away).sum(axis=-1) / 2)

    def grid(self, resolution: int) -> Array:
        return self.costs(
            *np.meshgrid(*(np.linspace(*a.range, resolution) for a in (self.x, self.y)))
        )

    def last_seen(self, run: Run) -> int:
        """The step at which a path is cut off: one that diverges ends where it leaves the map."""
        away = np.abs(run.thetas[:, self.pair] - self.middle)
        outside = np.flatnonzero((away > 1.01 * self.reach).any(axis=1))
        return int(outside[0]) if run.stop == "diverged" and outside.size else run.steps

    def visible(self, run: Run, shown: Array) -> tuple[Array, Each]:
        """A path's vertices, and the last of them at each frame."""
        kept, upto = trail(shown, np.arange(self.last_seen(run) + 1))
        return run.thetas[kept][:, self.pair], upto

    def path(self, run: Run, shown: Array, **style: Any) -> Line:
        places, upto = self.visible(run, shown)
        look: dict[str, Any] = {"color": "model", "dots": True, "pinnable": True} | style
        return Line(places[:, 0], places[:, 1], upto=upto, **look)

    def panel(self, title: str, paths: Sequence[Mark], drag: bool = True, best: str = "") -> Panel:
        costs = self.grid(48)
        shade = -np.sqrt(np.maximum(costs - self.land.least, 0))
        rises = (costs.max() - self.land.least) * np.linspace(0, 1, 13)[1:] ** 3.4
        rings = ellipses(self.centre, self.curvature, rises)
        look: dict[str, Any] = {"scale": "heat", "color": "model", "opacity": 0.17, "hover": None}
        marks = [
            Field(shade, self.x.range, self.y.range, low=shade.min(), high=0, **look),
            Line(*rings, color="muted", opacity=0.55, width=1, hover=None),
            *paths,
            self._star(best),
            Points(*self.start, hollow=True, size=13, handles=drag, hover=say("start")),
        ]
        action = Action(say("Drag to set the start."), self._start_at) if drag else None
        return Panel(title, marks, self.x, self.y, equal=self.equal, note=self.note, action=action)

    def surface_panel(self, run: Run, shown: Array) -> Panel:
        costs = self.grid(25)
        places, upto = self.visible(run, shown)
        theta0, theta1 = places.T
        heights = self.costs(theta0, theta1)
        # Cut the far corners off, or they flatten the part that the path is on.
        top = float(min(costs.max(), max(np.quantile(costs, 0.8), 1.1 * heights[0]))) or 1.0
        look: dict[str, Any] = {"color": "model", "dots": True, "pinnable": True}
        marks = [
            Surface(costs, self.x.range, self.y.range, color="class0", high=top, opacity=0.8),
            Line(theta0, theta1, 0 * heights, upto=upto, color="muted", width=1.2, hover=None),
            Line(theta0, theta1, heights, upto=upto, label=say("path"), **look),
            self._star(z=self.land.least),
        ]
        z, title = Axis("J", (0, top)), say("Cost surface")
        return Panel(title, marks, self.x, self.y, z, note=self.note, camera=(-62, 24))

    def _star(self, name: str = "", z: float | None = None) -> Points:
        (x, y), name = self.centre, name or say("optimum")
        return Points(x, y, z, color="best", shape="star", size=14, label=name, hover=name)

    def _start_at(self, x: float, y: float, handle: int) -> Changes:
        theta = self.land.start.copy()
        x, y = np.clip([x, y], self.middle - self.reach, self.middle + self.reach).tolist()
        theta[self.pair] = snap(x, np.ptp(self.x.range)), snap(y, np.ptp(self.y.range))
        return {"start": [float(f"{v:.8g}") for v in self.land.scaler.to_own_units(theta)]}


def ellipses(centre: Array, curvature: Array, rises: Array, arcs: int = 120) -> tuple[Array, Array]:
    """Where J is above its least by `rises`. They are exact, so no valley is too thin to draw.

    Any leading axes, such as frames, are kept.
    """
    bends, directions = np.linalg.eigh(curvature)
    bends = np.maximum(bends, 1e-14 * bends[..., 1:])
    angle = np.append(np.linspace(0, 2 * np.pi, arcs + 1), np.nan)
    unit = np.c_[np.cos(angle), np.sin(angle)] / np.sqrt(bends[..., None, :]) @ directions.mT
    rings = np.sqrt(2 * rises)[..., None, None] * unit[..., None, :, :]
    rings = centre[..., None, :] + rings.reshape(*rings.shape[:-3], -1, 2)
    return rings[..., 0], rings[..., 1]


def theta_label(j: int, scaled: bool) -> str:
    return say("{theta} (standardised)", theta=theta_name(j)) if scaled else theta_name(j)


def slice_note(width: int, pair: Sequence[int]) -> str:
    others = [j for j in range(width) if j not in pair]
    if len(others) == 1:
        return say("{theta} is held at its best value.", theta=theta_name(others[0]))
    return say("The other θⱼ are held at their best values.") if others else ""


def weights_pair(width: int) -> tuple[int, int]:
    """The first two weights, or the bias and the only one."""
    return (1, 2) if width > 2 else (0, 1)


def floor_line(centre: Array, curvature: Array, x: Axis, y: Axis) -> list[Mark]:
    """The line of equal minima, if the cost is a trough."""
    (a, b), (_, c) = curvature
    if a * c - b * b > 1e-13 * a * c or a + c == 0:
        return []
    along = np.linalg.eigh(curvature)[1][:, 0]
    reach = 1 / np.abs(along / [np.ptp(x.range), np.ptp(y.range)]).max()
    ends, name = centre + np.outer([-reach, reach], along), say("all minima")
    return [Line(ends[:, 0], ends[:, 1], color="best", dash="dash", width=2, label=name)]
