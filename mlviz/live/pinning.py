"""Pin and compare: an earlier run, muted, under the present one."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from mlviz.live.wording import differences
from mlviz.player.marks import Each, Line, Mark, Points
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.settings.common import PageSettings
from mlviz.words import say


def with_pinned(scene: Scene, settings: PageSettings, pinned: Scene, then: PageSettings) -> Scene:
    """Put both runs in one scene, and say above it what differs between them."""
    leads = []
    if setting := scene.timeline.setting:
        kind = type(getattr(settings, setting))
        for value in scene.timeline.values:
            leads.append(_comparison(then, settings.model_copy(update={setting: kind(value)})))
    return replace(_overlay(scene, pinned), lead=_comparison(then, settings), leads=leads)


def _comparison(then: PageSettings, now: PageSettings) -> str:
    names = [
        name
        for name in now.controls()
        if name not in ("pin", "lang", "new", "exercise")
        and getattr(then, name) != getattr(now, name)
    ]
    if changed := differences(then, now, ["dataset", *(n for n in names if n != "dataset")]):
        return say("Against the pinned run (grey, dashed): {changes}.", changes=changed)
    return say("This run is pinned. Change a setting to see both.")


def _overlay(scene: Scene, pinned: Scene) -> Scene:
    """Add the pinned run's `pinnable` marks to each panel that has the same axes."""
    now, then = np.asarray(scene.timeline.values), np.asarray(pinned.timeline.values)
    frames = np.abs(now[:, None] - then).argmin(axis=1)
    frames[-1] = len(then) - 1  # the last frame compares the two results
    if pinned.timeline.setting:  # the timeline's setting was pinned too
        frames[:] = pinned.timeline.rest if pinned.timeline.rest is not None else len(then) - 1
    panels = list(scene.panels)
    for index, (panel, old) in enumerate(zip(scene.panels, pinned.panels, strict=False)):
        ghosts = [_ghost(mark, frames.tolist()) for mark in old.marks if mark.pinnable]
        if ghosts and (panel.x.label, panel.y.label) == (old.x.label, old.y.label):
            ghosts[0] = replace(ghosts[0], label=say("pinned"))
            panels[index] = _with_ghosts(panel, old, ghosts)
    return replace(scene, panels=panels)


def _ghost(mark: Mark, frames: list[int]) -> Mark:
    changes: dict[str, Any] = {
        field.name: Each([value.frames[frame] for frame in frames])
        for field in fields(mark)
        if isinstance(value := getattr(mark, field.name), Each)
    }
    changes |= {"color": "muted", "label": "", "hover": say("pinned"), "opacity": 0.8}
    if isinstance(mark, Line):
        changes["dash"] = "dash"
    if isinstance(mark, Points):
        changes |= {"rows": None, "handles": False}
    return replace(mark, **changes)


def _with_ghosts(panel: Panel, old: Panel, ghosts: list[Mark]) -> Panel:
    first = next((k for k, mark in enumerate(panel.marks) if mark.pinnable), len(panel.marks))
    marks = [*panel.marks[:first], *ghosts, *panel.marks[first:]]
    if panel.editable or panel.action or panel.equal or panel.z:
        return replace(panel, marks=marks)
    return replace(panel, marks=marks, x=_both(panel.x, old.x), y=_both(panel.y, old.y))


def _both(axis: Axis, old: Axis) -> Axis:
    """An axis that holds both curves."""
    ends = (*axis.range, *old.range)
    log = (axis.log or old.log) and min(ends) > 0
    return replace(axis, range=(min(ends), max(ends)), log=log)
