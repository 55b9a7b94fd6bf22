"""The contour plot of a squared error over two of its θⱼ, and paths on it."""

from collections.abc import Sequence
from dataclasses import replace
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

CONTOURS = np.linspace(0, 1, 13)[1:] ** 3.4  # as shares of the highest rise on the map


class CostMap:
    """J over a `pair` of θⱼ, round the optimum. Any other θⱼ is held at its optimum.

    The axes have equal units if that leaves room for both, or if `equal` insists. The window holds
    θ = 0 and the optimum, and with `zigzag` the longest stable step from 0. It depends on no α,
    and stays put while the start moves inside it.
    """

    def __init__(
        self,
        landscape: Landscape,
        scaled: bool,
        aspect: float = 1.0,
        pair: tuple[int, int] = (0, 1),
        equal: bool = False,
        zigzag: bool = False,
    ) -> None:
        self.landscape = landscape
        self.pair = list(pair)
        self.centre = landscape.optimum[self.pair]
        self.start = landscape.start[self.pair]
        self.curvature = landscape.cost.curvature(pair)
        self.note = slice_note(len(landscape.optimum), pair)

        self.middle, self.reach = self._window(zigzag)
        self.equal = equal or bool(0.2 < self.reach[0] / self.reach[1] < 5)
        if self.equal:
            self.reach = max(self.reach[0] / aspect, self.reach[1]) * np.array([aspect, 1])
        start_is_at = (np.abs(self.start - self.middle) / self.reach).max()
        if start_is_at > 1.01:  # times the way to the edge
            self.reach *= 1.1 * start_is_at
        self.x, self.y = theta_axes(pair, scaled, self.middle, self.reach)

    def _window(self, zigzag: bool) -> tuple[Array, Array]:
        """Return the middle and the half-widths of a map that holds what must be in sight."""
        cost = self.landscape.cost
        cost_at_0, gradient_at_0 = cost(np.zeros_like(self.landscape.optimum))
        if 0 not in self.pair:
            cost_at_0 = float(self.costs(*np.zeros(2)))
        in_sight = [np.zeros(2), self.centre]
        if zigzag:
            in_sight.append(-cost.stable_rate * gradient_at_0[self.pair])
        middle = (np.min(in_sight, axis=0) + np.max(in_sight, axis=0)) / 2
        curvatures = np.diag(self.curvature)
        bowl_widths = np.sqrt(2 * cost_at_0 / np.where(curvatures > 0, curvatures, 1))
        reach = np.maximum(0.8 * np.ptp(in_sight, axis=0), 0.3 * bowl_widths)
        return middle, np.where(reach > 0, reach, 1.0)

    def costs(self, x: Array, y: Array) -> Array:
        """Return J at places on the map. It is exactly quadratic."""
        offsets = np.stack([x, y], axis=-1) - self.centre
        return np.asarray(self.landscape.least + rises(offsets, self.curvature))

    def last_seen(self, run: Run) -> int:
        """Return the step at which a path ends: one that diverges ends where it leaves the map."""
        if run.stop != "diverged":
            return run.steps
        offsets = np.abs(run.thetas[:, self.pair] - self.middle)
        outside = np.flatnonzero((offsets > 1.01 * self.reach).any(axis=1))
        return int(outside[0]) if outside.size else run.steps

    def path(self, run: Run, steps: Array, **style: Any) -> Line:
        """Draw a run's path, as far as each frame's step."""
        kept, upto = trail(steps, np.arange(self.last_seen(run) + 1))
        x, y = run.thetas[kept][:, self.pair].T
        return replace(Line(x, y, upto=upto, color="model", dots=True, pinnable=True), **style)

    def panel(self, title: str, over: Sequence[Mark], drag: bool = True, best: str = "") -> Panel:
        """Draw the contour plot. `best` is another name for its minimum."""
        heights = np.maximum(self._grid(48) - self.landscape.least, 0)
        depth = -np.sqrt(heights)
        shade = Field(depth, self.x.range, self.y.range, scale="heat", low=depth.min(), high=0)
        contours = ellipses(self.centre, self.curvature, heights.max() * CONTOURS)
        marks = [
            replace(shade, color="model", opacity=0.17, hover=None),
            Line(*contours, color="muted", opacity=0.55, width=1, hover=None),
            *over,
            self._star(best),
            Points(*self.start, hollow=True, size=13, handles=drag, hover=say("start")),
        ]
        action = Action(say("Drag to set the start."), self._start_at) if drag else None
        return Panel(title, marks, self.x, self.y, equal=self.equal, note=self.note, action=action)

    def surface_panel(self, run: Run, steps: Array) -> Panel:
        """Draw J as a surface, with the path on it and the path's shadow below."""
        costs = self._grid(25)
        path = self.path(run, steps)
        heights = self.costs(np.asarray(path.x), np.asarray(path.y))
        # Cut the far corners off, or they flatten the part that the path is on.
        top = float(min(costs.max(), max(np.quantile(costs, 0.8), 1.1 * heights[0]))) or 1.0
        marks = [
            Surface(costs, self.x.range, self.y.range, color="class0", high=top, opacity=0.8),
            Line(path.x, path.y, 0 * heights, upto=path.upto, color="muted", width=1.2, hover=None),
            replace(path, z=heights, label=say("path")),
            replace(self._star(), z=self.landscape.least),
        ]
        z = Axis("J", (0, top))
        title = say("Cost function J(θ)")
        return Panel(title, marks, self.x, self.y, z, note=self.note, camera=(-62, 24))

    def _grid(self, resolution: int) -> Array:
        x = np.linspace(*self.x.range, resolution)
        y = np.linspace(*self.y.range, resolution)
        return self.costs(*np.meshgrid(x, y))

    def _star(self, name: str = "") -> Points:
        x, y = self.centre
        return minimum_star(x, y, name or say("minimum"))

    def _start_at(self, x: float, y: float, handle: int) -> Changes:
        x, y = np.clip([x, y], self.middle - self.reach, self.middle + self.reach).tolist()
        theta = self.landscape.start.copy()
        theta[self.pair] = snap(x, np.ptp(self.x.range)), snap(y, np.ptp(self.y.range))
        own = self.landscape.scaler.to_own_units(theta)
        return {"start": [float(f"{value:.8g}") for value in own]}


def minimum_star(x: float | Each, y: float | Each, label: str) -> Points:
    """Mark the minimum, which a question hides."""
    return Points(x, y, color="best", shape="star", size=14, label=label, hover=label, spoiler=True)


def rises(offsets: Array, curvature: Array) -> Array:
    """Return ½dᵀHd, which is how far a quadratic is above its minimum, for each offset d."""
    return np.asarray(((offsets @ curvature) * offsets).sum(axis=-1) / 2)


def ellipses(centre: Array, curvature: Array, rise: Array, arcs: int = 120) -> tuple[Array, Array]:
    """Trace where J is above its minimum by each `rise`, exactly, so that no valley is too thin.

    Any leading axes, such as frames, are kept.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(curvature)
    eigenvalues = np.maximum(eigenvalues, 1e-14 * eigenvalues[..., 1:])
    angles = np.append(np.linspace(0, 2 * np.pi, arcs + 1), np.nan)  # NaN parts the ellipses
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    ellipse = circle / np.sqrt(eigenvalues[..., None, :]) @ eigenvectors.mT
    offsets = np.sqrt(2 * rise)[..., None, None] * ellipse[..., None, :, :]
    places = centre[..., None, :] + offsets.reshape(*offsets.shape[:-3], -1, 2)
    return places[..., 0], places[..., 1]


def theta_label(j: int, scaled: bool) -> str:
    """Name the axis of θⱼ, and say if it is for standardised features."""
    return say("{theta} (standardised)", theta=theta_name(j)) if scaled else theta_name(j)


def theta_axes(pair: Sequence[int], scaled: bool, middle: Array, reach: Array) -> tuple[Axis, Axis]:
    """Make the axes of a map of two θⱼ, from its middle and its half-widths."""
    left, bottom = (middle - reach).tolist()
    right, top = (middle + reach).tolist()
    x = Axis(theta_label(pair[0], scaled), (left, right))
    y = Axis(theta_label(pair[1], scaled), (bottom, top))
    return x, y


def slice_note(width: int, pair: Sequence[int]) -> str:
    """Say what becomes of the θⱼ that are not on the map."""
    others = [j for j in range(width) if j not in pair]
    if not others:
        return ""
    if len(others) == 1:
        return say("{theta} is held at its best value.", theta=theta_name(others[0]))
    return say("The other θⱼ are held at their best values.")


def weights_pair(width: int) -> tuple[int, int]:
    """Choose the first two weights, or the bias and the only weight."""
    return (1, 2) if width > 2 else (0, 1)


def floor_line(centre: Array, curvature: Array, x: Axis, y: Axis) -> list[Mark]:
    """Draw the line of equal minima, if the cost is a trough."""
    (a, b), (_, c) = curvature
    if a * c - b * b > 1e-13 * a * c or a + c == 0:
        return []
    along = np.linalg.eigh(curvature).eigenvectors[:, 0]
    reach = 1 / np.abs(along / [np.ptp(x.range), np.ptp(y.range)]).max()
    ends = centre + np.outer([-reach, reach], along)
    line = Line(ends[:, 0], ends[:, 1], color="best", dash="dash", width=2, spoiler=True)
    return [replace(line, label=say("all minima"))]
