"""Why there is no normal equation: at the least-squares θ, log loss still has a slope."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.logistic import cost_and_gradient
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.frames import over_steps
from mlviz.models.logistic import Logistic
from mlviz.models.ridge import Ridge
from mlviz.player.marks import Boxes, Each, Line, Mark, Text
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import span
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.logistic_regression import panels
from mlviz.scenes.logistic_regression.settings import Settings
from mlviz.scenes.logistic_regression.views import about_the_optimum
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num, theta_name

MOST_BARS = 4
NEWTON_STEPS = 30
LEVEL = 5e-7  # a slope this small beside the size of its term is written as 0


def no_formula(s: Settings, data: Dataset) -> Scene:
    """Start at the normal equation's θ for the labels, and go on by Newton's method."""
    train = data.train
    as_numbers = replace(train, y=train.y.astype(float), classes=(), codes=())
    start = training.fit(Ridge(s.degree, s.lam, s.scale), as_numbers).learned.own[-1]
    model = Logistic(s.degree, s.lam, s.scale, (), "newton", steps=NEWTON_STEPS, start=(*start,))
    frames = over_steps(model, data)
    learned = frames.fit.learned
    X = learned.terms(train.X)
    thetas = learned.trained[frames.records]
    gradients = np.array([cost_and_gradient(theta, X, train.y, s.lam)[1] for theta in thetas])
    gradients[np.abs(gradients) < LEVEL * np.abs(X).max(axis=0)] = 0
    lengths = [num(length, 3) for length in np.linalg.norm(gradients, axis=1).tolist()]
    at_start = say(
        "At the normal equation's θ, the gradient of log loss has length {length}.",
        length=lengths[0],
    )
    captions = [sentences(at_start, say("That of linear regression's cost is 0 there."))]
    for step, length in zip(frames.places.tolist()[1:], lengths[1:], strict=True):
        later_on = say_count(
            "After {n} step of Newton's method it is {length}.",
            "After {n} steps of Newton's method it is {length}.",
            step,
            length=length,
        )
        captions.append(sentences(at_start, later_on))
    shown = [
        _slope_panel(gradients),
        panels.probability_panel(s, frames, aspect=1.6),
        panels.log_loss_panel(frames),
    ]
    result = {"least_squares": start, "least_squares_slope": gradients[0]}
    result |= about_the_optimum(frames)
    return scene_of(frames, shown, captions=captions, with_ending=False, result=result)


def _slope_panel(slopes: Array) -> Panel:
    """Draw two bars for each ∂J/∂θⱼ: one at the start, and one now."""
    parameters = slopes.shape[1]
    slopes = slopes[:, :MOST_BARS]
    j = np.arange(slopes.shape[1])
    written = [[num(slope, 2) for slope in row] for row in slopes.tolist()]
    first = say("at the least-squares θ")
    marks: list[Mark] = [
        Boxes(j - 0.42, 0, j - 0.02, slopes[0], color="alert", opacity=0.75, label=first),
        Boxes(j + 0.02, 0, j + 0.42, Each(slopes), color="model", opacity=0.75, label=say("now")),
        Line([-1, len(j)], [0, 0], color="best", width=3, label=say("at a minimum")),
        Text(j - 0.22, slopes[0].clip(0), written[0], color="alert", dy=0.9, bold=True),
        Text(j + 0.22, Each(slopes.clip(0)), Each(written), color="model", dy=0.9, bold=True),
    ]
    x = Axis("", (-0.6, len(j) - 0.4), ticks=[(k, theta_name(k)) for k in j.tolist()])
    y = Axis("∂J/∂θⱼ", span(slopes[0], [0], pad=0.2))
    note = ""
    if parameters > len(j):
        note = say("The first {some} of {total:,}.", some=len(j), total=parameters)
    return Panel(say("Gradient of log loss"), marks, x, y, note=note)
