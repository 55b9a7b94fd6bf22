"""A named dataset that ships with mlviz."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np

from mlviz.data.dataset import Dataset

RECENT = 8  # datasets that are kept: a slider asks for the same one with every move


@dataclass(frozen=True)
class Source:
    """`make` takes, by name, any of: rng, size, noise, classes, margin, flip, skew.

    Saved links name a source and a seed, so what a released source makes must never change.
    """

    label: str
    kind: Literal["regression", "classes"]
    make: Callable[..., Dataset]
    credit: str = ""

    @cached_property
    def knobs(self) -> tuple[str, ...]:
        """The settings that shape this data."""
        return tuple(inspect.signature(self.make).parameters)

    def load(self, settings: Mapping[str, Any]) -> Dataset:
        """Make the data. The same settings always give the same rows."""
        knobs = {name: settings[name] for name in self.knobs if name != "rng"}
        return _made(self, settings["seed"], **knobs)


@lru_cache(RECENT)
def _made(source: Source, seed: int, **knobs: Any) -> Dataset:
    """Make a source's data. It is shared by all who ask for it, so nobody may write in it."""
    if "rng" in source.knobs:
        knobs["rng"] = np.random.default_rng(seed)
    data = source.make(**knobs)
    for array in (data.X, data.y, data.rows, data.held, data.extent):
        array.setflags(write=False)
    return data
