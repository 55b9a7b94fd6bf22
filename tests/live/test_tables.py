"""A table or a drawing is the same on every page, and no other takes its place."""

import json
import random

import numpy as np
import pandas as pd
import pytest

import mlviz
from mlviz.data.own import OwnFile
from mlviz.hosts import tables
from mlviz.live import links, sheet, visitor
from mlviz.live.visitor import Visitor
from mlviz.settings import loading
from tests.data.writing import xlsx
from tests.live.browser import Tab

CLASSIFY = "logistic-regression"
REGRESS = "linear-regression"
CHOICES = [("features", "a"), ("features", "all"), ("target", "b"), ("target", "y")]


def rows(m, seed):
    points = np.random.default_rng(seed).normal(size=(m, 2)).round(2).tolist()
    return [["a", "b", "y"], *([a, b, k % 2] for k, (a, b) in enumerate(points))]


def text(m, seed=0):
    return "\n".join(",".join(map(str, row)) for row in rows(m, seed))


def data_of(tab):
    topic, s, _ = links.parse(tab.reply["share"])
    return loading.load(s, topic.views[s.view].task_for(s), tab.visitor.files)


def sizes(tab):
    data = data_of(tab)
    return data.m, data.test.m if data.test else 0


def downloaded(tab):
    return tab.send("export", format="table").body


def test_a_test_file_may_have_the_training_files_name():
    tab = Tab(CLASSIFY).upload("data.csv", text(80)).upload("data.csv", text(20, 1), part="test")
    assert sizes(tab) == (80, 20) and "this one is “data-2.csv”" in tab.said
    code = tab.send("export", format="py").body.decode()
    assert "data = 'data.csv'" in code and "test = 'data-2.csv'" in code

    elsewhere = Tab(tab.link).upload("data.csv", text(80)).upload("data.csv", text(20, 1))
    assert sizes(elsewhere) == (80, 20)


def test_undo_takes_back_an_upload_of_the_same_name_and_nothing_else():
    tab = Tab(CLASSIFY).upload("data.csv", text(80)).set(lam=3).upload("data.csv", text(20, 1))
    assert sizes(tab) == (20, 0)
    assert sizes(tab.undo()) == (80, 0) and tab.settings.lam == 3


def test_the_same_table_uploaded_again_is_one_table():
    tab = Tab(CLASSIFY).upload("data.csv", text(30)).add(1, 1).choose("data", "moons")
    assert sizes(tab.upload("data.csv", text(30))) == (31, 0)
    assert list(tab.visitor.files) == ["data.csv"]


def test_a_dropped_files_name_is_not_given_to_another_and_files_in_use_stay():
    tab = Tab(CLASSIFY).upload("old.csv", text(9)).upload("train.csv", text(30))
    for k in range(visitor.MOST_FILES):
        tab.upload("test.csv", text(10, k + 1), part="test")
    assert sizes(tab) == (30, 10) and "old.csv" not in tab.visitor.files
    assert tab.upload("old.csv", text(11)).settings.file == "old-2.csv"


def test_after_a_restart_a_table_finds_its_own_test_set_under_any_name():
    tab = Tab(CLASSIFY).upload("data.csv", text(80)).upload("data.csv", text(20, 1), part="test")
    tab.choose("data", "moons").visitor = Visitor()
    assert sizes(tab.upload("data.csv", text(20, 1))) == (20, 0)
    assert sizes(tab.upload("data.csv", text(80))) == (80, 20)


@pytest.mark.parametrize("leaves_the_table", [False, True])
def test_a_test_set_and_a_sheet_chosen_on_one_page_hold_on_another(leaves_the_table):
    tab = Tab(CLASSIFY)
    tab.send(**tab.visitor.add("book.xlsx", xlsx(first=rows(30, 0), second=rows(40, 1))))
    tab.go(REGRESS).set(sheet="second").upload("test.csv", text(10, 2), part="test")
    if leaves_the_table:
        tab.choose("data", "line")
    assert sizes(tab.go(CLASSIFY)) == (40, 10)
    assert sizes(tab.set(test="").go(REGRESS)) == (40, 0)


@pytest.mark.parametrize("bad", ["a,y\n1,0\n2,1\n", "a,b,y\n1,2,7\n3,4,8\n", text(30)])
def test_a_test_file_that_does_not_fit_leaves_the_good_one(bad):
    tab = Tab(CLASSIFY).upload("t.csv", text(30)).upload("test.csv", text(10, 1), part="test")
    for name in ["t.csv"] if bad == text(30) else ["test.csv", "other.csv"]:
        assert sizes(tab.upload(name, bad, part="test")) == (30, 10)
        assert "Nothing was changed" in tab.said


def edited_on_two_pages():
    tab = Tab(CLASSIFY).upload("t.csv", text(30)).add(1.5, 2.5, 1).send("remove", row=4)
    tab.send("move", panel=0, row=0, x=0.25, y=0.75)
    return tab.go(REGRESS).set(target="b", features="a")


def test_points_edited_on_one_page_are_in_the_table_on_every_other():
    tab = edited_on_two_pages()
    data = data_of(tab)
    points = dict(zip(data.rows.tolist(), zip(data.X[:, 0], data.y, strict=True), strict=True))
    assert (points[0], points[-1], 4 in points) == ((0.25, 0.75), (1.5, 2.5), False)

    table = downloaded(tab.add(-1, -2))
    assert table.endswith(b'1.5,2.5,1.0\r\n-1.0,-2.0,""\r\n')
    assert sizes(tab.go("svm")) == (30, 0) and "1 point that you placed" in tab.said
    assert downloaded(tab) == table
    assert sizes(tab.add(0, 0, 0).go(REGRESS)) == (32, 0)


def test_other_features_keep_the_edits():
    tab = Tab(CLASSIFY).upload("t.csv", text(30)).add(1.5, 2.5, 1)
    made = tab.settings.edits
    assert data_of(tab.set(features="b,a")).X[-1].tolist() == [2.5, 1.5]
    assert tab.set(features="all").settings.edits == made


def test_a_live_export_holds_edits_made_on_other_columns():
    tab = edited_on_two_pages()
    link, files = tables.in_use(tab.link, tab.visitor.files)
    files = tables.from_json(json.loads(json.dumps(tables.as_json(files))))
    export = Tab(link, Visitor(files))
    for each in (tab, export):
        each.add(3, 3).set(holdout=0.3)
    for name in ("X", "y", "rows", "held"):
        assert np.array_equal(getattr(data_of(export), name), getattr(data_of(tab), name))


@pytest.mark.parametrize(
    "edits", ["add:1,2,0;on:9,1,2", "add:1,2,0;on:-1,0,0", "add:1,2,5;on:0,1,2"]
)
def test_edits_on_columns_that_are_not_there_are_refused(edits):
    with pytest.raises(mlviz.InputError, match="edits"):
        mlviz.run(f"svm?edits={edits}", data=pd.DataFrame(rows(9, 0)[1:]))


def drawings_in_menu(tab):
    keys = [key for key, _ in tab.control("dataset")["options"] if key.startswith("drawing:")]
    return [tab.choose("data", key).settings.edits for key in keys]


def test_a_second_drawing_comes_to_every_page_and_the_first_stays_on_the_shelf():
    tab = Tab("perceptron").send("blank").add(-1, -1, 0).add(1, 1, 1)
    first = tab.settings.edits
    second = tab.go("svm").send("blank").add(-1, -1, 0).add(0, 1, 1).settings.edits
    assert tab.go("perceptron").settings.edits == tab.go(CLASSIFY).settings.edits == second
    assert drawings_in_menu(tab) == [first, second]


def test_a_drawing_carried_on_with_elsewhere_is_not_put_back():
    tab = Tab("perceptron").send("blank").add(-1, -1, 0).add(1, 1, 1)
    longer = tab.go("svm").add(0, 1, 1).settings.edits
    assert tab.choose("data", "moons").go("perceptron").settings.edits == longer


def test_going_back_through_a_drawing_loses_none_of_it():
    tab = Tab("perceptron").send("blank").add(-1, -1, 0).add(1, 1, 1).add(0, 1, 1)
    whole = tab.settings.edits
    for link, _ in tab.earlier[::-1]:
        tab.link = link
        tab.send("open")
    assert drawings_in_menu(tab)[-1] == whole


def test_codes_download_as_they_were_written():
    upload = "zip,card,x,y\n01234,12345678901234567891,1,3\n98765,12345678901234567892,2,5\n,,3,8"
    tab = Tab(REGRESS).upload("t.csv", upload).set(features="x")
    table = downloaded(tab.upload("test.csv", "zip,x,y\n00007,4,9\n00008,5,9", part="test"))
    for cell in (b'"01234"', b'"98765"', b'"12345678901234567892"', b'"00007"'):
        assert cell in table
    assert downloaded(tab.upload("again.csv", table.decode())) == table


@pytest.mark.parametrize(
    ("typed", "number"), [("4,5", 4.5), ("−１.5", -1.5), ("0,125", 0.125), (None, np.nan)]
)
def test_the_editor_reads_a_typed_number(typed, number):
    table = OwnFile("t", text(5).encode()).table()
    texts = sheet.as_texts(table)
    texts.loc[2, "b"] = typed
    table.loc[2, "b"] = number
    assert sheet.from_texts(texts, like=table).equals(table)


@pytest.mark.parametrize("typed", ["1,234", "4,5,6", "four"])
def test_the_editor_names_a_cell_that_it_cannot_read(typed):
    table = OwnFile("t", text(5).encode()).table()
    texts = sheet.as_texts(table)
    texts.loc[2, "b"] = typed
    with pytest.raises(mlviz.InputError, match=f"“{typed}” in row 3 of “b”"):
        sheet.from_texts(texts, like=table)


@pytest.mark.parametrize("seed", range(4))
def test_after_any_actions_every_page_downloads_the_same_table(seed):
    rng = random.Random(seed)
    tab = Tab(CLASSIFY).upload("t.csv", text(30))
    for _ in range(25):
        panels = [k for k, panel in enumerate(tab.scene["panels"]) if panel["editable"]]
        action = rng.choice(["add", "move", "remove", "columns", "test", "page", "page"])
        table = downloaded(tab)
        if action == "page":
            tab.go(rng.choice([CLASSIFY, REGRESS, "svm", "gradient-descent"]))
            assert downloaded(tab) == table
        elif action == "columns":
            name, value = rng.choice(CHOICES)
            assert downloaded(tab.set(**{name: value})) == table
        elif action == "test":
            tab.upload("t.csv", text(6, rng.randrange(1, 3)), part="test")
        elif panels:
            place = {"x": rng.uniform(-1, 1), "y": rng.uniform(-1, 1)}
            tab.send(action, panel=panels[0], row=rng.randrange(-2, 30), **place)


def test_a_tab_that_set_a_table_aside_gives_it_back_as_it_now_is():
    tab = Tab("kernels?view=lift").upload("t.csv", text(30))
    first = tab.settings.view
    assert not tab.choose("view", "strings").reply["takes_data"]
    tab.go("svm").upload("test.csv", text(10, 1), part="test").go("kernels")
    assert sizes(tab.choose("view", first)) == (30, 10)


def test_a_table_comes_to_a_page_that_opens_on_a_tab_with_no_data():
    tab = Tab("svm").upload("t.csv", text(30)).go("kernels")
    assert not tab.reply["takes_data"] and sizes(tab.choose("view", "lift")) == (30, 0)
