"""Every exercise of every page can be set by link, answered, and got wrong."""

import pytest

from mlviz.live import exercises
from mlviz.scenes import TITLES, topic_named
from mlviz.settings.exercises import Predict, WorkOut
from tests.live.browser import Tab

ALL = [(page, each.name) for page in TITLES for each in topic_named(page).exercises]


def marked(tab, text):
    return tab.send("answer", text=text).reply["exercise"]


@pytest.mark.parametrize("page", TITLES)
def test_a_page_has_three(page):
    assert len(topic_named(page).exercises) >= 3


@pytest.mark.parametrize("seed", [0, 7, 13])
@pytest.mark.parametrize(("page", "name"), ALL)
def test_an_exercise_is_marked(page, name, seed):
    tab = Tab(f"{page}?exercise={name}&seed={seed}")
    question, _ = exercises.posed(topic_named(page), name, seed)
    assert tab.reply["exercise"]["verdict"] is None and not tab.reply["exercise"]["working"]
    assert tab.send("answer", reveal=True).reply["exercise"]["working"]
    if isinstance(question, WorkOut):
        assert marked(tab, f"{question.answer:.{question.digits}g}")["verdict"] == "right"
        assert marked(tab, f"{3.7 * question.answer + 1234.5}")["hint"] == question.hint
        hints = {marked(tab, repr(float(value)))["hint"] for value, _ in question.slips}
        assert hints & {hint for _, hint in question.slips}
    elif isinstance(question, Predict):
        for key in question.options:
            hint = "" if key == question.answer else question.hints[key]
            assert marked(tab, key)["hint"] == hint
        assert not tab.send("set", changes=dict(question.change)).refused
    else:
        assert marked(tab, "")["verdict"] == "wrong"
        solution = tab.send("answer", reveal=True).reply["exercise"]["offers"][-1]["event"]
        assert tab.send(**solution).reply["exercise"]["verdict"] == "right"
        assert tab.set(noise=0.77).reply["exercise"]["verdict"] == "wrong"
