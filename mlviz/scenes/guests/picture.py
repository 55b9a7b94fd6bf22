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
from mlviz.models.guests.estimators import NOISE, Estimator, Members, is_fitted_afresh, kind_of
from mlviz.models.guests.loops import Loop
from mlviz.models.guests.table import tabulated
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Each
from mlviz.player.scene import Notice, Panel, Scene, Timeline
from mlviz.progress import in_turn
from mlviz.scenes.drawing.charts import step_timeline
from mlviz.scenes.drawing.confusion import confusion_panel
from mlviz.scenes.drawing.curves import metric_panel
from mlviz.scenes.drawing.data_panel import DataPicture, curve_inputs
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.scene import LAYOUTS, scene_of
from mlviz.scenes.drawing.timelines import timeline_of
from mlviz.user_code import CodeError, explained
from mlviz.words import later, say, sentences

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
        fit = training.fit(replace(model, watched=[part.X for part in _parts(data)]), data.train)
        unit = getattr(fit.learned, "unit", "")
        frames = of_run(tabulated(fit, probes), data, MOST_FRAMES)
        history = _every_step(fit, data)
    else:
        name, values = over
        fits = _fits_over(model, name, values, data.train)
        frames = of_fits(in_turn(fits, lambda fit: tabulated(fit, probes)), name, values, data)
        fit = fits[-1]
        unit = ""
        history = {}
    if isinstance(fit.learned, Members):
        panels = panels or (lambda frames: [_members_panel(frames, model.name, axes)])
    scene = _scene(frames, model.name, axes, unit, history, panels)
    remarks = _remarks(model, fit.learned.estimator, data)
    notice = Notice(remarks, alert=False) if remarks else scene.notice
    return replace(scene, model=fit.learned.estimator, notice=notice)


def _fits_over(model: Estimator, name: str, values: Sequence[float], train: Dataset) -> list[Any]:
    """Fit at each value. A way of scoring that suits both ends is not tried out again between."""
    model = replace(model, in_stages=False)
    if len(values) < 3 or len(train.classes) != 2 or kind_of(model.original) == "clusterer":
        return training.over(model, name, values, train)
    first, last = training.over(model, name, [values[0], values[-1]], train)
    if first.learned.method == last.learned.method:
        model = replace(model, method=first.learned.method)
    return [first, *training.over(model, name, values[1:-1], train), last]


def _remarks(model: Estimator, fitted: Any, data: Dataset) -> str:
    """Say what the picture does not show about how the estimator was fitted."""
    remarks = []
    if is_fitted_afresh(model.original):
        remarks.append(
            say(
                "Your model was fitted already, and this is a copy that was fitted afresh. "
                "To show it as it is, wrap it in scikit-learn's FrozenEstimator."
            )
        )
    if data.words:
        remarks.append(say("Your model gets the words themselves. Only the picture encodes them."))
    if best := getattr(fitted, "best_params_", None):
        chosen = ", ".join(f"{name} = {value}" for name, value in best.items())
        remarks.append(say("The search chose {settings}.", settings=chosen[:200]))
    return sentences(*remarks)


def _members_panel(frames: Frames, title: str, axes: str) -> Panel:
    """Draw clusters that have no regions. Examples that are in none are grey crosses."""
    picture = DataPicture(frames, axes)
    count = max(fit.clusters for fit in frames.whole.fits)
    clusters = picture.drawn_scores.astype(int)
    is_noise = clusters == NOISE
    return picture.panel(
        title,
        model=[],
        group=Each(np.where(is_noise, count, clusters)),
        color=(*CLASS_COLORS[:count], "muted"),
        shape=(*CLASS_SHAPES[:count], "cross"),
        label=(*[""] * count, say("in no cluster") if is_noise.any() else ""),
    )


def loop_scene(loop: Loop, data: Dataset, axes: str, panels: OwnPanels | None = None) -> Scene:
    """Show a training loop, with a frame for each step."""
    recording = replace(loop, probes=probes_for(data, axes)).record(data.train, data.heldout)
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
    if frames.fit.clusters:
        return [DataPicture(frames, axes).panel(title, label="")]
    panels = [DataPicture(frames, axes).panel(title)]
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
        if frames.is_one_run and len(frames.whole) == 1:
            return Timeline("step", frames.places.tolist(), [""])
        if unit:
            return step_timeline(frames.places, label=UNITS[unit][1])
        return replace(timeline_of(frames), setting="")

    x = say(UNITS[unit][0]) if unit else ""
    shown = _own_panels(panels, frames) if panels else usual_panels(frames, title, axes, x)
    result: dict[str, Any] = {}
    captions = None
    if frames.fit.clusters:
        result["labels"] = frames.fit.predict(frames.data.X)
        captions = [say("Clusters found: {n}.", n=fit.clusters) for fit in frames.fits]
    scene = scene_of(frames, shown, captions=captions, result=result, timeline=timeline)
    if len(history.get("step", ())) > len(frames.whole):  # type: ignore[arg-type]
        return replace(scene, history=history)
    return scene


def _own_panels(panels: OwnPanels, frames: Frames) -> Sequence[Panel]:
    with explained("panels"):
        drawn = panels(frames)
    is_list = isinstance(drawn, list | tuple) and all(isinstance(each, Panel) for each in drawn)
    if not is_list or len(drawn) not in LAYOUTS:
        raise CodeError(say("panels must return a list of one to four panels."))
    return drawn


def _parts(data: Dataset) -> list[Dataset]:
    """Return the training set and, if there is one, the validation set."""
    return [data.train, data.heldout] if data.held.any() else [data.train]


def _every_step(fit: Any, data: Dataset) -> dict[str, Array]:
    """Return the scores at every stage or epoch, if the frames skip some."""
    history = {}
    at_every_step = getattr(fit.learned, "at_every_step", [])
    for prefix, part, predictions in zip(
        ("", "heldout_"), _parts(data), at_every_step, strict=False
    ):
        history["step"] = np.arange(1, len(predictions) + 1)
        if data.classes:
            history[f"{prefix}accuracy"] = np.mean(predictions == part.labels(part.y), axis=1)
        else:
            history[f"{prefix}mse"] = np.mean((predictions - part.y) ** 2, axis=1)
    return history
