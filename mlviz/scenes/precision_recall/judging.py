"""One logistic regression, judged at many thresholds on its validation set."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.shown import key_of
from mlviz.learn import metrics
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.logistic import Logistic
from mlviz.player.scene import Fix, Notice
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.precision_recall.settings import Settings
from mlviz.words import say, say_count
from mlviz.words.numbers import percent

METRICS = {
    "accuracy": metrics.accuracy,
    "precision": metrics.precision,
    "recall": metrics.recall,
    "f1": metrics.f1,
}
COMMON = 0.55  # a larger share of positives than this is not an even split


@dataclass(frozen=True)
class Judged:
    """A fit, and the examples that judge it: the validation set, or else the training set."""

    data: Dataset
    fit: Fit[Any]
    examples: Dataset
    scores: Array  # θᵀx of those examples

    @staticmethod
    def of(s: Settings, data: Dataset) -> "Judged":
        """Fit the classifier, and score the validation set or, without one, all the data."""
        model = Logistic(degree=s.degree, lam=s.lam, scale=s.scale)
        fit = training.fit(model, data.train, say("Lower the degree, or use less of the data."))
        examples = data.heldout if data.held.any() else data
        return Judged(data, fit, examples, fit.scores(examples.X))

    def fits_at(self, thresholds: Array) -> list[Fit[Any]]:
        """Return the classifier that predicts the positive class from each threshold on h up."""
        scores = metrics.log_odds(thresholds).tolist()
        return [replace(self.fit, threshold=score) for score in scores]

    def confusions(self, thresholds: Array) -> Array:
        """Return the confusion matrix at each threshold on h."""
        return metrics.confusions(self.examples.y, self.scores, metrics.log_odds(thresholds))

    @cached_property
    def curve(self) -> Array:
        """The confusion matrix at every threshold that makes a difference, from the highest."""
        _, counts = metrics.curve(self.examples.y, self.scores)
        return counts

    @property
    def title(self) -> str:
        """Names the examples that are judged."""
        m = self.examples.m
        if self.data.held.any():
            return say_count("{n:,} validation example", "{n:,} validation examples", m)
        return say_count("{n:,} training example", "{n:,} training examples", m)


def result_of(judged: Judged, threshold: float) -> dict[str, Any]:
    """Return the page's own results. An undefined metric is None."""
    (counts,) = judged.confusions(np.array([threshold]))
    result: dict[str, Any] = {
        "confusion": counts,
        "validation_accuracy": float(metrics.accuracy(counts)),
        "baseline_accuracy": float(counts[0].sum() / counts.sum()),
        "roc_area": metrics.roc_area(judged.curve),
        "average_precision": metrics.average_precision(judged.curve),
    }
    for name in ("precision", "recall", "f1"):
        value = float(METRICS[name](counts))
        result[name] = None if np.isnan(value) else value
    return result


def warning(s: Settings, judged: Judged) -> Notice | None:
    """Say why the metrics may mislead, if they may."""
    if notice := notice_of(judged.fit):
        return notice
    if judged.data.y.mean() > COMMON:
        return _common_positive(s, judged.data)
    if not judged.data.held.any():
        text = say(
            "There is no validation set, so these metrics are on the training set, and may be "
            "too hopeful."
        )
        return Notice(text, [Fix(say("Validate on half"), {"holdout": 0.5})], alert=False)
    return None


def _common_positive(s: Settings, data: Dataset) -> Notice:
    """Say that the positive class is the common one, and offer the other in its place."""
    rare, common = data.classes
    text = say(
        "The positive class, “{name}”, is the common one: {share} of the examples. "
        "Precision and recall are usually taken for the rare class.",
        name=common,
        share=percent(float(data.y.mean())),
    )
    if key_of(rare) == f"not {key_of(common)}":  # several classes together cannot be chosen
        return Notice(text, alert=False)
    swapped = {"positive": key_of(rare), "negative": key_of(common) if s.negative else ""}
    return Notice(text, [Fix(say("Make “{name}” positive", name=rare), swapped)], alert=False)
