"""What the views share: the prediction over the data, the loss curves, and the finished Scene."""

from dataclasses import replace

import numpy as np

from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Mark
from mlviz.player.scene import Action, Panel, Scene
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel, step_timeline
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.neural_network.diagnosis import diagnose, further
from mlviz.scenes.neural_network.model import batch_of
from mlviz.scenes.neural_network.outcome import Measures, Outcome
from mlviz.scenes.neural_network.shades import coarsen
from mlviz.words.numbers import count, num, percent

ENDINGS = {"converged": " Converged.", "max-steps": "", "diverged": " Diverged."}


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
        return plane.panel(title, decision_marks(plane, outcome.scores(plane.grid)))
    X = plane.sweep()
    y = outcome.model.predictions(outcome.scores(X))
    curve = Line(X[:, 0], Each(y), color="model", width=3.5, label="h(x)", pinnable=True)
    return plane.panel(title, over=[curve])


def loss_panel(outcome: Outcome) -> Panel:
    kept = outcome.run.kept
    curves = [Curve(outcome.train.loss, "training", x=kept)]
    if outcome.heldout:
        curves.append(Curve(outcome.heldout.loss, "held out", "heldout", kept))
    losses = np.concatenate([curve.values for curve in curves])
    y = axis_for("loss", losses, log=bool((losses > 10 * losses[0]).any()), zero=True)
    panel = curves_panel("Loss", curves, kept, y=y)
    if fixes := further(outcome):
        action = Action("Click to train further.", lambda *_: fixes[0].changes, drag=False)
        return replace(panel, action=action)
    return panel


def scene_of(outcome: Outcome, panels: list[Panel], layout: str) -> Scene:
    return Scene(
        panels,
        layout,
        step_timeline(outcome.run.kept),
        _captions(outcome),
        result=outcome.result,
        history=outcome.history,
        notice=diagnose(outcome),
    )


def _captions(outcome: Outcome) -> list[str]:
    def say(name: str, measures: Measures | None, frame: int) -> str:
        if not measures:
            return ""
        right = f"{percent(measures.accuracy[frame])} right, " * bool(outcome.data.classes)
        return f"{name}: {right}loss {num(measures.loss[frame], 3)}.  "

    m = outcome.data.train.m
    size = batch_of(outcome.s, m)
    facts = count(outcome.model.network.count, "weight")
    facts += f", {count(size, 'row')} a step" * (size < m) + ", standardised" * outcome.s.scale
    captions = [
        f"{say('Training', outcome.train, k)}{say('Held out', outcome.heldout, k)}({facts})"
        for k in range(len(outcome.run.kept))
    ]
    captions[-1] += ENDINGS[outcome.run.stop]
    return captions
