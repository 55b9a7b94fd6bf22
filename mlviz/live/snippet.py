"""A few lines of Python that reproduce a scene's numbers."""

from typing import Any

from mlviz.live import links
from mlviz.player.scene import Scene
from mlviz.settings.common import OWN_FILE, PageSettings
from mlviz.settings.topic import Topic


def python_for(topic: Topic[Any], settings: PageSettings, scene: Scene) -> str:
    data = f", data={settings.file!r}" if settings.dataset == OWN_FILE else ""
    hint = "# `data` is your file. For a pasted or edited table, use Download as CSV.\n" * bool(
        data
    )
    prints = "".join(f"print({key!r}, scene.result[{key!r}])\n" for key in scene.result)
    link = links.link_of(topic, settings)
    return f"import mlviz\n\nlink = {link!r}\n{hint}scene = mlviz.run(link{data})\n{prints}"
