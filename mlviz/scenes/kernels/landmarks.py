"""Gaussian bumps on landmarks, adding up to a decision surface."""

from functools import partial

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.learn import kernels
from mlviz.learn.numerics import kernels as fast
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Field, Line, Mark, Points, Segments, Surface, Text
from mlviz.player.scene import Action, Axis, Changes, Notice, Panel, Scene
from mlviz.scenes.drawing.charts import span, value_timeline
from mlviz.scenes.drawing.contours import moving_level_lines
from mlviz.scenes.kernels.settings import MOST_LANDMARKS, Settings
from mlviz.settings.controls import by_ratio
from mlviz.words.numbers import factor, num, subscript

WIDTHS = by_ratio(0.15, 5, (1, 1.2, 1.5, 1.7, 2, 2.5, 3, 4, 5, 6, 7, 8.5))


class Bumps:
    """The score is θ₀ + Σθⱼfⱼ, where fⱼ is the similarity of x to landmark j."""

    def __init__(self, s: Settings) -> None:
        if not s.landmarks or len(s.landmarks) % 3:
            raise InputError("landmarks needs three numbers for each: x₁, x₂ and a weight.")
        if len(s.probe) != 2:
            raise InputError("probe needs two numbers: x₁ and x₂.")
        table = np.reshape(s.landmarks, (-1, 3))
        self.places, self.weights, self.bias = table[:, :2], table[:, 2], s.bias
        self.probe = np.array(s.probe)
        self.sigmas = np.union1d(WIDTHS, [s.sigma])
        self.similarities = np.vstack(
            [kernels.gaussian(self.probe[None], self.places, sigma) for sigma in self.sigmas]
        ).round(12)
        self.scores = s.bias + self.similarities @ self.weights
        half = np.array([4.5, 2.6])
        half *= max(1, (abs(np.vstack([self.places, self.probe])) / half).max())
        self.x, self.y = Axis("x₁", (-half[0], half[0])), Axis("x₂", (-half[1], half[1]))
        self.names = [subscript(j + 1) for j in range(len(table))]

    def sums(self, columns: int, rows: int, which: slice = slice(None)) -> Array:
        """Σθⱼfⱼ over some of the landmarks, on a grid: (frames, rows, columns)."""
        x, y = np.linspace(*self.x.range, columns), np.linspace(*self.y.range, rows)
        on_grid = partial(fast.gaussian_sum_on_grid, x, y, self.places[which])
        return np.array([on_grid(self.weights[which], sigma) for sigma in self.sigmas], np.float32)


def landmarks(s: Settings, _: Dataset) -> Scene:
    bumps = Bumps(s)
    timeline = value_timeline("σ", bumps.sigmas, rest=s.sigma)
    scores = bumps.bias + bumps.sums(80, 48)
    boundary = Line(*moving_level_lines(scores, bumps.x.range, bumps.y.range, 0.0), hover=None)
    count = len(bumps.weights)
    tiles = [_bump_panel(bumps, j) for j in range(count)]
    strip = "".join(str(2 + j) * (60 // count) for j in range(count))
    columns = {f"f{j + 1}": column for j, column in enumerate(bumps.similarities.T)}
    full = f"That is the most landmarks, {MOST_LANDMARKS}. Remove one to place another."
    return Scene(
        [_plane_panel(s, bumps, scores, boundary), _surface_panel(bumps, boundary), *tiles],
        "/".join(["0" * 33 + "1" * 27] * 7 + [strip] * 3),
        timeline,
        [_caption(bumps, frame) for frame in range(len(bumps.sigmas))],
        result={
            "similarities": bumps.similarities[timeline.rest],
            "score": float(bumps.scores[timeline.rest]),
        },
        history={"sigma": bumps.sigmas, **columns, "score": bumps.scores},
        notice=Notice(full, alert=False) if count == MOST_LANDMARKS else None,
    )


def _plane_panel(s: Settings, bumps: Bumps, scores: Array, boundary: Line) -> Panel:
    x, y = bumps.places.T
    reach = float(abs(bumps.weights).max() + abs(bumps.bias)) or 1.0
    kinds = np.r_[bumps.weights > 0, 2]
    marks: list[Mark] = [
        Field(Each(scores), bumps.x.range, bumps.y.range, low=-reach, high=reach, opacity=0.6),
        Line(boundary.x, boundary.y, width=3, label="boundary", hover=None, pinnable=True),
        Segments(
            x, y, *bumps.probe, width=Each(0.6 + 6 * bumps.similarities), color="model", hover=None
        ),
        Points(
            *np.vstack([bumps.places, bumps.probe]).T,
            color=("class0", "class1", "model"),
            shape=("circle", "triangle", "diamond"),
            label=("θ ≤ 0", "θ > 0", "probe"),
            group=kinds,
            size=15,
            handles=True,
        ),
        Text(x, y, [f"ℓ{name}" for name in bumps.names], dy=1.4, size=1.15, bold=True),
    ]
    action = Action("Drag them, or click to place a landmark.", partial(_edit, s), drag=False)
    return Panel("Landmarks", marks, bumps.x, bumps.y, equal=True, action=action)


def _surface_panel(bumps: Bumps, boundary: Line) -> Panel:
    heights = bumps.bias + bumps.sums(31, 19)
    ends = bumps.bias + np.r_[0, 1.4 * bumps.weights]
    z = Axis("score", span(ends, [0], heights[len(heights) * 2 // 3]))
    reach = float(abs(ends).max()) / 1.4 or 1.0
    marks = [
        Surface(
            Each(np.round(heights * (256 / reach)) * (reach / 256)),
            bumps.x.range,
            bumps.y.range,
            scale="signed",
            low=-reach,
            high=reach,
        ),
        Line(boundary.x, boundary.y, 0, hover=None),
        Points(
            bumps.probe[0],
            bumps.probe[1],
            Each(bumps.scores),
            color="model",
            shape="diamond",
            size=13,
        ),
    ]
    return Panel("Their sum, θ₀ + Σθⱼfⱼ", marks, bumps.x, bumps.y, z, camera=(-20, 24))


def _bump_panel(bumps: Bumps, j: int) -> Panel:
    """One signed bump in profile, along the line from its landmark to the probe."""
    far = float(np.linalg.norm(bumps.probe - bumps.places[j]))
    reach, weight, name = max(5.0, 1.1 * far), bumps.weights[j], bumps.names[j]
    along = np.linspace(-reach, reach, 121)
    heights = weight * fast.bump((along / bumps.sigmas[:, None]) ** 2)
    similarity = bumps.similarities[:, j]
    marks = [
        Line(
            np.r_[-reach, along, reach],
            Each(np.pad(heights, ((0, 0), (1, 1))).round(4)),
            color="class1" if weight > 0 else "class0",
            fill="tint",
        ),
        Segments(far, 0, far, Each(weight * similarity), color="model", width=2.5),
        Points(far, Each(weight * similarity), color="model", shape="diamond", size=11),
    ]
    ticks = [(at, num(abs(at))) for at in round(0.8 * reach) * np.array([-1.0, 0, 1])]
    titles = Each([f"θ{name} = {num(weight, 3)}, f{name} = {f:.2f}" for f in similarity])
    x = Axis(f"distance from ℓ{name}", (-reach, reach), ticks=ticks)
    return Panel(titles, marks, x, Axis("", span(bumps.weights, [0], pad=0.12)))


def _caption(bumps: Bumps, frame: int) -> str:
    pairs = zip(bumps.weights, bumps.similarities[frame], strict=True)
    terms = " + ".join(f"{factor(weight, 3)} × {f:.2f}" for weight, f in pairs)
    score = bumps.scores[frame]
    verdict = "positive" if score >= 0 else "negative"
    return f"At the probe, {num(bumps.bias)} + {terms} = {num(score, 2)}: {verdict}."


def _edit(s: Settings, x: float, y: float, handle: int) -> Changes:
    """The handles are the landmarks and then the probe; −1 is a click on empty space."""
    table = np.reshape(s.landmarks, (-1, 3)).tolist()
    place = np.clip([x, y], -100, 100).round(2).tolist()
    if handle == len(table):
        return {"probe": place}
    if handle >= 0:
        table[handle][:2] = place
    elif s.click == "remove" and len(table) > 1:
        table.remove(min(table, key=lambda row: np.hypot(row[0] - x, row[1] - y)))
    elif s.click != "remove" and len(table) < MOST_LANDMARKS:
        table.append([*place, 1 if s.click == "positive" else -1])
    return {"landmarks": np.ravel(table).tolist()}
