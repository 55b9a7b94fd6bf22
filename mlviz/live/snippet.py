"""A few lines of Python that reproduce a scene's numbers."""

from dataclasses import replace

from mlviz.data.own import Files, OwnFile
from mlviz.errors import InputError
from mlviz.live import links
from mlviz.live.counterparts import counterpart_code
from mlviz.player.scene import Scene
from mlviz.scenes import own_pages
from mlviz.settings.common import OWN_FILE
from mlviz.words import say


def python_for(scene: Scene, files: Files) -> str:
    """Write Python that repeats the run.

    The code names uploaded files, and holds pasted or edited tables, which are on no disk.
    """
    topic, settings, _ = links.parse(scene.link, pin="")  # a pinned run changes no number
    named = {"data": settings.file, "validation": settings.validation, "test": settings.test}
    takes_data = topic.views[settings.view].task_for(settings) is not None
    given = {
        argument: files[name]
        for argument, name in named.items()
        if settings.dataset == OWN_FILE and takes_data and name in files
    }
    if len({file.name for file in given.values()}) < len(given):  # one folder cannot hold both
        given = {argument: replace(file, name=named[argument]) for argument, file in given.items()}
    parts = [_table(argument, file) for argument, file in given.items()]
    imports = sorted({line for needed, _ in parts for line in needed})
    arguments = "".join(f", {argument}={argument}" for argument in given)
    run = [f"link = {links.link_of(topic, settings)!r}", f"scene = mlviz.run(link{arguments})"]
    if scene.target_note:
        run.insert(0, f"# {scene.target_note}")
    prints = [f"print({key!r}, scene.result[{key!r}])" for key in scene.result]
    paragraphs = [
        [*imports, "import mlviz", *_making_of(topic.name)],
        *(lines for _, lines in parts),
        run + prints,
    ]
    if scene.frames and (counterpart := counterpart_code(scene.frames.fit)):
        paragraphs.append(["", *counterpart])
    return "\n\n".join(map("\n".join, paragraphs)) + "\n"


def _making_of(name: str) -> list[str]:
    """Write the lines that make a user's own page, so that the link can name it."""
    page = own_pages().get(name)
    if page is None:
        return []
    if page.is_estimator:
        raise InputError(
            say(
                "This estimator exists only in your notebook, so no script can repeat the run. "
                "There, the widget's scene.result has the numbers, and scene.model the fitted copy."
            )
        )
    if page.file is None:
        return ["", "# " + say("Run this after the code that defines the page {page}.", page=name)]
    hint = say("Run this in the folder that has your file.")
    if page.file.stem.isidentifier():
        return [f"import {page.file.stem}  # {hint}"]
    return ["import importlib", f"importlib.import_module({page.file.stem!r})  # {hint}"]


def _table(argument: str, file: OwnFile) -> tuple[list[str], list[str]]:
    """Write the imports and the lines that set one argument of `mlviz.run`."""
    if not file.typed and file.kind != "table":
        hint = say("Run this in the folder that has your file.")
        return [], [f"{argument} = {file.name!r}  # {hint}"]
    if isinstance(file.content, bytes):
        lines = file.content.splitlines(keepends=True)
        return ["from pathlib import Path", "from tempfile import TemporaryDirectory"], [
            f"{argument}_folder = TemporaryDirectory()",
            f"{argument} = Path({argument}_folder.name, 'table.csv')",
            f"{argument}.write_bytes(",
            *(f"    {line!r}" for line in lines),
            ")",
        ]
    columns = [f"    {name!r}: {column.tolist()!r}," for name, column in file.table().items()]
    imports = ["from math import inf, nan", "import pandas as pd"]
    return imports, [f"{argument} = pd.DataFrame({{", *columns, "})"]
