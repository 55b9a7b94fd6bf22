"""The one way through: settings and data in, a finished Scene out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Generic

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.own import NO_FILES, Files
from mlviz.errors import InputError, SettingError
from mlviz.live import links, pinning, pins, predictions
from mlviz.live.recent import Recent
from mlviz.live.run_table import Run
from mlviz.live.target import with_target_named
from mlviz.live.wording import shown_values
from mlviz.player.scene import Notice, Scene
from mlviz.scenes import title_of
from mlviz.scenes.sweeps.views import WATCH, Plan
from mlviz.settings import loading
from mlviz.settings.common import DATA, PageSettings
from mlviz.settings.controls import written
from mlviz.settings.sweeps import RANGES
from mlviz.settings.topic import Preset, ReadyMade, S, Topic, View
from mlviz.words import language, say, sentences, speaking


@dataclass(frozen=True)
class Setup(Generic[S]):
    """All that is known before a model is fitted."""

    topic: Topic[S]
    settings: S  # with what was chosen to suit the data
    data: Dataset
    suited: Mapping[str, Any]  # those choices
    preset: Preset | None  # the one that the link is exactly
    folds: Any = None  # for a sweep: a splitter or index pairs, which no link can hold


def scene_of(link: str, files: Files = NO_FILES, **overrides: str) -> Scene:
    """Build the scene that a link shows."""
    topic, given, step = links.chosen(link, **overrides)
    with speaking(topic.read(given).lang or language()):
        return replace(build(topic, given, files), opens_at=step)


def settings_of(link: str, files: Files) -> tuple[Topic[Any], Any]:
    """Return the settings that a link runs with, suited to its data if that can be loaded."""
    topic, given, _ = links.chosen(link)
    try:
        return topic, set_up(topic, given, files).settings
    except InputError:
        return topic, topic.read(given)


def build(
    topic: Topic[Any], given: Mapping[str, Any] | PageSettings, files: Files = NO_FILES
) -> Scene:
    """Build the scene for the settings given, with any runs that they have pinned."""
    setup = set_up(topic, dict(given), files)
    scene = run(setup)
    if not setup.settings.pin:
        return scene
    return pinning.with_pinned(scene, setup.settings, pinned_runs(topic, setup.settings.pin, files))


def pinned_runs(
    topic: Topic[Any], text: str, files: Files, made: Recent[Any] | None = None
) -> list[Run]:
    """Make the runs in the setting `pin`. `made` keeps them from one call to the next."""
    made = made or Recent(0)
    kept = pins.read(text)
    pins.check_count(kept)
    runs = []
    for pin in kept:
        key = topic, pin.query, language(), tuple(files.values())
        try:
            if not (found := made.get(key)):
                setup = set_up(topic, topic.given(pin.query), files)
                found = made.put(key, (run(setup), setup.settings))
        except InputError as error:
            raise SettingError("pin", f"{pin.name or 'pin'}: {error}") from None
        scene, settings = found
        runs.append(Run(pin.label, scene, settings, pin.is_beside))
    return runs


def set_up(topic: Topic[S], given: Mapping[str, Any], files: Files) -> Setup[S]:
    """Load the data, and suit to it whatever the user has not chosen."""
    settings = topic.read(given)
    view = topic.views[settings.view]
    preset = preset_of(topic, settings)
    suited: dict[str, Any] = {}
    with np.errstate(all="ignore"):
        data = loading.load(settings, view.task_for(settings), files)
        for_a_sweep = view.tuning.suit if view.tuning and settings.swept else ()
        for suiting in (*for_a_sweep, *view.suit):
            if given.keys().isdisjoint(suiting.names):
                chosen = suiting.choose(settings, data).items()
                changes = {name: new for name, new in chosen if new != getattr(settings, name)}
                settings = topic.change(settings, changes) if changes else settings
                suited |= changes
        if "holdout" in suited:
            data = loading.load(settings, view.task_for(settings), files)
    return Setup(topic, settings, data, suited, preset)


def run(setup: Setup[Any]) -> Scene:
    """Build the scene of a setup, with its title, lead and link."""
    topic = setup.topic
    settings = setup.settings
    data = setup.data
    preset = setup.preset
    view = topic.views[settings.view]
    with np.errstate(all="ignore"):  # overflow is a result, and scenes report it in words
        if settings.swept:
            scene = Plan(topic, settings, data).scene(setup.folds)
        elif isinstance(view.build, ReadyMade):
            scene = view.build.build(settings, data, Plan(topic, settings, data))
        else:
            scene = view.build(settings, data)
        watch = WATCH if settings.swept else view.watch
        scene = replace(scene, lead=say(preset.watch if preset else watch))
        if settings.new and scene.frames:
            scene = predictions.with_example(scene, settings.new)
    name = preset.name if preset else view.label
    scene = with_target_named(scene, settings, view.task_for(settings), data)
    scene = replace(
        _with_visible_fixes(scene, view, settings),
        title=say("{page}: {view}", page=title_of(topic), view=say(name)),
        link=links.link_of(topic, settings),
        language=language(),
        lead=sentences(scene.lead, _suited_sentence(setup), *data.notes),
        data_notes=data.notes,
        classes=data.classes,
    )
    if preset and scene.timeline.setting:
        return _with_preset_at_rest(scene, say(preset.watch), say(view.watch))
    return scene


def _suited_sentence(setup: Setup[Any]) -> str:
    """Say which settings were suited to the data. A preset's heading is its lesson alone."""
    settings = setup.settings
    view = setup.topic.views[settings.view]
    for_display = [name for each in view.suit if each.is_display for name in each.names]
    names = [name for name in setup.suited if name not in (*for_display, *settings.swept)]
    if setup.preset or not names:
        return ""
    return say("Chosen to suit this data: {settings}.", settings=shown_values(settings, names))


def _with_preset_at_rest(scene: Scene, of_preset: str, of_view: str) -> Scene:
    """Head the other frames with the tab's words, since an example speaks of one value only."""
    leads = [scene.lead.replace(of_preset, of_view)] * len(scene.captions)
    leads[-1 if scene.timeline.rest is None else scene.timeline.rest] = scene.lead
    return replace(scene, leads=leads)


def _with_visible_fixes(scene: Scene, view: View[Any], settings: PageSettings) -> Scene:
    """Leave out any remedy that would change a setting for which the view has no control."""

    def is_visible(name: str) -> bool:
        return view.shows(name) or name in DATA or name in RANGES

    def has_effect(name: str, value: Any) -> bool:
        return written(value) != written(getattr(settings, name, ""))

    def visible_only(notice: Notice | None) -> Notice | None:
        if notice is None:
            return None
        fixes = []
        for fix in notice.fixes:
            unseen = [name for name in fix.changes if not is_visible(name)]
            if "view" in fix.changes:
                fixes.append(fix)
            elif not any(has_effect(name, fix.changes[name]) for name in unseen):
                changes = {name: new for name, new in fix.changes.items() if name not in unseen}
                fixes.append(replace(fix, changes=changes))
        return replace(notice, fixes=fixes)

    notices = [visible_only(notice) for notice in scene.notices]
    return replace(scene, notice=visible_only(scene.notice), notices=notices)


def preset_of(topic: Topic[S], settings: S) -> Preset | None:
    """Find the preset that these settings are exactly, if any."""
    return _presets(topic).get(settings.model_copy(update={"lang": "", "new": ""}))


@cache
def _presets(topic: Topic[Any]) -> dict[PageSettings, Preset]:
    return {topic.read(preset.query): preset for preset in topic.presets}
