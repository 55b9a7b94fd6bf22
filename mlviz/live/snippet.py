"""A few lines of Python that reproduce a scene's numbers."""

from mlviz.data.own import Files
from mlviz.live import links
from mlviz.player.scene import Scene
from mlviz.settings.common import OWN_FILE


def python_for(link: str, scene: Scene, files: Files) -> str:
    topic, settings, _ = links.parse(link)
    data = f", data={settings.file!r}" if settings.dataset == OWN_FILE else ""
    prints = "".join(f"print({key!r}, scene.result[{key!r}])\n" for key in scene.result)
    return f"import mlviz\n\nlink = {scene.link!r}\nscene = mlviz.run(link{data})\n{prints}"
