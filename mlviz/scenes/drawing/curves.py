"""The standard charts over a timeline: the cost, and any metric in training and in validation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.models.metrics import SHARES
from mlviz.player.marks import Line, Mark, Points
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.charts import Curve, axis_for, curves_panel
from mlviz.scenes.drawing.timelines import places_on_axis, timeline_axis
from mlviz.words import later, say

METRIC_NAMES = {
    "accuracy": later("accuracy"),
    "error": later("error"),
    "mse": later("mean squared error"),
    "log_loss": later("log loss"),
    "loss": "J",
    "f1": "F₁",
    "precision": later("precision"),
    "recall": later("recall"),
    "roc_auc": later("ROC area"),
    "r2": "R²",
}


def timeline_panel(
    frames: Frames,
    title: str,
    curves: Sequence[Curve],
    y: str | Axis,
    *,
    x: str = "",
    under: Sequence[Mark] = (),
    note: str = "",
) -> Panel:
    """Draw curves over the timeline, with a dot at the frame in sight.

    A curve that gives no `x` has a value for each of `frames.whole`. An axis that is only named
    is fitted to the curves.
    """
    places = places_on_axis(frames.whole)
    placed = [replace(curve, x=places) if curve.x is None else curve for curve in curves]
    schedule = getattr(frames.fit.model, "schedule", ()) if frames.is_one_run else ()
    return curves_panel(
        title,
        placed,
        places_on_axis(frames),
        timeline_axis(frames, x),
        y,
        under,
        note,
        whole=not frames.is_one_run,
        schedule=schedule,
    )


def metric_panel(frames: Frames, metric: str = "", title: str = "", x: str = "") -> Panel:
    """Draw a metric on the training and validation sets: by default accuracy, or squared error.

    Over a setting, a star marks the value that is best on the validation set.
    """
    metric = metric or usual_metric(frames)
    whole = frames.whole
    curves = [Curve(whole.training(metric), say("training"))]
    if frames.has_validation:
        curves.append(Curve(whole.validation(metric), say("validation"), "heldout"))
    values = np.array([curve.values for curve in curves])
    name = say(METRIC_NAMES[metric])
    y = share_axis(name, values) if metric in SHARES else error_axis(name, values)
    if not title:
        title = say("Accuracy") if metric == "accuracy" else say("Error")
    panel = timeline_panel(frames, title, curves, y, x=x)
    if frames.is_one_run or not frames.has_validation:
        return panel
    best = values[1].argmax() if metric in SHARES else np.nan_to_num(values[1], nan=np.inf).argmin()
    star = Points(
        places_on_axis(whole)[best],
        values[1, best],
        color="best",
        shape="star",
        size=15,
        label=say("best"),
        spoiler=True,
    )
    return replace(panel, marks=[*panel.marks, star])


def cost_panel(frames: Frames, title: str = "", x: str = "", note: str = "") -> Panel:
    """Draw the cost J, with its minimum if that is known.

    The validation curve has no penalty in it, so it is shown beside a training curve without one.
    """
    whole = frames.whole
    fit = frames.fit
    cost = Curve(fit.costs, x=fit.steps) if frames.is_one_run else Curve(whole.costs)
    curves = [cost]
    if frames.has_validation and fit.loss:
        training = whole.training("loss")
        validation = Curve(whole.validation("loss"), say("validation"), "heldout")
        if np.allclose(training, whole.costs, rtol=1e-5, atol=0, equal_nan=True):
            curves = [replace(cost, label=say("training")), validation]
        else:
            penalised = replace(cost, label=say("with penalty"), color="ink", dash="dot")
            curves = [Curve(training, say("training")), validation, penalised]
    under: list[Mark] = []
    least = fit.evidence.get("least_cost") if frames.is_one_run else None
    if least:
        ends = [0, max(fit.steps[-1], 1)]
        floor = Line(ends, [least, least], color="best", dash="dash", width=2, spoiler=True)
        label = say("minimum with penalty") if len(curves) == 3 else say("minimum")
        under.append(replace(floor, label=label))
    y = axis_for("J", *(curve.values for curve in curves), [least or 0], log=None, zero=True)
    return timeline_panel(frames, title or say("Cost"), curves, y, x=x, under=under, note=note)


def usual_metric(frames: Frames) -> str:
    """Return accuracy for classes, and the mean squared error for numbers."""
    return "accuracy" if frames.data.classes else "mse"


def share_axis(label: str, shares: Array) -> Axis:
    """Return an axis in per cent that ends at 100%, and holds these shares."""
    lowest = np.floor(10 * min(0.8, np.nanmin(shares, initial=1))) / 10
    every = 10 if lowest >= 0.6 else 25
    ticks = [(share / 100, f"{share}%") for share in range(0, 101, every) if share >= 100 * lowest]
    margin = 0.06 * (1 - lowest)
    return Axis(label, (float(lowest - margin), float(1 + margin)), ticks=ticks)


def error_axis(label: str, errors: Array) -> Axis:
    """Return an axis for errors, training first. A wild one may lie beyond it."""
    finite = np.where(np.isfinite(errors), errors, np.nan)
    if np.isnan(finite).all(axis=1).any():
        return axis_for(label, errors, zero=True)
    worst_training = np.nanmax(finite[0])
    ceiling = max(30 * worst_training, 3 * np.nanmin(finite[-1]))
    return axis_for(label, np.clip(finite, worst_training / 1000, ceiling), log=None, zero=True)
