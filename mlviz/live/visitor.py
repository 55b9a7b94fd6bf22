"""All that a host holds for one user: their files, and a few scenes made from them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import PurePath
from typing import TYPE_CHECKING

from mlviz.data.own import OwnFile
from mlviz.live.recent import Recent

if TYPE_CHECKING:
    import pandas as pd

    from mlviz.data.dataset import Dataset
    from mlviz.live.request import Json
    from mlviz.live.runs import Shown
    from mlviz.player.scene import Scene
    from mlviz.settings.common import PageSettings

MOST_FILES = 12
MOST_BYTES = 200e6
LONGEST_NAME = 200


@dataclass(eq=False)
class Visitor:
    files: dict[str, OwnFile] = field(default_factory=dict)  # replaced whole, never changed
    shown: Recent[Shown] = field(default_factory=lambda: Recent(6))
    pinned: Recent[tuple[Scene, PageSettings]] = field(default_factory=lambda: Recent(1))

    def add(self, name: str, content: bytes | pd.DataFrame | Dataset, fresh: bool = False) -> Json:
        """Keep a file, and give the event that uses it.

        A file of the same name stays too, under another, as a pinned run may rest on it.
        A `fresh` one, pasted or edited, takes another name itself.
        """
        name = name[-LONGEST_NAME:]
        file, files, earlier = OwnFile(name, content, typed=fresh), dict(self.files), None
        file.check()
        if name in files and fresh:
            file = replace(file, name=self._unused(name))
        elif old := files.pop(name, None):
            earlier = self._unused(name)
            files[earlier] = replace(old, name=earlier)
        files[file.name] = file
        while len(files) > 1 and (
            len(files) > MOST_FILES or sum(each.size for each in files.values()) > MOST_BYTES
        ):
            # An upload can be loaded again, so the oldest goes before anything made here.
            uploads = [n for n in list(files)[:-1] if not files[n].typed]
            del files[(uploads or list(files))[0]]
        self.files = files
        return {"type": "load", "name": file.name, "earlier": earlier}

    def forget(self) -> None:
        self.files = {}
        self.shown.clear()
        self.pinned.clear()

    def _unused(self, name: str) -> str:
        path = PurePath(name)
        names = (f"{path.stem}-{k}{path.suffix}" for k in count(2))
        return next(each for each in names if each not in self.files)
