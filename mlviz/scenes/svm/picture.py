"""The pictures of a series of SVMs: the margin on the data, the dual weights and the surface."""

from functools import cached_property

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.learn.svm import hinge
from mlviz.player.marks import (
    CLASS_COLORS,
    CLASS_SHAPES,
    Each,
    Line,
    Mark,
    Points,
    Segments,
    Surface,
    Text,
)
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.svm.series import Series
from mlviz.words.numbers import num

ON_MARGIN = 1e-4  # how near to 1 a point's y·f(x) must be
FINEST = 128  # grid lines each way
MARGINS = (-2.0, 4.0)  # the values of y·f(x) that a chart shows


class Picture:
    """Arrays are (frames, drawn rows)."""

    def __init__(self, series: Series, aspect: float = 1.3, resolution: int = 56) -> None:
        self.series, self.data = series, series.data
        self.straight = series.s.kernel == "linear"
        self.plane = margin_plane(self.data, 21 if self.straight else resolution, aspect)
        self.rows = self.plane.drawn
        self.trained = ~self.data.held[self.rows]
        self.y = 2.0 * self.data.y[self.rows] - 1
        self.scores = series.scores(self.data.X[self.rows])
        self.margins = self.y * self.scores
        self.alphas = series.alphas(self.rows)

    @cached_property
    def grid(self) -> Array:
        return self.series.on_grid(self.plane).clip(-1e30, 1e30).astype(np.float32)

    @cached_property
    def sizes(self) -> Array:
        """Larger with α, up to each frame's heaviest."""
        share = self.alphas / np.maximum(self.alphas.max(axis=1, keepdims=True), 1e-300)
        least, growth = (8, 5) if len(self.rows) <= 250 else (5, 4)
        return np.asarray(least + np.ceil(growth * np.sqrt(share)), dtype=np.uint8)

    @cached_property
    def boundary(self) -> Line:
        """Traced on a finer grid in the frames whose σ is too narrow for this one."""
        plane, series = self.plane, self.series
        grids = list(plane.square(self.grid))
        if series.s.kernel == "gaussian" and plane.two_features:
            narrow = series.setting("σ") < self.reach / plane.resolution
            for frame in np.flatnonzero(narrow).tolist():
                grids[frame] = series.gaussian_grid(plane, frame, FINEST)
        x, y = zip(*(level_lines(g, plane.x.range, plane.y.range, 0) for g in grids), strict=True)
        return Line(Each(x), Each(y), width=3, hover=None, pinnable=True)

    @property
    def reach(self) -> float:
        """The window's width in the units of σ."""
        return float(np.ptp(self.plane.x.range) / self.series.machine.scaler.deviation[0])

    def panel(self, over: tuple[Mark, ...] = ()) -> Panel:
        plane, (slack, ruler) = self.plane, self._measures()
        marks = [
            plane.field(self.grid, low=-2.5, high=2.5, opacity=0.34, hover=None),
            plane.boundary(self.grid, -1, 1, width=1.5, dash="dash", pinnable=False),
            self.boundary,
            *slack,
            *plane.points(size=Each(self.sizes)),
            self._rings(),
            *ruler,
            *over,
        ]
        return Panel(
            "",
            marks,
            plane.x,
            plane.y,
            equal=plane.equal,
            note=" ".join(filter(None, [*self._remarks(), plane.note])),
            editable=self.data.drawable,
        )

    def _remarks(self) -> list[str]:
        s = self.series.s
        return [
            "No ring: outside the margin. Size shows α.",
            "Widths and σ are in standardised units." * s.scale,
            "σ is finer than the grid, so some islands are not drawn."
            * bool(s.kernel == "gaussian" and s.sigma < self.reach / FINEST / 2),
        ]

    def _rings(self) -> Points:
        inside = self.margins < 1 - ON_MARGIN
        ringed = self.trained & (self.margins <= 1 + ON_MARGIN)
        return Points(
            *self.plane.places[self.rows].T,
            size=Each((self.sizes + (9 if len(self.rows) <= 250 else 5)) * ringed),
            hollow=True,
            color=("best", "alert"),
            group=Each(inside.astype(np.uint8)),
            label=("on the margin", "inside it"),
            hover=None,
        )

    def _measures(self) -> tuple[list[Mark], list[Mark]]:
        """Where the plane is all of feature space: each slack, and the width, as lengths."""
        if not (self.straight and self.data.n == 2):
            return [], []
        series, machine = self.series, self.series.machine
        w = np.array([machine.w(solution) for solution in series.solutions])
        unit = w / (w**2).sum(axis=1, keepdims=True) * machine.scaler.deviation  # raises f by 1
        unit[~(abs(unit[:, 0]) + abs(unit[:, 1]) < 1e3 * np.ptp(self.plane.x.range))] = np.nan
        places = self.plane.places[self.rows]
        slack = np.where(self.trained & (self.margins < 1 - ON_MARGIN), 1 - self.margins, np.nan)
        ends = places + (slack * self.y)[..., None] * unit[:, None]
        marks: list[Mark] = [
            Segments(
                places[:, 0],
                places[:, 1],
                Each(ends[..., 0]),
                Each(ends[..., 1]),
                color="alert",
                opacity=0.6,
                label="slack",
                hover=None,
            )
        ]
        return marks, self._ruler(unit) if self.plane.equal and not series.s.scale else []

    def _ruler(self, unit: Array) -> list[Mark]:
        """Arrows across the margin, a little way along the boundary from the window's middle."""
        middle = np.mean([self.plane.x.range, self.plane.y.range], axis=1)
        along = unit[:, ::-1] * [-1, 1] / np.linalg.norm(unit, axis=1, keepdims=True)
        along *= np.where(along[:, 1:] < 0, -0.38, 0.38) * np.ptp(self.plane.y.range)
        x, y = (middle - self.series.scores(middle[None]) * unit + along).T
        dx, dy = unit.T[:, :, None] * [-1, 1]
        tips = Each(x[:, None] + dx), Each(y[:, None] + dy)
        words = [f"width {num(width, 3)}" for width in self.series.each("width")]
        return [
            Segments(Each(x), Each(y), *tips, arrow=True, width=2, hover=None),
            Text(
                Each(x + abs(unit[:, 0])),
                Each(y + unit[:, 1] * np.sign(unit[:, 0])),
                Each(words),
                align="left",
                dx=0.5,
                bold=True,
            ),
        ]

    def by_margin(self, heights: Array, label: str) -> Points:
        """The training points at their y·f(x); those beyond the chart are set on its edge."""
        return Points(
            Each(_coarse(self.margins[:, self.trained].clip(*MARGINS))),
            Each(_coarse(heights[:, self.trained])),
            color=CLASS_COLORS,
            shape=CLASS_SHAPES,
            group=self.data.y[self.rows][self.trained],
            hover=label,
        )

    def weights_panel(self) -> Panel:
        """At the optimum every point is on one step: α = C inside the margin and 0 outside."""
        shares = self.alphas / self.series.setting("C")[:, None]
        top = float(min(1, 1.3 * shares[self.series.timeline.rest or -1].max()) or 1)
        step = Line([MARGINS[0], 1, 1, MARGINS[1]], [1, 1, 0, 0], color="best", label="optimum")
        marks = [step, self.by_margin(shares.clip(0, top), "α/C")]
        y = Axis("α/C", (-0.12 * top, 1.12 * top))
        return Panel("Dual weights", marks, margin_axis(), y)

    def hinge_panel(self) -> Panel:
        z = np.linspace(*MARGINS, 61)
        marks = [
            Line(z, np.logaddexp(0, -z), color="muted", dash="dash", label="logistic"),
            Line(z, hinge(z), color="alert", width=3, label="hinge"),
            self.by_margin(hinge(self.margins.clip(*MARGINS)), "slack"),
            Text([-1, 0.5, 2.5], 3.05, ["wrong side", "inside", "outside: free"], color="muted"),
        ]
        guides = Segments([0, 1], -1, [0, 1], 4, color="faint", hover=None)
        return Panel("Cost of a point", [guides, *marks], margin_axis(), Axis("loss", (-0.2, 3.3)))

    def surface_panel(self) -> Panel:
        plane = self.plane
        top = float(np.clip(1.15 * abs(self.grid[-1]).max(), 1.5, 6))
        stride = (plane.resolution - 1) // 20
        heights = _coarse(plane.square(self.grid)[:, ::stride, ::stride].clip(-9 * top, 9 * top))
        points = Points(
            plane.places[self.rows, 0],
            plane.places[self.rows, 1],
            Each(_coarse(self.scores)),
            color=CLASS_COLORS,
            shape=CLASS_SHAPES,
            group=self.data.y[self.rows],
            hollow=~self.trained,
            size=Each(self.sizes),
        )
        ranges = plane.x.range, plane.y.range
        marks = [
            Surface(Each(heights), *ranges, scale="signed", low=-2, high=2, opacity=0.85),
            points,
            Line(self.boundary.x, self.boundary.y, 0, width=3, label="f(x) = 0", hover=None),
        ]
        z = Axis("f(x)", (-top, top))
        return Panel("Decision surface", marks, plane.x, plane.y, z, camera=(-28, 30))


def margin_plane(data: Dataset, resolution: int, aspect: float) -> Plane:
    """Margins are distances, so units are equal unless that would flatten the data."""
    across, up = np.ptp(data.extent[:2], axis=1)
    return Plane(data, resolution, equal=bool(up / 3 <= across <= 5 * up), aspect=aspect)


def margin_axis() -> Axis:
    ticks = [(-2.0, "≤ −2"), (-1.0, "−1"), *((float(k), str(k)) for k in range(4)), (4.0, "≥ 4")]
    return Axis("y·f(x)", (MARGINS[0] - 0.25, MARGINS[1] + 0.25), ticks=ticks)


def _coarse(values: Array) -> Array:
    """About three digits: finer than a pixel, and half the bytes."""
    return values.clip(-6e4, 6e4).astype(np.float16).astype(np.float32)
