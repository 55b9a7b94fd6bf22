"""The user's own files, by the names that links give them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class OwnFile:
    """A file's bytes, or a table that is read already. Neither ever changes."""

    name: str
    content: bytes | pd.DataFrame
    _read: list[pd.DataFrame] = field(default_factory=list, repr=False)

    def table(self) -> pd.DataFrame:
        from mlviz.data.reader import read

        if not isinstance(self.content, bytes):
            return self.content
        if not self._read:
            self._read.append(read(self.content, self.name))
        return self._read[0]


Files = Mapping[str, OwnFile]
NO_FILES: Files = MappingProxyType({})
