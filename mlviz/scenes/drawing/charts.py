"""Pieces that most pages use: the timeline, axis ranges and curves over the timeline."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from mlviz.learn.run import Array
from mlviz.models.frames import thin
from mlviz.player.marks import Color, Each, Line, Mark, Segments, Text
from mlviz.player.scene import Axis, Panel, Timeline
from mlviz.words import Spoiler, later, say
from mlviz.words.numbers import num

CURVE_POINTS = 600
STEP_OF = later("step {step:,} of {last:,}")


def step_timeline(shown: Array, name: str = "step", label: str = STEP_OF) -> Timeline:
    """Label frames at the steps `shown`. `label` is a `later` sentence with {step} and {last}."""
    steps = shown.tolist()
    form = say(label)
    safe_form = re.sub(r"\{last[^}]*\}", "?", form)
    labels = [
        Spoiler(form.format(step=step, last=steps[-1]), safe_form.format(step=step))
        for step in steps
    ]
    return Timeline(name, steps, labels)


def value_timeline(
    name: str, values: ArrayLike, rest: float | None = None, setting: str = ""
) -> Timeline:
    """Label frames over a hyperparameter. The opening play stops at the value nearest `rest`."""
    places = np.asarray(values, dtype=float)
    frame = None if rest is None else int(np.abs(places - rest).argmin())
    return Timeline(
        name, places.tolist(), [f"{name} = {num(v, 3)}" for v in places], frame, setting
    )


def span(*values: ArrayLike, pad: float = 0.06) -> tuple[float, float]:
    """Return a range with some width that holds every finite value."""
    joined = np.concatenate([np.ravel(part) for part in values]).astype(float)
    finite = joined[np.isfinite(joined)]
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 1.0)
    if high - low <= 1e-12 * abs(high):
        return float(low - (abs(low) / 2 or 1)), float(high + (abs(high) / 2 or 1))
    return float(low - pad * (high - low)), float(high + pad * (high - low))


def axis_for(label: str, *values: ArrayLike, log: bool | None = False, zero: bool = False) -> Axis:
    """Make an axis that holds the values. `log=None` picks a log scale if they span decades."""
    joined = np.concatenate([np.ravel(part) for part in values]).astype(float)
    positive = joined[np.isfinite(joined) & (joined > 0)]
    if log is None:
        log = positive.size > 0 and not (joined < 0).any() and positive.max() > 30 * positive.min()
    if log and positive.size:
        low, high = np.log10([max(positive.min(), 1e-16 * positive.max()), positive.max()])
        low, high = _steady(low - 0.05, high + 0.05)
        return Axis(label, (10**low, 10 ** min(high, 308)), log=True)
    if zero:
        joined = np.append(joined, 0)
    return Axis(label, _steady(*span(joined, pad=0)))


def chart(
    title: str | Each, marks: Sequence[Mark], x: str | Axis = "", y: str | Axis = "", **look: Any
) -> Panel:
    """Make a panel. An axis that is only named is fitted to the marks, over all their frames."""
    if isinstance(x, str):
        x = axis_for(x, *_coordinates(marks, "x", "x2"))
    if isinstance(y, str):
        y = axis_for(y, *_coordinates(marks, "y", "y2"))
    return Panel(title, marks, x, y, **look)


def _coordinates(marks: Sequence[Mark], *names: str) -> list[ArrayLike]:
    found: list[ArrayLike] = [[]]
    for mark in marks:
        for name in names:
            value = getattr(mark, name, [])
            found.extend(value.frames if isinstance(value, Each) else [value])
    return found


def _steady(low: float, high: float) -> tuple[float, float]:
    """Widen to a coarse grid, so that the axis holds still through small changes of a setting."""
    grain = 2.0 ** np.floor(np.log2(high - low) - 3)
    return float((np.floor(low / grain) - 0.4) * grain), float(
        (np.ceil(high / grain) + 0.4) * grain
    )


@dataclass(frozen=True)
class Curve:
    """Values over the timeline's quantity. Without `x`, value k belongs to step k."""

    values: ArrayLike
    label: str = ""
    color: Color = "model"
    x: ArrayLike | None = None
    dash: Literal["solid", "dash", "dot"] = "solid"

    @property
    def places(self) -> Array:
        """Where each value stands along the x axis."""
        return np.arange(np.size(self.values)) if self.x is None else np.asarray(self.x)


def trail(shown: Array, places: Array) -> tuple[Array, Each]:
    """Choose which vertices of a long path to send, and the last that each frame reaches.

    `places` is each vertex's place on the timeline, rising; `shown` is each frame's.
    """
    reached = np.maximum(np.searchsorted(places, shown, side="right") - 1, 0)
    kept = np.union1d(thin(len(places) - 1, CURVE_POINTS), reached)
    return kept, Each(np.searchsorted(kept, reached))


def curve_marks(curve: Curve, shown: Array, whole: bool = False) -> list[Mark]:
    """Draw the curve up to the frame in colour. What lies ahead is faint, unless drawn `whole`."""
    kept, upto = trail(shown, curve.places)
    x = curve.places[kept]
    y = np.asarray(curve.values, dtype=float)[kept]
    opacity, width = (0.8, 2.0) if whole else (0.3, 1.5)
    return [
        Line(
            x, y, color=curve.color, opacity=opacity, width=width, hover=curve.label, spoiler=True
        ),
        Line(x, y, color=curve.color, dash=curve.dash, upto=upto, label=curve.label, pinnable=True),
    ]


def curves_panel(
    title: str,
    curves: Sequence[Curve],
    shown: Array,
    x: str | Axis = "",
    y: str | Axis = "J",
    under: Sequence[Mark] = (),
    note: str = "",
    whole: bool = False,
    schedule: Sequence[tuple[int, float]] = (),
) -> Panel:
    """Draw curves up to the frame, over any marks in `under`. A named axis is fitted.

    Over a setting, nothing is yet to happen: draw the curves `whole`. A `schedule` is marked.
    """
    if isinstance(x, str):
        x = count_axis(x or say("step"), max(curve.places[-1] for curve in curves))
    if isinstance(y, str):
        y = axis_for(y, *(curve.values for curve in curves), log=None, zero=True)
    y = replace(y, spoiler=True)  # it tells how far the curves go
    if not whole:
        x = replace(x, spoiler=True)  # it tells how long the run lasts
    marks = [mark for curve in curves for mark in curve_marks(curve, shown, whole)]
    return Panel(title, [*under, *schedule_marks(schedule, x, y), *marks], x, y, note=note)


def schedule_marks(schedule: Sequence[tuple[int, float]], x: Axis, y: Axis) -> list[Mark]:
    """Mark each step where α changes, with the new α. Labels take turns at three heights."""
    left, right = x.range
    low, high = y.range
    changes = [(step, alpha) for step, alpha in schedule if step <= right]
    if not changes:
        return []
    steps = [step for step, _ in changes]
    names = [f"α = {num(alpha, 3)}" for _, alpha in changes]
    marks: list[Mark] = [
        Segments(steps, low, steps, high, color="muted", dash="dash", hover=names, width=1.5)
    ]
    for k, (step, name) in enumerate(zip(steps[:6], names, strict=False)):
        late = step > left + 0.7 * (right - left)
        align: Literal["left", "right"] = "right" if late else "left"
        dx = -0.3 if late else 0.3
        dy = -0.8 - 1.2 * (k % 3)
        marks.append(Text(step, high, name, align=align, dx=dx, dy=dy, hover=None))
    return marks


def count_axis(label: str, last: float) -> Axis:
    """Make an axis from 0 to `last`, with no tick between whole numbers."""
    ticks = [(float(k), str(k)) for k in range(int(last) + 1)] if last < 7 else None
    return Axis(label, span([0, max(last, 1)], pad=0.045), ticks=ticks)
