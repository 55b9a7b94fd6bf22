"""Follow the manual's walk-throughs as they are written, for their tests and their pictures."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from tools.driver import ROOT

MLVIZ = [sys.executable, "-c", "from mlviz.cli import main; main()"]


def blocks(page: str, language: str) -> list[str]:
    """Return a page's blocks of code in one language."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(f"```{language}\n(.*?)```", text, re.S)


def write_course(folder: Path) -> None:
    """Save the lecture and the page that the walk-throughs tell their reader to save."""
    course = folder / "course"
    course.mkdir(exist_ok=True)
    (lecture,) = blocks("first-lecture.md", "markdown")
    (course / "week1.md").write_text(lecture, encoding="utf-8")
    (course / "my_rule.py").write_text(blocks("first-model.md", "python")[-1], encoding="utf-8")


def commands(page: str) -> dict[str, list[str]]:
    """Return the arguments of each of a page's commands, by the name of what it writes."""
    lines = [shlex.split(block) for block in blocks(page, "sh")]
    return {line[-1]: line[1:] for line in lines}


def run(arguments: list[str], folder: Path) -> str:
    """Run the `mlviz` command in a folder, and return its warnings."""
    done = subprocess.run([*MLVIZ, *arguments], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stderr
