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
    "validation_error": later("validation error"),
    "test_error": later("test error"),
}


def measured(measure: str, repeats: Mapping[str, Array], auto: str) -> str:
    """Return the key of `repeats` that the setting `measure` means. `auto` is the page's choice."""
    if measure == "auto":
        measure = auto
    if measure != "unseen_error":
        return measure
    return next(key for key in ("test_error", "validation_error", "train_error") if key in repeats)


def histogram_panel(
    repeats: Mapping[str, Array], key: str, run: int, label: str = "", frames: Sequence[int] = ()
) -> Panel:
    """Draw one measure of what `models.repeats.repeat` gives, and mark the run that is shown.

    `frames` has each frame's run, where the timeline is over runs.
    """
    values = repeats[key]
    finite_runs = np.flatnonzero(np.isfinite(values))
    edges = _edges(values[finite_runs])
    bar_of_run = np.searchsorted(edges, values[finite_runs], side="right") - 1
    bars, heights = np.unique(bar_of_run, return_counts=True)
    lefts = edges[bars]
    rights = edges[bars + 1]
    gap = 0.06 * (edges[1] - edges[0])
    tallest = heights.max(initial=1)
    top = 1.12 * tallest
    mean = values[finite_runs].mean()
    marks: list[Mark] = [
        Boxes(
            lefts + gap,
            0,
            rights - gap,
            heights,
            color="model",
            opacity=0.6,
            hover=say("runs"),
            value=heights,
        ),
        Line([mean, mean], [0, top], dash="dash", label=say("mean {mean}", mean=num(mean))),
        *_run_marker(values, run, frames, height=0.04 * top),
    ]

    def open_run(x: float, y: float, handle: int) -> Changes:
        """Choose the nearest bar's first run, or its next one if a run of that bar is shown."""
        if not len(bars):
            return {}
        bar = bars[np.abs((lefts + rights) / 2 - x).argmin()]
        runs = finite_runs[bar_of_run == bar].tolist()
        if run in runs[:-1]:
            return {"run": runs[runs.index(run) + 1]}
        return {"run": runs[0]}

    ticks = [(float(k), str(k)) for k in range(tallest + 1)] if tallest < 7 else None
    return Panel(
        say_count("{n:,} run", "{n:,} runs", len(values)),
        marks,
        Axis(label or say(LABELS[key]), span(edges, pad=0.03)),
        Axis(say("runs"), (0, top), ticks=ticks),
        action=Action(say("Click a bar to open a run."), open_run, drag=False),
    )


def _run_marker(values: Array, run: int, frames: Sequence[int], height: float) -> list[Mark]:
    """Mark the value of the run in sight, if it is one of the repeats."""
    if frames:
        places = [values[each] if each < len(values) else np.nan for each in frames]
        x = Each(np.array(places, dtype=float))
        return [Points(x, height, shape="diamond", size=14, label=say("run shown"))]
    if run < len(values):
        label = say("run {run}", run=run)
        return [Points(values[run], height, shape="diamond", size=14, label=label)]
    return []


def _edges(values: Array) -> Array:
    """Return the edges of the bars, with every value strictly between the first and the last.

    Counts and shares come in even steps, so each bar is given a whole number of those steps.
    """
    levels = np.unique(values) if len(values) else np.zeros(1)
    lowest = levels[0]
    spread = levels[-1] - lowest
    if spread <= 1e-4 * abs(lowest):  # all runs are alike: one bar, in the middle of seven places
        width = abs(lowest) / 10 or 0.01
        return np.asarray(lowest + width * np.arange(-3.5, 4))
    step = 1 if values.dtype.kind == "i" else max(np.diff(levels).min(), 1e-6 * spread)
    width = step * np.ceil(spread / step / MOST_BARS)
    bars = np.ceil((spread + step) / width)
    return np.asarray(lowest - step / 2 + width * np.arange(bars + 1))
