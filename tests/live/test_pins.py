"""Up to six pinned runs: their table, their place in the picture, and their way into files."""

import csv
import io

import numpy as np
import pytest

import mlviz
from mlviz.hosts import tables
from mlviz.live import experiment, pins
from mlviz.player.veil import veiled
from mlviz.scenes import TITLES, topic_named
from mlviz.words.numbers import percent
from tests.live.browser import Tab
from tests.support import at, check_scene, mark

LINK = "logistic-regression?dataset=moons&optimizer=gd&steps=20&holdout=0.3"
RATES = [0.01, 0.03, 0.1, 0.3, 1, 3]


def with_runs(rates):
    tab = Tab(LINK)
    for alpha in rates:
        tab.set(alpha=alpha).send("pin")
    return tab.set(alpha=2)


def test_the_table_has_each_runs_own_scores_at_the_frame_in_sight():
    tab = with_runs(RATES).send("pin", name="rename", index=1, text="=slow&sure")
    scene = mlviz.run(tab.link)
    check_scene(scene)
    header, *rows = at(scene.panels[-1].marks[0].cells, 7)
    assert header == ["Run", "Learning rate α", "Step", "Training accuracy", "Validation accuracy"]
    assert [row[0] for row in rows] == ["Present run", "A", "=slow&sure", "C", "D", "E", "F"]
    text = tab.send("export", format="runs", step=7).body.decode("utf-8-sig")
    saved = list(csv.DictReader(io.StringIO(text)))
    assert saved[2]["run"] == "'=slow&sure"
    for alpha, row, in_file in zip([2, *RATES], rows, saved, strict=True):
        alone = mlviz.run(LINK, alpha=alpha, steps=7).result
        assert row[2:] == ["7", percent(alone["accuracy"]), percent(alone["heldout_accuracy"])]
        assert float(in_file["alpha"]) == alpha
        assert float(in_file["validation_accuracy"]) == alone["heldout_accuracy"]
    assert at(veiled(scene).panels[-1].marks[0].cells, 7)[1][-1] == "?"


def test_a_seventh_run_is_refused_and_none_is_lost():
    tab = with_runs(RATES)
    before = tab.settings.pin
    assert not tab.reply["can_pin"] and tab.send("pin").settings.pin == before
    assert "At most 6" in str(tab.reply)
    tab.send("pin", name="remove", index=2).send("pin")
    assert [run["name"] for run in tab.reply["pinned"]] == [*"ABDEFC"]
    assert tab.send("pin", name="open", index=0).settings.alpha == RATES[0]
    assert tab.send("pin", name="clear").settings.pin == "" and len(tab.undo().reply["pinned"]) == 6


def test_side_by_side_shares_the_timeline_and_the_axes():
    tab = with_runs([0.1]).set(noise=0.6).send("pin", name="beside", index=0)
    left, right, *_ = mlviz.run(tab.link).panels
    assert (left.title, right.title) == ("Present run", "A")
    assert (left.x, left.y) == (right.x, right.y) and left.editable and not right.editable
    alone = mark(mlviz.run(LINK, alpha=0.1).panels[0], "decision boundary")
    np.testing.assert_array_equal(at(mark(right, "decision boundary").y, 5), at(alone.y, 5))


@pytest.mark.parametrize("page", TITLES)
def test_every_page_can_stand_beside_itself(page):
    assert not {"name", "beside"} & topic_named(page).settings.controls().keys()
    check_scene(mlviz.run(page, pin="name=A&beside=1&seed=5"))


def test_a_live_file_keeps_each_runs_own_columns():
    tab = Tab("linear-regression").upload("t.csv", "a,b,c,y\n1,5,2,1\n2,3,9,4\n4,1,3,8\n5,7,1,9\n")
    for column in "ab":
        tab.set(features=column).send("pin")
    link, files = tables.in_use(tab.set(features="c").link, tab.visitor.files)
    topic, s = experiment.settings_of(link, files)
    runs = experiment.pinned_runs(topic, s.pin, files)
    assert [run.scene.frames.data.features for run in runs] == [("a",), ("b",)]
    assert [pin.name for pin in pins.read(s.pin)] == ["A", "B"]
