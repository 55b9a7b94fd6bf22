"""A few lines of Python that reproduce a scene's numbers."""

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

    The code names uploaded files. If a table is on no disk, the code holds the examples in use.
    """
    topic, settings, _ = links.parse(scene.link, pin="")  # a pinned run changes no number
    task = topic.views[settings.view].task_for(settings)
    named = {"data": settings.file, "validation": settings.validation, "test": settings.test}
    given = {
        argument: files[name]
        for argument, name in named.items()
        if settings.dataset == OWN_FILE and task and name in files
    }
    imports = []
    if task and any(file.typed or file.kind == "table" for file in given.values()):
        from mlviz.live import sheet  # it imports pandas

        table, changes = sheet.in_use(settings, task, files)
        settings = topic.change(settings, changes)
        imports = ["from math import inf, nan", "", "import pandas as pd"]
        columns = [f"    {name!r}: {column.tolist()!r}," for name, column in table.items()]
        loading = ["data = pd.DataFrame({", *columns, "})"]
        arguments = ", data=data"
    else:
        loading = _naming(given, named)
        arguments = "".join(f", {argument}={argument}" for argument in given)
    run = [f"link = {links.link_of(topic, settings)!r}", f"scene = mlviz.run(link{arguments})"]
    if scene.target_note:
        run.insert(0, f"# {scene.target_note}")
    prints = [f"print({key!r}, scene.result[{key!r}])" for key in scene.result]
    paragraphs = [
        [*imports, "import mlviz", *_making_of(topic.name)],
        loading,
        run + prints,
    ]
    if scene.frames and (counterpart := counterpart_code(scene.frames.fit)):
        paragraphs.append(["", *counterpart])
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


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


def _naming(given: dict[str, OwnFile], in_link: dict[str, str]) -> list[str]:
    """Write the lines that name each uploaded file, as an argument of `mlviz.run`."""
    names = {argument: file.name for argument, file in given.items()}
    if len(set(names.values())) < len(names):  # one folder cannot hold both
        names = {argument: in_link[argument] for argument in given}
    hint = say("Run this in the folder that has your file.")
    return [f"{argument} = {name!r}  # {hint}" for argument, name in names.items()]
