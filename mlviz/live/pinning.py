"""Pin and compare: earlier runs under the present one, or one of them beside it."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, TypeVar

import numpy as np

from mlviz.live import run_table
from mlviz.live.run_table import Run
from mlviz.live.wording import differences
from mlviz.player.marks import Color, Each, Line, Mark, Points
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.settings.common import PageSettings
from mlviz.words import say, sentences

COLORS: tuple[Color, ...] = ("muted", "class3", "class4", "class2", "class6", "class8")
HEIGHT = 18  # of the picture, in rows of the table

Part = TypeVar("Part", Mark, Panel)


def present_run(scene: Scene, settings: PageSettings) -> Run:
    """Name the run that the controls change."""
    return Run(say("Present run"), scene, settings)


def with_pinned(scene: Scene, settings: PageSettings, pinned: Sequence[Run]) -> Scene:
    """Put all the runs in one scene, with their table under it and what differs above it."""
    present = present_run(scene, settings)
    panels = list(scene.panels)
    for run, color in reversed(list(zip(pinned, COLORS, strict=False))):
        panels = _overlaid(panels, run, run.frames_beside(present), color)
    layout = scene.layout
    if other := next((run for run in pinned if run.is_beside), None):
        panels, layout = _side_by_side(present, other, panels)
    table = run_table.panel([present, *pinned])
    lines = len(pinned) + (3 if table.note else 2)
    leads = []
    if scene.timeline.setting:
        frames = range(len(scene.timeline.values))
        leads = [_comparison(pinned, present.settings_at(frame)) for frame in frames]
    return replace(
        scene,
        panels=[*panels, table],
        layout=_with_row_under(layout, len(panels), lines),
        lead=_comparison(pinned, settings),
        leads=leads,
    )


def _comparison(pinned: Sequence[Run], now: PageSettings) -> str:
    other = next((run for run in pinned if run.is_beside), pinned[0])
    if len(pinned) > 1 and not other.is_beside:
        return say("The pinned runs are dashed. The table says how they differ.")
    names = [name for name in run_table.differing([other.settings, now]) if name != "dataset"]
    changes = differences(other.settings, now, ["dataset", *names])
    if not changes:
        return say("This run is pinned. Change a setting to see both.")
    if other.is_beside:
        return say("Against the run “{name}”: {changes}.", name=other.name, changes=changes)
    return say("Against the pinned run (grey, dashed): {changes}.", changes=changes)


def _overlaid(panels: list[Panel], run: Run, frames: list[int], color: Color) -> list[Panel]:
    """Add a run's `pinnable` marks to each panel that has the same axes."""
    overlaid = list(panels)
    for index, (panel, old) in enumerate(zip(panels, run.scene.panels, strict=False)):
        ghosts = [_ghost(mark, frames, run.name, color) for mark in old.marks if mark.pinnable]
        if ghosts and _has_same_axes(panel, old):
            ghosts[0] = replace(ghosts[0], label=run.name)
            overlaid[index] = _with_ghosts(panel, old, ghosts)
    return overlaid


def _ghost(mark: Mark, frames: list[int], name: str, color: Color) -> Mark:
    changes: dict[str, Any] = {"color": color, "label": "", "hover": name, "opacity": 0.8}
    if isinstance(mark, Line):
        changes["dash"] = "dot" if mark.color == "heldout" else "dash"
    return replace(_untouchable(_at_frames(mark, frames)), **changes)


def _with_ghosts(panel: Panel, old: Panel, ghosts: list[Mark]) -> Panel:
    first = next((k for k, mark in enumerate(panel.marks) if mark.pinnable), len(panel.marks))
    marks = [*panel.marks[:first], *ghosts, *panel.marks[first:]]
    if panel.editable or panel.action or panel.equal or panel.z:
        return replace(panel, marks=marks)
    y = _both(panel.y, old.y)
    if (panel.y.log or old.y.log) and not y.log and (lowest := _lowest(marks)) > 0:
        y = replace(y, range=(lowest / 1.2, y.range[1]), log=True)  # the other axis began at 0
    return replace(panel, marks=marks, x=_both(panel.x, old.x), y=y)


def _lowest(marks: list[Mark]) -> float:
    """Return the least height of the lines among the marks, or 0 if there are none."""
    heights: list[Any] = [[]]
    for mark in marks:
        if isinstance(mark, Line):
            heights.extend(mark.y.frames if isinstance(mark.y, Each) else [mark.y])
    joined = np.concatenate(heights, axis=None)
    finite = joined[np.isfinite(joined)]
    return float(finite.min()) if finite.size else 0.0


def _side_by_side(present: Run, other: Run, overlaid: list[Panel]) -> tuple[list[Panel], str]:
    """Return the two runs' main panels and a chart of all the runs, if any, with their layout."""
    index = _main_index(present.scene)
    left = present.scene.panels[index]
    frames = other.frames_beside(present)
    right = _at_frames(other.scene.panels[_main_index(other.scene)], frames)
    marks = [_untouchable(_at_frames(mark, frames)) for mark in right.marks]
    right = replace(right, marks=marks, editable=False, action=None, row_at=None, predicts=False)
    if _has_same_axes(left, right):
        left = replace(left, x=_both(left.x, right.x), y=_both(left.y, right.y))
        if left.z and right.z:
            left = replace(left, z=_both(left.z, right.z))
        right = replace(right, x=left.x, y=left.y, z=left.z, equal=left.equal)
    else:
        right = replace(right, note=sentences(say("It has other axes."), right.note))
    pair = [replace(left, title=present.name), replace(right, title=other.name)]
    for k, panel in enumerate(overlaid):
        if k != index and len(panel.marks) > len(present.scene.panels[k].marks):
            return [*pair, panel], "000011112222"
    return pair, "01"


def _main_index(scene: Scene) -> int:
    """Find the picture of the data, or else take the first panel."""
    return next((k for k, panel in enumerate(scene.panels) if panel.row_at), 0)


def _at_frames(part: Part, frames: list[int]) -> Part:
    """Put a mark, or a panel's title, on another timeline."""
    changes: dict[str, Any] = {}
    for field in fields(part):
        value = getattr(part, field.name)
        if isinstance(value, Each) and isinstance(value.frames, np.ndarray):
            changes[field.name] = Each(value.frames[frames])
        elif isinstance(value, Each):
            changes[field.name] = Each([value.frames[frame] for frame in frames])
    return replace(part, **changes)


def _untouchable(mark: Mark) -> Mark:
    return replace(mark, rows=None, handles=False) if isinstance(mark, Points) else mark


def _has_same_axes(panel: Panel, other: Panel) -> bool:
    return (panel.x.label, panel.y.label) == (other.x.label, other.y.label)


def _both(axis: Axis, old: Axis) -> Axis:
    """Return an axis that holds both ranges."""
    if axis.range == old.range:
        return axis
    ends = (*axis.range, *old.range)
    log = (axis.log or old.log) and min(ends) > 0
    is_wider = (min(ends), max(ends)) == old.range
    ticks = old.ticks if is_wider else axis.ticks
    return replace(axis, range=(min(ends), max(ends)), log=log, ticks=ticks)


def _with_row_under(layout: str, index: int, lines: int) -> str:
    """Give the panel at `index` the whole width under a layout, for so many lines of text."""
    rows = layout.split("/")
    above = [row for row in rows for _ in range(HEIGHT)]
    under = [np.base_repr(index, 36).lower() * len(rows[0])] * (lines * len(rows))
    return "/".join(above + under)
