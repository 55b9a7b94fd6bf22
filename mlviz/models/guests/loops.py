"""A training loop that someone else wrote: it yields one function, or one θ, a step."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from mlviz import refusals
from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.contract import Fit, highest
from mlviz.models.guests import outputs
from mlviz.models.guests.table import Tabulated
from mlviz.progress import tick
from mlviz.user_code import explained

MOST_STEPS = 10_000
MOST_EVALUATED = 2e9  # steps × examples × features

Function = Callable[[Array], Any]
"""Examples -> predictions or, for two classes, scores."""


@dataclass(frozen=True)
class Loop:
    """A model whose training is a loop over functions. `start` begins it on a training set."""

    name: str
    start: Callable[[Dataset], Iterable[Function]]
    labels: tuple[Any, ...] = ()  # what the functions call the classes
    can_repeat: bool = False  # whether `start` may be called again
    probes: Any = None  # to evaluate each step on: the training set, the validation set, and more

    def work(self, m: int, n: int, k: int) -> float:
        """Return 0, so that a loop is never refused as too large."""
        return 0.0  # unknown, so the loop is cut at a number of steps instead

    def fit(self, train: Dataset) -> Fit[Any]:
        """Run the loop on the training set, and record its steps."""
        return self.record(train).fit

    def record(self, train: Dataset, validation: Dataset | None = None) -> Recording:
        """Run the loop, and evaluate each function before the next step changes its arrays."""
        probes = train.X if self.probes is None else self.probes
        most = int(min(MOST_STEPS, max(100, MOST_EVALUATED / probes.size)))
        reader = _Reader(np.array(self.labels), train, validation)
        kept: dict[int, Array] = {}
        functions: dict[int, Function] = {}
        is_cut = False
        for step, function in enumerate(self._functions(train)):
            if step > most:
                is_cut = True
                break
            tick(step / most)
            if step and not outputs.is_recorded(step - 1):
                del kept[step - 1], functions[step - 1]
            kept[step] = reader.take(function, probes)
            functions[step] = function
        if not kept:
            raise refusals.nothing_yielded(self.name)
        steps = np.array(list(kept))
        reader.settle(functions[steps[-1]])
        table = np.array([reader.scores(kept[step], functions[step]) for step in kept])

        def evaluate(X: Array, records: Array) -> Array:
            live = self._as_they_were(train, functions, steps[records])
            by_step = {step: reader.scores(reader.call(each, X), each) for step, each in live}
            return np.array([by_step[step] for step in steps[records]])

        fit = Fit(
            self,
            train,
            Tabulated(probes, table, evaluate),
            steps,
            stop="max-steps" if is_cut else "converged",
            classify=outputs.index_itself if len(train.classes) > 2 else highest,
        )
        return Recording(fit, reader.history())

    def _functions(self, train: Dataset) -> Iterator[Function]:
        with explained(self.name):
            functions = iter(self.start(train))
        for step in count():
            with explained(self.name):
                function = next(functions, _END)
            if function is _END:
                return
            if not callable(function):
                raise refusals.not_a_function(step, function)
            yield function

    def _as_they_were(
        self, train: Dataset, functions: dict[int, Function], steps: Array
    ) -> Iterator[tuple[int, Function]]:
        """Yield the functions of some steps, for examples that were not among the probes."""
        last = max(functions)
        if not self.can_repeat:
            for step in steps.tolist():
                if step != last and not isinstance(functions[step], Frozen):
                    raise refusals.step_is_gone()
                yield step, functions[step]
            return
        for step, function in zip(range(steps.max() + 1), self._functions(train), strict=False):
            if step in steps:
                yield step, function


_END: Any = object()


@dataclass(frozen=True)
class Recording:
    fit: Fit[Any]
    history: dict[str, Array]  # the accuracy or mean squared error at every step


@dataclass(frozen=True)
class Frozen:
    """`predict` with a copy of one θ, which later steps cannot change."""

    predict: Callable[[Any, Array], Any]
    theta: Any

    def __call__(self, X: Array) -> Any:
        return self.predict(self.theta, X)


def with_each_theta(
    thetas: Iterable[Any], predict: Callable[[Any, Array], Any]
) -> Iterator[Frozen]:
    """Turn a history of θ into a loop of functions."""
    for theta in thetas:
        yield Frozen(predict, deepcopy(theta))


class _Reader:
    """Reads the functions' outputs.

    For two classes they are labels if all of them are, or else 0 and 1 if all are, or else scores.
    """

    def __init__(self, labels: Array, train: Dataset, validation: Dataset | None) -> None:
        self.labels = labels
        self.parts = {"": train}
        if validation is not None and validation.m:
            self.parts["heldout_"] = validation
        self.stays_within_0_and_1 = True
        # For each reading that is still possible: a row a step, with the metric on each part.
        self.metrics: dict[str, list[list[float]]] = {"numbers": []}
        if len(labels):
            self.metrics = {"labels": [], "indices": [], "scores": []}

    @property
    def reading(self) -> str:
        return next(iter(self.metrics))

    def call(self, function: Function, X: Array) -> Array:
        """Call the function on a copy of X, and check what it returns."""
        written = function.predict if isinstance(function, Frozen) else function
        with explained(getattr(written, "__name__", type(written).__name__)):
            output = function(X.copy())
        K = len(self.labels)
        values = outputs.checked(output, len(X), written, columns=K)
        if values.ndim == 2:  # a score for each class
            return np.asarray(self.labels[values.argmax(axis=1)])
        if values.dtype == bool and K == 2:
            return np.asarray(self.labels[values.astype(int)])
        if values.dtype.kind not in "fiu" or K > 2:
            outputs.indices_of(values, self.labels, written)
        return values

    def take(self, function: Function, probes: Array) -> Array:
        """Evaluate one step, and note how well it does by each reading."""
        values = self.call(function, probes)
        if "labels" in self.metrics and not outputs.are_labels(values, self.labels):
            del self.metrics["labels"]
        if "indices" in self.metrics and not outputs.are_labels(values, np.arange(2)):
            del self.metrics["indices"]
        if values.dtype.kind not in "fiu":
            self.metrics.pop("scores", None)
        elif values.min() < 0 or values.max() > 1:
            self.stays_within_0_and_1 = False
        if not self.metrics:
            raise refusals.unknown_label(function, values[0], self.labels.tolist())
        for reading, rows in self.metrics.items():
            rows.append(self._measure(values, reading))
        return values

    def _measure(self, values: Array, reading: str) -> list[float]:
        row = []
        start = 0
        for part in self.parts.values():
            given = values[start : start + part.m]
            start += part.m
            if reading == "numbers":
                row.append(np.mean((given - part.y) ** 2))
            elif reading == "labels":
                row.append(np.mean(given == self.labels[part.y]))
            elif reading == "indices":
                row.append(np.mean(given == part.y))
            else:
                row.append(np.mean((given >= 0) == part.y))
        return row

    def settle(self, function: Function) -> None:
        """Refuse outputs that look like probabilities: as scores, all would be class 1."""
        if self.reading == "scores" and self.stays_within_0_and_1:
            written = function.predict if isinstance(function, Frozen) else function
            raise refusals.looks_like_probabilities(written)

    def scores(self, values: Array, function: Function) -> Array:
        if self.reading == "labels":
            indices = outputs.indices_of(values, self.labels, function)
            return outputs.as_scores(indices, len(self.labels))
        if self.reading == "indices":
            return outputs.as_scores(values, 2)
        return values.astype(float)

    def history(self) -> dict[str, Array]:
        metric = "accuracy" if len(self.labels) else "mse"
        table = np.array(self.metrics[self.reading])
        columns = {prefix + metric: table[:, j] for j, prefix in enumerate(self.parts)}
        return {"step": np.arange(len(table)), **columns}
