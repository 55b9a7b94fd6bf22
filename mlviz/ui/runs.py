"""Getting a page's scene: from a cache where that is safe, with progress where it is slow."""

import time
import zlib
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from streamlit.delta_generator import DeltaGenerator

from mlviz import progress
from mlviz.errors import InputError
from mlviz.learn.run import Tick
from mlviz.live import experiment, links
from mlviz.player.encoding import encode
from mlviz.player.scene import Fix, Scene
from mlviz.scenes import in_sight
from mlviz.settings.common import DATA, OWN_FILE, PageSettings
from mlviz.settings.topic import Topic
from mlviz.ui import turns
from mlviz.ui.state import OwnData, Page

PATIENCE = 0.5  # seconds before a run shows its progress
REPORT_EVERY = 0.15
LONG_RUN = 0.3  # seconds of its own work, after which a run gives way to others
MOST_SHARED_ROWS = 1000


@dataclass(frozen=True)
class Shown:
    """What the player has. `scene` keeps only what events need; its marks are in `payload`."""

    scene: Scene
    payload: bytes
    name: int  # differs when the payload does
    own: OwnData | None = None
    refused: bool = False
    draft: bool = False


def current(page: Page, slot: DeltaGenerator) -> Shown:
    """The scene for the page's settings, or the refusal that takes its place."""
    shown, own = page.visitor.shown, page.own
    seen, page.visitor.dragging_at = page.visitor.dragging_at, None
    link = links.link_of(page.topic, page.settings)
    if shown and not shown.draft and shown.scene.link == link and shown.own is own:
        return shown
    try:
        with progress.watched_by(_reporter(slot)), in_sight.seen_at(seen):
            if not shareable(page.settings):
                shown = _pack(experiment.build(page.topic, page.settings, page.table), own)
                shown = replace(shown, draft=seen is not None)
            else:
                shown = _shared(page.topic, page.settings)
        page.working = page.settings
    except InputError as error:
        scene = experiment.refusal(
            page.topic, page.settings, page.table, str(error), _ways_out(page)
        )
        shown = replace(_pack(scene, own), refused=True)
    page.visitor.shown = shown
    return shown


def shareable(s: PageSettings) -> bool:
    """Whether a scene is small and holds no rows of a visitor's, as a pinned run also may."""
    typed = (getattr(s, name) for name, control in s.controls().items() if control.kind == "lines")
    theirs = s.dataset == OWN_FILE or s.edits or s.pin or any(typed)
    return not theirs and s.size <= MOST_SHARED_ROWS


@lru_cache(maxsize=256)
def _shared(topic: Topic[Any], settings: Any) -> Shown:
    """A class tries the same few settings. Scenes with a visitor's data are never kept here."""
    return _pack(experiment.build(topic, settings), None)


def _pack(scene: Scene, own: OwnData | None) -> Shown:
    payload = encode(scene)
    bare = replace(
        scene, panels=[replace(p, marks=()) for p in scene.panels], history={}, result={}
    )
    return Shown(bare, payload, zlib.crc32(payload), own)


def _ways_out(page: Page) -> list[Fix]:
    fixes = []
    if page.working and page.working != page.settings:
        fixes.append(Fix("Go back", dict(page.working)))
    defaults = page.topic.read({"view": page.settings.view})
    if page.settings.dataset == OWN_FILE:
        fixes.append(Fix("Use example data", {name: getattr(defaults, name) for name in DATA}))
    elif not fixes and not page.settings.edits:
        fixes.append(Fix("Reset the settings", dict(defaults)))
    return fixes


def _reporter(slot: DeltaGenerator) -> Tick:
    """Each report is also where Streamlit abandons this rerun if a setting has changed."""
    due, long = time.monotonic() + PATIENCE, time.thread_time() + LONG_RUN

    def report(done: float) -> None:
        nonlocal due
        if time.thread_time() > long:
            turns.give_way()
        if time.monotonic() > due:
            slot.progress(min(max(done, 0.0), 1.0), "Training…")
            due = time.monotonic() + REPORT_EVERY

    return report
