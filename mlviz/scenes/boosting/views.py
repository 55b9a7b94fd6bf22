"""Two views of one run of AdaBoost: round by round, and by its margins."""

from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.frames import Frames, over_steps
from mlviz.player.marks import Boxes, Each, Line
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.boosting.settings import Settings, model_of
from mlviz.scenes.boosting.stumps import rounds_of, stump_panel, sums_panel
from mlviz.scenes.drawing.charts import Curve, axis_for
from mlviz.scenes.drawing.curves import timeline_panel
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.timelines import steps_called
from mlviz.words import later, say
from mlviz.words.numbers import num

MOST_MARGINS = 200  # that the curve passes through
BY_ROUND = steps_called(later("round {step:,} of {last:,}"))


def round_by_round(s: Settings, data: Dataset) -> Scene:
    """Show each new stump beside the vote of all the stumps so far."""
    frames = _boost(s, data)
    plane = Plane(data, resolution=96, equal=False)
    ensemble = frames.fit.learned
    each_round = np.arange(len(ensemble.rounds) + 1)
    stumps = Curve(np.append(np.nan, ensemble.errors), say("stump's ε"), "ink", each_round, "dot")
    panels = [
        stump_panel(frames, plane),
        _ensemble_panel(frames, plane),
        sums_panel(frames),
        _error_panel(frames, [stumps]),
    ]
    captions = [""] * len(frames)
    layout = "01/01/23"
    return scene_of(frames, panels, layout, captions=captions, **_outcome(frames))


def margins(s: Settings, data: Dataset) -> Scene:
    """Show the margins, which go on changing after the training error has stopped."""
    frames = _boost(s, data)
    every_margin = frames.fit.learned.margins(frames.fit.train, frames.whole.records)
    smallest = every_margin.min(axis=1)
    zero = Line([0, frames.whole.places[-1]], [0, 0], color="muted", width=1, hover=None)
    title = say("Smallest margin")
    y = axis_for(say("margin"), smallest.clip(-0.25), zero=True)
    panels = [
        _margins_panel(frames.own_part(every_margin)),
        _error_panel(frames, []),
        timeline_panel(frames, title, [Curve(smallest)], y, x=say("round"), under=[zero]),
    ]
    captions = [
        say("The smallest margin is {margin}.", margin=num(margin, 3))
        for margin in frames.own_part(smallest)
    ]
    outcome = _outcome(frames)
    outcome["result"]["smallest_margin"] = float(smallest[-1])
    outcome["history"]["smallest_margin"] = smallest
    return scene_of(frames, panels, captions=captions, **outcome)


def _boost(s: Settings, data: Dataset) -> Frames:
    return over_steps(model_of(s), data, remedy=say("Use fewer rounds, examples or features."))


def _outcome(frames: Frames) -> dict[str, Any]:
    """Return the timeline, result and history that both views have."""
    ensemble = frames.fit.learned
    rounds = rounds_of(frames.whole)
    history = {
        "epsilon": [each.error if each else np.nan for each in rounds],
        "alpha": [each.alpha if each else np.nan for each in rounds],
    }
    result = {"alphas": ensemble.alphas, "epsilons": ensemble.errors}
    return {"timeline": BY_ROUND, "result": result, "history": history}


def _ensemble_panel(frames: Frames, plane: Plane) -> Panel:
    picture = DataPicture(frames, plane=plane, score_name="F(x)")
    title = say("The ensemble")
    if picture.projection:
        return picture.panel(title)
    # The score jumps at each threshold, so the boundary is traced between the predicted classes.
    sides = np.sign(picture.grid_scores + 1e-9)
    boundary = plane.boundary(sides, width=3, label=say("decision boundary"))
    return picture.panel(title, model=[picture.shading(), boundary])


def _error_panel(frames: Frames, others: list[Curve]) -> Panel:
    curves = [Curve(1 - frames.whole.training("accuracy"), say("training"))]
    if frames.has_validation:
        errors = 1 - frames.whole.validation("accuracy")
        curves.append(Curve(errors, say("validation"), "heldout"))
    y = axis_for(say("error"), [0, 0.5], *(curve.values for curve in curves))
    return timeline_panel(frames, say("Error"), [*curves, *others], y, x=say("round"))


def _margins_panel(margins: Array) -> Panel:
    """Draw the share of the training examples whose margin is at most each value."""
    m = margins.shape[1]
    ranks = np.unique(np.linspace(0, m - 1, MOST_MARGINS).round().astype(int))
    rising = np.sort(margins, axis=1)[:, ranks].astype(np.float32)
    x = np.pad(np.repeat(rising, 2, axis=1), [(0, 0), (1, 1)], constant_values=(-1, 1))
    y = np.repeat(np.append(0, (ranks + 1) / m), 2)
    marks = [
        Boxes(-1, 0, 0, 1, color="muted", opacity=0.15, label=say("misclassified"), hover=None),
        Line(Each(x), y, color="model", width=4, pinnable=True),
    ]
    ticks = [(share / 100, f"{share}%") for share in range(0, 101, 25)]
    return Panel(
        say("Margins of the training examples"),
        marks,
        Axis(say("margin y·F(x) / Σα"), (-1.03, 1.03)),
        Axis(say("share with at most this margin"), (-0.03, 1.03), ticks=ticks),
    )
