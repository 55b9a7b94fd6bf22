"""The 0/1 error against the boundary's angle: flat, except where it jumps."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import fit_scaler
from mlviz.learn.run import Array
from mlviz.learn.turning import FULL_TURN, jumps, log_loss_by_angle, mistakes_by_angle
from mlviz.models.frames import Frames
from mlviz.player.marks import Each, Line, Mark, Points
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.progress import tick
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.perceptron.by_hand import for_all_features, frames_of, in_a_plane, mistake_rings
from mlviz.scenes.perceptron.settings import Settings
from mlviz.words import Spoiler, say, say_count, sentences
from mlviz.words.numbers import num

DEGREES = np.arange(0, 361, 3)
ANGLES = np.radians(DEGREES)
MOST_STAIRS = 300  # with more examples, the error is read off at even angles
NUDGE = 1e-9  # radians


def staircase(s: Settings, data: Dataset) -> Scene:
    """Turn the boundary once round the mean of the training set, in the first two features."""
    flat = in_a_plane(data)
    train = flat.train
    pivot = train.X.mean(axis=0)
    units = fit_scaler(train.X, s.scale).deviation
    X = (train.X - pivot) / units
    y = 2.0 * train.y - 1
    mistakes = mistakes_by_angle(X, y, ANGLES)
    losses, slopes = log_loss_by_angle(X, y, ANGLES, tick)
    just_before = mistakes_by_angle(X, y, ANGLES - NUDGE)
    just_after = mistakes_by_angle(X, y, ANGLES + NUDGE)
    is_jump = (just_before != mistakes) | (just_after != mistakes)

    directions = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]) / units
    weights = np.column_stack([-directions @ pivot, directions])
    best = int(mistakes.argmin())
    frames = frames_of(weights, data, "angle", DEGREES, best)
    shown = frames.records

    ticks = [(float(degrees), f"{degrees}°") for degrees in range(0, 361, 90)]
    x = Axis(say("angle of w"), (-8, 368), ticks=ticks)
    loss = Curve(losses, x=DEGREES)
    panels = [
        for_all_features(_data_panel(s, flat, weights[shown], pivot), data),
        _error_panel(X, y, x, frames.places, mistakes[shown]),
        curves_panel(say("Log loss"), [loss], frames.places, x, axis_for("J", losses), whole=True),
    ]
    return scene_of(
        frames,
        panels,
        "01/01/01/02/02",
        captions=list(map(_caption, mistakes[shown], is_jump[shown], slopes[shown].tolist())),
        with_scores=frames.has_validation,
        result={"angle": int(DEGREES[best]), "mistakes": int(mistakes[best])},
        history={"mistakes": mistakes, "log_loss": losses},
        timeline=_timeline,
    )


def _timeline(frames: Frames) -> Timeline:
    degrees = frames.places.tolist()
    labels = [say("angle {angle}°", angle=angle) for angle in degrees]
    return Timeline("angle", degrees, labels, frames.rest)


def _caption(mistakes: int, is_jump: bool, slope: float) -> str:
    error = say("The 0/1 error jumps here.") if is_jump else say("The 0/1 error has slope 0 here.")
    return sentences(
        say_count("The line makes {n:,} mistake.", "The line makes {n:,} mistakes.", mistakes),
        Spoiler(error),
        say("The log loss has slope {slope} a radian.", slope=num(round(slope, 9), 2)),
    )


def _error_panel(X: Array, y: Array, angle: Axis, degrees: Array, mistakes: Array) -> Panel:
    """Draw the number of mistakes at every angle, and its tangent at each frame's."""
    if len(y) <= MOST_STAIRS:
        edges = np.union1d(jumps(X, y), [0, FULL_TURN])
        note = ""
    else:
        edges = np.linspace(0, FULL_TURN, 2 * MOST_STAIRS + 1)
        note = say("Read off at {n} angles.", n=2 * MOST_STAIRS)
    heights = mistakes_by_angle(X, y, (edges[:-1] + edges[1:]) / 2)
    corners = np.degrees(edges).repeat(2)[1:-1]
    tangent_x = Each(np.column_stack([degrees - 30, degrees + 30]))
    tangent_y = Each(np.column_stack([mistakes, mistakes]))
    marks: list[Mark] = [
        Line(corners, heights.repeat(2), color="model", pinnable=True, spoiler=True),
        Line(tangent_x, tangent_y, color="alert", label=say("slope"), hover=None, spoiler=True),
        Points(Each(degrees[:, None]), Each(mistakes[:, None]), color="alert", size=13),
    ]
    counts = axis_for(say("mistakes"), heights, zero=True)
    return Panel(say("0/1 error"), marks, angle, counts, note=note)


def _data_panel(s: Settings, data: Dataset, weights: Array, pivot: Array) -> Panel:
    plane = Plane(data, aspect=1.0)
    under: list[Mark] = [
        *halfplanes.sides(plane, weights),
        halfplanes.line(plane, weights, color="model", width=3.5),
        Points(pivot[0], pivot[1], color="model", shape="plus", size=13, label=say("pivot")),
    ]
    note = say("Angles are measured on standardised features.") if s.scale else ""
    return plane.panel(say("Data"), under, mistake_rings(plane, weights), note)
