"""What the views share: the prediction over the data, the loss curves, and the finished Scene."""

from dataclasses import replace

import numpy as np

from mlviz.learn.logistic import sigmoid
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.learn.run import Array
from mlviz.models.network_weights import Measures
from mlviz.player.marks import Each, Line, Mark
from mlviz.player.scene import Action, Panel, Scene
from mlviz.scenes.drawing.charts import (
    Curve,
    axis_for,
    curves_panel,
    step_timeline,
)
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.neural_network.diagnosis import diagnose
from mlviz.scenes.neural_network.fixes import further
from mlviz.scenes.neural_network.outcome import History, Outcome
from mlviz.scenes.neural_network.settings import network_of
from mlviz.scenes.neural_network.shades import coarsen
from mlviz.settings.common import read_schedule
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num, percent

ENDINGS = {"converged": later("Converged."), "max-steps": "", "diverged": later("Diverged.")}
ON_TRAINING = later("Training: loss {loss}."), later("Training: {right} right, loss {loss}.")
ON_HELD_OUT = (
    later("Held out: loss {loss}, mean squared error {error}."),
    later("Held out: {right} right, loss {loss}."),
)


def decision_marks(plane: Plane, scores: Array) -> list[Mark]:
    """The field and boundaries of output scores on the plane's grid, (frames, outputs, grid)."""
    if scores.shape[1] == 1:
        h = coarsen(sigmoid(scores[:, 0]), 0, 1, 6)
        return [plane.field(h, hover="h(x)"), plane.boundary(scores[:, 0])]
    winners = plane.field(scores.argmax(axis=1), scale="regions", hover=plane.data.classes)
    rivals = (np.delete(scores, k, axis=1).max(axis=1) for k in range(scores.shape[1]))
    leads = [scores[:, k] - rival for k, rival in enumerate(rivals)]
    return [winners, *(plane.boundary(lead, width=2) for lead in leads)]


def prediction_panel(outcome: Outcome, plane: Plane, title: str) -> Panel:
    if outcome.data.classes:
        return plane.panel(title, decision_marks(plane, outcome.learned.outputs(plane.grid)))
    X = plane.sweep()
    y = outcome.wired.predictions(outcome.learned.outputs(X))
    curve = Line(X[:, 0], Each(y), color="model", width=3.5, label="h(x)", pinnable=True)
    return plane.panel(title, over=[curve])


def loss_panel(outcome: Outcome) -> Panel:
    s, kept = outcome.s, outcome.fit.steps
    curves = [Curve(outcome.learned.on_train.loss, say("training"), x=kept)]
    if outcome.heldout:
        curves.append(Curve(outcome.heldout.loss, say("held out"), "heldout", kept))
    losses = np.concatenate([curve.values for curve in curves])
    y = axis_for(say("loss"), losses, log=bool((losses > 10 * losses[0]).any()), zero=True)
    schedule = read_schedule(s.schedule) if s.optimizer in FIXED_RATE else ()
    panel = curves_panel(say("Loss"), curves, kept, y=y, note=_facts(outcome), schedule=schedule)
    if fixes := further(outcome):
        action = Action(say("Click to train further."), lambda *_: fixes[0].changes, drag=False)
        return replace(panel, action=action)
    return panel


def _facts(outcome: Outcome) -> str:
    m = outcome.fit.train.m
    size = network_of(outcome.s).batch(m)
    return say_count("{n:,} row a step.", "{n:,} rows a step.", size) * (size < m)


def scene_of(outcome: Outcome, panels: list[Panel], layout: str) -> Scene:
    return Scene(
        panels,
        layout,
        step_timeline(outcome.fit.steps),
        _captions(outcome),
        result=outcome.result,
        history=History(outcome),
        notice=diagnose(outcome),
        fit=outcome.fit,
    )


def _captions(outcome: Outcome) -> list[str]:
    def scored(forms: tuple[str, str], measures: Measures | None, frame: int) -> str:
        if not measures:
            return ""
        right, loss = percent(measures.accuracy[frame]), num(measures.loss[frame], 3)
        error = num(2 * measures.loss[frame], 3)
        return say(forms[bool(outcome.data.classes)], right=right, loss=loss, error=error)

    size = say("{n:,} weights.", n=outcome.wired.shape.count)
    if outcome.s.scale:
        size = say("{n:,} weights, on standardised data.", n=outcome.wired.shape.count)
    if outcome.s.exercise == "weights":  # it asks for this number
        size = ""
    captions = [
        sentences(
            scored(ON_TRAINING, outcome.learned.on_train, frame),
            scored(ON_HELD_OUT, outcome.heldout, frame),
            size,
        )
        for frame in range(len(outcome.fit.steps))
    ]
    captions[-1] = sentences(captions[-1], say(ENDINGS[outcome.fit.stop]))
    return captions
