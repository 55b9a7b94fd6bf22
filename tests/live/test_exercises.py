"""Every exercise of every page can be set for a class by link, answered, and got wrong."""

import re
from functools import cached_property

import pandas as pd
import pytest

import mlviz
from mlviz.data.own import NO_FILES
from mlviz.live import exercises, experiment
from mlviz.scenes import TITLES, topic_named
from mlviz.settings.exercises import Predict, WorkOut
from tests.live.browser import Tab
from tools.driver import ROOT

ALL = [(page, each.name) for page in TITLES for each in topic_named(page).exercises]
STUDENT = 987654321098765433  # 18 digits, and not a float


def marked(tab, text):
    return tab.send("answer", text=text).reply["exercise"]


@pytest.mark.parametrize("page", TITLES)
def test_a_page_has_three(page):
    assert len(topic_named(page).exercises) >= 3


@pytest.mark.parametrize("seed", [0, STUDENT])
@pytest.mark.parametrize(("page", "name"), ALL)
def test_an_exercise_is_marked(page, name, seed):
    link = f"{page}?exercise={name}&seed={seed}"
    tab = Tab(link)
    question, _ = exercises.posed(topic_named(page), name, seed)
    problem = mlviz.exercise(link)
    assert tab.reply["exercise"]["text"] == problem.question
    assert tab.reply["exercise"]["seed"] == str(seed)
    assert problem.mark(problem.answer) and not problem.mark("") and not problem.mark("no idea")
    assert tab.reply["exercise"]["verdict"] is None and not tab.reply["exercise"]["working"]
    assert tab.send("answer", reveal=True).reply["exercise"]["working"]
    if isinstance(question, WorkOut):
        digits = 18 if isinstance(question.answer, int) else question.digits
        assert marked(tab, f"{question.answer:.{digits}g}")["verdict"] == "right"
        assert marked(tab, f"{3.7 * question.answer + 1234.5}")["hint"] == question.hint
        hints = {marked(tab, repr(float(value)))["hint"] for value, _ in question.slips}
        assert hints & {hint for _, hint in question.slips}
    elif isinstance(question, Predict):
        for key in question.options:
            hint = "" if key == question.answer else question.hints[key]
            assert marked(tab, key)["hint"] == hint
        assert [words for words in problem.options if problem.mark(words)] == [problem.answer]
        assert not tab.send("set", changes=dict(question.change)).refused
    else:
        assert marked(tab, "")["verdict"] == "wrong"
        solution = tab.send("answer", reveal=True).reply["exercise"]["offers"][-1]["event"]
        assert tab.send(**solution).reply["exercise"]["verdict"] == "right"
        copied = f"http://localhost:8501/{tab.reply['share']}"
        assert problem.mark(copied)
        assert not problem.mark(copied.replace(f"seed={seed}", "seed=5"))
        assert tab.set(noise=0.77).reply["exercise"]["verdict"] == "wrong"


class SceneIfAsked:
    """Most questions need only the settings, and 120 pictures would take long."""

    def __init__(self, setup):
        self.setup = setup

    @cached_property
    def scene(self):
        return experiment.run(self.setup)

    def __getattr__(self, name):
        return getattr(self.scene, name)


def questions(page, name, seeds):
    topic = topic_named(page)
    for seed in seeds:
        setup = experiment.set_up(topic, topic.given({"exercise": name, "seed": seed}), NO_FILES)
        yield topic.exercise(name).pose(setup.settings, setup.data, SceneIfAsked(setup))


@pytest.mark.parametrize(("page", "name"), ALL)
def test_a_class_gets_different_questions(page, name):
    question, _ = exercises.posed(topic_named(page), name, 0)
    if isinstance(question, WorkOut):
        asked = list(questions(page, name, range(120)))
        assert len({(each.text, each.answer) for each in asked}) >= 100
        assert len({f"{each.answer:.3g}" for each in asked}) >= 20
    elif isinstance(question, Predict):
        others = questions(page, name, range(1, 12))
        assert any(each.answer != question.answer for each in others)


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (1.4433, ["1.44", "1.443", "１．４４"], ["1.45", "1.43", "1.4", "-1.44", "nan", "1.44%"]),
        (112 / 75, ["112/75", "θ₁ = 1.493", "θ1 = 112/75 ≈ 1.49"], ["1/0", "1/2/3", "3/2", "="]),
        (-0.1245, ["−0.124", "-0.125", "-12.45%"], ["-0.123", "-0.126"]),
        (0.0, ["0", "-0.00"], ["0.001"]),
        (1234, ["1234", "1234.0"], ["1230", "1235"]),
    ],
)
def test_a_number_counts_to_its_last_digit(answer, right, wrong):
    question = WorkOut("", answer, [], "No.", [])
    assert [text for text in right + wrong if not exercises.hint_for(question, text)] == right


@pytest.mark.parametrize(
    ("page", "name"), [(page, name) for page, name in ALL if topic_named(page).exercise(name).draw]
)
def test_another_seed_draws_the_picture_afresh(page, name):
    link = f"{page}?exercise={name}&seed="
    wanted = Tab(f"{link}{STUDENT}").settings
    tab = Tab(f"{link}1")
    assert Tab(tab.reply["share"].replace("seed=1", f"seed={STUDENT}")).settings == wanted
    assert tab.set(seed=STUDENT).settings == wanted
    assert not tab.reply["exercise"]["offers"]


def test_a_link_without_an_exercise_is_told_their_names():
    with pytest.raises(mlviz.InputError, match="one-step, stable-rate"):
        mlviz.exercise("gradient-descent?seed=7")


def test_the_manual_makes_a_key_and_marks_a_spreadsheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs" / "exercises.md").read_text(encoding="utf-8")
    make_key, mark = re.findall("```python\n(.*?)```", manual, re.S)
    exec(make_key, {})
    answers = pd.read_csv("key.csv", dtype=str)
    answers.loc[1, "answer"] = answers.loc[0, "answer"]
    answers.loc[2, "answer"] = ""
    answers.to_csv("answers.csv", index=False)
    exec(mark, {})
    assert pd.read_csv("marks.csv")["mark"].tolist() == [1, 0, 0]


@pytest.mark.parametrize("page", TITLES)
def test_every_view_takes_a_students_number_as_its_seed(page):
    for view in topic_named(page).views:
        assert f"seed={STUDENT}" in mlviz.run(f"{page}?view={view}&seed={STUDENT}").link
