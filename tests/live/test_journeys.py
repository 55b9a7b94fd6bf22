"""One action after another, through the event function."""

import json
from urllib.parse import urlencode

import numpy as np
import pytest

import mlviz
from mlviz.live import answer, links, pins, runs
from mlviz.live.visitor import Visitor
from mlviz.models import trials
from mlviz.scenes import TITLES, topic_named
from tests.live.browser import Tab, split

RNG = np.random.default_rng(0)
ROWS = RNG.normal(size=(40, 4)) * [1, 10, 100, 1] + [0, 50, 1000, 0]
TABLE = "a,b,c,d,price,kind\n" + "".join(
    f"{a},{b},{c},{d},{a + b / 5 + d},{'yes' if a + d > 0 else 'no'}\n" for a, b, c, d in ROWS
)


def test_the_address_holds_what_was_chosen_and_bulky_values_follow_the_hash():
    tab = Tab("gradient-descent").set(steps=50).add(1, 2).send("pin")
    before, _, after = tab.link.partition("#")
    assert before == "gradient-descent?steps=50" and "edits=add:1,2,0" in after and "pin=" in after
    assert mlviz.run(tab.link).result["steps"] == 50


def test_a_bad_link_opens_with_the_rest_of_its_settings():
    tab = Tab("gradient-descent?alpha=x&steps=7&aplha=1&step=3")
    assert tab.link == "gradient-descent?steps=7" and tab.reply["opening"] == {"at": 3}
    assert "alpha cannot be “x”" in tab.said and "Did you mean alpha" in tab.said


def test_rejected_text_stays_in_its_box_and_the_picture_stays():
    tab = Tab("backpropagation")
    picture = tab.reply["scene"]
    for typo in ("1,2,x", "1,2,3"):
        box = tab.set(weights=typo).control("weights")
        assert (box["value"], tab.reply["scene"]) == (typo, picture) and box["problem"]


def test_full_width_digits_and_signs_are_understood():
    s = Tab("gradient-descent").set(alpha="０．０５", start="－１，２").settings
    assert (s.alpha, s.start) == (0.05, (-1, 2))


def test_a_timeline_and_its_setting_are_one_value():
    tab = Tab("precision-recall").set(at=0.3, lam=2)
    assert tab.settings.threshold == pytest.approx(0.3)
    timeline = tab.set(at=0.3, threshold=0.1).scene["timeline"]
    assert timeline["values"][timeline["rest"]] == 0.1


def test_a_drawing_outlasts_another_pages_edits_and_a_preset():
    tab = Tab("perceptron").send("blank").add(-1, -1, 0).add(1, 1, 1)
    drawn = tab.settings.edits
    assert tab.go("svm").settings.edits == drawn
    tab.choose("data", "outlier").add(3, 3)
    assert tab.go("perceptron").settings.edits == drawn
    menu = tab.choose("preset", "1").control("dataset")["options"]
    (key,) = (key for key, label in menu if label.startswith("Your drawing"))
    assert tab.choose("data", key).settings.edits == drawn


def test_drawing_from_blank_opens_gently():
    tab = Tab("perceptron").send("blank")
    for _ in range(2):
        assert not tab.scene["notice"]["alert"] and not tab.reply["notes"]
        assert "blobs" not in tab.control("dataset")["value"].partition(":")[0]
        tab.add(0, 1)


def test_typed_text_is_offered_back_after_a_preset():
    tab = Tab("kernels?view=strings").set(lines="a xyzw\nb pqrs\na xyzv\nb pqrt")
    assert tab.choose("preset", "4").control("lines")["earlier"].startswith("a xyzw")


def test_columns_are_remembered_for_each_task_and_after_a_preset():
    tab = Tab("svm").upload("t.csv", TABLE).send("set", changes={"features": ["a", "d"]})
    tab.go("gradient-descent").set(target="price")
    assert not tab.refused
    assert (tab.go("perceptron").settings.features, tab.settings.file) == ("a,d", "t.csv")
    assert tab.choose("preset", "1").choose("data", "file:t.csv").settings.features == "a,d"


def test_what_suits_the_data_shows_and_stays_when_one_of_it_is_chosen():
    tab = Tab("gradient-descent").choose("preset", "3").upload("t.csv", TABLE).set(target="price")
    assert tab.control("scale")["value"] == "true" and "Chosen to suit this data" in tab.said
    assert tab.set(alpha=0.1).settings.scale
    chosen = Tab("gradient-descent?alpha=0.01").upload("t.csv", TABLE).set(target="price").settings
    assert (chosen.alpha, chosen.scale) == (0.01, False)


def test_a_pinned_run_keeps_its_own_table():
    tab = Tab("svm").upload("t.csv", TABLE).send("pin").choose("data", "moons")
    assert not tab.refused and "Data was t.csv" in tab.said
    tab.choose("data", "file:t.csv").upload("t.csv", TABLE.replace("yes", "no", 3))
    assert "file=t.csv" in tab.settings.pin and tab.settings.file == "t-2.csv"


def test_a_link_keeps_its_step_and_choices_until_its_file_comes():
    tab = Tab("logistic-regression?dataset=file&file=t.csv&features=a,d&alpha=0.2&step=4")
    assert tab.refused
    tab.upload("t.csv", TABLE)
    assert tab.reply["opening"] == {"at": 4} and tab.settings.features == "a,d"


def test_a_start_for_other_data_is_reset_and_says_so():
    tab = Tab("gradient-descent?start=1,2").choose("data", "houses")
    assert not tab.refused and not tab.settings.start and "reset" in tab.said


def test_only_what_was_chosen_by_hand_goes_along_to_another_tab():
    tab = Tab("svm").set(scale=True)
    assert tab.choose("view", "widest").link == "svm?view=widest&scale=true"
    assert not tab.reply["notes"]
    tab.set(c=7).choose("data", "xor").add(1, 1).choose("view", "dual")
    assert (tab.settings.c, tab.settings.dataset, tab.settings.edits) == (7, "xor", "add:1,1,0")
    first = tab.choose("view", topic_named("svm").read().view).settings
    assert (first.c, first.scale, first.edits) == (1, True, "add:1,1,0")  # as left, with the data


def test_a_link_in_full_or_to_an_example_takes_nothing_along():
    example = topic_named("svm").presets[1].query
    for link in (Tab("svm").reply["share"], f"svm?{example}"):
        assert Tab(link).choose("view", "widest").link == "svm?view=widest"


def test_a_tab_is_restored_at_its_step_and_with_its_example():
    tab = Tab("gradient-descent").choose("preset", "1")
    left = tab.settings
    tab.send("view", 3, name="surface").set(steps=9).choose("view", left.view)
    assert tab.settings == left and tab.reply["opening"] == {"at": 3}


def test_a_tab_that_needs_other_data_gives_the_data_back():
    tab = Tab("regularization?dataset=line").add(1, 2).choose("view", "classification")
    assert not tab.refused and "Yours is kept" in tab.said
    assert tab.choose("view", "regression").settings.edits == "add:1,2,0"


def test_a_table_goes_through_a_tab_that_takes_no_data():
    tab = Tab("svm").upload("t.csv", TABLE).go("kernels")
    assert not tab.reply["takes_data"] and tab.choose("view", "gram").settings.file == "t.csv"


def test_a_setting_off_its_default_is_marked_to_be_in_sight():
    tab = Tab("linear-regression?lam=30")
    assert [each["name"] for each in tab.reply["controls"] if each.get("changed")] == ["lam"]


def test_refused_text_is_tried_again_when_another_setting_changes():
    tab = Tab("backpropagation").set(y=2).set(alpha=0.2)
    assert tab.control("y")["problem"] and tab.settings.y == (1,)
    assert tab.set(output="linear").settings.y == (2,) and "problem" not in tab.control("y")
    tab = Tab("backpropagation").set(y=2).send("withdraw", name="y")
    assert tab.set(output="linear").settings.y == (1,)


def test_each_note_on_a_file_has_its_own_button_and_leaves_the_heading():
    tab = Tab("gradient-descent").upload("t.csv", "x,y\n1,2\n2,4\n3,7\n4,\n5,9\nTotal,22\n")
    notes = [note for note in tab.reply["notes"] if note["about_data"]]
    total, gap, target = notes
    assert "Total" in total["text"] and "keep" in total["offers"][0]["event"]["changes"]
    assert not gap["offers"] and target["offers"][0]["label"] == "Predict “x”"
    assert not any(note["text"] in tab.scene["lead"] for note in notes)


def test_a_rate_changes_from_the_step_in_sight():
    tab = Tab("gradient-descent").send("set", 15, changes={"alpha": "0.01"}, from_here=True)
    assert (tab.settings.alpha, tab.settings.schedule) == (0.1, "15:0.01")
    assert (tab.control("alpha")["value"], tab.control("alpha")["rates"]) == ("0.1", [[15, "0.01"]])


def test_a_new_example_is_worked_out():
    scene = mlviz.run("logistic-regression?new=0.5,-1")
    chance = scene.model.predict_proba([[0.5, -1]])[0, 1]
    assert scene.result["probabilities"][1] == chance and f"{chance:.2f}"[:3] in scene.workings[-1]
    assert Tab("logistic-regression").set(new="1").control("new")["problem"]


def test_nothing_of_a_visitors_enters_the_shared_cache():
    runs._shared.clear()
    tab = Tab("svm?edits=add:1,1,0").upload("t.csv", TABLE).send("pin").choose("data", "moons")
    Tab("kernels?view=strings&motif=SECRET"), Tab("optimizers?surface=formula&formula=x^2%2By^4")
    assert not runs._shared._values
    assert Tab(tab.earlier[0][0].replace("edits", "x") + "&dataset=file&file=t.csv").refused


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"id": 3}',
        '{"id": 3, "link": "nowhere", "event": {"type": "open"}}',
        " " * 4_000_001,
    ],
    ids=range(5),
)
def test_a_bad_request_is_refused_in_words(text):
    assert split(answer.answer(text, Visitor()))[0]["error"]


def test_a_slow_run_brings_its_controls_and_can_be_abandoned(monkeypatch):
    monkeypatch.setattr(answer, "PATIENCE", 0)
    request, told = {"id": 5, "link": "neural-network?steps=5000", "event": {"type": "open"}}, []
    reply = answer.answer(json.dumps(request), Visitor(), told.append, lambda: True)
    assert split(reply)[0] == {"id": 5, "abandoned": True}
    assert {"progress", "controls", "link"} <= split(told[0])[0].keys()


def test_in_an_exercise_a_slider_can_rest_on_the_pages_default():
    tab = Tab("kernels?exercise=score&seed=3").set(sigma=1)
    assert tab.settings.sigma == Tab(tab.link).settings.sigma == 1


@pytest.mark.parametrize(
    ("link", "name", "text"),
    [
        ("optimizers?surface=formula", "formula", "x^2+*y"),
        ("backpropagation?lam=1", "weights", "1,2,x"),
        ("backpropagation?lam=1", "weights", "1,2,3"),
        ("gradient-descent?steps=5", "alpha", "0,5x"),
        ("gradient-descent?steps=5", "noise", "much"),
    ],
)
def test_faulty_text_waits_in_its_box_whether_linked_or_typed(link, name, text):
    for tab in (Tab(f"{link}&{urlencode({name: text})}"), Tab(link).set(**{name: text})):
        box = tab.control(name)
        assert (tab.link, box["value"]) == (link, text) and box["problem"] and not tab.refused
        assert box["in_force"] == tab.send("open").control(name)["value"]
        assert box["kind"] == "slider" or tab.control(name)["earlier"] == text


def test_text_that_came_by_a_link_is_offered_back_after_a_preset():
    tab = Tab("gradient-descent?start=1,2").choose("preset", "0")
    assert tab.control("start")["earlier"] == "1,2"


def test_a_vast_typo_does_not_travel_with_every_later_request():
    tab = Tab("kernels?view=strings").set(lines="x" * 3_000_000)
    assert tab.control("lines")["problem"] and len(json.dumps(tab.memory)) < 1000


def test_the_longest_russian_text_can_be_pinned():
    lines = "\n".join(f"{'да' if k % 2 else 'нет'} {'абвгд'[k % 5 :] * 20}" for k in range(300))
    tab = Tab("kernels?view=strings").set(lines=lines).send("pin")
    assert links.parse(f"kernels?{pins.read(tab.settings.pin)[0].query}")[1].lines == lines


JUNK = {"nothing": "1", "dataset": "none", "c": "x", "view": "no", "size": "9999999999"}


@pytest.mark.parametrize(
    "memory",
    [
        None,
        {"pages": 3},
        {"lang": "xx", "pages": {"svm": {"given": JUNK, "typed": JUNK, "implied": JUNK}}},
        {"pages": {"svm": {"tabs": {"c": {"given": JUNK, "data": JUNK}}, "data": JUNK}}},
        {"pages": {"svm": {"by_hand": JUNK, "refused": {"c": ["x", ""], "no": ["", ""]}}}},
        {"following": "drawing:a", "shelf": {"drawing:a": {"dataset": "file", "view": "no"}}},
        {"following": "drawing:a", "shelf": {"drawing:a": {"dataset": "xor", "edits": "?"}}},
    ],
)
def test_a_damaged_or_stale_memory_leaves_a_tab_working(memory):
    tab = Tab("svm")
    tab.memory = memory
    tab.go("svm").choose("data", "moons").choose("view", "c").set(c=2)
    assert (tab.settings.view, tab.settings.c, tab.refused) == ("c", 2, False)


@pytest.mark.parametrize("value", ["", 5, True, [], ["a", "b"], {"a": 1}, None])
def test_an_odd_value_for_any_setting_is_taken_or_refused_in_words(value):
    tab = Tab("perceptron").upload("t.csv", TABLE)
    for name in [*tab.settings.controls(), "nothing"]:
        after = Tab(tab.link, tab.visitor).send("set", changes={name: value})
        assert Tab(after.link, tab.visitor).reply["scene"] == after.reply["scene"], name


@pytest.mark.parametrize("page", TITLES)
def test_a_drawing_can_be_carried_on_with_on_every_view(page):
    for view in topic_named(page).views:
        if (tab := Tab(f"{page}?view={view}")).reply["takes_data"]:
            edits = ";".join(f"add:{k % 2 - k / 20},{k % 3 / 2},{k % 2}" for k in range(12))
            tab.send("blank").set(edits=f"clear;{edits}").add(0.5, 0.5)
            assert tab.settings.edits.count("add") == 13


def test_other_columns_say_that_the_points_are_gone():
    tab = Tab("svm?dataset=moons").add(0, 0).set(features="x₁")
    assert not tab.settings.edits and "Undo brings them back" in tab.said


@pytest.mark.parametrize("page", TITLES)
def test_an_exercise_on_other_data_is_still_its_link(page):
    for exercise in topic_named(page).exercises[:1]:
        tab = Tab(page).choose("exercise", exercise.name).upload("t.csv", TABLE)
        again = Tab(tab.link, tab.visitor)
        assert (again.link, again.reply["scene"]) == (tab.link, tab.reply["scene"])


def test_leaving_a_tab_during_its_slow_first_run_restores_the_one_before(monkeypatch):
    tab, told = Tab("neural-network?dataset=moons&layers=2&steps=20&seed=91"), []
    monkeypatch.setattr(answer, "PATIENCE", 0)
    request = {"id": 5, "link": tab.link, "event": {"type": "view", "name": "digits"}}
    answer.answer(json.dumps(request), tab.visitor, told.append, lambda: True)
    before, tab.link, tab.memory = tab.settings, *map(split(told[0])[0].get, ("link", "memory"))
    assert tab.choose("view", "network").settings == before


@pytest.mark.parametrize(
    "page", ["perceptron", "logistic-regression?view=sigmoid", "svm", "neural-network"]
)
def test_a_drawing_keeps_its_place_and_axes_when_the_model_comes(page):
    def place():
        index, panel = next((k, p) for k, p in enumerate(tab.scene["panels"]) if p["editable"])
        return tab.scene["layout"], index, panel["x"]["range"], panel["y"]["range"]

    tab = Tab(page).send("blank")
    blank = place()
    for k in range(8):
        tab.add(k % 2 - 0.5, k / 8, k % 2)
    assert not tab.refused and place() == blank


def test_a_table_whose_last_column_does_not_suit_is_offered_one_that_does():
    tab = Tab("gradient-descent").upload("t.csv", TABLE)
    assert tab.refused and not tab.take("price").refused and tab.settings.target == "price"


def test_a_table_brings_none_of_its_pages_knobs_along():
    tab = Tab("regularization?size=17").upload("t.csv", TABLE).go("svm").choose("data", "moons")
    assert tab.link == "svm?dataset=moons"


def test_remedies_are_tried_only_once_a_held_slider_is_let_go(monkeypatch):
    tried, cures = [], trials.cures
    monkeypatch.setattr(trials, "cures", lambda *given: tried.append(given) or cures(*given))
    tab = Tab("linear-regression?seed=91&alpha=0.01")
    tried.clear()
    tab.send("set", done=False, draft=True, changes={"alpha": "3"})
    assert tab.reply["draft"] and tab.scene["notice"]["alert"] and not tried
    notice = tab.complete()["notice"]
    wanted = mlviz.run("linear-regression?seed=91&alpha=3").notice
    assert tried and [fix["label"] for fix in notice["fixes"]] == [f.label for f in wanted.fixes]
