"""What the browser's Python imports. It has only the libraries that hosts/fetching.py pins."""

import json
import subprocess
import sys

import pytest

from mlviz.hosts import fetching, runtime
from tools.driver import ROOT

SCRIPT = """
import json, sys

before = set(sys.modules)
from mlviz.hosts import worker
from mlviz.live.answer import answer
from mlviz.live.visitor import Visitor
from mlviz.scenes import TITLES, topic_named

def imported_after(*links):
    for link in links:
        answer(json.dumps({"id": 0, "link": link, "event": {"type": "open"}}), Visitor())
    return [name for name in set(sys.modules) - before if hasattr(sys.modules[name], "__file__")]

first = imported_after("gradient-descent")
views = [f"{page}?view={view}" for page in TITLES for view in topic_named(page).views]
sys.modules["mlviz"].page
every = imported_after(*views, "gradient-descent?new=1", "perceptron?sweep=alpha")
print(json.dumps({"first": first, "every": every}))
"""


@pytest.fixture(scope="module")
def imported():
    command = [sys.executable, "-c", SCRIPT]
    return json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)


def test_no_view_needs_a_library_that_the_browser_lacks(imported):
    carried = {name.partition("-")[0] for name in fetching.SHA256} | {"mlviz"}
    packages = {name.partition(".")[0] for name in imported["every"]}
    outside = packages - sys.stdlib_module_names - carried
    assert not {name for name in outside if not name.startswith("_sysconfigdata")}


def test_no_view_needs_a_part_of_mlviz_that_the_browser_lacks(imported):
    ours = [name for name in imported["every"] if name.startswith("mlviz.")]
    paths = [name.removeprefix("mlviz.").replace(".", "/") + "/x.py" for name in ours]
    assert ours and not [path for path in paths if not runtime._OUR_FILES.fullmatch(path)]


def test_a_first_picture_waits_for_no_other_part(imported):
    later = {"mlviz.scenes.guests", "mlviz.scenes.workings", "mlviz.homework.verdicts"}
    assert later <= set(imported["every"])
    assert not later & set(imported["first"])
