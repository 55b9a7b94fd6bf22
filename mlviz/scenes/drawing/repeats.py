"""A histogram of repeated runs, in which a click on a bar opens a run from it."""

from collections.abc import Mapping, Sequence

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import Boxes, Each, Line, Mark, Points
from mlviz.player.scene import Action, Axis, Changes, Panel
from mlviz.scenes.drawing.charts import span
from mlviz.words import later, say, say_count
from mlviz.words.numbers import num

MOST_BARS = 30
LABELS = {
    "steps": later("steps taken"),
    "cost": later("final cost"),
    "train_error": later("training error"),
    "validation_error": later("held-out error"),
    "test_error": later("test error"),
}


def measured(measure: str, repeats: Mapping[str, Array], auto: str) -> str:
    """The key of `repeats` that the setting `measure` means. `auto` is the page's own choice."""
    measure = auto if measure == "auto" else measure
    if measure != "unseen_error":
        return measure
    return next(key for key in ("test_error", "validation_error", "train_error") if key in repeats)


def histogram_panel(
    repeats: Mapping[str, Array], key: str, run: int, label: str = "", frames: Sequence[int] = ()
) -> Panel:
    """`repeats` is what `models.repeats.repeat` gives. The run that is shown gets a marker.

    `frames` has each frame's run, where the timeline is over runs.
    """
    values = repeats[key]
    (finite,) = np.isfinite(values).nonzero()
    edges = _edges(values[finite])
    bars = np.searchsorted(edges, values[finite], side="right") - 1
    heights = np.bincount(bars, minlength=len(edges) - 1)
    (full,), top = heights.nonzero(), 1.12 * max(heights.max(), 1)
    mean, gap = values[finite].mean(), 0.06 * (edges[1] - edges[0])
    marks: list[Mark] = [
        Boxes(
            edges[full] + gap,
            0,
            edges[full + 1] - gap,
            heights[full],
            color="model",
            opacity=0.6,
            hover=say("runs"),
            value=heights[full],
        ),
        Line([mean] * 2, [0, top], dash="dash", label=say("mean {mean}", mean=num(mean))),
    ]
    if frames:
        places = np.append(values, np.nan)[np.minimum(frames, len(values))]
        marker = Points(Each(places), 0.04 * top, shape="diamond", size=14, label=say("run shown"))
        marks.append(marker)
    elif run < len(values):
        shown = say("run {run}", run=run)
        marks.append(Points(values[run], 0.04 * top, shape="diamond", size=14, label=shown))

    def open_run(x: float, y: float, handle: int) -> Changes:
        """The nearest bar's first run; or its next one, if a run of that bar is being shown."""
        if not len(full):
            return {}
        bar = full[np.abs((edges[full] + edges[full + 1]) / 2 - x).argmin()]
        runs = finite[bars == bar]
        return {"run": int(runs[(runs.searchsorted(run) + 1) % len(runs) if run in runs else 0])}

    ticks = [(float(k), str(k)) for k in range(heights.max() + 1)] if top < 7 else None
    return Panel(
        say_count("{n:,} run", "{n:,} runs", len(values)),
        marks,
        Axis(label or say(LABELS[key]), span(edges, pad=0.03)),
        Axis(say("runs"), (0, top), ticks=ticks),
        action=Action(say("Click a bar to open a run."), open_run, drag=False),
    )


def _edges(values: Array) -> Array:
    """Counts and shares come in even steps. Each bar takes as many of those as the next."""
    levels = np.unique(values) if len(values) else np.zeros(1)
    reach = levels[-1] - levels[0]
    if reach <= 1e-4 * abs(levels[0]):
        return np.asarray(levels[0] + (abs(levels[0]) / 10 or 0.01) * np.arange(-3.5, 4))
    step = 1 if values.dtype.kind == "i" else max(np.diff(levels).min(), 1e-6 * reach)
    width = step * np.ceil(reach / step / MOST_BARS)
    return np.asarray(levels[0] - step / 2 + width * np.arange((reach + step / 2) // width + 2))
