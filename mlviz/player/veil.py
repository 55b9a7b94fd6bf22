"""A scene as it is shown under a question: without all that is declared to give the answer away."""

from dataclasses import fields, replace
from typing import Any

from mlviz.player.marks import Each, Mark, Points
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.words import unspoilt


def veiled(scene: Scene) -> Scene:
    """Return the scene without its spoilers, its heading and its notices."""
    timeline = scene.timeline
    panels = scene.panels
    captions = _unspoilt(scene.captions)
    if timeline.rest == 0 or len(timeline.values) == 1:  # its first frame is the answer
        captions = [""] * len(captions)
        if len(timeline.values) > 1:
            panels = [replace(panel, spoiler=True) for panel in panels]
    return Scene(
        [_veiled_panel(panel) for panel in panels],
        scene.layout,
        replace(timeline, labels=_unspoilt(timeline.labels)),
        captions,
        link=scene.link,
        classes=scene.classes,
    )


def _veiled_panel(panel: Panel) -> Panel:
    if panel.spoiler:
        marks = [mark for mark in panel.marks if _is_data(mark)]
    else:
        marks = [_veiled_mark(mark) for mark in panel.marks if not mark.spoiler]
    is_bare = panel.spoiler and not marks
    return replace(
        panel,
        title=_unspoilt(panel.title),
        note=_unspoilt(panel.note),
        # With no marks at all, a scene would be taken for a refusal, and lose its Play button.
        marks=marks or [Points(0, 0, 0 if panel.z else None, shown=False)],
        x=_veiled_axis(panel.x, is_bare),
        y=_veiled_axis(panel.y, is_bare),
        z=panel.z and _veiled_axis(panel.z, is_bare),
    )


def _is_data(mark: Mark) -> bool:
    return isinstance(mark, Points) and mark.rows is not None and not mark.spoiler


def _veiled_mark(mark: Mark) -> Mark:
    texts = ("label", "hover", "text", "cells", "lines")
    names = [field.name for field in fields(mark) if field.name in texts]
    return replace(mark, **{name: _unspoilt(getattr(mark, name)) for name in names})


def _veiled_axis(axis: Axis, is_bare: bool) -> Axis:
    ticks = () if axis.spoiler or is_bare else _unspoilt(axis.ticks)
    return replace(axis, label=unspoilt(axis.label), ticks=ticks)


def _unspoilt(value: Any) -> Any:
    """Put the safe text in place of each Spoiler, however deep in lists or frames it lies."""
    if isinstance(value, str):
        return unspoilt(value)
    if isinstance(value, Each):
        return Each(_unspoilt(value.frames))
    if isinstance(value, list):
        return [_unspoilt(item) for item in value]
    if isinstance(value, tuple):
        return tuple(_unspoilt(item) for item in value)
    return value
