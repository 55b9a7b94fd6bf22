"""What holds for every view and preset of every page."""

import re
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import mlviz
from mlviz.live import experiment, explanation, links
from mlviz.player.encoding import encode
from mlviz.player.marks import Each
from mlviz.scenes import TITLES, topic_named
from mlviz.scenes.optimizers import running
from mlviz.settings.common import DATA
from mlviz.settings.sweeps import RANGES
from tests.support import check_scene

VIEWS = [(page, view) for page in TITLES for view in topic_named(page).views]
NUMBERS_MEET = re.compile(r"[\d%)]\. −?\d")  # one ends a sentence, and another starts the next
each_page = pytest.mark.parametrize("page", TITLES)
each_view = pytest.mark.parametrize(("page", "name"), VIEWS)


def picture(scene):
    return encode(replace(scene, link="", lead="", leads=(), title=""))


@each_page
def test_views_and_presets_are_whole_small_and_the_same_from_their_full_link(page):
    topic = topic_named(page)
    for query in {f"view={view}" for view in topic.views} | {p.query for p in topic.presets}:
        scene = mlviz.run(f"{page}?{query}")
        payload = check_scene(scene)
        assert len(scene.captions) > 1 and scene.result, query
        assert len(payload) < 280_000, query
        assert not [text for text in scene.captions if NUMBERS_MEET.search(text)], query
        assert picture(mlviz.run(scene.link)) == picture(scene), query


@each_view
def test_a_view_has_a_slider_and_fine_ones_have_a_hundred_round_stops(page, name):
    topic = topic_named(page)
    controls, settings = topic.settings.controls(), topic.read({"view": name})
    view = topic.views[name]
    shown = [controls[n] for n in view.controls if (controls[n].when or bool)(settings)]
    assert any(control.kind == "slider" for control in shown)
    for setting in (*view.controls, *view.more):
        if isinstance(getattr(settings, setting), float):
            stops = controls[setting].stops
            assert len(stops) >= 100 and all(float(f"{stop:.4g}") == stop for stop in stops)


OTHER_TEXTS = {
    "formula": "x^2 + 3y^2",
    "layers": "3,2",
    "x": "0.3,0.7",
    "y": "0",
    "weights": "0.1,0.4,-0.2",
    "landmarks": "0,0,1,1,1,-1",
    "probe": "1,-0.5",
    "motif": "GATT",
}
ON_EVERY_VIEW = (*DATA, "view", "lang", "pin", "new", "exercise", "sweep")


def another(name, control, value):
    """Some other value that the control can take."""
    if control.kind in ("text", "lines"):
        text = OTHER_TEXTS.get(name, control.example)
        assert text, f"OTHER_TEXTS needs {name}"
        return text
    if control.kind == "slider":
        near = int(np.abs(np.array(control.stops) - value).argmin())
        return control.stops[near + 1 if near + 1 < len(control.stops) else near - 1]
    if control.kind == "choice":
        return next(option for option in reversed(control.options) if option != value)
    return not value if control.kind == "flag" else value[:1]


@each_view
def test_nothing_acts_unseen(page, name):
    topic = topic_named(page)
    view, settings = topic.views[name], topic.read({"view": name})
    ranges = RANGES[: len(view.swept(settings))]  # a ready-made sweep has a box for each
    unseen = {
        setting: another(setting, control, getattr(settings, setting))
        for setting, control in settings.controls().items()
        if not view.shows(setting) and setting not in (*ON_EVERY_VIEW, *ranges)
    }
    usual, changed = experiment.build(topic, settings), partial(topic.change, settings)
    if picture(experiment.build(topic, changed(unseen))) != picture(usual):
        scenes = {n: experiment.build(topic, changed({n: value})) for n, value in unseen.items()}
        pytest.fail(f"{[n for n, scene in scenes.items() if picture(scene) != picture(usual)]} act")


def words_of(scene, frame):
    notice = scene.notices[frame] if scene.notices else scene.notice
    words = [scene.captions[frame], notice and (notice.text, notice.fixes)]
    for panel in scene.panels:
        title = panel.title.frames[frame] if isinstance(panel.title, Each) else panel.title
        words += [title, panel.note, *(mark.label for mark in panel.marks)]
    return words


def test_a_frame_reached_by_scrubbing_reads_as_it_does_when_set():
    for page, name in VIEWS:
        scene = mlviz.run(f"{page}?view={name}")
        if setting := scene.timeline.setting:
            frame = len(scene.captions) // 4 + 1
            moved = mlviz.run(f"{page}?view={name}&{setting}={scene.timeline.values[frame]:g}")
            assert words_of(scene, frame) == words_of(moved, moved.timeline.rest), (page, name)


@each_view
def test_the_source_shown_ran_and_there_is_an_explanation(page, name):
    topic, called = topic_named(page), set()
    settings = topic.read({"view": name, "seed": 4})
    running._remembered.cache_clear()
    sys.setprofile(lambda frame, event, _: event == "call" and called.add(frame.f_code))
    try:
        experiment.build(topic, settings)
    finally:
        sys.setprofile(None)
    listings = topic.views[name].source(settings)
    assert listings and len(explanation.markdown(topic, settings)) > 500
    assert not [each for each in listings if (each.tuned or each.plain).__code__ not in called]
    assert "def</span>" in explanation.source_html(topic, settings)


@each_page
def test_a_run_can_be_pinned(page):
    topic = topic_named(page)
    for view in topic.views:
        pinned = topic.read({"view": view})
        changed = topic.change(pinned, {"seed": pinned.seed + 1, "pin": links.query_of(pinned)})
        scene = mlviz.run(links.link_of(topic, changed))
        check_scene(scene)
        assert f"Random seed was {pinned.seed}, now {changed.seed}" in scene.lead
