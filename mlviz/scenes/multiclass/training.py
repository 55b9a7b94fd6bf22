"""A trained multiclass model as straight lines: one row of weights a classifier, at each frame."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import MOST_CLASSES, Dataset
from mlviz.data.shown import key_of
from mlviz.errors import refuse_over
from mlviz.learn import multiclass
from mlviz.learn.features import with_bias
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.multiclass import Classifiers
from mlviz.scenes.drawing.charts import thin
from mlviz.scenes.in_sight import needed
from mlviz.scenes.multiclass.settings import Settings, model_of
from mlviz.words import later, say, speaking

FRAMES = 18  # shared between the classifiers, each of which gets at least two


@dataclass(frozen=True)
class Training:
    s: Settings
    fit: Fit[Any]
    sides: Array  # (classifiers, classes that have training rows), as in learn.multiclass
    records: Array  # of each frame
    turns: Array  # the classifier that is training at each frame; −1 for softmax's all at once
    weights: Array  # (frames, classifiers, n + 1), in the data's own units; 0 until its turn

    @staticmethod
    def of(s: Settings, data: Dataset) -> "Training":
        refuse_over(
            len(data.classes),
            MOST_CLASSES,
            later("Too large: {n} classes, and the limit is {most}."),
            say("Choose a target with fewer."),
        )
        fit = training.fit(model_of(s), data.train, say("Use fewer features, rows or steps."))
        learned = fit.learned
        if not isinstance(learned, Classifiers):
            records = thin(int(fit.steps[-1]), FRAMES)
            sides = multiclass.one_vs_all(len(learned.classes))
            return Training(s, fit, sides, records, 0 * records - 1, learned.own[records])
        each = max(2, FRAMES // len(learned.fits)) + 1
        own = [thin(len(member.steps) - 1, each) for member in learned.fits]
        records = np.unique(np.concatenate([*map(np.add, own, learned.firsts)]))
        records = records[np.isin(fit.steps[records], needed(fit.steps[records], spare=1))]
        turns = np.maximum(learned.firsts.searchsorted(records) - 1, 0)
        weights = _weights(learned, records, np.abs(fit.train.X).max(axis=0))
        return Training(s, fit, learned.sides, records, turns, weights)

    @property
    def classes(self) -> Array:
        """Those that have training rows."""
        return np.asarray(self.fit.learned.classes)

    @property
    def names(self) -> list[str]:
        return [self.fit.train.classes[k] for k in self.classes]

    @cached_property
    def titles(self) -> list[str]:
        learned = self.fit.learned
        return learned.titles if isinstance(learned, Classifiers) else self.names

    @cached_property
    def keys(self) -> list[str]:
        """The titles as results have them, which is the same in any language."""
        learned = self.fit.learned
        if not isinstance(learned, Classifiers):
            return list(map(key_of, self.names))
        with speaking("en"):
            return replace(learned, names=tuple(map(key_of, learned.names))).titles

    @cached_property
    def counts(self) -> Array:
        """Each classifier's positive and negative rows."""
        sizes = np.bincount(self.fit.train.y)[self.classes]
        return np.column_stack([(self.sides > 0) @ sizes, (self.sides < 0) @ sizes])

    def tally(self, scores: Array) -> multiclass.Tally:
        """From scores of (..., classifiers, points)."""
        if self.s.strategy == "ovo":
            return multiclass.tally_pairs(scores, self.sides)
        return multiclass.tally_all(scores)

    def accuracy(self, rows: Dataset) -> Array:
        """At each frame."""
        X = with_bias(rows.X).T
        batches = np.array_split(self.weights[:-1], 1 + len(self.weights) * rows.m // 50_000)
        winners = (multiclass.decide(self.tally(some @ X))[0] for some in batches)
        early = [np.mean(self.classes[each] == rows.y, axis=1) for each in winners]
        return np.append(np.concatenate(early), np.mean(self.fit.predict(rows.X) == rows.y))


def _weights(learned: Classifiers, records: Array, sizes: Array) -> Array:
    """Any linear classifier's weights show in its scores at the origin and along each axis."""
    sizes = np.where(sizes > 0, sizes, 1)
    scores = learned.each_score(np.vstack([0 * sizes, np.diag(sizes)]), records)
    scores[..., 1:] = (scores[..., 1:] - scores[..., :1]) / sizes
    return scores
