"""A folder of someone's own pages and lectures, as `--pages DIR` names it.

This runs the folder's code. Only the command line and an export's own runtime call `load`.
"""

import sys
from pathlib import Path
from types import ModuleType

from mlviz.errors import InputError
from mlviz.scenes import CHAPTERS, own_pages
from mlviz.user_code import explained
from mlviz.words import later, say

CHAPTER = later("This course")
LECTURE_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd")

_loaded: list[Path] = []


def load(folder: Path) -> None:
    """Run each Python file in the folder whose name does not start with _."""
    if not folder.is_dir():
        raise InputError(say("--pages needs a folder, and {path} is not one.", path=folder))
    folder = folder.resolve()
    if folder not in _loaded:
        _loaded.append(folder)
    for file in sorted(folder.glob("*.py")):
        if not file.name.startswith(("_", ".")):
            run_file(file)


def run_file(file: Path) -> None:
    """Run a file as a module whose name clashes with no library's. It may import its neighbours."""
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    module = ModuleType(f"own_pages.{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    with explained(file.name):
        # The browser's Python would otherwise drop the docstrings, which describe the pages.
        code = compile(file.read_bytes(), file, "exec", dont_inherit=True, optimize=0)
        exec(code, vars(module))


def own_titles() -> dict[str, str]:
    """Return the title of each page of the loaded folders, by its name."""
    return {
        name: page.topic.title
        for name, page in own_pages().items()
        if page.file and page.file.parent in _loaded
    }


def chapters() -> dict[str, dict[str, str]]:
    """Return the menu: the folders' pages, and then the built-in chapters."""
    if own := own_titles():
        return {CHAPTER: own, **CHAPTERS}
    return CHAPTERS


def titles() -> dict[str, str]:
    """Return the title of every page in the menu, by its name."""
    return {name: title for pages in chapters().values() for name, title in pages.items()}


def lectures() -> dict[str, Path]:
    """Return the folders' lectures by name: all their Markdown but explanations and READMEs."""
    explanations = {path for page in own_pages().values() for path in page.explanations.values()}
    found: dict[str, Path] = {}
    for folder in _loaded:
        for path in sorted([*folder.glob("*"), *folder.glob("lectures/*")]):
            if path.suffix.lower() not in LECTURE_SUFFIXES or path in explanations:
                continue
            if path.name.startswith(("_", ".")) or path.stem.lower() == "readme":
                continue
            if found.setdefault(path.stem, path) != path:
                raise InputError(say("Two lectures are called “{name}”.", name=path.stem))
    return found
