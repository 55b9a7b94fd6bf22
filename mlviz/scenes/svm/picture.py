"""SVMs on the data: the decision boundary, the margin and the support vectors."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.models.svm import SVM
from mlviz.player.marks import Color, Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.contours import level_lines
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import MOST_DRAWN, Plane
from mlviz.scenes.svm.series import solutions_of
from mlviz.words import later, say, sentences
from mlviz.words.numbers import num

ON_MARGIN = 1e-4  # how near to 1 an example's y·f(x) must be
REACH = 6.0  # of the projection, so that the margin stays wide enough to see
FINEST = 128  # grid lines each way

ON, INSIDE, OUTSIDE = range(3)  # where an example with α > 0 stands, in relation to the margin
ROLE_COLORS: tuple[Color, ...] = ("best", "alert", "muted")
ROLE_NAMES = (
    later("support vector on the margin"),
    later("inside the margin"),
    later("α > 0, but outside"),
)


class MarginPicture:
    """The data panel of an SVM. Its arrays are (frames, drawn examples)."""

    def __init__(
        self, frames: Frames, axes: str, aspect: float = 1.3, resolution: int = 56
    ) -> None:
        data = frames.data
        self.frames = frames
        self.model: SVM = frames.fit.learned.model
        self.is_linear = self.model.kernel == "linear"
        self.plane = margin_plane(data, 21 if self.is_linear else resolution, aspect)
        self.support = np.flatnonzero(~data.held)[frames.fit.learned.last.support]
        if data.m > MOST_DRAWN and len(self.support) <= 0.85 * MOST_DRAWN:
            self.plane.drawn = _sample_with(self.plane, self.support)
        self.picture = DataPicture(frames, axes, plane=self.plane, score_name="f(x)", reach=REACH)
        self.drawn = self.plane.drawn
        self.is_trained_on = ~data.held[self.drawn]
        self.y = 2.0 * data.y[self.drawn] - 1
        self.margins = self.y * self.picture.drawn_scores
        self.point_size = 9.5 if len(self.drawn) <= 250 else 6

    @cached_property
    def alphas(self) -> Array:
        """The dual weights. Validation examples have none."""
        frames = self.frames
        alphas = np.zeros((len(frames), frames.data.m))
        for row, fit, record in zip(alphas, frames.fits, frames.records, strict=True):
            row[~frames.data.held] = fit.learned.dual_weights(record)
        return alphas[:, self.drawn]

    @cached_property
    def boundary(self) -> Line:
        """The decision boundary, traced on a finer grid in the frames whose σ is narrow."""
        plane = self.plane
        grids = list(plane.square(self.picture.grid_scores))
        if plane.two_features:
            x = np.linspace(*plane.x.range, FINEST)
            y = np.linspace(*plane.y.range, FINEST)
            for k in np.flatnonzero(self.narrower_than(1 / plane.resolution)).tolist():
                finer = self.frames.take([k]).grid_scores(x, y, plane.grid[0])
                grids[k] = finer.reshape(FINEST, FINEST)
        lines = [level_lines(grid, plane.x.range, plane.y.range, 0) for grid in grids]
        xs, ys = zip(*lines, strict=True)
        return Line(Each(xs), Each(ys), width=3, hover=None, pinnable=True)

    def narrower_than(self, share: float) -> Array:
        """Say for each frame whether its Gaussians are narrower than this share of the window."""
        window = np.ptp(self.plane.x.range) / self.frames.fit.learned.scaler.deviation[0]
        sigmas = np.array([fit.learned.model.sigma for fit in self.frames.fits])
        return np.asarray((sigmas < share * window) & (self.model.kernel == "gaussian"))

    def panel(self, over: Sequence[Mark] = (), sizes: Array | None = None, note: str = "") -> Panel:
        """Draw the panel. `over` is in the units of the features, so a projection leaves it out."""
        picture = self.picture
        note = sentences(note, *self._remarks())
        rings = self._rings(sizes)
        size = self.point_size if sizes is None else Each(sizes)
        if picture.projection:
            low, high = picture.projection.y.range
            edges = Segments([-1, 1], low, [-1, 1], high, dash="dash", hover=None)
            return picture.panel("", [edges], [rings], note, size=size)
        edges_in_plane = self.plane.boundary(
            picture.grid_scores, -1, 1, width=1.5, dash="dash", pinnable=False
        )
        under: list[Mark] = []
        ruler: list[Mark] = []
        if self.is_linear and self.frames.data.n == 2:  # only then are these lengths in the plane
            under.append(self._slacks())
            if self.plane.equal and not self.model.scale:
                ruler = self._ruler()
        model = [picture.shading(), edges_in_plane, self.boundary]
        return picture.panel("", under, [rings, *ruler, *over], note, model=model, size=size)

    def _remarks(self) -> list[str]:
        remarks = []
        if self.model.scale:
            remarks.append(say("Widths and σ are in standardised units."))
        if not np.isin(self.support, self.drawn).all():
            remarks.append(say("Not every support vector is drawn."))
        if not self.picture.projection and self.narrower_than(0.5 / FINEST)[self.frames.rest]:
            remarks.append(say("σ is finer than the grid, so some islands are not drawn."))
        return remarks

    def _rings(self, sizes: Array | None) -> Points:
        """Ring each example with α > 0. Until the solver converges, some are outside the margin."""
        gap = 10 if len(self.drawn) <= 250 else 6
        diameters = (self.point_size if sizes is None else sizes) + gap
        roles = 3 if shows_unsettled(self.frames) else 2
        return Points(
            *self.picture.places,
            size=Each(np.where(self.alphas > 0, diameters, 0).astype(np.uint8)),
            hollow=True,
            color=ROLE_COLORS,
            group=Each(roles_of(self.margins).astype(np.uint8)),
            label=tuple(say(name) for name in ROLE_NAMES[:roles]),
            hover=None,
        )

    @cached_property
    def _unit_steps(self) -> Array:
        """At each frame, the shortest move in the data's units that raises f by 1."""
        assert self.frames.thetas is not None
        deviation = self.frames.fit.learned.scaler.deviation
        w = self.frames.thetas[:, 1:] * deviation  # in the solver's units
        steps = w / (w**2).sum(axis=1, keepdims=True) * deviation
        is_in_reach = np.abs(steps).sum(axis=1) < 1e3 * np.ptp(self.plane.x.range)
        return np.where(is_in_reach[:, None], steps, np.nan)

    def _slacks(self) -> Segments:
        """Join each training example inside the margin to its own edge of the margin."""
        places = self.plane.places[self.drawn]
        has_slack = self.is_trained_on & (roles_of(self.margins) == INSIDE)
        slack = np.where(has_slack, 1 - self.margins, np.nan)
        ends = places + (slack * self.y)[..., None] * self._unit_steps[:, None]
        return Segments(
            places[:, 0],
            places[:, 1],
            Each(ends[..., 0]),
            Each(ends[..., 1]),
            color="alert",
            opacity=0.6,
            label=say("slack"),
            hover=None,
        )

    def _ruler(self) -> list[Mark]:
        """Draw arrows across the margin, a little way along the boundary from the middle."""
        steps = self._unit_steps
        height = np.ptp(self.plane.y.range)
        middle = np.mean([self.plane.x.range, self.plane.y.range], axis=1)
        on_boundary = middle - self.frames.scores(middle[None]) * steps
        along = steps[:, ::-1] * [-1, 1] / np.linalg.norm(steps, axis=1, keepdims=True)
        upwards = np.where(along[:, 1:] < 0, -along, along)
        x, y = (on_boundary + 0.38 * height * upwards).T
        tips_x = x[:, None] + steps[:, :1] * [-1, 1]
        tips_y = y[:, None] + steps[:, 1:] * [-1, 1]
        label_x = x + np.abs(steps[:, 0])
        label_y = y + steps[:, 1] * np.sign(steps[:, 0])
        label_y = np.clip(label_y, middle[1] - 0.46 * height, middle[1] + 0.46 * height)
        widths = [say("margin {width}", width=num(s.width, 3)) for s in solutions_of(self.frames)]
        return [
            Segments(Each(x), Each(y), Each(tips_x), Each(tips_y), arrow=True, width=2, hover=None),
            Text(
                Each(label_x),
                Each(label_y),
                Each(widths),
                align="left",
                dx=0.5,
                size=1.15,
                bold=True,
            ),
        ]


def roles_of(margins: Array) -> Array:
    """Sort values of y·f(x) into ON, INSIDE and OUTSIDE the margin."""
    return np.select([margins < 1 - ON_MARGIN, margins > 1 + ON_MARGIN], [INSIDE, OUTSIDE], ON)


def shows_unsettled(frames: Frames) -> bool:
    """Say whether any frame shows the solver short of the optimum."""
    return frames.is_one_run or any(fit.stop != "converged" for fit in frames.whole.fits)


def margin_plane(data: Dataset, resolution: int, aspect: float) -> Plane:
    """Make a plane with equal units, since margins are distances, unless that flattens the data."""
    across, up = np.ptp(data.extent[:2], axis=1)
    return Plane(data, resolution, equal=bool(up / 3 <= across <= 5 * up), aspect=aspect)


def _sample_with(plane: Plane, examples: Array) -> Array:
    """Thin the plane's sample to make room for these examples. Hand-placed ones stay."""
    hand_placed = plane.drawn[plane.data.rows[plane.drawn] < 0]
    kept = np.union1d(examples, hand_placed)
    others = np.setdiff1d(plane.drawn, kept)
    spread = np.linspace(0, len(others), max(MOST_DRAWN - len(kept), 0), endpoint=False)
    return np.union1d(kept, others[spread.astype(int)])
