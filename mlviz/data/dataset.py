"""The Dataset that every page trains on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlviz.errors import InputError
from mlviz.words.numbers import subscript

Task = Literal["regression", "binary", "classes", "any"]
MOST_CLASSES = 6


@dataclass(frozen=True)
class Dataset:
    """m examples. For classification y holds indices into `classes`; of two, 1 is positive."""

    X: NDArray[np.float64]  # (m, n)
    y: NDArray[Any]  # (m,)
    features: tuple[str, ...]
    target: str
    classes: tuple[str, ...]  # empty for regression
    rows: NDArray[np.int64]  # a lasting name for each row; hand-placed ones are −1, −2, …
    held: NDArray[np.bool_]  # rows held out from training
    extent: NDArray[np.float64]  # (n + 1, 2): range of each feature, then of y, before any edit
    codes: tuple[int, ...]  # for each class, its index in the source, which edits refer to
    notes: tuple[str, ...] = ()  # what the user should know, such as rows dropped
    parts_given: bool = False  # the user named the held-out rows: they are not dealt again
    test: Dataset | None = None  # the user's test rows, which no fit and no choice may see

    @staticmethod
    def of(
        X: ArrayLike,
        y: ArrayLike,
        features: Sequence[str] = (),
        target: str = "y",
        classes: Sequence[str] = (),
        notes: Sequence[str] = (),
    ) -> Dataset:
        """A fresh Dataset. Unnamed features are called x, or x₁, x₂, …"""
        labels = np.asarray(y, dtype=int if classes else float)
        inputs = np.asarray(X, dtype=float)
        inputs = inputs[:, None] if inputs.ndim == 1 else inputs
        m, n = inputs.shape
        both = np.column_stack([inputs, labels]) if m else np.zeros((1, n + 1))
        return Dataset(
            X=inputs,
            y=labels,
            features=tuple(features) or default_names(n),
            target=target,
            classes=tuple(classes),
            rows=np.arange(m),
            held=np.zeros(m, dtype=bool),
            extent=np.column_stack([both.min(axis=0), both.max(axis=0)]),
            codes=tuple(range(len(classes))),
            notes=tuple(notes),
        )

    @property
    def m(self) -> int:
        return len(self.y)

    @property
    def n(self) -> int:
        return len(self.features)

    @property
    def drawable(self) -> bool:
        """Whether a place in the plane says all there is to say about an example's inputs."""
        return self.n <= (2 if self.classes else 1)

    @property
    def train(self) -> Dataset:
        return self.take(~self.held) if self.held.any() else self

    @property
    def heldout(self) -> Dataset:
        return self.take(self.held)

    def take(self, which: NDArray[Any] | slice) -> Dataset:
        """The rows picked by a mask, indices or a slice."""
        return replace(
            self, X=self.X[which], y=self.y[which], rows=self.rows[which], held=self.held[which]
        )

    def inputs(self, rows: Any) -> NDArray[np.float64]:
        """New examples in the data's own terms, as rows of X."""
        return np.asarray(rows, dtype=float).reshape(-1, self.n)

    def labels(self, indices: NDArray[Any]) -> NDArray[Any]:
        """Indices into `classes`, as the data's own labels."""
        return np.take(self.classes, indices)

    def check_trainable(self) -> None:
        """Refuse data from which nothing can be learned."""
        if self.m == 0:
            raise InputError("There are no points left. Click to add some, or undo.")
        present = np.unique(self.y)
        if self.classes and len(present) == 1:
            raise InputError(
                f"Every point is in one class, “{self.classes[present[0]]}”. "
                "A classifier needs examples of at least two."
            )


def default_names(n: int) -> tuple[str, ...]:
    return ("x",) if n == 1 else tuple(f"x{subscript(j + 1)}" for j in range(n))
