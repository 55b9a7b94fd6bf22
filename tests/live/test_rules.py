"""The rules of state, under seeded runs of mixed actions on every page."""

import random

import numpy as np
import pytest

from mlviz.live import links
from mlviz.scenes import TITLES, topic_named
from mlviz.settings import loading
from tests.live.browser import Tab
from tests.live.test_journeys import TABLE

ACTIONS = 22
COSTLY = ("steps", "size", "repeats", "grid", "folds", "refits", "strings", "rows")


def held_rows(tab):
    topic, s, _ = links.parse(tab.reply["share"])
    data = loading.load(s, topic.views[s.view].task_for(s), tab.visitor.files)
    return dict(zip(data.rows.tolist(), data.held.tolist(), strict=True))


def inside(panel, rng):
    return {axis: rng.uniform(*panel[axis]["range"]) for axis in "xy"}


def change_a_setting(tab, rng):
    usable = [c for c in tab.reply["controls"] if c["group"] in ("main", "more")]
    control = rng.choice([c for c in usable if c["name"] not in COSTLY] or usable)
    name, timeline = control["name"], tab.scene["timeline"]
    if control["kind"] == "slider":
        value = control.get("in_force", control["value"])
        near = np.abs(np.array(control["stops"], float) - float(value)).argmin()
        value = rng.choice(control["stops"][max(0, near - 8) : near + 3])
    elif control["kind"] in ("choice", "several", "flag"):
        value = rng.choice(control.get("options") or [["true"], ["false"]])[0]
    else:  # rule 5: a typo stays in its box
        before, typo = tab.link, "1,,x?"
        now = tab.send("set", changes={name: typo}).control(name)
        assert now["value"] == typo and (tab.link == before) == ("problem" in now)
        return tab.undo() if tab.link != before else tab.send("open")
    tab.set(at=rng.choice([None, timeline["values"][0]]), **{name: value})
    timeline = tab.scene["timeline"]
    if timeline["setting"] and not tab.refused:  # rule 4
        rest = timeline["values"][-1 if timeline["rest"] is None else timeline["rest"]]
        assert rest == pytest.approx(float(tab.control(timeline["setting"])["value"]))
    return None


def visit_a_tab(tab, rng):
    before, had_data = tab.settings, tab.reply["takes_data"]
    picture = tab.reply["scene"]
    tab.choose("view", rng.choice(tab.reply["tabs"])["name"])
    assert not tab.refused or tab.scene["notice"]["text"]
    if rng.random() < 0.5 and not tab.reply["notes"]:  # rule 2
        assert tab.choose("view", before.view).reply["scene"] == picture
        assert tab.reply["takes_data"] == had_data


def choose_a_preset(tab, rng):
    drawn = tab.settings.edits if tab.reply["takes_data"] and "add" in tab.settings.edits else ""
    view = tab.settings.view
    tab.choose("preset", rng.choice(tab.reply["presets"])["name"])
    assert not tab.refused and sum(preset["chosen"] for preset in tab.reply["presets"]) == 1
    assert tab.settings.view == view
    assert not drawn or drawn in [entry["edits"] for entry in tab.memory["shelf"].values()]


def choose_data(tab, rng):
    if menu := tab.control("dataset"):
        small = [
            key for key, _ in menu["options"] if key not in ("digits", "cancer", "three-or-eight")
        ]
        if rng.random() < 0.3:
            tab.upload("t.csv", TABLE)
        else:
            tab.choose("data", rng.choice(small))
        assert not tab.refused or not tab.scene["notice"]["text"].startswith(("start", "probe"))


def use_the_picture(tab, rng):
    panels = [(k, p) for k, p in enumerate(tab.scene["panels"]) if p["editable"] or p["action"]]
    if not panels or tab.refused:
        return
    index, panel = rng.choice(panels)
    if not panel["editable"]:
        tab.send("act", panel=index, **inside(panel, rng))
        return
    before = held_rows(tab)
    kind, row = rng.choice(["add", "move", "remove"]), rng.choice(list(before))
    tab.send(kind, panel=index, row=row, **inside(panel, rng))
    if not tab.refused:  # rule 6
        assert all(before.get(name, held) == held for name, held in held_rows(tab).items())


def draw_from_blank(tab, rng):
    if not tab.reply["takes_data"]:
        return
    tab.send("blank")
    for k in range(rng.randrange(6)):
        index, panel = next((n, p) for n, p in enumerate(tab.scene["panels"]) if p["editable"])
        tab.send("add", panel=index, group=k % 2 * bool(tab.scene["classes"]), **inside(panel, rng))
        assert tab.settings.edits.count("add") == k + 1


def visit_another_page(tab, rng):
    page, picture = links.split(tab.link)[0].name, tab.reply["scene"]
    drawn = "add" in tab.settings.edits and tab.settings.dataset != "file"
    tab.go(rng.choice(["perceptron", "gradient-descent", "backpropagation"])).go(page)
    assert not drawn or tab.reply["scene"] == picture  # rule 5


def open_an_exercise(tab, rng):
    assert not tab.choose("exercise", rng.choice(tab.reply["exercises"])["name"]).refused


def pin(tab, rng):
    was_refused = tab.refused
    assert tab.send("pin").refused == was_refused


def undo(tab, rng):
    link, picture, steps = tab.link, tab.reply["scene"], len(tab.earlier)
    rng.choice([choose_a_preset, use_the_picture, pin])(tab, rng)
    if len(tab.earlier) > steps:
        assert (tab.undo().link, tab.reply["scene"]) == (link, picture)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("page", TITLES)
def test_the_rules_hold_after_any_actions(page, seed):
    rng, tab = random.Random(f"{page} {seed}"), Tab(page)
    moves = [change_a_setting, visit_a_tab] * 3 + [
        choose_a_preset,
        choose_data,
        use_the_picture,
        draw_from_blank,
        visit_another_page,
        open_an_exercise,
        pin,
        undo,
    ]
    for _ in range(ACTIONS):
        move = rng.choice(moves)
        print(move.__name__, tab.link)
        move(tab, rng)
        reloaded = Tab(tab.link, tab.visitor)  # the link alone is the picture
        assert (reloaded.link, reloaded.reply["scene"]) == (tab.link, tab.reply["scene"])


@pytest.mark.parametrize("page", TITLES)
def test_each_tab_opens_on_its_own_example_after_any_preset(page):
    topic = topic_named(page)
    last = topic.presets[-1]
    tab = Tab(page).choose("preset", str(len(topic.presets) - 1))
    for view in topic.views:
        if view not in (topic.view_of(last), topic.read().view):
            assert tab.choose("view", view).link == f"{page}?view={view}"
            assert not tab.reply["notes"] and not tab.refused
    assert tab.choose("view", topic.view_of(last)).settings.view == topic.view_of(last)
    assert [each["label"] for each in tab.reply["presets"] if each["chosen"]] == [last.name]


@pytest.mark.parametrize("page", TITLES)
def test_no_control_shows_a_code_or_an_empty_box(page):
    topic = topic_named(page)
    for view_name, view in topic.views.items():
        s = topic.read({"view": view_name})
        for name in (*view.controls, *view.more):
            control, value = s.controls()[name], getattr(s, name)
            assert "(0" not in control.label
            if control.kind in ("text", "lines") and not value:
                assert control.example, name
            if control.kind == "slider" and value >= 100_000:
                assert value in control.special, name
