"""The one kind of table, whatever it was read from."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlviz.data.notes import Note
from mlviz.data.reading import Reading

Floats = NDArray[np.float64]
Column: TypeAlias = "Floats | pd.Series[Any]"  # numbers or text. A gap is NaN in both


@dataclass(frozen=True)
class DataTable:
    """Named columns of one length, and how they were read."""

    columns: dict[str, Column]
    notes: tuple[Note, ...] = ()
    found: Reading = field(default_factory=Reading)  # how it was read, where the file settles it
    sheets: tuple[str, ...] = ()  # of its workbook
    codes: dict[str, pd.Series[str]] = field(default_factory=dict)  # cells such as 01234, by column
    sparse: bool = False  # a column that it lacks is all zeros
    target: str = ""  # the column that its source declares to be the target, if any
    ignored: tuple[str, ...] = ()  # the columns that it declares to be no features
    for_no_labels: DataTable | None = None  # the same with its unlabelled examples, if it has some

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @property
    def named(self) -> bool:
        """Whether its columns came with names."""
        return self.found.header != "false"

    def frame(self) -> pd.DataFrame:
        """Copy it into a DataFrame, with the notes as one text."""
        frame = pd.DataFrame(self.columns, copy=True)
        frame.attrs["notes"] = "\n".join(note.text() for note in self.notes)
        frame.attrs["named"] = self.named
        frame.attrs["target"] = self.target
        frame.attrs["ignored"] = self.ignored
        return frame
