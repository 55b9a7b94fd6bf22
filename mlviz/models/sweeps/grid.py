"""The models that a sweep tries, and which of them can share their work."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.contract import Changes, Fit, Model
from mlviz.progress import in_turn

BEST_TO_SHARE = ("lam", "c")  # along these, a fit is the best start for its neighbour


@dataclass(frozen=True)
class Grid:
    """A model for each combination of values, called a cell. The last name varies fastest."""

    values: Mapping[str, Sequence[Any]]
    cells: Sequence[Changes]
    models: Sequence[Model]

    @staticmethod
    def of(values: Mapping[str, Sequence[Any]], model_at: Callable[[Changes], Model]) -> "Grid":
        cells = [dict(zip(values, each, strict=True)) for each in product(*values.values())]
        return Grid(values, cells, [model_at(cell) for cell in cells])

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(values) for values in self.values.values())

    def lines(self) -> list["Line"]:
        """Cut the grid into rows or columns, in the direction that shares the most work."""
        table = np.arange(len(self.models)).reshape(self.shape[0], -1)
        columns = [self._line(cells) for cells in table.T.tolist()]
        rows = [self._line(cells) for cells in table.tolist()]
        lines = min(columns, rows, key=_rank)
        if _rank(lines) <= len(BEST_TO_SHARE):
            return lines
        return [Line([cell], [model]) for cell, model in enumerate(self.models)]

    def _line(self, cells: list[int]) -> "Line":
        models = [self.models[cell] for cell in cells]
        first = models[0]
        if not hasattr(first, "path"):
            return Line(cells, models)
        differing = [
            name
            for name, value in vars(first).items()
            if any(vars(model).get(name) != value for model in models)
        ]
        return Line(cells, models, differing[0] if len(differing) == 1 else "")


@dataclass(frozen=True)
class Line:
    """Some cells of a grid. If `along` is given, their models differ in that field alone."""

    cells: list[int]
    models: list[Model]
    along: str = ""

    def fit(self, train: Dataset) -> list[Fit[Any]]:
        """Fit each model, from its neighbour's work where the model can."""
        first = self.models[0]
        if self.along and hasattr(first, "path"):
            values = [getattr(model, self.along) for model in self.models]
            shared: list[Fit[Any]] | None = first.path(self.along, values, train)
            if shared:
                return shared
        return in_turn(self.models, lambda model: model.fit(train))


def _rank(lines: list[Line]) -> int:
    """Rank a direction through the grid. The lowest shares the most."""
    along = lines[0].along
    if along in BEST_TO_SHARE:
        return BEST_TO_SHARE.index(along)
    return len(BEST_TO_SHARE) if along else len(BEST_TO_SHARE) + 1
