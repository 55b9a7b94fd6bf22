"""A mistake as an angle: x is called positive when it lies within 90° of w. w₀ slides the line."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import SettingError
from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.perceptron import count_mistakes
from mlviz.learn.run import Array
from mlviz.learn.turning import angle_from
from mlviz.player.marks import Each, Line, Mark, Notes, Points, Segments, Text
from mlviz.player.scene import Action, Changes, Panel, Scene, Timeline
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.perceptron.settings import WIDEST_BIAS, Settings
from mlviz.scenes.perceptron.turned import (
    as_drawn,
    fit_of,
    held_out_scores,
    in_a_plane,
    wrong_rings,
)
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num
from mlviz.words.sums import products, worked

FRAMES = 41


def angle(s: Settings, data: Dataset) -> Scene:
    """w has length 1. With scaling on, the picture itself is of the standardised features."""
    own = in_a_plane(data)
    scaler = fit_scaler(own.train.X, s.scale)
    flat = _standardised(own, scaler(own.X), scaler(own.extent[:2].T).T) if s.scale else own
    biases = np.union1d(np.linspace(-WIDEST_BIAS, WIDEST_BIAS, FRAMES).round(6) + 0.0, [s.bias])
    rest, turn = int(biases.searchsorted(s.bias)), np.radians(s.angle)
    w = np.array([np.cos(turn), np.sin(turn)]).round(12)
    weights = np.column_stack([biases, np.tile(w, (len(biases), 1))])
    train, y = flat.train, 2 * flat.train.y - 1
    X = with_bias(train.X)
    wrong = np.array([count_mistakes(each, X, y) for each in weights])
    i = _chosen(s.probe, own.train)
    x, label = train.X[i], data.classes[train.y[i]]
    arms = x + biases[:, None] * w  # from the foot of the boundary, −w₀·w, to x
    turns = angle_from(w, arms)

    def point_at(across: float, up: float, handle: int) -> Changes:
        place = np.array([across, up]) * scaler.deviation + scaler.mean
        return {"probe": own.train.X[_chosen((*place,), own.train)].tolist()}

    main = _picture(flat, weights, x, turns, Action(say("Drag the large ring."), point_at))
    main = as_drawn(replace(main, editable=False, row_at=None) if s.scale else main, data)
    working = [
        _working(each, x, y[i], label, np.degrees(abs(a)))
        for each, a in zip(weights, turns, strict=True)
    ]
    mistakes = curves_panel(
        say("Mistakes"),
        [Curve(wrong, x=biases)],
        biases,
        axis_for("w₀", biases),
        axis_for(say("wrong"), [0, train.m]),
        whole=True,
    )
    captions = [
        sentences(
            say(
                "w₀ = {bias} puts the boundary {away} from the origin.",
                bias=num(b),
                away=num(abs(b)),
            )
            if b
            else say("With w₀ = 0 the boundary goes through the origin."),
            say_count("{n:,} mistake.", "{n:,} mistakes.", k),
            held,
        )
        for b, k, held in zip(biases.tolist(), wrong, held_out_scores(weights, flat), strict=True)
    ]
    fit = fit_of(scaler.to_own_units(weights[rest]), data)
    return Scene(
        [
            main,
            Panel(say("The ringed point"), [Notes(Each(working), lit=2, size=1.2)], axes=False),
            mistakes,
        ],
        "00011/00022",
        Timeline("w₀", biases.tolist(), [f"w₀ = {num(b)}" for b in biases], rest, "bias"),
        captions,
        result={
            "theta": fit.learned.theta,
            "mistakes": int(wrong[rest]),
            "score": float(s.bias + w @ x),
            "angle": float(np.degrees(abs(turns[rest]))),
        },
        history={"w0": biases, "mistakes": wrong},
        fit=fit,
    )


def _standardised(data: Dataset, X: Array, extent: Array) -> Dataset:
    names = tuple(name and say("{name} (scaled)", name=name) for name in data.features)
    return replace(data, X=X, features=names, extent=np.vstack([extent, data.extent[-1]]))


def _chosen(probe: tuple[float, ...], train: Dataset) -> int:
    """The row nearest the probe; with none, a positive one well out from the middle."""
    spread = fit_scaler(train.X)
    if len(probe) == 1:
        raise SettingError(
            "probe", say("probe has 1 number, and needs 2: its place across and up.")
        )
    if probe:
        return int(np.linalg.norm(spread(train.X) - spread(np.array(probe)), axis=1).argmin())
    return int(
        (np.linalg.norm(spread(train.X) - [1.2, -0.8], axis=1) + 1e3 * (1 - train.y)).argmin()
    )


def _working(w: Array, x: Array, y: int, label: str, degrees: float) -> list[str]:
    score = y * (w[0] + w[1:] @ x)
    shown = num(degrees, 3 if abs(degrees - 90) > 0.1 else 6)
    if degrees < 90 and score:
        side = say("x is {angle}° from w, under 90°, so its score is positive.", angle=shown)
    elif score:
        side = say("x is {angle}° from w, over 90°, so its score is negative.", angle=shown)
    else:
        side = say("x is on the boundary, so its score is 0.")
    verdict = (
        say("Its class is {name}, so it is right.", name=label)
        if score > 0
        else say("Its class is {name}, so it is a mistake.", name=label)
    )
    terms = [w[0], 1, w[1], x[0], w[2], x[1]]
    total = worked("{} × {} + {} × {} + {} × {}", products, terms, 3)
    return [side, f"wᵀx = {total}", verdict]


def _picture(flat: Dataset, weights: Array, x: Array, turns: Array, action: Action) -> Panel:
    plane = Plane(flat, equal=True, aspect=1.2, include=(0, 0))
    reach, w = np.ptp(plane.y.range) / 4, weights[0, 1:]
    foot = -weights[:, :1] * complex(*w)
    tip, start = foot + reach * complex(*w), (Each(foot.real), Each(foot.imag))
    sweep = complex(*w) * np.exp(1j * turns[:, None] * np.linspace(0, 1, 16))
    wedge = np.hstack([foot, foot + 0.45 * reach * sweep])
    middle = foot + 0.75 * reach * sweep[:, 7:8]
    degrees = Each([f"{num(abs(turn), 3)}°" for turn in np.degrees(turns).tolist()])
    under: list[Mark] = [
        halfplanes.side(plane, -weights, "class0"),
        halfplanes.side(plane, weights, "class1"),
        halfplanes.line(plane, weights, color="model", width=2.5, pinnable=True),
        Points(0, 0, color="muted", shape="plus", size=12, label=say("origin")),
    ]
    scores = (weights @ with_bias(flat.X[plane.drawn]).T).astype(np.float32)
    over: list[Mark] = [
        Line(Each(wedge.real), Each(wedge.imag), fill="tint", width=1.5, hover=None),
        Segments(
            *start, Each(tip.real), Each(tip.imag), arrow=True, width=4, color="model", label="w"
        ),
        Segments(*start, x[0], x[1], arrow=True, width=3, label="x"),
        Text(Each(middle.real), Each(middle.imag), degrees, bold=True, size=1.3),
        Points(x[0], x[1], size=28, hollow=True, handles=True, hover=None),
    ]
    under += wrong_rings(plane, weights)
    look = {"hover": say("score wᵀx"), "value": Each(scores)}
    return plane.panel(say("Data"), under, over, "", action, **look)
