"""A series of SVMs on the data: the boundary, the margin and the support vectors."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Mark, Numbers, Points, Segments, Text
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing import along
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.drawing.plane import MOST_DRAWN, Plane
from mlviz.scenes.svm.series import Series
from mlviz.words import say, sentences
from mlviz.words.numbers import num

ON_MARGIN = 1e-4  # how near to 1 a point's y·f(x) must be
REACH = 6.0  # of the view along w, so that the margin stays wide enough to see
FINEST = 128  # grid lines each way


class Picture:
    """Arrays are (frames, drawn rows)."""

    def __init__(
        self, series: Series, axes: str, aspect: float = 1.3, resolution: int = 56
    ) -> None:
        self.series, self.data = series, series.data
        self.straight = series.model.kernel == "linear"
        self.along = along.wanted(axes, self.data)
        self.plane = margin_plane(self.data, 21 if self.straight else resolution, aspect)
        self.support = np.flatnonzero(~self.data.held)[series.fit.learned.last.support]
        if self.data.m > MOST_DRAWN and len(self.support) <= 0.85 * MOST_DRAWN:
            self.plane.drawn = _sample_with(self.plane, self.support)
        self.rows = self.plane.drawn
        self.trained = ~self.data.held[self.rows]
        self.y = 2.0 * self.data.y[self.rows] - 1
        self.scores = series.scores(self.data.X[self.rows])
        self.margins = self.y * self.scores
        self.alphas = series.alphas(self.rows)
        self.inside = self.trained & (self.margins < 1 - ON_MARGIN)
        self.size = 9.5 if len(self.rows) <= 250 else 6

    @cached_property
    def accuracies(self) -> dict[str, Array]:
        """The share right at each frame, of the training rows and of any held out."""
        series, data = self.series, self.data
        right = {"training": 1 - series.each("errors") / series.fit.train.m}
        if data.held.any():
            whole, held = len(self.rows) == data.m, data.heldout
            scores = self.scores[:, data.held] if whole else series.scores(held.X)
            right["heldout"] = ((scores >= 0) == held.y).mean(axis=1)
        return right

    @cached_property
    def grid(self) -> Array:
        return self.series.on_grid(self.plane).clip(-1e30, 1e30).astype(np.float32)

    @cached_property
    def boundary(self) -> Line:
        """Traced on a finer grid in the frames whose σ is too narrow for this one."""
        plane, series = self.plane, self.series
        grids = list(plane.square(self.grid))
        if plane.two_features:
            for frame in np.flatnonzero(self.narrower_than(1 / plane.resolution)).tolist():
                grids[frame] = series.gaussian_grid(plane, frame, FINEST)
        x, y = zip(*(level_lines(g, plane.x.range, plane.y.range, 0) for g in grids), strict=True)
        return Line(Each(x), Each(y), width=3, hover=None, pinnable=True)

    def narrower_than(self, share: float) -> Array:
        """For each frame, whether it has Gaussian bumps narrower than this share of the window."""
        series = self.series
        window = np.ptp(self.plane.x.range) / series.fit.learned.scaler.deviation[0]
        narrow = series.setting("sigma") < share * window
        return np.asarray(narrow & (series.model.kernel == "gaussian"))

    def panel(self, over: Sequence[Mark] = (), sizes: Array | None = None, note: str = "") -> Panel:
        """`over` is in the units of the features, and is left out of the view along w."""
        if self.along:
            return self._along_w()
        plane, (slack, ruler) = self.plane, self._measures()
        under = [
            plane.field(self.grid, low=-2.5, high=2.5, opacity=0.34, hover=None),
            plane.boundary(self.grid, -1, 1, width=1.5, dash="dash", pinnable=False),
            self.boundary,
            *slack,
        ]
        fine = self.narrower_than(0.5 / FINEST)[self.series.rest]
        note = sentences(
            note,
            self._remarks(),
            say("σ is finer than the grid, so some islands are not drawn.") if fine else "",
        )
        rings = self._rings(plane.places[self.rows, 0], plane.places[self.rows, 1], sizes)
        size = self.size if sizes is None else Each(sizes)
        return plane.panel("", under, [rings, *ruler, *over], note, size=size)

    def _along_w(self) -> Panel:
        seen = along.Along(
            self.data, self.series.scores, "f(x)", self.series.rest, plane=self.plane
        )
        left, right = seen.x.range
        seen.x = Axis("f(x)", (max(left, -REACH), min(right, REACH)))
        far = say("Rows with a score beyond ±{most:g} are set on the edge.", most=REACH)
        note = sentences(far * (max(-left, right) > REACH), self._remarks())
        low, high = seen.y.range
        edges = Segments([-1, 1], low, [-1, 1], high, dash="dash", hover=None)
        x, y = seen.places(self.data.X[self.rows])
        return seen.panel("", [edges], [self._rings(Each(x), y, None)], note)

    def _remarks(self) -> str:
        missing = not np.isin(self.support, self.rows).all()
        return sentences(
            say("Widths and σ are in standardised units.") * self.series.model.scale,
            say("Not every support vector is drawn.") * missing,
        )

    def _rings(self, x: Numbers, y: Numbers, sizes: Array | None) -> Points:
        across = (self.size if sizes is None else sizes) + (10 if len(self.rows) <= 250 else 6)
        return Points(
            x,
            y,
            size=Each((across * (self.alphas > 0)).astype(np.uint8)),
            hollow=True,
            color=("best", "alert"),
            group=Each(self.inside.astype(np.uint8)),
            label=(say("support vector on the edge"), say("support vector inside")),
            hover=None,
        )

    def _measures(self) -> tuple[list[Mark], list[Mark]]:
        """Where the plane is all of feature space: each slack, and the width, as lengths."""
        if not (self.straight and self.data.n == 2):
            return [], []
        series = self.series
        w, deviation = series.weights()[:, 1:], series.fit.learned.scaler.deviation
        unit = w / (w**2).sum(axis=1, keepdims=True) * deviation  # raises f by 1
        unit[~(abs(unit[:, 0]) + abs(unit[:, 1]) < 1e3 * np.ptp(self.plane.x.range))] = np.nan
        places = self.plane.places[self.rows]
        slack = np.where(self.inside, 1 - self.margins, np.nan)
        ends = places + (slack * self.y)[..., None] * unit[:, None]
        strokes = Segments(
            places[:, 0],
            places[:, 1],
            Each(ends[..., 0]),
            Each(ends[..., 1]),
            color="alert",
            opacity=0.6,
            label=say("slack"),
            hover=None,
        )
        return [strokes], self._ruler(unit) if self.plane.equal and not series.model.scale else []

    def _ruler(self, unit: Array) -> list[Mark]:
        """Arrows across the margin, a little way along the boundary from the window's middle."""
        middle = np.mean([self.plane.x.range, self.plane.y.range], axis=1)
        aside = unit[:, ::-1] * [-1, 1] / np.linalg.norm(unit, axis=1, keepdims=True)
        aside *= np.where(aside[:, 1:] < 0, -0.38, 0.38) * np.ptp(self.plane.y.range)
        x, y = (middle - self.series.scores(middle[None]) * unit + aside).T
        dx, dy = unit.T[:, :, None] * [-1, 1]
        tips = Each(x[:, None] + dx), Each(y[:, None] + dy)
        in_sight = middle[1] + np.array([-0.46, 0.46]) * np.ptp(self.plane.y.range)
        words = [say("margin {width}", width=num(width, 3)) for width in self.series.each("width")]
        return [
            Segments(Each(x), Each(y), *tips, arrow=True, width=2, hover=None),
            Text(
                Each(x + abs(unit[:, 0])),
                Each(np.clip(y + unit[:, 1] * np.sign(unit[:, 0]), *in_sight)),
                Each(words),
                align="left",
                dx=0.5,
                size=1.15,
                bold=True,
            ),
        ]


def margin_plane(data: Dataset, resolution: int, aspect: float) -> Plane:
    """Margins are distances, so units are equal unless that would flatten the data."""
    across, up = np.ptp(data.extent[:2], axis=1)
    return Plane(data, resolution, equal=bool(up / 3 <= across <= 5 * up), aspect=aspect)


def _sample_with(plane: Plane, rows: Array) -> Array:
    """The plane's sample, thinned to make room for these rows. Hand-placed ones stay."""
    kept = np.union1d(rows, plane.drawn[plane.data.rows[plane.drawn] < 0])
    others = np.setdiff1d(plane.drawn, kept)
    spread = np.linspace(0, len(others), max(MOST_DRAWN - len(kept), 0), endpoint=False)
    return np.union1d(kept, others[spread.astype(int)])
