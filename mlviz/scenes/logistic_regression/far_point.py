"""Why squash the score: a far point drags least squares, and leaves the sigmoid alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import with_bias
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.models.far_point import Refit, refits
from mlviz.models.frames import Frames, of_fits
from mlviz.models.mapped import only_columns, with_columns
from mlviz.player.marks import Color, Each, Line, Mark, Points
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.timelines import setting_timeline
from mlviz.scenes.logistic_regression.one_feature import on_first_feature, with_points
from mlviz.scenes.logistic_regression.panels import MOST_MOVING, PROBABILITY_TICKS, examples
from mlviz.scenes.logistic_regression.settings import FAR, Settings
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num

FRAMES = 18
LAYOUT = "000/000/000/123/123"


def far_point(s: Settings, full: Dataset) -> Scene:
    """Fit the data alone, and then again as one more positive example moves out on its own side."""
    data = only_columns(full, [0])
    evenly = np.linspace(0, max(s.far, FAR), FRAMES)[:-1].round(6)
    distances = np.union1d(evenly, [s.far, FAR])
    every = refits(data.train, distances, s.lam, s.scale, say("Use fewer examples."))
    # Scores are those of the data itself, without the far point.
    fits = [with_columns(replace(r.logistic, train=data.train), [0], full.train) for r in every]
    frames = of_fits(fits, "far", distances, full, int(distances.searchsorted(s.far)))
    refit_at = dict(zip(distances.tolist(), every, strict=True))
    shown = [refit_at[distance] for distance in frames.places.tolist()]

    plane = Plane(data, include=(every[-1].place, 1))
    outputs = _three_outputs(plane, shown, every)
    if full.n == 2:  # the points take the place of one
        del outputs[1]
    main = on_first_feature(_fit_panel(plane, shown), s, full)
    panels, layout = with_points([main, *outputs], LAYOUT, full, LAYOUT)

    def timeline(some: Frames) -> Timeline:
        return setting_timeline(some, [_label(refit_at[place]) for place in some.places.tolist()])

    chosen = refit_at[s.far]
    return scene_of(
        frames,
        panels,
        layout,
        captions=[_caption(refit) for refit in shown],
        with_scores=frames.has_validation,
        result={"theta": chosen.logistic.learned.theta, "least_squares": chosen.line},
        history={
            "far point": np.array([refit.place for refit in every]),
            "least squares threshold": np.array([refit.line_crossing for refit in every]),
            "logistic threshold": np.array([refit.logistic_crossing for refit in every]),
        },
        timeline=timeline,
    )


def _label(refit: Refit) -> str:
    if np.isnan(refit.place):
        return say("no far example")
    return say("far example at {place}", place=num(refit.place, 3))


def _caption(refit: Refit) -> str:
    line = say("Least squares is level.")
    if np.isfinite(refit.line_crossing):
        line = say_count(
            "Least squares crosses 0.5 at {x}: {n:,} mistake.",
            "Least squares crosses 0.5 at {x}: {n:,} mistakes.",
            refit.line_mistakes,
            x=num(refit.line_crossing, 3),
        )
    curve = say("The sigmoid is level.")
    if np.isfinite(refit.logistic_crossing):
        curve = say_count(
            "The sigmoid crosses at {x}: {n:,} mistake.",
            "The sigmoid crosses at {x}: {n:,} mistakes.",
            refit.logistic_mistakes,
            x=num(refit.logistic_crossing, 3),
        )
    return sentences(line, curve)


def _line_scores(some: Sequence[Refit], x: Array) -> Array:
    return np.asarray(np.array([refit.line for refit in some]) @ with_bias(x).T)


def _logistic_scores(some: Sequence[Refit], x: Array) -> Array:
    return np.asarray(np.array([refit.logistic.learned.theta for refit in some]) @ with_bias(x).T)


def _fit_panel(plane: Plane, shown: Sequence[Refit]) -> Panel:
    """Draw both fits, each with an upright line where it crosses 0.5."""
    x = np.union1d(np.linspace(*span(plane.data.X), 120), np.linspace(*plane.x.range, 60))

    def fit_marks(name: str, color: Color, heights: Array, crossings: list[float]) -> list[Mark]:
        upright = Each(np.column_stack([crossings, crossings]))
        return [
            Line(upright, [-1, 2], color=color, dash="dash", width=2, hover=say("threshold")),
            Line(x, Each(heights), color=color, width=3, label=name, pinnable=True),
        ]

    line_crossings = [refit.line_crossing for refit in shown]
    logistic_crossings = [refit.logistic_crossing for refit in shown]
    probabilities = sigmoid(_logistic_scores(shown, x))
    under = [
        Line(plane.x.range, [0.5, 0.5], color="muted", width=1, hover=None),
        *fit_marks(say("least squares"), "alert", _line_scores(shown, x), line_crossings),
        *fit_marks(say("logistic"), "model", probabilities, logistic_crossings),
    ]
    places = Each(np.array([[refit.place] for refit in shown]))
    label = say("far example")
    star = Points(places, 1, color="class1", shape="star", size=18, label=label, pinnable=True)
    y = Axis("h", (-0.2, 1.3), ticks=PROBABILITY_TICKS)
    return replace(plane.panel(say("Two fits"), under, [star]), y=y)


def _three_outputs(plane: Plane, shown: Sequence[Refit], every: Sequence[Refit]) -> list[Panel]:
    """Draw what three models make of a score z. Each axis names the fit whose score it is."""
    stride = int(np.ceil(len(plane.drawn) / MOST_MOVING))
    chosen = plane.drawn[::stride]
    x = plane.data.X[chosen]
    labels = plane.data.y[chosen]

    def output(title: str, z: Array, h: Array, dots: Points, across: str, up: Axis) -> Panel:
        return Panel(title, [Line(z, h, color="muted", width=2), dots], Axis(across, span(z)), up)

    ends = np.array(span(_line_scores(every, x), [0, 1]))
    predictions = _line_scores(shown, x)
    identity = output(
        say("Identity: linear regression"),
        ends,
        ends,
        examples(predictions, predictions, labels, 10),
        say("z of least squares"),
        Axis("h", span(ends)),
    )

    reach = max(np.abs(_logistic_scores(every, x)).max(), 2)
    z = np.union1d(np.linspace(-reach, reach, 100), [-1e-9 * reach, 1e-9 * reach])
    scores = _logistic_scores(shown, x)
    across = say("z of logistic regression")
    up = Axis("h", (-0.12, 1.12), ticks=PROBABILITY_TICKS)
    stepped = examples(scores, 1.0 * (scores >= 0), labels, 10)
    squashed = examples(scores, sigmoid(scores), labels, 10)
    return [
        identity,
        output(say("Step, as in a perceptron"), z, 1.0 * (z >= 0), stepped, across, up),
        output(say("Sigmoid: logistic regression"), z, sigmoid(z), squashed, across, up),
    ]
