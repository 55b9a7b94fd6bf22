"""Recent fits to small built-in data, so that a slider refits only the models that it changes."""

from dataclasses import dataclass, field
from functools import lru_cache
from time import perf_counter
from typing import Any

from mlviz.data.dataset import Dataset
from mlviz.models.contract import Fit, Model
from mlviz.scenes.compare.settings import Settings
from mlviz.settings.common import OWN_FILE

MOST_NUMBERS = 4000  # in the rows of a fit that is remembered


def timed_fit(s: Settings, model: Model, rows: Dataset) -> tuple[Fit[Any], float]:
    """The fit and its seconds. Nothing that a visitor loaded or drew is remembered."""
    if s.dataset == OWN_FILE or s.edits or rows.X.size > MOST_NUMBERS:
        return _fit(model, rows)
    content = rows.X.tobytes(), rows.y.tobytes(), rows.features, rows.target, rows.classes
    return _remembered(_Job(model, content, rows))


@dataclass(frozen=True)
class _Job:
    model: Model
    content: tuple[object, ...]
    rows: Dataset = field(compare=False)


@lru_cache(maxsize=100)
def _remembered(job: _Job) -> tuple[Fit[Any], float]:
    return _fit(job.model, job.rows)


def _fit(model: Model, rows: Dataset) -> tuple[Fit[Any], float]:
    began = perf_counter()
    return model.fit(rows), perf_counter() - began
