"""Gaussian similarities to some landmarks, which add up to a score and a decision boundary."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import SettingError
from mlviz.learn import kernels
from mlviz.learn.run import Array
from mlviz.models.kernels.landmarks import Landmarks
from mlviz.player.marks import Each, Field, Line, Mark, Points, Segments, Surface, Text
from mlviz.player.scene import Action, Axis, Changes, Notice, Panel, Scene
from mlviz.scenes.drawing.charts import span, value_timeline
from mlviz.scenes.drawing.contours import moving_level_lines
from mlviz.scenes.drawing.drawn_frames import DrawnFrames
from mlviz.scenes.drawing.peaks import WIDENED, with_peaks
from mlviz.scenes.kernels.settings import MOST_LANDMARKS, Settings
from mlviz.settings.controls import by_ratio
from mlviz.words import Spoiler, say, sentences
from mlviz.words.numbers import factor, num, subscript

SIGMAS = by_ratio(0.15, 5, (1, 1.2, 1.5, 1.7, 2, 2.5, 3, 4, 5, 6, 7, 8.5))
GRID = (80, 48)  # columns and rows, in the plane
MESH = (31, 19)  # and on the surface
HALF_WINDOW = np.array([4.5, 3.4])
MOST_DECIMALS = 6  # of a similarity that is written out


def landmarks_of(s: Settings, sigmas: Array) -> Landmarks:
    """Read the landmarks from the settings, and check the probe."""
    if not s.landmarks or len(s.landmarks) % 3:
        message = say("landmarks needs three numbers for each: x₁, x₂ and a weight.")
        raise SettingError("landmarks", message)
    if len(s.probe) != 2:
        raise SettingError("probe", say("probe needs two numbers: x₁ and x₂."))
    table = np.reshape(s.landmarks, (-1, 3))
    return Landmarks(table[:, :2], table[:, 2], s.bias, sigmas)


def landmarks(s: Settings, _: Dataset) -> Scene:
    """Show the score over the plane at each σ, and work it out at the probe."""
    sigmas = np.union1d(SIGMAS, [s.sigma])
    rest = sigmas.tolist().index(s.sigma)
    whole = landmarks_of(s, sigmas)
    drawn = DrawnFrames(value_timeline("σ", sigmas, s.sigma, "sigma"))
    model = replace(whole, sigmas=sigmas[drawn.indices])
    probe = np.array([s.probe])

    stretch = max(1, (np.abs(np.vstack([model.places, probe])) / HALF_WINDOW).max())
    half_width, half_height = stretch * HALF_WINDOW
    x = Axis("x₁", (-half_width, half_width))
    y = Axis("x₂", (-half_height, half_height))
    boundary = _boundary(model, x, y)
    panels = [
        _plane_panel(s, model, boundary, x, y),
        _similarity_panel(model, probe),
        _surface_panel(model, probe, boundary, x, y),
    ]

    similarities = whole.similarities(probe)[:, 0]
    scores = whole.scores(probe)[:, 0]
    columns = {f"f{j + 1}": column for j, column in enumerate(similarities.T)}
    notice = None
    if len(model.weights) == MOST_LANDMARKS:
        text = say(
            "That is the most landmarks, {most}. Remove one to place another.", most=MOST_LANDMARKS
        )
        notice = Notice(text, alert=False)
    return Scene(
        panels,
        "0000111/0000111/0000222/0000222/0000222",
        drawn.timeline,
        _captions(model, probe),
        result={"similarities": similarities[rest], "score": float(scores[rest])},
        history={"sigma": sigmas, **columns, "score": scores},
        notice=notice,
        whole_timeline=drawn.whole_timeline,
    )


def _names(model: Landmarks) -> list[str]:
    return [f"ℓ{subscript(j + 1)}" for j in range(len(model.weights))]


def _ticks(x: Axis, y: Axis, counts: tuple[int, int]) -> tuple[Array, Array]:
    return np.linspace(*x.range, counts[0]), np.linspace(*y.range, counts[1])


def _boundary(model: Landmarks, x: Axis, y: Axis) -> Line:
    """Trace where the score is 0. With no bias, its sign counts even where it underflows."""
    if model.bias == 0:
        across, up = np.meshgrid(*_ticks(x, y, GRID))
        sums = model.scaled_sums(np.column_stack([across.ravel(), up.ravel()]))
        scores = sums.reshape(-1, *across.shape)
    else:
        scores = model.grid_scores(*_ticks(x, y, GRID))
    return Line(*moving_level_lines(scores, x.range, y.range, 0.0), hover=None)


def _plane_panel(s: Settings, model: Landmarks, boundary: Line, x: Axis, y: Axis) -> Panel:
    """Draw the score as a colour, with a line to each landmark as wide as its similarity."""
    probe = np.array([s.probe])
    scores = model.grid_scores(*_ticks(x, y, GRID))
    reach = float(np.abs(model.weights).max() + abs(model.bias)) or 1.0
    widths = (0.6 + 6 * model.similarities(probe)[:, 0]).round(2)
    across, up = model.places.T
    marks: list[Mark] = [
        Field(Each(scores), x.range, y.range, low=-reach, high=reach, opacity=0.6),
        replace(boundary, width=3, label=say("decision boundary"), pinnable=True),
        Segments(across, up, s.probe[0], s.probe[1], width=Each(widths), color="model", hover=None),
        Points(
            np.append(across, s.probe[0]),
            np.append(up, s.probe[1]),
            color=("class0", "class1", "model"),
            shape=("circle", "triangle", "diamond"),
            label=("θ ≤ 0", "θ > 0", say("probe")),
            group=np.append(model.weights > 0, 2),
            size=17,
            handles=True,
        ),
        Text(across, up, _names(model), dy=1.4, size=1.25, bold=True),
    ]
    hint = say("Drag them, or click to place a landmark.")
    if s.click == "remove":
        hint = say("Click a landmark to remove it.")
    action = Action(hint, partial(_edit, s), drag=False)
    return Panel(say("Landmarks"), marks, x, y, equal=True, action=action)


def _similarity_panel(model: Landmarks, probe: Array) -> Panel:
    """Draw similarity against distance, with each landmark at its distance from the probe."""
    distances = kernels.distance(probe, model.places)[0]
    similarities = model.similarities(probe)[:, 0]
    reach = max(5.0, 1.1 * distances.max())
    away = reach * np.linspace(0, 1, 81) ** 1.5
    curves = [kernels.gaussian(np.zeros((1, 1)), away[:, None], sigma)[0] for sigma in model.sigmas]
    ranks = distances.argsort().argsort()
    offsets = np.where(ranks % 2, -0.22, 0.22)  # neighbouring names go above and below in turn
    marks = [
        Line(away, Each(np.round(curves, 4)), color="model", pinnable=True),
        Points(
            distances,
            Each(similarities.round(4)),
            color=("class0", "class1"),
            shape=("circle", "triangle"),
            group=(model.weights > 0).astype(int),
            size=13,
            hover=_names(model),
        ),
        Text(distances, Each(similarities + offsets), _names(model), bold=True),
    ]
    x = Axis(say("distance from the probe"), (0, reach))
    return Panel(say("Similarity to the probe"), marks, x, Axis("f", (-0.35, 1.35)))


def _surface_panel(model: Landmarks, probe: Array, boundary: Line, x: Axis, y: Axis) -> Panel:
    """Draw the score as a height, with the decision boundary at height 0."""
    heights = model.grid_scores(*_ticks(x, y, MESH))
    peaks = model.scores(model.places)
    cell_width = np.ptp(x.range) / MESH[0]
    for k in np.flatnonzero(model.sigmas < cell_width):
        heights[k] = with_peaks(heights[k], x, y, model.places, peaks[k], model.bias)
    extremes = model.bias + np.append(0, 1.4 * model.weights)
    reach = float(np.abs(extremes).max()) / 1.4 or 1.0
    grain = reach / 256  # heights are rounded to it, so that they deflate well
    surface = Each(np.round(heights / grain) * grain)
    marks = [
        Surface(surface, x.range, y.range, scale="signed", low=-reach, high=reach),
        replace(boundary, z=0),
        Points(
            probe[0, 0],
            probe[0, 1],
            Each(model.scores(probe)[:, 0]),
            color="model",
            shape="diamond",
            size=13,
        ),
    ]
    z = Axis(say("score"), span(extremes, [0]))
    note = say(WIDENED) if model.sigmas[0] < SIGMAS[0] else ""
    return Panel(say("The score θ₀ + Σθⱼfⱼ"), marks, x, y, z, note=note, camera=(-20, 24))


def _captions(model: Landmarks, probe: Array) -> list[str]:
    similarities = model.similarities(probe)[:, 0]
    scores = model.scores(probe)[:, 0]
    signs = model.scaled_sums(probe)[:, 0] if model.bias == 0 else scores
    return [
        Spoiler(_caption(model, *frame)) for frame in zip(similarities, scores, signs, strict=True)
    ]


def _caption(model: Landmarks, similarities: Array, score: float, sign: float) -> str:
    """Work out the probe's score, or say why it is too small to be written out."""
    if total := _written_sum(model, similarities, score):
        return sentences(say("The probe scores {sum}.", sum=total), _verdict(score))
    if abs(sign) < 1e-13:
        return say("The probe scores 0: it is on the decision boundary, which counts as positive.")
    if model.bias == 0 and similarities.max() < 1e-3:
        why = say("The probe is far from every landmark, so the nearest ones barely tip its score.")
    else:
        why = say("The terms of the probe's score nearly cancel.")
    return sentences(why, _verdict(sign))


def _written_sum(model: Landmarks, similarities: Array, score: float) -> str:
    """Write the sum with as many decimals as it takes to give the score's first two digits."""
    for decimals in range(2, MOST_DECIMALS + 1):
        shown = similarities.round(decimals)
        by_hand = round(model.bias + shown @ model.weights, 12)
        if abs(by_hand) >= 1e-4 and num(by_hand, 2) == num(score, 2):
            terms = [
                f"{factor(weight, 12)} × {similarity:.{decimals}f}"
                for weight, similarity in zip(model.weights, shown, strict=True)
            ]
            return f"{num(model.bias, 12)} + {' + '.join(terms)} = {num(score, 2)}"
    return ""


def _verdict(score: float) -> str:
    return say("That is above 0: positive.") if score > 0 else say("That is below 0: negative.")


def _edit(s: Settings, x: float, y: float, handle: int) -> Changes:
    """Apply a click or drag. The handles are the landmarks and then the probe; −1 is neither."""
    table = np.reshape(s.landmarks, (-1, 3)).tolist()
    place = np.clip([x, y], -100, 100).round(2).tolist()
    if s.click == "remove":
        distances = [np.hypot(row[0] - x, row[1] - y) for row in table]
        # A press that turns into a drag goes on naming its handle, which is by then another.
        near = 0.1 * max(HALF_WINDOW[0], abs(x), abs(y))
        if handle >= len(table) or (handle >= 0 and distances[handle] > near):
            return {}
        if len(table) == 1:
            raise SettingError("landmarks", say("The last landmark stays. Add another first."))
        del table[handle if handle >= 0 else int(np.argmin(distances))]
    elif handle == len(table):
        return {"probe": place}
    elif handle >= 0:
        table[handle][:2] = place
    elif len(table) < MOST_LANDMARKS:
        weight = 1 if s.click == "positive" else -1
        table.append([*place, weight])
    return {"landmarks": np.ravel(table).tolist()}
