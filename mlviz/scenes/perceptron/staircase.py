"""The 0/1 error against the boundary's angle: flat, except where it jumps."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.learn.features import fit_scaler
from mlviz.learn.logistic import margin_costs
from mlviz.learn.perceptron import mistakes_by_angle, turning_points
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Mark, Points
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.progress import tick
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.perceptron.settings import Settings
from mlviz.words.numbers import count, num

DEGREES = np.arange(0, 361, 3)
MOST_STAIRS = 300  # with more rows, the staircase is read off at even angles
MOST_RINGED = 150
ANGLE = Axis("angle of w", (-8, 368), ticks=[(d, f"{d}°") for d in range(0, 361, 90)])


def staircase(s: Settings, data: Dataset) -> Scene:
    """The boundary turns once round the training rows' mean, in the first two features."""
    if data.n < 2:
        raise InputError("A boundary needs two features to have an angle, and this data has one.")
    train, angles = data.train, np.radians(DEGREES)
    centre, unit = train.X[:, :2].mean(axis=0), fit_scaler(train.X[:, :2], s.scale).deviation
    X, y = (train.X[:, :2] - centre) / unit, 2.0 * train.y - 1
    directions = np.c_[np.cos(angles), np.sin(angles)]
    weights = np.zeros((len(angles), data.n + 1))
    weights[:, 0], weights[:, 1:3] = -(directions / unit) @ centre, directions / unit
    wrong, (smooth, slopes) = mistakes_by_angle(X, y, angles), _log_loss(X, y, directions)
    edges, heights = _stairs(X, y)
    jumps = (mistakes_by_angle(X, y, angles + e) != wrong for e in (-1e-9, 1e-9))
    captions = [
        f"{count(k, 'mistake')}. The error {'jumps here' if jump else 'has slope 0 here'}, which "
        f"shows descent no way down; the log loss has slope {num(round(slope, 9), 2)} a radian."
        for k, jump, slope in zip(
            wrong.tolist(), np.logical_or(*jumps), slopes.tolist(), strict=True
        )
    ]
    best = int(wrong.argmin())
    pictures = [
        _data_panel(s, data, weights, centre),
        _stairs_panel(edges, heights, wrong, exact=train.m <= MOST_STAIRS),
        curves_panel("Log loss", [Curve(smooth, x=DEGREES)], DEGREES, ANGLE, axis_for("J", smooth)),
    ]
    return Scene(
        pictures,
        "/".join(["01"] * 3 + ["02"] * 2),
        Timeline("angle", DEGREES.tolist(), [f"angle {d}°" for d in DEGREES]),
        captions,
        result={"theta": weights[best], "angle": int(DEGREES[best]), "mistakes": int(wrong[best])},
        history={"angle": DEGREES, "mistakes": wrong, "log_loss": smooth},
    )


def _log_loss(X: Array, y: Array, directions: Array) -> tuple[Array, Array]:
    """The mean of log(1 + e^(−y·wᵀx)) for each unit w, and its slope as w turns."""
    both = []
    for k, (cos, sin) in enumerate(directions.tolist()):
        z, turning = X.dot([cos, sin]), X.dot([-sin, cos])
        costs = margin_costs(z, y)
        both.append([costs.sum(), np.expm1(-costs).dot(y * turning)])
        tick(k / len(directions))
    costs, slopes = np.array(both).T / len(y)
    return costs, slopes


def _stairs(X: Array, y: Array) -> tuple[Array, Array]:
    """The angles at which the error changes, with 0 and 2π, and its height between each two."""
    edges = np.linspace(0, 2 * np.pi, 2 * MOST_STAIRS + 1)
    if len(y) <= MOST_STAIRS:
        turns = turning_points(X, y) % np.pi
        edges = np.unique(np.r_[0, turns, turns + np.pi, 2 * np.pi])
    return edges, mistakes_by_angle(X, y, (edges[:-1] + edges[1:]) / 2)


def _stairs_panel(edges: Array, heights: Array, wrong: Array, exact: bool) -> Panel:
    x, y = np.degrees(edges).repeat(2)[1:-1], heights.repeat(2)
    level = Each(wrong[:, None].repeat(2, axis=1))
    marks: list[Mark] = [
        Line(x, y, color="model", pinnable=True),
        Line(Each(DEGREES[:, None] + [-30, 30]), level, color="alert", label="slope", hover=None),
        Points(Each(DEGREES[:, None]), Each(wrong[:, None]), color="alert", size=13),
    ]
    note = "" if exact else f"Read off at {2 * MOST_STAIRS} angles."
    return Panel("0/1 error", marks, ANGLE, axis_for("mistakes", y, zero=True), note=note)


def _data_panel(s: Settings, data: Dataset, weights: Array, centre: Array) -> Panel:
    plane = Plane(data, aspect=1.0)
    under: list[Mark] = [
        halfplanes.side(plane, -weights, "class0"),
        halfplanes.side(plane, weights, "class1"),
        halfplanes.line(plane, weights, color="model", width=3.5),
        Points(centre[0], centre[1], color="model", shape="plus", size=13, label="pivot"),
    ]
    over, rows = [], plane.drawn[~data.held[plane.drawn]]
    if len(rows) <= MOST_RINGED:
        scores = weights[:, :1] + weights[:, 1:] @ data.X[rows].T
        sizes = Each(np.where((2 * data.y[rows] - 1) * scores <= 0, 19, 0))
        x, y = plane.places[rows].T
        over.append(Points(x, y, color="alert", size=sizes, hollow=True, hover=None, label="wrong"))
    said = ["Angles are in scaled units."] * s.scale + ["Other weights are 0."] * (data.n > 2)
    return plane.panel("Data", under, over, " ".join(said))
