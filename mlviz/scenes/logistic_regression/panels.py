"""The panels that are logistic regression's own: the sigmoid, the surface and fitting by hand."""

from dataclasses import replace

import numpy as np

from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Each, Line, Mark, Points, Surface
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.curves import cost_panel
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.logistic_regression.settings import Settings
from mlviz.words import say, sentences
from mlviz.words.numbers import num

PROBABILITY_TICKS = [(0.0, "0"), (0.5, "0.5"), (1.0, "1")]
MOST_MOVING = 200  # examples that move with every frame
WIDEST_SCORE = 10.0
STEEPEST_GRIP = 40.0  # the most that a boundary set by hand scores across half the window


def probability_panel(s: Settings, frames: Frames, aspect: float, by_hand: bool = False) -> Panel:
    """Draw the probability of the positive class, and the decision boundary where it is 0.5."""
    picture = DataPicture(
        frames, s.axes, aspect=aspect, score_name="z = θᵀx", reach=3 * WIDEST_SCORE
    )
    plane = picture.plane
    over: list[Mark] = []
    if not plane.two_features:
        inputs = plane.sweep()
        h = Each(sigmoid(frames.scores(inputs)))
        over.append(Line(inputs[:, 0], h, color="model", width=3, label="h(x)", pinnable=True))
    action = None
    if by_hand and s.degree == 1 and frames.data.drawable:
        handles, action = _handles(frames, plane)
        over += handles
    note = say("Trained on standardised features.") if s.scale else ""
    return picture.panel(say("Probability"), over=over, note=note, action=action)


def _handles(frames: Frames, plane: Plane) -> tuple[list[Mark], Action]:
    """Put handles on the starting boundary or, until there is one, on the one that was learned."""
    assert frames.thetas is not None
    start, learned = frames.thetas[[0, -1]]
    has_start = start[1:].any()
    theta = start if has_start else learned
    steepness = np.hypot(*halfplanes.in_plane(plane, theta)[1:])
    handles, moved = halfplanes.grips(plane, theta / max(1, steepness / STEEPEST_GRIP))

    def start_at(x: float, y: float, handle: int) -> Changes:
        return {"start": moved(x, y, handle)}

    if has_start:
        label = say("your start, J = {cost}", cost=num(frames.costs[0], 3))
        line = halfplanes.line(plane, start, color="model", dash="dash", width=3, label=label)
        return [line, handles], Action(say("Then play."), start_at, at=0)
    at_the_end = Each(frames.places == frames.places[-1])
    hint = say("At the end, drag a square to fit by hand.")
    return [replace(handles, shown=at_the_end)], Action(hint, start_at, at=0)


def surface_panel(s: Settings, frames: Frames) -> Panel:
    """Draw the probability as a height, with each example at the height of its label."""
    plane = Plane(frames.data, resolution=25, equal=False)
    picture = DataPicture(frames, s.axes, plane=plane, score_name="z = θᵀx", reach=WIDEST_SCORE)
    floor = picture.projection or plane
    heights: Array | Each
    if picture.projection:  # over the score the surface holds still, and the examples slide
        heights = np.tile(sigmoid(np.linspace(*floor.x.range, 49)), (13, 1))
        boundary = Line([0, 0], floor.y.range, width=3, label=say("decision boundary"))
    else:
        heights = Each(plane.square(sigmoid(picture.grid_scores.astype(float))).round(3))
        boundary = plane.boundary(picture.grid_scores, width=3, label=say("decision boundary"))
    marks = [
        Surface(heights, floor.x.range, floor.y.range, scale="signed", opacity=0.85),
        *plane.points(z=frames.data.y, at=picture.places),
        replace(boundary, z=0.5),
    ]
    z = Axis("h(x)", (0, 1), ticks=PROBABILITY_TICKS)
    return Panel(say("Probability"), marks, floor.x, floor.y, z, note=floor.note, camera=(-25, 22))


def moving_examples(frames: Frames) -> tuple[Array, str]:
    """Choose the training examples that are drawn in motion, with a note if they are not all."""
    drawn = Plane(frames.data).drawn
    chosen = drawn[~frames.data.held[drawn]]
    if len(chosen) > MOST_MOVING:
        chosen = np.sort(np.random.default_rng(0).permutation(chosen)[:MOST_MOVING])
    m = frames.fit.train.m
    if len(chosen) == m:
        return chosen, ""
    return chosen, say("{some} of the {m:,} examples are drawn.", some=len(chosen), m=m)


def examples(x: Array, y: Array, labels: Array, size: float = 8.5) -> Points:
    """Return examples that move with the frame, in their classes' colours and shapes."""
    return Points(Each(x), Each(y), color=CLASS_COLORS, shape=CLASS_SHAPES, group=labels, size=size)


def sigmoid_panel(frames: Frames) -> Panel:
    """Draw each example on the sigmoid, at its score."""
    chosen, note = moving_examples(frames)
    scores = frames.scores(frames.data.X[chosen])
    if np.abs(scores[[0, -1]]).max() > WIDEST_SCORE:
        edge = say("Scores beyond ±{most:g} are drawn at the edge.", most=WIDEST_SCORE)
        note = sentences(note, edge)
    scores = scores.clip(-WIDEST_SCORE, WIDEST_SCORE)
    z = np.linspace(-WIDEST_SCORE, WIDEST_SCORE, 101)
    marks = [
        Line([0, 0], [-1, 2], width=1.5, hover=None),
        Line(z, sigmoid(z), color="muted", width=2, hover=None),
        examples(scores, sigmoid(scores), frames.data.y[chosen]),
    ]
    x = Axis("z = θᵀx", span(z, pad=0.03))
    y = Axis("h", (-0.08, 1.08), ticks=PROBABILITY_TICKS)
    return Panel(say("Sigmoid"), marks, x, y, note=note)


def log_loss_panel(frames: Frames) -> Panel:
    """Draw the cost, which is the log loss plus any penalty."""
    note = say("The optimiser rescaled the features.") if frames.fit.learned.preconditioned else ""
    return cost_panel(frames, say("Cost (log loss)"), note=note)
