"""A trained network, measured at each of its frames, and its result and history."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import MOST_CLASSES, Dataset
from mlviz.errors import InputError
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.network_weights import Measures, Weights, Wired
from mlviz.scenes.drawing.charts import thin
from mlviz.scenes.in_sight import needed
from mlviz.scenes.neural_network.settings import Settings, network_of
from mlviz.words import say
from mlviz.words.numbers import subscript

FRAMES = 60
MANY_UNITS = 30  # a larger network gets fewer frames, so that its scene stays small
FEWER_FRAMES = 40


def check_drawable(data: Dataset) -> None:
    if len(data.classes) > MOST_CLASSES:
        raise InputError(
            say(
                "This data has {n} classes, and at most {most} can be drawn. "
                "Choose a positive class, or see the Digits view.",
                n=len(data.classes),
                most=MOST_CLASSES,
            )
        )


@dataclass(frozen=True)
class Outcome:
    s: Settings
    data: Dataset
    fit: Fit[Weights]

    @staticmethod
    def of(s: Settings, data: Dataset) -> "Outcome":
        frames = FEWER_FRAMES if sum(min(size, 8) for size in s.layers) > MANY_UNITS else FRAMES
        model = network_of(s, tuple(needed(thin(s.steps, frames), spare=9).tolist()))
        remedy = say("Use fewer steps, units or rows, or smaller batches.")
        return Outcome(s, data, training.fit(model, data.train, remedy))

    @property
    def learned(self) -> Weights:
        return self.fit.learned

    @property
    def wired(self) -> Wired:
        return self.fit.learned.wired

    @cached_property
    def input_names(self) -> list[str]:
        further = (f"x{subscript(j + 1)}" for j in range(2, self.data.n))
        return [*(term.label for term in self.wired.terms), *further]

    @cached_property
    def heldout(self) -> Measures | None:
        return self.learned.measure(self.data.heldout) if self.data.held.any() else None

    @property
    def columns(self) -> dict[str, Array]:
        """What is measured over all the rows, a value a frame."""
        columns = {"cost": self.fit.costs}
        for prefix, measures in (("", self.learned.on_train), ("heldout_", self.heldout)):
            if measures:
                columns[prefix + "loss"] = measures.loss
            if measures and self.data.classes:
                columns[prefix + "accuracy"] = measures.accuracy
        return columns

    @property
    def result(self) -> dict[str, Any]:
        theta = self.wired.to_own_units(self.learned.thetas[-1])
        result = {
            "theta": theta,
            "weights": self.wired.shape.matrices(theta),
            "steps": self.learned.run.steps,
            "stop": self.fit.stop,
            "findings": sorted(self.fit.findings),
            "dead_units": sum(int(layer[-1].sum()) for layer in self.learned.dead),
            "twin_units": sum(int(layer[-1].sum()) for layer in self.learned.twins),
        }
        return result | {name: float(values[-1]) for name, values in self.columns.items()}


class History(Mapping[str, Array]):
    """Each step's batch cost and weights, and the frames' measures. Made when it is first read.

    Where steps × weights pass `MOST_RECORDED`, there is a row for each frame only.
    """

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome

    @cached_property
    def _columns(self) -> dict[str, Array]:
        outcome, run = self._outcome, self._outcome.learned.run
        steps = np.arange(run.steps + 1) if run.kept is None else run.kept
        columns = {"step": steps, "batch_cost": run.costs[steps] * outcome.wired.cost_unit}
        for name, values in outcome.columns.items():
            columns[name] = np.full(len(steps), np.nan)
            columns[name][np.searchsorted(steps, outcome.fit.steps)] = values
        weights = outcome.wired.to_own_units(run.thetas).T
        return columns | {f"theta{j}": column for j, column in enumerate(weights)}

    def __getitem__(self, name: str) -> Array:
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)
