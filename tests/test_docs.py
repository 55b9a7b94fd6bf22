import re
import runpy
from textwrap import dedent

from mlviz.live import experiment
from mlviz.scenes import TITLES
from tests.support import check_scene
from tools import settings_reference
from tools.driver import ROOT


def test_the_settings_reference_is_current():
    assert settings_reference.PATH.read_text(encoding="utf-8") == settings_reference.reference()


def test_the_example_of_a_new_page_runs(tmp_path, monkeypatch):
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    (tmp_path / "my_page.py").write_text(dedent(re.search("```python\n(.*?) *```", text, re.S)[1]))
    monkeypatch.setitem(TITLES, "my-page", "My page")
    topic = runpy.run_path(tmp_path / "my_page.py")["TOPIC"]
    scene = experiment.build(topic, topic.read("dataset=three-points"))
    check_scene(scene)
    assert scene.result["mean"] == 5
