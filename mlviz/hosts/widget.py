"""The host in a notebook: the explorer as an anywidget, answered by the user's own kernel."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import anywidget
import traitlets

from mlviz.data.own import OwnFile
from mlviz.hosts import explaining, opening, pages
from mlviz.live import downloads, experiment
from mlviz.live.answer import answer, failure
from mlviz.live.visitor import Visitor
from mlviz.player.bundle import script, styles
from mlviz.player.scene import Scene

downloads.ADDED.update(explanation=explaining.export, live=pages.download)


class Explorer(anywidget.AnyWidget):
    """`link` follows the controls and the timeline. Assign to it to show another."""

    _esm = script("widget.js") + 'export default { render: modules["widget.js"].render };'
    _css = styles("player.css", "controls.css", "prose.css", "guide.css", "widget.css")
    link = traitlets.Unicode().tag(sync=True)
    _first = traitlets.Dict().tag(sync=True)

    def __init__(self, link: str, files: dict[str, OwnFile], data_files: Sequence[str]) -> None:
        link = opening.with_values(link)
        first = {"link": link, "openings": opening.openings(link, files)}
        super().__init__(link=link, _first=first)
        self._data_files = data_files
        self._visitor = Visitor(files)
        self._latest: dict[str, str | None] = {}  # the newest request of each view of the widget
        self._scene: tuple[str, Scene] | None = None
        # The kernel hears no message while it computes, so a run could not be abandoned there.
        self._thread = ThreadPoolExecutor(1, "mlviz")
        self.on_msg(self._on_request)

    @property
    def scene(self) -> Scene:
        """What the widget shows, as `mlviz.run` gives it."""
        link = self.link
        if not self._scene or self._scene[0] != link:
            scene = experiment.scene_of(link, self._visitor.files)
            self._scene = link, replace(scene, data_files=self._data_files)
        return self._scene[1]

    def __repr__(self) -> str:
        return f"<Explorer {self.link}>"

    @traitlets.validate("link")
    def _checked(self, proposal: Any) -> str:
        opening.with_values(proposal["value"])  # raises InputError for a bad link
        return str(proposal["value"])

    def _on_request(self, _: object, message: dict[str, Any], buffers: object) -> None:
        view = message["view"]
        text = message["request"]  # None, when the view has gone
        self._latest[view] = text
        if not text:
            return
        if "google.colab" in sys.modules:  # Colab drops what a background thread sends
            self._answer(view, text)
        else:
            self._thread.submit(self._answer, view, text)

    def _answer(self, view: str, text: str) -> None:
        def tell(reply: bytes) -> None:
            self.send({"view": view}, [reply])

        try:
            tell(answer(text, self._visitor, tell, lambda: self._latest[view] is not text))
        except Exception:
            tell(failure(text))
