"""All that a host holds for one user: their files, and a few scenes made from them."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePath
from typing import Any

from mlviz.data.own import OwnFile
from mlviz.live.pins import MOST_RUNS
from mlviz.live.recent import Recent
from mlviz.live.request import Json
from mlviz.player.scene import Scene

MOST_FILES = 12
MOST_BYTES = 200e6
LONGEST_NAME = 200


@dataclass(eq=False)
class Visitor:
    """Links call each table by a name. Once given, that name never means another table."""

    files: dict[str, OwnFile] = field(default_factory=dict)  # replaced whole, never changed
    in_use: Collection[str] = ()  # the names of those on screen, which are the last to be dropped
    shown: Recent[Any] = field(default_factory=lambda: Recent(6))  # kept here by live.runs
    draft: Recent[Any] = field(default_factory=lambda: Recent(1))
    pinned: Recent[tuple[Scene, Any]] = field(default_factory=lambda: Recent(MOST_RUNS))
    _identities: dict[str, str] = field(default_factory=dict)  # by name, of dropped files too

    def add(self, name: str, content: bytes, typed: bool = False) -> Json:
        """Keep a table, and give the event that uses it. A `typed` one was pasted or edited.

        If another table has had its file's name, it is numbered: data-2.csv.
        """
        file = OwnFile(name[-LONGEST_NAME:], content, typed)
        file.check()
        name = self._name_for(file.name, file.identity)
        self._identities[name] = file.identity
        again = name in self.files
        if not again:
            self.files = self._within_limits({**self.files, name: file}, newest=name)
        return {"type": "load", "name": name, "again": again}

    def name_of(self, identity: str, former: str) -> str:
        """Find what a table is called now. After a restart, another may have its `former` name."""
        names = [name for name, file in self.files.items() if file.identity == identity]
        if not identity or former in names:
            return former
        return names[0] if names else self._name_for(former, identity)

    def forget(self) -> None:
        """Drop the visitor's files, and every scene made for them."""
        self.files = {}
        self._identities = {}
        self.shown.clear()
        self.draft.clear()
        self.pinned.clear()

    def _name_for(self, file_name: str, identity: str) -> str:
        path = PurePath(file_name)
        name = file_name
        numbers = count(2)
        while self._identities.get(name, identity) != identity:
            name = f"{path.stem}-{next(numbers)}{path.suffix}"
        return name

    def _within_limits(self, files: dict[str, OwnFile], newest: str) -> dict[str, OwnFile]:
        """Drop old files. An upload can be loaded again, so it goes before anything typed."""
        older = [name for name in files if name != newest]
        older.sort(key=lambda name: (name in self.in_use, files[name].typed))
        for name in older:
            size = sum(file.size for file in files.values())
            if len(files) <= MOST_FILES and size <= MOST_BYTES:
                break
            del files[name]
        return files


def could_be_called(file_name: str, name: str) -> bool:
    """Say whether a link's `name` is that of this file, with or without a number."""
    path = PurePath(file_name)
    numbered = f"{re.escape(path.stem)}-[0-9]+{re.escape(path.suffix)}"
    return name == file_name or bool(re.fullmatch(numbered, name))
