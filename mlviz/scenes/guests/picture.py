"""The scene of any model: the data, its scores over the timeline, and its confusion matrix."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.frames import Frames, of_fits, of_run
from mlviz.models.guests.estimators import Estimator, Members
from mlviz.models.guests.loops import Loop
from mlviz.models.guests.table import tabulated
from mlviz.player.scene import Notice, Panel, Scene, Timeline
from mlviz.progress import in_turn
from mlviz.scenes.drawing.charts import step_timeline
from mlviz.scenes.drawing.confusion import confusion_panel
from mlviz.scenes.drawing.curves import metric_panel
from mlviz.scenes.drawing.data_panel import DataPicture, curve_inputs
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.timelines import timeline_of
from mlviz.words import later, say

MOST_FRAMES = 101
UNITS = {
    "stage": (later("stage"), later("stage {step:,} of {last:,}")),
    "epoch": (later("epoch"), later("epoch {step:,} of {last:,}")),
    "part": (later("parts of the data seen"), later("part {step:,} of {last:,}")),
}

OwnPanels = Callable[[Frames], Sequence[Panel]]
"""What draws a model in place of the usual panels."""


def estimator_scene(
    model: Estimator,
    data: Dataset,
    axes: str,
    over: tuple[str, Sequence[float]] | None = None,
    panels: OwnPanels | None = None,
) -> Scene:
    """Show an estimator over its stages or epochs or, with `over`, over a parameter's values."""
    probes = probes_for(data, axes)
    if over is None:
        fit = training.fit(model, data.train)
        unit = getattr(fit.learned, "unit", "")
        frames = of_run(tabulated(fit, probes), data, MOST_FRAMES)
        history = _every_stage(fit, frames)
    else:
        name, values = over
        fits = training.over(replace(model, in_stages=False), name, values, data.train)
        frames = of_fits(in_turn(fits, lambda fit: tabulated(fit, probes)), name, values, data)
        fit, unit, history = fits[-1], "", {}
    if isinstance(fit.learned, Members):
        panels = panels or (lambda frames: [DataPicture(frames, axes).panel(model.name, model=[])])
    scene = _scene(frames, model.name, axes, unit, history, panels)
    return replace(scene, model=fit.learned.estimator)


def loop_scene(loop: Loop, data: Dataset, axes: str, panels: OwnPanels | None = None) -> Scene:
    """Show a training loop, with a frame for each step."""
    recording = replace(loop, probes=probes_for(data, axes)).record(data.train)
    frames = of_run(recording.fit, data, MOST_FRAMES)
    scene = _scene(frames, loop.name, axes, "", recording.history, panels)
    if recording.fit.stop != "max-steps":
        return scene
    cut = say("The loop was cut off after {steps:,} steps.", steps=recording.fit.steps[-1])
    return replace(scene, notice=Notice(cut, alert=False))


def probes_for(data: Dataset, axes: str) -> Array:
    """Return all the examples that the usual panels will ask about, the training set first."""
    plane = Plane(data, resolution=64)
    parts = [data.train.X, data.heldout.X]
    if data.test is not None:
        parts.append(data.test.X)
    if not data.classes and data.n == 1:
        parts.append(curve_inputs(plane))
    elif data.classes and (data.n <= 2 or axes == "features"):
        parts.append(plane.grid)
    return np.concatenate(parts)


def usual_panels(frames: Frames, title: str = "", axes: str = "along", x: str = "") -> list[Panel]:
    """Return the data panel, the scores over the timeline, and for classes a confusion matrix."""
    panels = [DataPicture(frames, axes).panel(title)]
    if frames.fit.clusters:
        return panels
    if len(frames.whole) > 1:
        panels.append(metric_panel(frames, x=x))
    if frames.data.classes:
        panels.append(confusion_panel(frames))
    return panels


def _scene(
    frames: Frames,
    title: str,
    axes: str,
    unit: str,
    history: Mapping[str, ArrayLike],
    panels: OwnPanels | None,
) -> Scene:
    def timeline(frames: Frames) -> Timeline:
        if unit:
            return step_timeline(frames.places, label=UNITS[unit][1])
        return replace(timeline_of(frames), setting="")

    x = say(UNITS[unit][0]) if unit else ""
    shown = panels(frames) if panels else usual_panels(frames, title, axes, x)
    result: dict[str, Any] = {}
    captions = None
    if frames.fit.clusters:
        result["labels"] = frames.fit.predict(frames.data.X)
        captions = [say("Clusters found: {n}.", n=fit.clusters) for fit in frames.fits]
    scene = scene_of(frames, shown, captions=captions, result=result, timeline=timeline)
    if len(history.get("step", ())) > len(frames.whole):  # type: ignore[arg-type]
        return replace(scene, history=history)
    return scene


def _every_stage(fit: Any, frames: Frames) -> dict[str, Array]:
    """Return the training score at each recorded stage, where the frames skip some."""
    if len(fit.steps) <= len(frames.whole) or frames.whole is not frames:
        return {}
    records = np.arange(len(fit.steps))
    every = Frames(frames.data, [frames.fit] * len(records), records, fit.steps, len(records) - 1)
    metric = "accuracy" if frames.data.classes else "mse"
    return {"step": fit.steps, metric: every.training(metric)}
