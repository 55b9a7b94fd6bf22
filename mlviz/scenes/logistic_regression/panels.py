"""The pictures of a training run."""

from dataclasses import replace

import numpy as np

from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Each, Line, Mark, Points, Surface
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.drawing import along, halfplanes
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel, span
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.logistic_regression.training import Training
from mlviz.words import say, sentences
from mlviz.words.numbers import num

CHANCES = [(0.0, "0"), (0.5, "0.5"), (1.0, "1")]
MOST_MOVING = 200  # points that move with every frame
WIDEST_SCORE = 10.0
STEEPEST_GRIP = 40.0  # the most that a boundary set by hand scores across half the window


def data_panel(t: Training, aspect: float, by_hand: bool = False) -> Panel:
    """The probability over the plane, and the line on which it is 0.5."""
    if along.wanted(t.s.axes, t.data):
        return _along_panel(t)
    straight = t.model.degree == 1
    plane = Plane(t.data, resolution=40 if straight else 64, aspect=aspect)
    scores = t.scores(plane.grid)
    chances = sigmoid(scores.clip(-50, 50).astype(np.float32))
    over: list[Mark] = [
        halfplanes.line(plane, t.fit.learned.own[t.shown], width=3, label="h = 0.5", pinnable=True)
        if straight
        else plane.boundary(scores, width=3, label="h = 0.5")
    ]
    if not plane.two_features:
        sweep = plane.sweep()
        curve = Each(sigmoid(t.scores(sweep)))
        over.append(Line(sweep[:, 0], curve, color="model", width=3, label="h(x)", pinnable=True))
    action = None
    if by_hand and straight and t.data.drawable:
        marks, action = _by_hand(t, plane)
        over += marks
    note = say("Trained on standardised terms.") if t.model.scale else ""
    return plane.panel(say("Probability"), [plane.field(chances, hover="h")], over, note, action)


def _along_panel(t: Training) -> Panel:
    """Scores that grow without end would leave all but the last frames in a heap at 0."""
    sizes, label = np.ones((1, 1)), say("score θᵀx")
    if (reach := np.abs(t.scores(t.data.X[:MOST_MOVING])).max(axis=1, keepdims=True)).max() > 200:
        sizes, label = np.where(reach > 0, reach, 1), say("score θᵀx, rescaled at each step")
    seen = along.Along(t.data, lambda rows: t.scores(rows) / sizes, label)
    return seen.panel(say("Rows by score"), label="h = 0.5")


def _by_hand(t: Training, plane: Plane) -> tuple[list[Mark], Action]:
    """Handles on the start's boundary or, until there is one, on the boundary that was learned."""
    first, last = t.fit.learned.own[[0, -1]]
    marks: list[Mark] = []
    if first[1:].any():
        label = say("your start, J = {cost}", cost=num(t.fit.costs[0], 3))
        marks.append(
            halfplanes.line(plane, first, color="model", dash="dash", width=3, label=label)
        )
    w = first if marks else last
    steepness = np.hypot(*halfplanes.in_plane(plane, w)[1:])
    handles, moved = halfplanes.grips(plane, w / max(1, steepness / STEEPEST_GRIP))
    if not marks:  # they wait where the boundary ends up, which they must not give away
        handles = replace(handles, shown=Each(t.shown == t.shown[-1]))

    def start_at(x: float, y: float, handle: int) -> Changes:
        return {"start": moved(x, y, handle)}

    hint = say("Then play.") if marks else say("Drag a square to fit by hand.")
    return [*marks, handles], Action(hint, start_at, at=0)


def surface_panel(t: Training) -> Panel:
    """The probability as a height, with each example at the height of its label."""
    z = Axis("h(x)", (0, 1), ticks=CHANCES)
    if along.wanted(t.s.axes, t.data):
        return _surface_along(t, z)
    plane = Plane(t.data, resolution=25, equal=False)
    scores = t.scores(plane.grid)
    heights = Each(plane.square(sigmoid(scores)).round(3))
    marks = [
        Surface(heights, plane.x.range, plane.y.range, scale="signed", opacity=0.85),
        *plane.points(z=t.data.y),
    ]
    half = plane.boundary(scores)
    marks.append(Line(half.x, half.y, 0.5, width=3, label="h = 0.5", pinnable=True))
    return Panel(say("Probability"), marks, plane.x, plane.y, z, note=plane.note, camera=(-25, 22))


def _surface_along(t: Training, z: Axis) -> Panel:
    """Over the score the surface holds still, and the rows slide along it."""
    label = say("score θᵀx, up to ±10")
    seen = along.Along(t.data, lambda X: t.scores(X).clip(-WIDEST_SCORE, WIDEST_SCORE), label)
    across, up = seen.places(t.data.X[seen.plane.drawn])
    heights = np.tile(sigmoid(np.linspace(*seen.x.range, 49)), (13, 1))
    marks = [
        Surface(heights, seen.x.range, seen.y.range, scale="signed", opacity=0.85),
        *seen.plane.points(z=t.data.y, at=(Each(across), up)),
        Line([0, 0], seen.y.range, 0.5, width=3, label="h = 0.5"),
    ]
    note = sentences(say("All {n} features, seen along w.", n=t.data.n), seen.plane.sampling)
    return Panel(say("Probability"), marks, seen.x, seen.y, z, note=note, camera=(-25, 22))


def moving_rows(t: Training) -> tuple[Array, str]:
    """The training rows that are drawn in motion, and a note if they are not all."""
    drawn = Plane(t.data).drawn
    rows, m = drawn[~t.data.held[drawn]], t.fit.train.m
    if len(rows) > MOST_MOVING:
        rows = np.sort(np.random.default_rng(0).permutation(rows)[:MOST_MOVING])
    return rows, say("{some} of {m:,} rows.", some=len(rows), m=m) if len(rows) < m else ""


def examples(x: Array, y: Array, labels: Array, size: float = 8.5) -> Points:
    """Examples that move with the frame, in their classes' colours and shapes."""
    return Points(Each(x), Each(y), color=CLASS_COLORS, shape=CLASS_SHAPES, group=labels, size=size)


def sigmoid_panel(t: Training) -> Panel:
    """Each example slides along the sigmoid to its score."""
    rows, note = moving_rows(t)
    scores = t.scores(t.data.X[rows])
    if np.abs(scores).max() > WIDEST_SCORE:
        note = sentences(note, say("Scores past ±10 sit at the edge."))
    z, scores = (
        np.linspace(-WIDEST_SCORE, WIDEST_SCORE, 101),
        scores.clip(-WIDEST_SCORE, WIDEST_SCORE),
    )
    marks = [
        Line([0, 0], [-1, 2], width=1.5, hover=None),
        Line(z, sigmoid(z), color="muted", width=2, hover=None),
        examples(scores, sigmoid(scores), t.data.y[rows]),
    ]
    x, y = Axis("z = θᵀx", span(z, pad=0.03)), Axis("h", (-0.08, 1.08), ticks=CHANCES)
    return Panel(say("On the sigmoid"), marks, x, y, note=note)


def cost_panel(t: Training) -> Panel:
    least, held = t.fit.learned.least, t.held_out
    curves = [Curve(t.fit.costs, "" if held is None else say("training"))]
    if held is not None:
        curves.append(Curve(held[0], say("held out"), "heldout", t.shown))
    under = []
    if least:
        ends = [0, max(t.fit.steps[-1], 1)]
        under.append(
            Line(ends, [least] * 2, color="best", dash="dash", width=2, label=say("least"))
        )
    y = axis_for(
        "J", *(curve.values for curve in curves), [least or 0, np.log(2)], log=None, zero=True
    )
    note = say("The optimiser rescaled the terms.") if t.fit.learned.preconditioned else ""
    return curves_panel(
        say("Cost"), curves, t.shown, y=y, under=under, note=note, schedule=t.model.schedule
    )
