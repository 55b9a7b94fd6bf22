import re
import runpy
import sys
from textwrap import dedent
from types import ModuleType

import pytest

from mlviz.live import exercises, experiment
from mlviz.scenes import TITLES, topic_named
from tests.support import check_scene
from tools import settings_reference, walk_throughs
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


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_link_in_the_docs_leads_to_a_file_and_its_heading():
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            assert not anchor or anchor in anchors_of(target), (page, file, anchor)


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_the_readme_lists_the_whole_manual_and_its_code_runs(readme):
    text = (ROOT / readme).read_text(encoding="utf-8")
    assert [page for page in (ROOT / "docs").glob("*.md") if f"docs/{page.name}" not in text] == []
    names = {}
    exec(re.search("```python\n(.*?)```", text, re.S)[1], names)
    assert names["scene"].result["theta"] == pytest.approx([1, 2], abs=1e-3)
    assert names["slipped"].result["slip"] == "missing-m"


def test_the_manual_names_every_exercise():
    text = (ROOT / "docs" / "exercises.md").read_text(encoding="utf-8")
    for page in TITLES:
        names = ", ".join(f"`{exercise.name}`" for exercise in topic_named(page).exercises)
        assert f"| `{page}` | {names} |" in text


def test_the_commands_of_the_walk_throughs(tmp_path):
    """The one that writes a site is run in tests/hosts/test_installed.py."""
    walk_throughs.write_course(tmp_path)
    commands = walk_throughs.commands("first-lecture.md") | walk_throughs.commands("first-model.md")
    del commands["public"]
    for arguments in commands.values():
        assert walk_throughs.run(arguments, tmp_path) == ""
    written = {name: (tmp_path / name).read_text(encoding="utf-8") for name in commands}
    assert "show of hands" in written["week1.html"]
    assert "show of hands" not in written["week1-students.html"]
    assert "My rule" in written["my-rule.html"]
