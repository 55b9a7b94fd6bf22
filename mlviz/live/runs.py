"""The picture for a state: from a cache where that is safe, or the refusal in its place."""

import math
import zlib
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.errors import Question, TooFew
from mlviz.errors import InputError, SettingError
from mlviz.live import experiment, links, pinning
from mlviz.live.experiment import Setup
from mlviz.live.recent import Recent
from mlviz.live.state import State
from mlviz.models import training
from mlviz.models.in_sight import Sight, drafting
from mlviz.player.encoding import encode
from mlviz.player.scene import Notice, Panel, Scene, Timeline
from mlviz.scenes import title_of
from mlviz.scenes.drawing.plane import Plane
from mlviz.settings import loading
from mlviz.settings.common import KNOBS, OWN_FILE, PageSettings
from mlviz.words import language, say, sentences

MOST_SHARED_ROWS = 1000
SAMPLE_DRAWING = "clear;" + ";".join(f"add:{k % 2 - 0.5},{k / 16},{k % 2}" for k in range(16))

_shared = Recent["Shown"](256)  # a class tries the same few settings


@dataclass(frozen=True)
class Shown:
    """What the player has. `scene` keeps only what events need; its marks are in `payload`."""

    setup: Setup[Any]
    scene: Scene
    payload: bytes
    name: int  # differs when the payload does
    predicts: bool
    refusal: InputError | None = None
    unpinned: str = ""  # why the pinned run cannot be drawn
    is_draft: bool = False


@dataclass(frozen=True)
class Draft:
    """A picture with only the frame in sight, and the fits from which the rest are drawn."""

    shown: Shown
    finished: list[training.FinishedJob]


def known(state: State) -> Shown | None:
    """Return the picture, or a draft of it, if one has been made."""
    if whole := _cache(state).get(_key(state)):
        return whole
    draft = state.visitor.draft.get(_key(state))
    return draft.shown if draft else None


def shown_for(state: State, sight: Sight | None = None) -> Shown:
    """Make the picture, or for a `sight` a draft of it. Raises InputError if the run is refused."""
    if whole := _cache(state).get(_key(state)):
        return whole
    draft = state.visitor.draft.get(_key(state))
    finished = draft.finished if draft else []
    with training.remembering(finished):
        if draft:
            setup = draft.shown.setup
        else:
            setup = experiment.set_up(state.topic, state.given, state.visitor.files)
        with drafting(None if setup.settings.exercise else sight):
            scene = experiment.run(setup)
    unpinned = ""
    if setup.settings.pin:
        try:
            who = state.visitor
            pinned = experiment.pinned_runs(state.topic, setup.settings.pin, who.files, who.pinned)
            scene = pinning.with_pinned(scene, setup.settings, pinned)
        except SettingError as error:
            unpinned = sentences(say("A pinned run cannot be drawn."), str(error))
    shown = replace(_packed(setup, _drawable(scene, setup.data)), unpinned=unpinned)
    if sight and sight.skipped:
        shown = replace(shown, is_draft=True)
        state.visitor.draft.put(_key(state), Draft(shown, finished))
        return shown
    if draft:
        state.visitor.draft.clear()
    return _cache(state).put(_key(state), shown)


def current(state: State) -> Shown:
    """Return what the state shows: its scene, or else the refusal."""
    try:
        return shown_for(state)
    except InputError as error:
        return refused(state, error)


def refused(state: State, error: InputError) -> Shown:
    """Show the examples in place of a run that was refused, so that they can be mended."""
    settings = state.settings
    task = state.task
    text = error.text if isinstance(error, Question) else str(error)
    notice = Notice(text, alert=not isinstance(error, TooFew | Question))
    panel = Panel("", [], axes=False)
    data = Dataset.of([], [])
    try:
        if task:
            data = loading.edited(settings, task, state.visitor.files)
            panel = Plane(data).panel(say("Your examples"))
    except InputError:
        pass  # there are no points to show, and the notice says why
    scene = Scene(
        [panel],
        "0",
        Timeline("step", [0], [""]),
        [""],
        notice=notice,
        title=title_of(state.topic),
        link=links.link_of(state.topic, settings),
        classes=data.classes,
    )
    if data.drawn and settings.dataset != OWN_FILE:
        scene = _laid_out_as_it_will_be(scene, state)
    return replace(_packed(Setup(state.topic, settings, data, {}, None), scene), refusal=error)


def _laid_out_as_it_will_be(scene: Scene, state: State) -> Scene:
    """Give a drawing with too few examples the place and axes that it will keep."""
    usual = links.values_of(PageSettings())
    now = links.values_of(state.settings)
    plain = {n: usual[n] for n in KNOBS} | {n: now[n] for n in ("view", "dataset", "classes")}
    if state.task != "regression":  # a view may lay a drawing out otherwise than its source
        plain["edits"] = SAMPLE_DRAWING
    try:
        whole = shown_for(replace(state, given=plain))
    except InputError:
        return scene
    later = _drawable(whole.scene, replace(whole.setup.data, drawn=True))
    (points,) = scene.panels
    first = next((panel for panel in later.panels if panel.editable), None)
    if first is None or (first.x.label, first.y.label) != (points.x.label, points.y.label):
        return scene
    points = replace(points, x=first.x, y=first.y, equal=first.equal)
    panels = [points if panel is first else Panel("", [], axes=False) for panel in later.panels]
    return replace(scene, panels=panels, layout=later.layout)


def _drawable(scene: Scene, data: Dataset) -> Scene:
    """Make sure that the scene has a panel to draw on.

    Add a panel for a drawing to a view that has no points of its own.
    """
    if not (data.drawn and data.drawable) or any(panel.editable for panel in scene.panels):
        return scene
    rows = scene.layout.split("/")
    name = np.base_repr(len(scene.panels), 36).lower()
    layout = "/".join(name * math.ceil(len(row) / 2) + row for row in rows)
    panels = [*scene.panels, Plane(data).panel(say("Your examples"))]
    return replace(scene, panels=panels, layout=layout)


def shareable(state: State) -> bool:
    """Say whether a scene is small, and holds no file, example or text of the visitor's."""
    s = state.settings
    usual = state.usual
    prose = [name for name in state.given if s.controls()[name].is_prose]
    theirs = s.dataset == OWN_FILE or any(getattr(s, n) != getattr(usual, n) for n in prose)
    return not theirs and s.size <= MOST_SHARED_ROWS


def _cache(state: State) -> Recent[Shown]:
    return _shared if shareable(state) else state.visitor.shown


def _key(state: State) -> Hashable:
    files = () if shareable(state) else tuple(state.visitor.files.values())
    return state.topic, frozenset(state.given.items()), language(), files


def _packed(setup: Setup[Any], scene: Scene) -> Shown:
    payload = encode(scene.without_data_notes())  # the reply lists them, with their buttons
    predicts = scene.model is not None
    if not setup.settings.exercise:  # a goal is judged by the whole scene
        panels = [replace(panel, marks=()) for panel in scene.panels]
        scene = replace(
            scene,
            panels=panels,
            captions=(),
            history={},
            result={},
            frames=None,
            model=None,
        )
    return Shown(setup, scene, payload, zlib.crc32(payload), predicts)
