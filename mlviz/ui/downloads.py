"""The files behind the player's Export menu."""

from dataclasses import replace
from typing import Any

from mlviz.live import experiment
from mlviz.live.snippet import python_for
from mlviz.player import export
from mlviz.player.encoding import with_header
from mlviz.ui.state import Page


def make(page: Page, request: dict[str, Any]) -> bytes:
    """The requested file, behind a header that names it."""
    kind = request["format"]
    if kind == "gif":
        from mlviz.player.animation import gif

        content = gif(request["pictures"])
    else:
        scene = experiment.build(page.topic, page.settings, page.table)
        if kind == "html":
            resting = scene.timeline.values[
                -1 if scene.timeline.rest is None else scene.timeline.rest
            ]
            step = None if request["step"] == resting else request["step"]
            content = export.scene_page(replace(scene, opens_at=step)).encode()
        elif kind == "csv":
            content = export.history_csv(scene).encode("utf-8-sig")
        else:
            kind, content = "py", python_for(page.topic, page.settings, scene).encode()
    return with_header({"name": f"{page.topic.name}.{kind}", "id": request["id"]}, content)
