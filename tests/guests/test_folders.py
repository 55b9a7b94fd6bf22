"""`--pages DIR`: a folder of someone's own pages and lectures."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import mlviz
from mlviz import lecture, scenes
from mlviz.cli import main
from mlviz.hosts import archives, own_code, pages
from mlviz.live import downloads, folders
from mlviz.player.export import playable
from tests.live.browser import Tab
from tools.driver import ROOT

RULE = """
import mlviz
{line}
@mlviz.page()
def mine(X, y):
    yield lambda rows: rows[:, 0]
"""


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A copy of the example, which is forgotten after the test."""
    monkeypatch.setattr(scenes, "_added", {})
    monkeypatch.setattr(folders, "_loaded", [])
    monkeypatch.setattr(sys, "path", list(sys.path))
    return shutil.copytree(ROOT / "examples/course", tmp_path / "course")


def slides_of(html):
    return json.loads(re.search(r'id="contents">(.*?)</script>', html)[1])["slides"]


def test_a_folders_code_runs_only_when_it_is_named(course, monkeypatch):
    monkeypatch.chdir(course)
    for source in ("adaline", f"{course}/adaline", "linear-classifiers.md"):
        with pytest.raises(SystemExit, match="no page “adaline”"):
            main(["export", source, "-o", "out.html"])
    main(["export", "linear-classifiers.md", "--pages", ".", "-o", "out.html"])
    (column,) = slides_of((course / "out.html").read_text())[2]["columns"]
    assert column["scene"] == playable(mlviz.run("adaline?dataset=moons&eta=0.1"))["scene"]


def test_the_course_has_the_folders_lectures_without_their_notes(course):
    folders.load(course)
    assert list(folders.lectures()) == ["linear-classifiers"]
    path = next(iter(lecture.course().values()))
    assert "settles" in lecture.deck(path) and "settles" not in lecture.published(path).page()


def test_a_pages_exercise_is_marked_by_what_its_code_does(course):
    folders.load(course)
    for seed in range(5):
        link = f"adaline?exercise=bias&seed={seed}"
        bias = mlviz.run(link).frames.scores(mlviz.run(link).frames.data.X * 0)[1, 0]
        assert mlviz.exercise(link).mark(f"{bias:.4g}")
        assert not mlviz.exercise(link).mark(f"{2 * bias:.4g}")


def test_a_fault_in_a_file_is_told_with_its_line(course):
    (course / "mine.py").write_text(RULE.format(line="1 / 0"))
    with pytest.raises(SystemExit, match=r"line 3 of mine.py.*ZeroDivisionError"):
        main(["--pages", str(course)])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("import scipy.linalg", "Line 3 of mine.py imports scipy"),
        ("open(__file__.replace('mine.py', 'adaline.md')).close()", "line 3 of mine.py.*FileNot"),
    ],
)
def test_a_page_that_needs_more_than_the_browser_has_is_told_so(course, line, words):
    (course / "mine.py").write_text(RULE.format(line=line))
    with pytest.raises(SystemExit, match=words):
        main(["export", "mine", "--live", "--pages", str(course), "-o", str(course / "out.html")])


def test_an_export_carries_only_the_files_that_its_page_imports(course):
    (course / "_shared.py").write_text("RATE = 1")
    (course / "_solutions.py").write_text("ANSWER = 2")
    (course / "mine.py").write_text(RULE.format(line="import _shared"))
    folders.load(course)
    held = archives.unpacked(own_code.archive(["mine", "svm"]))
    assert set(held) == {"/pages.json", "/pages/0/mine.py", "/pages/0/_shared.py"}
    assert str(course).encode() not in b"".join(held.values())


def test_the_snippet_of_a_page_runs_beside_it(course):
    folders.load(course)
    snippet = Tab("adaline?eta=0.2").send("export", format="py").body.decode()
    program = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{snippet}"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=course, text=True)
    assert f"accuracy {mlviz.run('adaline?eta=0.2').result['accuracy']}" in printed


def test_an_estimators_widget_says_why_it_has_no_snippet_or_live_page(course):
    link = mlviz.explore(SVC()).link
    with pytest.raises(mlviz.InputError, match=r"scene\.model"):
        downloads.make({"format": "py"}, link, lambda: mlviz.run(link), {})
    with pytest.raises(mlviz.InputError, match="no scikit-learn"):
        pages.download(link, {})


def test_a_saved_scene_has_a_place_in_a_deck(tmp_path):
    scene = mlviz.animate(DecisionTreeClassifier(), "moons", over={"max_depth": range(2, 6)})
    scene.save(tmp_path / "tree.html")
    (tmp_path / "notes.html").write_text("<p>Notes</p>")
    path = tmp_path / "talk.md"
    path.write_text("## A\n\ntree.html\n\n## B\n\n[Tree](tree.html?step=4)\n\n[More](notes.html)")
    first, second = slides_of(lecture.deck(path))
    assert first["columns"][0]["scene"] == playable(scene)["scene"]
    assert [slide["columns"][0]["at"] for slide in (first, second)] == [2, 4]
    assert 'href="notes.html"' in second["after"]
    path.write_text("## A\n\n> Which depth is best?\n\ntree.html")
    with pytest.raises(mlviz.InputError, match="cannot hide"):
        lecture.deck(path)
