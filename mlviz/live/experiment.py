"""The one way through: Settings and data in, a finished Scene out."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from mlviz.data.own import NO_FILES, Files
from mlviz.errors import InputError
from mlviz.live import links, pinning
from mlviz.models.predictor import Predictor
from mlviz.player.scene import Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes import TITLES
from mlviz.scenes.drawing.plane import Plane
from mlviz.settings import loading
from mlviz.settings.common import PageSettings
from mlviz.settings.topic import Preset, S, Topic


def build(topic: Topic[S], settings: S, files: Files = NO_FILES) -> Scene:
    """The scene for these settings. `table` is the user's own data, if they name it."""
    scene = _build_one(topic, settings, files)
    if settings.pin:
        try:
            pinned = topic.read(settings.pin)
            before = _build_one(topic, pinned, files)
        except InputError as error:
            raise InputError(f"pin: {error}") from None
        scene = replace(pinning.overlay(scene, before), lead=pinning.differences(settings, pinned))
    return scene


def _build_one(topic: Topic[S], settings: S, files: Files) -> Scene:
    view = topic.views[settings.view]
    with np.errstate(all="ignore"):  # overflow is a result, and scenes report it in words
        data = loading.load(settings, view.task_for(settings), files)
        for suiting in view.suit:
            if all(
                getattr(settings, n) == getattr(topic.read({"view": settings.view}), n)
                for n in suiting.names
            ):
                settings = topic.change(settings, suiting.choose(settings, data))
        scene = view.build(settings, data)
    preset = preset_of(topic, settings)
    return replace(
        scene,
        title=f"{TITLES[topic.name]}: {preset.name if preset else view.label}",
        link=links.link_of(topic, settings),
        lead=" ".join([preset.watch if preset else view.watch, *data.notes]),
        classes=data.classes,
        model=Predictor(scene.fit) if scene.fit else None,
    )


def preset_of(topic: Topic[S], settings: S) -> Preset | None:
    """The preset that these settings are exactly, if any."""
    return _presets(topic).get(settings)


@cache
def _presets(topic: Topic[Any]) -> dict[PageSettings, Preset]:
    return {topic.read(preset.query): preset for preset in topic.presets}


def refusal(topic: Topic[S], settings: S, files: Files, message: str, fixes: list[Fix]) -> Scene:
    """What the app shows in place of a run that was refused: the points stay, and can be mended."""
    task = topic.views[settings.view].task_for(settings)
    panel, classes = Panel("", [], axes=False), tuple[str, ...]()
    try:
        if task:
            data = loading.edited(settings, task, files)
            panel, classes = Plane(data).panel("Your points"), data.classes
    except InputError:
        pass  # there are no points to show, and `message` says why
    return Scene(
        [panel],
        "0",
        Timeline("step", [0], [""]),
        [""],
        notice=Notice(message, fixes),
        title=TITLES[topic.name],
        link=links.link_of(topic, settings),
        classes=classes,
    )
