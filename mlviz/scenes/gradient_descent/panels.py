"""The pictures of a descent: the line on the data, and the path on the cost."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.edits import snap
from mlviz.learn.features import with_bias
from mlviz.learn.run import Array, Run
from mlviz.player.marks import Each, Field, Line, Mark, Points, Segments, Surface
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.charts import trail
from mlviz.scenes.gradient_descent.descent import Landscape
from mlviz.scenes.plane import Plane

MOST_RESIDUALS = 120


def fit_panel(data: Dataset, land: Landscape, thetas: Array) -> Panel:
    """The line at each frame's θ, with a residual from each training point to its prediction."""
    plane = Plane(data)
    ends = with_bias(land.scaler(plane.sweep(2)))
    rows = plane.drawn[~data.held[plane.drawn]]
    note = f"Residuals of {MOST_RESIDUALS} points." if len(rows) > MOST_RESIDUALS else ""
    rows = rows[:MOST_RESIDUALS]
    x, y = plane.places[rows].T
    predicted = thetas @ with_bias(land.scaler(data.X[rows])).T
    under = [
        Line(plane.x.range, ends @ land.optimum, color="best", dash="dash", width=2, label="best"),
        Segments(x, y, x, Each(predicted), color="alert", opacity=0.55, label="residual"),
    ]
    line = Line(
        plane.x.range, Each(thetas @ ends.T), color="model", width=3.5, label="h(x)", pinnable=True
    )
    return plane.panel("Data", under, [line], note)


class CostMap:
    """J over θ₀ and θ₁, round the optimum. Any other θⱼ is held at its optimum."""

    def __init__(self, land: Landscape, scaled: bool, aspect: float = 1.0) -> None:
        self.land, self.centre = land, land.optimum[:2]
        self.curvature = land.bowl.hessian[:2, :2]
        # The window holds θ = 0 and the optimum, and stays put while the start moves inside it.
        middle, reach = 0.75 * self.centre, np.abs(self.centre)
        bend = np.where(np.diag(self.curvature) > 0, np.diag(self.curvature), 1)
        reach = np.maximum(reach, 0.4 * np.sqrt(2 * land.bowl(0 * land.optimum)[0] / bend))
        reach = np.where(reach > 0, reach, 1)
        self.equal = bool(0.2 < reach[0] / reach[1] < 5)
        if self.equal:
            reach = max(reach[0] / aspect, reach[1]) * np.array([aspect, 1])
        outside = (np.abs(land.start[:2] - middle) / reach).max()
        reach *= 1.1 * outside if outside > 1.01 else 1
        units = " (scaled)" if scaled else ""
        self.x, self.y = (
            Axis(name + units, (float(mid - half), float(mid + half)))
            for name, mid, half in zip(("θ₀", "θ₁"), middle, reach, strict=True)
        )
        others = len(land.optimum) - 2
        self.note = f"Path projected; J sliced at the best of {others} more θⱼ." if others else ""

    def costs(self, theta0: Array, theta1: Array) -> Array:
        """J on the slice, which is exactly quadratic."""
        away = np.stack([theta0, theta1], axis=-1) - self.centre
        return np.asarray(self.land.least + ((away @ self.curvature) * away).sum(axis=-1) / 2)

    def grid(self, resolution: int) -> Array:
        return self.costs(
            *np.meshgrid(*(np.linspace(*a.range, resolution) for a in (self.x, self.y)))
        )

    def contours(self, highest: float) -> tuple[Array, Array]:
        """Exact ellipses, so that a valley thinner than any grid is still drawn truly."""
        curvature, directions = np.linalg.eigh(self.curvature)
        curvature = np.maximum(curvature, 1e-14 * curvature[1])
        angle = np.append(np.linspace(0, 2 * np.pi, 121), np.nan)
        unit = (np.c_[np.cos(angle), np.sin(angle)] / np.sqrt(curvature)) @ directions.T
        radii = np.sqrt(2 * (highest - self.land.least)) * np.linspace(0, 1, 13)[1:] ** 1.7
        x, y = (self.centre + radii[:, None, None] * unit).reshape(-1, 2).T
        return x, y

    def panel(self, title: str, paths: Sequence[Mark], legend: bool = True) -> Panel:
        costs = self.grid(48)
        shade = -np.sqrt(np.maximum(costs - self.land.least, 0))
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
            Line(*self.contours(costs.max()), color="muted", opacity=0.55, width=1, hover=None),
            *paths,
            self.star(label="optimum" if legend else ""),
            Points(*self.land.start[:2], hollow=True, size=13, handles=True, hover="start"),
        ]
        action = Action("Drag to set the start." if legend else "", self._start_at)
        return Panel(title, marks, self.x, self.y, equal=self.equal, note=self.note, action=action)

    def surface_panel(self, run: Run, shown: Array) -> Panel:
        costs = self.grid(25)
        kept, upto = trail(shown, np.arange(run.steps + 1))
        theta0, theta1 = run.thetas[kept, :2].T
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
        theta[:2] = snap(x, np.ptp(self.x.range)), snap(y, np.ptp(self.y.range))
        return {"start": [float(f"{v:.8g}") for v in self.land.scaler.to_own_units(theta)]}


def path_style(label: str) -> dict[str, Any]:
    return {"color": "model", "dots": True, "label": label, "pinnable": True}


def path_mark(run: Run, shown: Array, **style: Any) -> Line:
    kept, upto = trail(shown, np.arange(run.steps + 1))
    return Line(run.thetas[kept, 0], run.thetas[kept, 1], upto=upto, **path_style("") | style)
