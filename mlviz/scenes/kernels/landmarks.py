"""Gaussian bumps on landmarks, adding up to a decision surface."""

from functools import partial

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import SettingError
from mlviz.learn import kernels
from mlviz.learn.numerics.kernels import gaussian_sum_on_grid
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Field, Line, Mark, Points, Segments, Surface, Text
from mlviz.player.scene import Action, Axis, Changes, Notice, Panel, Scene
from mlviz.scenes.drawing.charts import span, value_timeline
from mlviz.scenes.drawing.contours import moving_level_lines
from mlviz.scenes.drawing.peaks import WIDENED, with_peaks
from mlviz.scenes.in_sight import needed
from mlviz.scenes.kernels.settings import MOST_LANDMARKS, Settings
from mlviz.settings.controls import by_ratio
from mlviz.words import say, sentences
from mlviz.words.numbers import factor, num, subscript

WIDTHS = by_ratio(0.15, 5, (1, 1.2, 1.5, 1.7, 2, 2.5, 3, 4, 5, 6, 7, 8.5))
GRID, MESH = (80, 48), (31, 19)  # columns and rows
MOST_DECIMALS = 6  # of a similarity that is written out


class Bumps:
    """The score is θ₀ + Σθⱼfⱼ, where fⱼ is the similarity of x to landmark j."""

    def __init__(self, s: Settings) -> None:
        if not s.landmarks or len(s.landmarks) % 3:
            message = say("landmarks needs three numbers for each: x₁, x₂ and a weight.")
            raise SettingError("landmarks", message)
        if len(s.probe) != 2:
            raise SettingError("probe", say("probe needs two numbers: x₁ and x₂."))
        table = np.reshape(s.landmarks, (-1, 3))
        self.places, self.weights, self.bias = table[:, :2], table[:, 2], s.bias
        self.probe = np.array(s.probe)
        self.sigmas = np.union1d(needed(np.union1d(WIDTHS, [s.sigma])), [s.sigma])
        self.distances = kernels.distance(self.probe[None], self.places)[0]
        self.similarities = self.near(self.probe[None])[:, 0]
        self.scores = s.bias + self.similarities @ self.weights
        half = np.array([4.5, 3.4])
        half *= max(1, (abs(np.vstack([self.places, self.probe])) / half).max())
        self.x, self.y = Axis("x₁", (-half[0], half[0])), Axis("x₂", (-half[1], half[1]))
        self.names = [f"ℓ{subscript(j + 1)}" for j in range(len(table))]

    def near(self, points: Array) -> Array:
        """The similarities, (frames, points, landmarks)."""
        return np.array([kernels.gaussian(points, self.places, sigma) for sigma in self.sigmas])

    def on_grid(self, columns: int, rows: int) -> Array:
        """The scores, (frames, rows, columns)."""
        x, y = np.linspace(*self.x.range, columns), np.linspace(*self.y.range, rows)
        sums = partial(gaussian_sum_on_grid, x, y, self.places, self.weights)
        return np.array([self.bias + sums(sigma) for sigma in self.sigmas])

    def leaning(self, points: Array) -> Array:
        """Σθⱼfⱼ over the largest fⱼ that counts, (frames, points). Its sign never underflows."""
        squares = kernels.distance(points, self.places[self.weights != 0]) ** 2
        squares -= squares.min(axis=1, keepdims=True, initial=np.inf)
        exponents = (squares / (-2 * self.sigmas[:, None, None] ** 2)).clip(-50, 0)
        return np.asarray(np.exp(exponents) @ self.weights[self.weights != 0])


def landmarks(s: Settings, _: Dataset) -> Scene:
    bumps = Bumps(s)
    timeline = value_timeline("σ", bumps.sigmas, rest=s.sigma, setting="sigma")
    scores = signs = bumps.on_grid(*GRID)
    if s.bias == 0:
        x, y = np.meshgrid(
            *(np.linspace(*a.range, n) for a, n in zip((bumps.x, bumps.y), GRID, strict=True))
        )
        signs = bumps.leaning(np.column_stack([x.ravel(), y.ravel()])).reshape(scores.shape)
    boundary = Line(*moving_level_lines(signs, bumps.x.range, bumps.y.range, 0.0), hover=None)
    columns = {f"f{j + 1}": column for j, column in enumerate(bumps.similarities.T)}
    full = say(
        "That is the most landmarks, {most}. Remove one to place another.", most=MOST_LANDMARKS
    )
    leanings = bumps.leaning(bumps.probe[None])[:, 0]
    return Scene(
        [
            _plane_panel(s, bumps, scores, boundary),
            _bell_panel(bumps),
            _surface_panel(bumps, boundary),
        ],
        "0000111/0000111/0000222/0000222/0000222",
        timeline,
        [_caption(bumps, frame, leaning) for frame, leaning in enumerate(leanings)],
        result={
            "similarities": bumps.similarities[timeline.rest],
            "score": float(bumps.scores[timeline.rest]),
        },
        history={"sigma": bumps.sigmas, **columns, "score": bumps.scores},
        notice=Notice(full, alert=False) if len(bumps.names) == MOST_LANDMARKS else None,
    )


def _plane_panel(s: Settings, bumps: Bumps, scores: Array, boundary: Line) -> Panel:
    x, y = bumps.places.T
    reach = float(abs(bumps.weights).max() + abs(bumps.bias)) or 1.0
    widths = Each((0.6 + 6 * bumps.similarities).round(2))
    marks: list[Mark] = [
        Field(Each(scores), bumps.x.range, bumps.y.range, low=-reach, high=reach, opacity=0.6),
        Line(boundary.x, boundary.y, width=3, label=say("boundary"), hover=None, pinnable=True),
        Segments(x, y, *bumps.probe, width=widths, color="model", hover=None),
        Points(
            *np.vstack([bumps.places, bumps.probe]).T,
            color=("class0", "class1", "model"),
            shape=("circle", "triangle", "diamond"),
            label=("θ ≤ 0", "θ > 0", say("probe")),
            group=np.r_[bumps.weights > 0, 2],
            size=17,
            handles=True,
        ),
        Text(x, y, bumps.names, dy=1.4, size=1.25, bold=True),
    ]
    hint = (
        say("Click a landmark to remove it.")
        if s.click == "remove"
        else say("Drag them, or click to place a landmark.")
    )
    action = Action(hint, partial(_edit, s), drag=False)
    return Panel(say("Landmarks"), marks, bumps.x, bumps.y, equal=True, action=action)


def _bell_panel(bumps: Bumps) -> Panel:
    """Similarity falls with distance, and each landmark stands at its distance from the probe."""
    reach = max(5.0, 1.1 * bumps.distances.max())
    away = np.linspace(0, 1, 81) ** 1.5 * reach
    curves = [kernels.gaussian(np.zeros((1, 1)), away[:, None], sigma)[0] for sigma in bumps.sigmas]
    lifts = np.where(bumps.distances.argsort().argsort() % 2, -0.22, 0.22)  # neighbours take turns
    heights = Each(bumps.similarities.round(4))
    marks = [
        Line(away, Each(np.round(curves, 4)), color="model", pinnable=True),
        Points(
            bumps.distances,
            heights,
            color=("class0", "class1"),
            shape=("circle", "triangle"),
            group=(bumps.weights > 0) * 1,
            size=13,
            hover=bumps.names,
        ),
        Text(bumps.distances, Each(bumps.similarities + lifts), bumps.names, bold=True),
    ]
    x = Axis(say("distance from the probe"), (0, reach))
    return Panel(say("Similarity to the probe"), marks, x, Axis("f", (-0.35, 1.35)))


def _surface_panel(bumps: Bumps, boundary: Line) -> Panel:
    peaks = bumps.bias + bumps.near(bumps.places) @ bumps.weights
    heights, narrow = bumps.on_grid(*MESH), bumps.sigmas < np.ptp(bumps.x.range) / MESH[0]
    for k in np.flatnonzero(narrow):
        heights[k] = with_peaks(heights[k], bumps.x, bumps.y, bumps.places, peaks[k], bumps.bias)
    ends = bumps.bias + np.r_[0, 1.4 * bumps.weights]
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
    z = Axis(say("score"), span(ends, [0]))
    note = say(WIDENED) * bool(bumps.sigmas[0] < WIDTHS[0])
    return Panel(say("The bumps added up"), marks, bumps.x, bumps.y, z, note=note, camera=(-20, 24))


def _caption(bumps: Bumps, frame: int, leaning: float) -> str:
    """The similarities get as many decimals as it takes to give the score's first two digits."""
    score, exact = bumps.scores[frame], bumps.similarities[frame]
    for decimals in range(2, MOST_DECIMALS + 1):
        shown = exact.round(decimals)
        by_hand = round(bumps.bias + shown @ bumps.weights, 12)
        if abs(by_hand) >= 1e-4 and num(by_hand, 2) == num(score, 2):
            pairs = zip(bumps.weights, shown, strict=True)
            terms = " + ".join(f"{factor(weight, 12)} × {f:.{decimals}f}" for weight, f in pairs)
            total = f"{num(bumps.bias, 12)} + {terms} = {num(score, 2)}"
            return sentences(say("The probe scores {sum}.", sum=total), _verdict(score))
    side = leaning if bumps.bias == 0 else score
    if abs(side) < 1e-13:
        return say("The probe scores 0: it is on the boundary, which counts as positive.")
    if bumps.bias == 0 and exact.max() < 1e-3:
        far = say("The probe is far from every landmark, so the nearest ones barely tip its score.")
        return sentences(far, _verdict(side))
    return sentences(say("The bumps and θ₀ nearly cancel at the probe."), _verdict(side))


def _verdict(score: float) -> str:
    return say("That is above 0: positive.") if score > 0 else say("That is below 0: negative.")


def _edit(s: Settings, x: float, y: float, handle: int) -> Changes:
    """The handles are the landmarks and then the probe; −1 is a click on empty space."""
    table = np.reshape(s.landmarks, (-1, 3)).tolist()
    place = np.clip([x, y], -100, 100).round(2).tolist()
    if s.click == "remove":
        gaps = [np.hypot(row[0] - x, row[1] - y) for row in table]
        # A press that turns into a drag goes on naming its handle, which is by then another.
        if handle >= 0 and (handle >= len(table) or gaps[handle] > 0.1 * max(4.5, abs(x), abs(y))):
            return {}
        if len(table) == 1:
            raise SettingError("landmarks", say("The last landmark stays. Add another first."))
        del table[handle if handle >= 0 else int(np.argmin(gaps))]
    elif handle == len(table):
        return {"probe": place}
    elif handle >= 0:
        table[handle][:2] = place
    elif len(table) < MOST_LANDMARKS:
        table.append([*place, 1 if s.click == "positive" else -1])
    return {"landmarks": np.ravel(table).tolist()}
