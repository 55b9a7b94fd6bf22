"""The Dataset that every page trains on."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlviz.data import examples
from mlviz.data.errors import Offers, TooFew
from mlviz.data.names import indicator, quoted
from mlviz.data.shown import key_of, shown, translated
from mlviz.words import later, say
from mlviz.words.numbers import subscript

Task = Literal["regression", "binary", "classes", "any", "unlabelled"]
MOST_CLASSES = 26  # as many as have a colour and shape of their own
ONE_CLASS = later("examples")  # the class of every example, in data that has no labels
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[-+][0-9]+)?")


@dataclass(frozen=True)
class Dataset:
    """m examples. For classification y holds indices into `classes`; of two, 1 is positive.

    Data with no labels has no `target`, and all its examples are in one class.
    """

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
    offers: Offers = ()  # what reverses an assumption in the notes
    offered_by: Mapping[str, str] = field(default_factory=dict)  # an offer's label -> its note
    words: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of one-hot columns
    drawn: bool = False  # every point was placed by hand, on a cleared picture
    removed: Dataset | None = None  # rows removed by hand, which keep their places in a split

    @staticmethod
    def of(
        X: ArrayLike,
        y: ArrayLike,
        features: Sequence[str] = (),
        target: str = "y",
        classes: Sequence[str] = (),
        notes: Sequence[str] = (),
    ) -> Dataset:
        """Make a Dataset with nothing held out. Unnamed features are called x, or x₁, x₂, …"""
        labels = np.asarray(y, dtype=int if classes else float)
        inputs = np.asarray(X, dtype=float)
        if inputs.ndim == 1:
            inputs = inputs[:, None]
        m, n = inputs.shape
        extent = np.zeros((n + 1, 2))
        if m:
            extent[:n] = np.column_stack([inputs.min(axis=0), inputs.max(axis=0)])
            extent[n] = labels.min(), labels.max()
        return Dataset(
            X=inputs,
            y=labels,
            features=tuple(features) or default_names(n),
            target=target,
            classes=tuple(classes),
            rows=np.arange(m),
            held=np.zeros(m, dtype=bool),
            extent=extent,
            codes=tuple(range(len(classes))),
            notes=tuple(notes),
        )

    @property
    def m(self) -> int:
        """The number of examples."""
        return len(self.y)

    @property
    def n(self) -> int:
        """The number of features."""
        return len(self.features)

    @property
    def has_labels(self) -> bool:
        """Whether the examples have a target."""
        return bool(self.target)

    @property
    def columns(self) -> tuple[str, ...]:
        """What the user gives for a new example. A column of words is several features."""
        source: dict[str, str] = {}
        for name, words in self.words.items():
            source |= {indicator(name, word): name for word in words}
        return tuple(dict.fromkeys(source.get(name, name) for name in self.features))

    @property
    def drawable(self) -> bool:
        """Whether a place in the plane says all there is to say about an example's inputs."""
        return self.n <= (2 if self.classes else 1) and not self.words

    @property
    def train(self) -> Dataset:
        """The training set."""
        if not self.held.any():
            return self
        return replace(self.take(~self.held), removed=self.removed and self.removed.train)

    @property
    def heldout(self) -> Dataset:
        """The validation set."""
        return replace(self.take(self.held), removed=self.removed and self.removed.heldout)

    def take(self, which: NDArray[Any] | slice) -> Dataset:
        """Take the rows picked by a mask, indices or a slice."""
        return replace(
            self, X=self.X[which], y=self.y[which], rows=self.rows[which], held=self.held[which]
        )

    def without_labels(self) -> Dataset:
        """Forget y, and put every example in one class."""
        return replace(
            self,
            y=np.zeros(self.m, dtype=int),
            target="",
            classes=(translated(ONE_CLASS),),
            codes=(0,),
            extent=np.vstack([self.extent[:-1], [0, 0]]),
            test=self.test and self.test.without_labels(),
            removed=self.removed and self.removed.without_labels(),
        )

    def unlabelled(self) -> Dataset:
        """Suit a task with no labels: a number to predict becomes a feature, and classes stay."""
        if self.classes:
            return self
        return replace(
            self,
            X=np.column_stack([self.X, self.y]),
            features=(*self.features, self.target),
            extent=np.vstack([self.extent, self.extent[-1]]),
            test=self.test and self.test.unlabelled(),
            removed=self.removed and self.removed.unlabelled(),
        ).without_labels()

    def translated(self) -> Dataset:
        """Put built-in data's names into the visitor's language."""
        words = {}
        of_words = {}
        for name, known in self.words.items():
            words[translated(name)] = tuple(map(translated, known))
            for word in known:
                key = indicator(name, word)
                of_words[key] = shown(indicator(translated(name), translated(word)), key)
        return replace(
            self,
            features=tuple(of_words.get(name) or translated(name) for name in self.features),
            words=words,
            target=self.target and translated(self.target),
            classes=tuple(translated(key_of(name)) for name in self.classes),
        )

    def inputs(self, rows: Any) -> NDArray[np.float64]:
        """Turn new examples into rows of X: a DataFrame, a row or a list of rows of `columns`."""
        values = examples.features_of(rows, self.columns, self.words)
        return np.column_stack([values[name] for name in self.features])

    def labels(self, indices: NDArray[Any]) -> NDArray[Any]:
        """Turn indices into `classes` into the data's own labels: numbers, truths or text."""
        names = list(map(key_of, self.classes))
        labels: Sequence[Any] = names
        if all(map(_NUMBER.fullmatch, names)):
            whole = all(name.lstrip("-").isdigit() for name in names)
            labels = [int(name) if whole else float(name) for name in names]
        elif set(names) <= {"False", "True"}:
            labels = [name == "True" for name in names]
        return np.take(labels, indices)

    def check_trainable(self, uses_labels: bool = True) -> None:
        """Refuse data from which nothing can be learned."""
        y = self.y[~self.held]
        if not len(y):
            raise TooFew(say("Click in the picture to add examples."))
        if uses_labels and self.classes and y.min() == y.max():
            name = quoted(self.classes[y[0]])
            if self.drawn:
                raise TooFew(say("Now add examples of another class than {name}.", name=name))
            raise TooFew(
                say(
                    "Every example is in one class, {name}. "
                    "A classifier needs at least two classes.",
                    name=name,
                )
            )


def default_names(n: int) -> tuple[str, ...]:
    """Name one feature x, and several x₁, x₂, …"""
    if n == 1:
        return ("x",)
    return tuple(f"x{subscript(j)}" for j in range(1, n + 1))
