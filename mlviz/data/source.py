"""A named dataset that ships with mlviz."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from mlviz.data.dataset import Dataset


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
        given = {**settings, "rng": np.random.default_rng(settings["seed"])}
        return self.make(**{name: given[name] for name in self.knobs})
