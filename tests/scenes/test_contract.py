"""What holds for every view and preset of every page."""

import pytest

import mlviz
from mlviz.live import links
from mlviz.scenes import TITLES, topic_named
from tests.support import check_scene

pytestmark = pytest.mark.parametrize("page", TITLES)


def test_views_and_presets_are_whole_small_and_the_same_from_their_full_link(page):
    topic = topic_named(page)
    for query in {f"view={view}" for view in topic.views} | {p.query for p in topic.presets}:
        scene = mlviz.run(f"{page}?{query}")
        payload = check_scene(scene)
        assert len(scene.captions) > 1 and scene.result, query
        assert len(payload) < 280_000, query
        assert links.parse(scene.link)[1] == topic.read(query)


def test_every_view_has_a_slider(page):
    topic = topic_named(page)
    controls = topic.settings.controls()
    for name, view in topic.views.items():
        settings = topic.read({"view": name})
        shown = [
            controls[n] for n in view.controls if not controls[n].when or controls[n].when(settings)
        ]
        assert any(control.kind == "slider" for control in shown), name
        assert set(view.more) <= set(controls)


def test_a_run_can_be_pinned(page):
    topic = topic_named(page)
    for view in topic.views:
        pinned = topic.read({"view": view})
        changed = topic.change(pinned, {"seed": pinned.seed + 1, "pin": links.query_of(pinned)})
        scene = mlviz.run(links.link_of(topic, changed))
        check_scene(scene)
        assert f"Seed was {pinned.seed}, now {changed.seed}" in scene.lead
