"""The 0/1 error against the boundary's angle: flat, except where it jumps."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import fit_scaler
from mlviz.learn.run import Array
from mlviz.learn.turning import jumps, log_loss_by_angle, mistakes_by_angle
from mlviz.player.marks import Each, Line, Mark, Points
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.progress import tick
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.perceptron.settings import Settings
from mlviz.scenes.perceptron.turned import (
    as_drawn,
    fit_of,
    held_out_scores,
    in_a_plane,
    wrong_rings,
)
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num

DEGREES = np.arange(0, 361, 3)
MOST_STAIRS = 300  # with more rows, the staircase is read off at even angles


def staircase(s: Settings, whole: Dataset) -> Scene:
    """The boundary turns once round the training rows' mean, in the first two features."""
    data = in_a_plane(whole)
    train, angles = data.train, np.radians(DEGREES)
    centre, unit = train.X.mean(axis=0), fit_scaler(train.X, s.scale).deviation
    X, y = (train.X - centre) / unit, 2.0 * train.y - 1
    directions = np.c_[np.cos(angles), np.sin(angles)]
    weights = np.column_stack([-(directions / unit) @ centre, directions / unit])
    wrong, (smooth, slopes) = mistakes_by_angle(X, y, angles), log_loss_by_angle(X, y, angles, tick)
    edges, heights = _stairs(X, y)
    changes = (mistakes_by_angle(X, y, angles + e) != wrong for e in (-1e-9, 1e-9))
    captions = [
        sentences(
            say_count("{n:,} mistake.", "{n:,} mistakes.", k),
            say("The error jumps here.") if jump else say("The error has slope 0 here."),
            say("The log loss has slope {slope} a radian.", slope=num(round(slope, 9), 2)),
            held,
        )
        for k, jump, slope, held in zip(
            wrong,
            np.logical_or(*changes),
            slopes.tolist(),
            held_out_scores(weights, data),
            strict=True,
        )
    ]
    best = int(wrong.argmin())
    fit = fit_of(weights[best], whole)
    x = Axis(say("angle of w"), (-8, 368), ticks=[(d, f"{d}°") for d in range(0, 361, 90)])
    pictures = [
        as_drawn(_data_panel(s, data, weights, centre), whole),
        _stairs_panel(x, edges, heights, wrong, exact=train.m <= MOST_STAIRS),
        curves_panel(
            say("Log loss"),
            [Curve(smooth, x=DEGREES)],
            DEGREES,
            x,
            axis_for("J", smooth),
            whole=True,
        ),
    ]
    return Scene(
        pictures,
        "/".join(["01"] * 3 + ["02"] * 2),
        Timeline(
            "angle", DEGREES.tolist(), [say("angle {angle}°", angle=d) for d in DEGREES], best
        ),
        captions,
        result={
            "theta": fit.learned.theta,
            "angle": int(DEGREES[best]),
            "mistakes": int(wrong[best]),
        },
        history={"angle": DEGREES, "mistakes": wrong, "log_loss": smooth},
        fit=fit,
    )


def _stairs(X: Array, y: Array) -> tuple[Array, Array]:
    """The angles at which the error changes, with 0 and 2π, and its height between each two."""
    edges = np.linspace(0, 2 * np.pi, 2 * MOST_STAIRS + 1)
    if len(y) <= MOST_STAIRS:
        edges = np.union1d(jumps(X, y), [0, 2 * np.pi])
    return edges, mistakes_by_angle(X, y, (edges[:-1] + edges[1:]) / 2)


def _stairs_panel(angle: Axis, edges: Array, heights: Array, wrong: Array, exact: bool) -> Panel:
    x, y = np.degrees(edges).repeat(2)[1:-1], heights.repeat(2)
    level = Each(wrong[:, None].repeat(2, axis=1))
    marks: list[Mark] = [
        Line(x, y, color="model", pinnable=True),
        Line(
            Each(DEGREES[:, None] + [-30, 30]), level, color="alert", label=say("slope"), hover=None
        ),
        Points(Each(DEGREES[:, None]), Each(wrong[:, None]), color="alert", size=13),
    ]
    note = "" if exact else say("Read off at {n} angles.", n=2 * MOST_STAIRS)
    return Panel(say("0/1 error"), marks, angle, axis_for(say("mistakes"), y, zero=True), note=note)


def _data_panel(s: Settings, data: Dataset, weights: Array, centre: Array) -> Panel:
    plane = Plane(data, aspect=1.0)
    under: list[Mark] = [
        halfplanes.side(plane, -weights, "class0"),
        halfplanes.side(plane, weights, "class1"),
        halfplanes.line(plane, weights, color="model", width=3.5),
        Points(centre[0], centre[1], color="model", shape="plus", size=13, label=say("pivot")),
    ]
    over = wrong_rings(plane, weights)
    return plane.panel(say("Data"), under, over, say("Angles are in scaled units.") * s.scale)
