"""The pictures of a training run."""

import numpy as np

from mlviz.learn import logistic
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Each, Line, Mark, Points, Surface
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel, span
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.logistic_regression.training import Training

CHANCES = [(0.0, "0"), (0.5, "0.5"), (1.0, "1")]
MOST_MOVING = 200  # points that move with every frame
WIDEST_SCORE = 10.0


def field_panel(t: Training, aspect: float) -> Panel:
    """The probability over the plane, and the line on which it is 0.5."""
    plane = Plane(t.data, resolution=48 if t.s.degree == 1 else 64, aspect=aspect)
    scores = t.scores(plane.grid)
    chances = sigmoid(scores.clip(-50, 50).astype(np.float32))
    over: list[Mark] = [plane.boundary(scores, width=3, label="h = 0.5")]
    if not plane.two_features:
        sweep = plane.sweep()
        curve = Each(sigmoid(t.scores(sweep)))
        over.append(Line(sweep[:, 0], curve, color="model", width=3, label="h(x)", pinnable=True))
    note = "Terms standardised; θ is given in the data's units." if t.s.scale else ""
    return plane.panel("Probability", [plane.field(chances, hover="h")], over, note)


def surface_panel(t: Training) -> Panel:
    """The probability as a height, with each example at the height of its label."""
    plane = Plane(t.data, resolution=25, equal=False)
    scores = t.scores(plane.grid)
    heights = Each(plane.square(sigmoid(scores)).round(3))
    marks = [
        Surface(heights, plane.x.range, plane.y.range, scale="signed", opacity=0.85),
        *plane.points(z=t.data.y),
    ]
    half = plane.boundary(scores)
    marks.append(Line(half.x, half.y, 0.5, width=3, label="h = 0.5", pinnable=True))
    z = Axis("h(x)", (0, 1), ticks=CHANCES)
    return Panel("Probability", marks, plane.x, plane.y, z, note=plane.note, camera=(-25, 22))


def moving_rows(t: Training) -> tuple[Array, str]:
    """The training rows that are drawn in motion, and a note if they are not all."""
    drawn = Plane(t.data).drawn
    rows, m = drawn[~t.data.held[drawn]], len(t.model.y)
    lots = np.random.default_rng(0).permutation(len(rows))
    rows = np.sort(rows[lots[:MOST_MOVING]])
    return rows, f"{len(rows)} of {m:,} rows." if len(rows) < m else ""


def examples(x: Array, y: Array, labels: Array, size: float = 8.5) -> Points:
    """Examples that move with the frame, in their classes' colours and shapes."""
    return Points(Each(x), Each(y), color=CLASS_COLORS, shape=CLASS_SHAPES, group=labels, size=size)


def sigmoid_panel(t: Training) -> Panel:
    """Each example slides along the sigmoid to its score."""
    rows, note = moving_rows(t)
    scores = t.scores(t.data.X[rows])
    reach = float(np.clip(np.abs(scores).max(), 4, WIDEST_SCORE))
    if np.abs(scores).max() > reach:
        note += f" Scores past ±{reach:g} sit at the edge."
    z, scores = np.linspace(-reach, reach, 101), scores.clip(-reach, reach)
    marks = [
        Line([0, 0], [-1, 2], width=1.5, hover=None),
        Line(z, sigmoid(z), color="muted", width=2, hover=None),
        examples(scores, sigmoid(scores), t.data.y[rows]),
    ]
    x, y = Axis("z = θᵀx", span(z, pad=0.03)), Axis("h", (-0.08, 1.08), ticks=CHANCES)
    return Panel("On the sigmoid", marks, x, y, note=note.strip())


def held_out(t: Training) -> tuple[Array, Array]:
    """The cost without its penalty, and the accuracy, on the held-out rows at each frame."""
    X, y = t.model.terms(t.data.heldout.X), t.data.heldout.y
    scores = (X @ theta for theta in t.thetas)
    both = np.array([[logistic.label_costs(z, y).mean(), np.mean((z >= 0) == y)] for z in scores])
    return both[:, 0], both[:, 1]


def cost_panel(t: Training, held: Array | None) -> Panel:
    run = t.model.run
    curves = [Curve(run.costs, "" if held is None else "training")]
    if held is not None:
        curves.append(Curve(held, "held out", "heldout", t.shown))
    under = []
    if t.least:
        ends, least = [0, max(run.steps, 1)], [t.least] * 2
        under.append(Line(ends, least, color="best", dash="dash", width=2, label="least"))
    y = axis_for("J", *(curve.values for curve in curves), [t.least or 0], log=None, zero=True)
    note = "Preconditioned." if t.model.preconditioned else ""
    return curves_panel("Cost", curves, t.shown, y=y, under=under, note=note)


def accuracy_panel(t: Training, held: Array | None) -> Panel:
    curves = [Curve(100 * t.accuracy, "", x=t.shown)]
    if held is not None:
        curves.append(Curve(100 * held, "held out", "heldout", t.shown))
    y = axis_for("%", [50, 100], *(curve.values for curve in curves))
    return curves_panel("Accuracy", curves, t.shown, y=y)
