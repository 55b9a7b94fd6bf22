import re
import runpy
import sys
from textwrap import dedent
from types import ModuleType

import pytest

from mlviz.live import exercises, experiment
from mlviz.scenes import TITLES
from tests.support import check_scene
from tools import settings_reference
from tools.driver import ROOT


def test_the_settings_reference_is_current():
    assert settings_reference.PATH.read_text(encoding="utf-8") == settings_reference.reference()


def test_the_example_of_a_new_page_runs(tmp_path, monkeypatch):
    text = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
    model, cases, page = map(dedent, re.findall("```python\n(.*?) *```", text, re.S))
    module = ModuleType("mlviz.models.running_mean")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(model, vars(module))
    exec(cases, {})
    (tmp_path / "my_page.py").write_text(page)
    monkeypatch.setitem(TITLES, "my-page", "My page")
    topic = runpy.run_path(tmp_path / "my_page.py")["TOPIC"]
    scene = experiment.build(topic, topic.read("dataset=three-points"))
    check_scene(scene)
    assert scene.model.predict([[1]]) == [5] and scene.history["mse"][-1] == pytest.approx(8 / 3)
    check_scene(experiment.build(topic, {"sweep": "steps"}))
    question, _ = exercises.posed(topic, "three", 0)
    assert exercises.hint_for(question, f"{3 * question.answer}") == "That is their sum."


def test_every_link_in_the_docs_leads_to_a_file():
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
        targets = re.findall(r"\]\((?!http|#)([^)#]+)", prose)
        assert not [target for target in targets if not (page.parent / target).exists()], page
