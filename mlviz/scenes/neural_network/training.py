"""What the views of a training run share: its frames, its loss curves and its Scene."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import MOST_CLASSES, Dataset, default_names
from mlviz.errors import InputError
from mlviz.learn.run import Array
from mlviz.models.frames import MOST_FRAMES, Frames, over_steps, thin
from mlviz.models.network_remedies import Remedies
from mlviz.models.network_weights import Weights
from mlviz.player.scene import Action, Panel, Scene
from mlviz.scenes.drawing.charts import Curve, axis_for
from mlviz.scenes.drawing.curves import metric_panel, timeline_panel
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.scene import scene_of, theta_columns
from mlviz.scenes.neural_network.diagnosis import diagnose
from mlviz.scenes.neural_network.settings import Settings, network_of
from mlviz.words import say
from mlviz.words.numbers import num

MANY_UNITS = 30  # a network with more in sight gets fewer frames, so that its scene stays small
FEWER_FRAMES = 40


def train(s: Settings, data: Dataset) -> Frames:
    """Train the network, and record its weights at the steps that get a frame."""
    if len(data.classes) > MOST_CLASSES:
        raise InputError(
            say(
                "This data has {n} classes, and at most {most} can be drawn. "
                "Choose a positive class.",
                n=len(data.classes),
                most=MOST_CLASSES,
            )
        )
    units_in_sight = sum(min(size, 8) for size in s.layers)
    most = FEWER_FRAMES if units_in_sight > MANY_UNITS else MOST_FRAMES
    model = replace(network_of(s), keep=tuple(thin(s.steps, most).tolist()))
    remedy = say("Use fewer steps, units or examples, or smaller mini-batches.")
    return over_steps(model, data, remedy=remedy)


def plane_of(data: Dataset, resolution: int, aspect: float) -> Plane:
    """Make the plane. Named features have units of their own, so they may be stretched."""
    is_named = data.features != default_names(data.n)
    return Plane(data, resolution, equal=False if is_named else None, aspect=aspect)


def loss_panel(s: Settings, frames: Frames) -> Panel:
    """Draw the loss in training and validation, without the penalty. A click trains further."""
    if frames.data.classes:
        panel = _log_loss_panel(frames)
    else:
        panel = metric_panel(frames, "mse", say("Mean squared error"))
        panel = replace(panel, y=replace(panel.y, label=say("error")))  # the panel is low
    model = network_of(s)
    batch_size = model.batch(frames.fit.train.m)
    if batch_size < frames.fit.train.m:
        note = say("The batch size is {size:,}.", size=batch_size)
        panel = replace(panel, note=note)
    further = Remedies(model, frames.fit).more_steps()
    if further:
        action = Action(say("Click to train further."), lambda *_: further, drag=False)
        panel = replace(panel, action=action)
    return panel


def _log_loss_panel(frames: Frames) -> Panel:
    curves = [Curve(frames.fit.learned.on_train.loss, say("training"))]
    if frames.has_validation:
        curves.append(Curve(frames.whole.validation("loss"), say("validation"), "heldout"))
    losses = np.concatenate([curve.values for curve in curves])
    blew_up = bool((losses > 10 * losses[0]).any())
    y = axis_for(say("log loss"), losses, log=blew_up, zero=True)
    return timeline_panel(frames, say("Loss"), curves, y)


def training_scene(
    s: Settings,
    frames: Frames,
    panels: Sequence[Panel],
    layout: str,
    result: Mapping[str, Any] | None = None,
) -> Scene:
    """Make the scene, with the network's own result, history and diagnosis."""
    is_draft = frames.whole is not frames
    return scene_of(
        frames,
        panels,
        layout,
        captions=[say("The cost J is {cost}.", cost=num(cost, 3)) for cost in frames.costs],
        result={**result_of(frames), **(result or {})},
        history=None if is_draft else _history(frames),
        notice=lambda fit: diagnose(network_of(s), frames.whole),
    )


def result_of(frames: Frames) -> dict[str, Any]:
    """Give the weights and the losses of the frame on which the timeline rests."""
    learned: Weights = frames.fit.learned
    theta = learned.wired.to_own_units(learned.thetas[-1])
    result = {
        "theta": theta,
        "weights": learned.wired.shape.matrices(theta),
        "findings": sorted(frames.fit.findings),
        "dead_units": sum(int(layer[-1].sum()) for layer in learned.dead),
        "twin_units": sum(int(layer[-1].sum()) for layer in learned.twins),
        "loss": float(learned.on_train.loss[-1]),
    }
    if frames.has_validation:
        result["heldout_loss"] = float(frames.whole.validation("loss")[frames.whole.rest])
    return result


def _history(frames: Frames) -> dict[str, Array]:
    """List each step's mini-batch cost and weights, and the measures of the steps with a frame.

    Where steps × weights pass `MOST_RECORDED`, only the steps with a frame have a row.
    """
    learned: Weights = frames.fit.learned
    run = learned.run
    measures = {"cost": frames.costs, "loss": learned.on_train.loss}
    if frames.data.classes:
        measures["accuracy"] = learned.on_train.accuracy
    if frames.has_validation:
        measures["heldout_loss"] = frames.validation("loss")
    if frames.has_validation and frames.data.classes:
        measures["heldout_accuracy"] = frames.validation("accuracy")

    steps = np.arange(run.steps + 1) if run.kept is None else run.kept
    history = {"step": steps, "batch_cost": run.costs[steps] * learned.wired.cost_unit}
    rows_with_a_frame = np.searchsorted(steps, frames.places)
    for name, values in measures.items():
        history[name] = np.full(len(steps), np.nan)
        history[name][rows_with_a_frame] = values
    return history | theta_columns(learned.wired.to_own_units(run.thetas))
