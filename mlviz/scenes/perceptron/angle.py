"""What the weights mean: x is called positive when it lies within 90° of w, and w₀ shifts that."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import SettingError
from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.perceptron import count_mistakes
from mlviz.learn.run import Array
from mlviz.learn.turning import angle_from
from mlviz.models.frames import Frames
from mlviz.models.mapped import standardised
from mlviz.player.marks import Each, Line, Mark, Notes, Points, Segments, Text
from mlviz.player.scene import Action, Changes, Panel, Scene, Timeline
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.charts import Curve, axis_for, value_timeline
from mlviz.scenes.drawing.curves import timeline_panel
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.perceptron.by_hand import for_all_features, frames_of, in_a_plane, mistake_rings
from mlviz.scenes.perceptron.settings import BIASES, Settings
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num
from mlviz.words.sums import products, worked

FIRST_PROBE = (1.2, -0.8)  # in standard deviations from the mean


def angle(s: Settings, data: Dataset) -> Scene:
    """Slide the boundary of a unit w. With feature scaling, the picture is of scaled features."""
    own = in_a_plane(data)
    scaler = fit_scaler(own.train.X, s.scale)
    drawn = own
    if s.scale:
        names = [say("{name} (scaled)", name=name) if name else "" for name in own.features]
        drawn = standardised(own, scaler, names)
    train = drawn.train
    X = with_bias(train.X)
    y = 2 * train.y - 1

    turn = np.radians(s.angle)
    w = np.array([np.cos(turn), np.sin(turn)]).round(12)
    biases = np.union1d(BIASES, [s.bias])
    all_weights = np.column_stack([biases, np.tile(w, (len(biases), 1))])
    all_mistakes = np.array([count_mistakes(each, X, y) for each in all_weights])
    rest = int(biases.searchsorted(s.bias))
    frames = frames_of(scaler.to_own_units(all_weights), data, "bias", biases, rest)
    weights = frames.own_part(all_weights)

    ringed = _nearest_example(s.probe, own.train)
    x = train.X[ringed]
    feet = -weights[:, :1] * w  # the point of each boundary that is nearest the origin
    turns = angle_from(w, x - feet)

    def ring_at(across: float, up: float, handle: int) -> Changes:
        place = np.array([across, up]) * scaler.deviation + scaler.mean
        return {"probe": own.train.X[_nearest_example(tuple(place), own.train)].tolist()}

    picture = _picture(drawn, weights, x, turns, Action(say("Drag the large ring."), ring_at))
    if s.scale:
        picture = replace(picture, editable=False, row_at=None)
    name = data.classes[train.y[ringed]]
    workings = [
        _working(each, x, y[ringed], name, degrees)
        for each, degrees in zip(weights, np.degrees(abs(turns)), strict=True)
    ]
    counts = axis_for(say("mistakes"), [0, train.m])
    panels = [
        for_all_features(picture, data),
        Panel(say("The ringed example"), [Notes(Each(workings), lit=2, size=1.2)], axes=False),
        timeline_panel(frames, say("Mistakes"), [Curve(all_mistakes)], counts, x="w₀"),
    ]
    return scene_of(
        frames,
        panels,
        captions=list(map(_caption, frames.places, frames.own_part(all_mistakes))),
        with_scores=frames.has_validation,
        result={
            "mistakes": int(all_mistakes[rest]),
            "score": float(s.bias + w @ x),
            "angle": float(np.degrees(abs(turns[frames.rest]))),
        },
        history={"w0": biases, "mistakes": all_mistakes},
        timeline=_timeline,
    )


def _timeline(frames: Frames) -> Timeline:
    return value_timeline("w₀", frames.places, frames.places[frames.rest], "bias")


def _caption(bias: float, mistakes: int) -> str:
    if bias == 0:
        place = say("With w₀ = 0 the decision boundary goes through the origin.")
    else:
        place = say(
            "w₀ = {bias} puts the decision boundary {away} from the origin.",
            bias=num(bias),
            away=num(abs(bias)),
        )
    return sentences(
        place,
        say_count("The line makes {n:,} mistake.", "The line makes {n:,} mistakes.", mistakes),
    )


def _nearest_example(probe: tuple[float, ...], train: Dataset) -> int:
    """Find the example nearest the probe, or with no probe a positive one far from the middle."""
    if len(probe) == 1:
        raise SettingError(
            "probe", say("probe has 1 number, and needs 2: its place across and up.")
        )
    scaler = fit_scaler(train.X)
    place = scaler(np.array(probe)) if probe else FIRST_PROBE
    distances = np.linalg.norm(scaler(train.X) - place, axis=1)
    if not probe:
        distances[train.y == 0] = np.inf
    return int(distances.argmin())


def _working(w: Array, x: Array, y: int, name: str, degrees: float) -> list[str]:
    """Explain one example's score by its angle, work it out, and say whether it is a mistake."""
    score = w[0] + w[1:] @ x
    angle = num(degrees, 3 if abs(degrees - 90) > 0.1 else 6)
    if score > 0:
        side = say("x is {angle}° from w, under 90°, so its score is positive.", angle=angle)
    elif score < 0:
        side = say("x is {angle}° from w, over 90°, so its score is negative.", angle=angle)
    else:
        side = say("x is on the boundary, so its score is 0.")
    if y * score > 0:
        verdict = say("Its class is {name}, so it is right.", name=name)
    else:
        verdict = say("Its class is {name}, so it is a mistake.", name=name)
    operands = [w[0], 1, w[1], x[0], w[2], x[1]]
    return [side, f"wᵀx = {worked('{} × {} + {} × {} + {} × {}', products, operands, 3)}", verdict]


def _picture(data: Dataset, weights: Array, x: Array, turns: Array, action: Action) -> Panel:
    plane = Plane(data, equal=True, aspect=1.2, include=(0, 0))
    under: list[Mark] = [
        *halfplanes.sides(plane, weights),
        halfplanes.line(plane, weights, color="model", width=2.5, pinnable=True),
        Points(0, 0, color="muted", shape="plus", size=12, label=say("origin")),
        *mistake_rings(plane, weights),
    ]
    over = _angle_marks(weights, x, turns, length=float(np.ptp(plane.y.range)) / 4)
    scores = Each((weights @ with_bias(data.X[plane.drawn]).T).astype(np.float32))
    return plane.panel(say("Data"), under, over, "", action, hover=say("score wᵀx"), value=scores)


def _angle_marks(weights: Array, x: Array, turns: Array, length: float) -> list[Mark]:
    """Draw arrows from the boundary along w and to x, and the angle between them.

    Places are complex numbers here, so that multiplying by e^(ia) turns one through the angle a.
    """
    w = complex(*weights[0, 1:])
    foot = -weights[:, :1] * w
    tip = foot + length * w
    arc = foot + 0.45 * length * w * np.exp(1j * np.outer(turns, np.linspace(0, 1, 16)))
    wedge = np.hstack([foot, arc])
    middle = foot + 0.75 * length * w * np.exp(0.5j * turns[:, None])
    degrees = Each([f"{num(abs(turn), 3)}°" for turn in np.degrees(turns).tolist()])
    return [
        Line(*_places(wedge), fill="tint", width=1.5, hover=None),
        Segments(*_places(foot), *_places(tip), arrow=True, width=4, color="model", label="w"),
        Segments(*_places(foot), x[0], x[1], arrow=True, width=3, label="x"),
        Text(*_places(middle), degrees, bold=True, size=1.3),
        Points(x[0], x[1], size=28, hollow=True, handles=True, hover=None),
    ]


def _places(numbers: Array) -> tuple[Each, Each]:
    return Each(numbers.real), Each(numbers.imag)
