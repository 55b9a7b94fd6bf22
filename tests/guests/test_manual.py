"""The code in the manual's pages on models of one's own."""

import re

import pytest

from mlviz import drawing, scenes
from tests.support import at, check_scene
from tools.driver import ROOT


@pytest.fixture
def run_code_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(scenes, "_added", {})

    def run(page):
        text = (ROOT / "docs" / page).read_text(encoding="utf-8")
        names = {"__name__": "__main__"}
        exec("\n".join(re.findall("```python\n(.*?)```", text, re.S)), names)
        return names

    return run


def test_the_walk_through(run_code_of, tmp_path):
    names = run_code_of("first-model.md")
    assert len(names["boosting"].history["heldout_accuracy"]) == 30
    assert any(mark.label == "best" for mark in names["tree"].panels[1].marks)
    accuracy = names["loop"].history["accuracy"]
    assert len(accuracy) == 40 and accuracy[0] == 0.5 and accuracy[-1] > 0.8
    assert (tmp_path / "tree.html").is_file() and scenes.has_page("my-rule")


def test_the_reference_on_models(run_code_of):
    names = run_code_of("own-models.md")
    assert names["widget"].scene.model.get_depth() == 3 and names["area"] > 0.95


def test_the_pages_on_python_and_what_if(run_code_of):
    names = run_code_of("python.md")
    assert names["scene"].model.predict([[4.0]]) == pytest.approx([9], abs=1e-3)
    assert names["explorer"].link.startswith("perceptron")
    assert len(run_code_of("what-if.md")["runs"]["steps"]) == 200


def test_the_picture_of_ones_own(run_code_of):
    scene = run_code_of("drawing.md")["scene"]
    check_scene(scene)
    residuals = at(scene.panels[1].marks[1].y, -1)
    assert (residuals**2).mean() == pytest.approx(scene.result["mse"])


def test_the_reference_names_every_part_of_a_picture():
    text = (ROOT / "docs/drawing.md").read_text(encoding="utf-8")
    of_exercises = {"Exercise", "Predict", "Reach", "WorkOut"}
    assert [name for name in set(drawing.__all__) - of_exercises if f"`{name}" not in text] == []


def test_the_runs_written_by_hand(run_code_of, tmp_path):
    run_code_of("runs.md")
    assert (tmp_path / "rates.html").is_file()
