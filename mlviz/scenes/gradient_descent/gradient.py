"""The gradient up close: at a right angle to the contour, and the mean of an arrow an example."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import linear
from mlviz.learn.run import Array
from mlviz.models.frames import Frames, over_steps
from mlviz.models.landscape import Landscape
from mlviz.models.ridge import Descent
from mlviz.models.rounding import tidy_thetas
from mlviz.player.marks import Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.scenes.drawing.cost_map import ellipses, rises
from mlviz.scenes.drawing.findings import notice_of_short_run
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.timelines import timeline_of
from mlviz.scenes.gradient_descent.settings import Settings
from mlviz.scenes.gradient_descent.views import contour_panel, gradients_at, rates_at
from mlviz.words import say, sentences
from mlviz.words.numbers import vector

FRAMES = 40
MOST_ARROWS = 40
VISIBLE = 0.1  # the length of a step that can be seen, beside the longest example's arrow


def gradient(s: Settings, data: Dataset) -> Scene:
    """Show each step as the mean of the steps that single examples ask for."""
    frames = over_steps(s.ridge(), data, FRAMES)
    descent: Descent = frames.fit.learned
    landscape = descent.landscape
    thetas = descent.thetas[frames.records]
    alphas = rates_at(s, frames.places)
    gradients = gradients_at(frames)

    # Everything is drawn in the plane of θ₀ and θ₁.
    steps = -alphas[:, None] * gradients[:, :2]
    example_steps = -alphas[:, None, None] * _example_gradients(landscape, thetas)
    steps_in_turn = _steps_in_turn(landscape, thetas, alphas)
    step_lengths = np.linalg.norm(steps, axis=1)
    longest = np.maximum(np.linalg.norm(example_steps, axis=2).max(axis=1), step_lengths)
    zoom = 1 / np.where(longest > 0, longest, 1)
    panels = [
        _close_up(landscape, gradients[:, :2], steps, example_steps, zoom),
        contour_panel(s, frames, aspect=2),
        _two_updates(steps, steps_in_turn),
    ]

    form = say("∇J = {gradient}. The step −α∇J is {step}; one θⱼ at a time it would be {other}.")
    captions = [
        form.format(
            gradient=vector(gradients[k, :3], most=2),
            step=vector(-alphas[k] * gradients[k, :3], most=2),
            other=vector(steps_in_turn[k]),
        )
        for k in range(len(frames))
    ]
    # Near the minimum the step is too short to see, so such a run opens at its start.
    rest = None if step_lengths[-1] * zoom[-1] >= VISIBLE else 0

    def timeline(frames: Frames) -> Timeline:
        return replace(timeline_of(frames), rest=rest)

    return scene_of(
        frames,
        panels,
        captions=captions,
        with_scores=False,
        result=landscape.summary,
        notice=notice_of_short_run,
        timeline=timeline,
    )


def _example_gradients(landscape: Landscape, thetas: Array) -> Array:
    """Return the gradients of the examples that are drawn: (frames, examples, 2)."""
    m = len(landscape.y)
    rows = np.linspace(0, m - 1, min(m, MOST_ARROWS)).astype(int)
    X = landscape.X[rows]
    y = landscape.y[rows]
    return np.array([linear.example_gradients(theta, X, y)[:, :2] for theta in thetas])


def _steps_in_turn(landscape: Landscape, thetas: Array, alphas: Array) -> Array:
    """Return how θ₀ and θ₁ would move if θ₀ were updated first: (frames, 2)."""
    steps = []
    for theta, alpha in zip(thetas, alphas, strict=True):
        cost = landscape.over_first_two(theta)
        steps.append(linear.one_at_a_time_step(cost, theta[:2], alpha) - theta[:2])
    return tidy_thetas(np.array(steps), landscape.X[:, :2], landscape.y)


def _close_up(
    landscape: Landscape, gradients: Array, steps: Array, example_steps: Array, zoom: Array
) -> Panel:
    """Draw the steps from θ, which is at 0. Each frame is magnified by its `zoom`."""
    steps = zoom[:, None] * steps
    example_steps = zoom[:, None, None] * example_steps
    downhill = steps / np.linalg.norm(steps, axis=1, keepdims=True)
    sideways = downhill[:, ::-1] * [-1, 1]
    right_angle = 0.14 * np.stack([downhill, downhill + sideways, sideways], axis=1)
    marks = [
        *_contours(landscape.cost.curvature([0, 1]), zoom[:, None] * gradients),
        Segments(0, 0, *_xy(1.15 * downhill), color="model", dash="dot", hover=say("downhill")),
        Line(*_xy(right_angle), width=1.5, hover=None),
        replace(_arrow(example_steps), color="alert", opacity=0.6, label=say("one example")),
        replace(_arrow(steps), color="model", width=5, label=say("their mean, −α∇J")),
        replace(_arrow(-steps), color="class0", width=4, label=say("α∇J, uphill")),
        Points(0, 0, size=11, hover="θ"),
        *_compass(-1.45, -1.02),
    ]
    notes = [say("A close-up of the contour plot, centred on θ.")]
    if len(landscape.y) > MOST_ARROWS:
        notes.append(say("The arrows of {n} examples are drawn.", n=MOST_ARROWS))
    if len(landscape.start) > 2:
        notes.append(say("The other θⱼ are held as they are."))
    x = Axis("", (-1.5, 1.5))
    y = Axis("", (-1.08, 1.08))
    title = say("The step that each example asks for")
    return Panel(title, marks, x, y, axes=False, equal=True, note=sentences(*notes))


def _contours(curvature: Array, gradients: Array) -> list[Mark]:
    """Draw the contour through 0, and some others, of a quadratic with these gradients at 0."""
    centres = -gradients @ np.linalg.pinv(curvature)
    heights = rises(centres, curvature)[:, None] * [0.1, 0.45, 1.8, 2.9]
    others_x, others_y = ellipses(centres, curvature, heights, 48)

    # An ellipse is a stretched circle. Turn the place of θ on that circle, least far at first,
    # so that the vertices are densest at θ, and one is exactly there.
    eigenvalues, eigenvectors = np.linalg.eigh(curvature)
    roots = np.sqrt(np.maximum(eigenvalues, 1e-14 * eigenvalues[1]))
    on_circle = (-centres @ eigenvectors * roots) @ [1, 1j]
    turned = on_circle[:, None] * np.exp(1j * np.pi * np.linspace(-1, 1, 121) ** 3)
    offsets = np.stack([turned.real, turned.imag], axis=-1) / roots @ eigenvectors.T
    return [
        Line(Each(others_x), Each(others_y), color="muted", opacity=0.5, width=1, hover=None),
        Line(*_xy(centres[:, None] + offsets), width=2, label=say("contour of J"), hover=None),
    ]


def _two_updates(steps: Array, steps_in_turn: Array) -> Panel:
    """Draw both from θ, magnified alike. They share the move of θ₀, and differ in that of θ₁."""
    places = np.stack([np.zeros_like(steps), steps, steps_in_turn])
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    size = (np.ptp(places, axis=0) / [2, 1]).max(axis=1, keepdims=True)
    theta, simultaneous, in_turn = places / np.where(size > 0, size, 1)
    corner = np.column_stack([in_turn[:, 0], theta[:, 1]])
    first_move = Segments(*_xy(theta), *_xy(corner), color="heldout", width=3, dash="dash")
    second_move = Segments(*_xy(corner), *_xy(in_turn), color="heldout", width=3, arrow=True)
    both_moves = Segments(*_xy(theta), *_xy(simultaneous), color="model", width=4, arrow=True)
    marks = [
        first_move,
        replace(second_move, label=say("θ₀, then θ₁")),
        replace(both_moves, label=say("simultaneous")),
        Points(*_xy(theta), size=11, hover="θ"),
    ]
    x = Axis("", (-1.25, 1.25))
    y = Axis("", (-0.6, 0.6))
    return Panel(say("Simultaneous update"), marks, x, y, axes=False, equal=True)


def _xy(places: Array) -> tuple[Each, Each]:
    return Each(places[..., 0]), Each(places[..., 1])


def _arrow(tips: Array) -> Segments:
    return Segments(0, 0, *_xy(tips), arrow=True)


def _compass(x: float, y: float, length: float = 0.25) -> list[Mark]:
    """Draw two small arrows that name the directions of θ₀ and θ₁."""
    tips = [x + length, x], [y, y + length]
    return [
        Segments(x, y, *tips, color="muted", arrow=True, hover=None),
        Text(*tips, ["θ₀", "θ₁"], color="muted", align="left", dx=0.3, dy=0.3, hover=None),
    ]
