"""One logistic regression, and its scores on the rows that judge it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.shown import key_of
from mlviz.learn import metrics
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.logistic import Logistic
from mlviz.models.sigmoid import Sigmoid
from mlviz.player.scene import Fix, Notice
from mlviz.scenes.precision_recall.settings import Settings
from mlviz.words import say, say_count
from mlviz.words.numbers import num, percent

MEASURES = {
    "accuracy": metrics.accuracy,
    "precision": metrics.precision,
    "recall": metrics.recall,
    "f1": metrics.f1,
}
COMMON = 0.55  # a larger share of positives than this is not an even split


@dataclass(frozen=True)
class Scored:
    """`judged` is the held-out rows, or the training rows if none are held out."""

    data: Dataset
    judged: Dataset
    fit: Fit[Sigmoid]
    scores: Array  # θᵀx of the judged rows

    @staticmethod
    def of(s: Settings, data: Dataset) -> "Scored":
        judged = data.heldout if data.held.any() else data
        model = Logistic(degree=s.degree, lam=s.lam, scale=s.scale)
        fit = training.fit(model, data.train, say("Lower the degree, or use less of the data."))
        return Scored(data, judged, fit, fit.scores(judged.X))

    def score(self, X: Array) -> Array:
        return self.fit.scores(X)

    def at(self, threshold: float) -> Fit[Any]:
        """The classifier that says yes from this h up."""
        cut, learned = log_odds(threshold), Thresholded(self.fit.learned, threshold)
        fit: Fit[Any] = self.fit
        return replace(fit, learned=learned, classify=lambda z: (z >= cut).astype(int))

    def counts(self, thresholds: Array) -> Array:
        """A confusion matrix for each threshold on h."""
        return metrics.confusions(self.judged.y, self.scores, log_odds(thresholds))

    @property
    def rows_in_words(self) -> str:
        m = self.judged.m
        if self.data.held.any():
            return say_count("{n:,} validation row", "{n:,} validation rows", m)
        return say_count("{n:,} training row", "{n:,} training rows", m)


@dataclass(frozen=True)
class Thresholded:
    """A logistic regression whose working ends at a threshold of the user's choice."""

    sigmoid: Sigmoid
    threshold: float

    def scores(self, X: Array, records: Array) -> Array:
        return self.sigmoid.scores(X, records)

    def working(self, x: Array) -> Sequence[str]:
        yes = self.scores(x[None], np.array([-1])).item() >= log_odds(self.threshold)
        named = {"threshold": num(self.threshold), "name": self.sigmoid.classes[int(yes)]}
        if yes:
            verdict = say("h is at least {threshold}, so it predicts {name}.", **named)
        else:
            verdict = say("h is under {threshold}, so it predicts {name}.", **named)
        return [*self.sigmoid.working(x)[:-1], verdict]


def log_odds(h: Array | float) -> Array:
    """The θᵀx at which the sigmoid is h. Scores are compared there, where none rounds to 1."""
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(h) - np.log(1 - np.asarray(h)))


def result_of(s: Settings, scored: Scored) -> dict[str, Any]:
    """`accuracy` is on the training rows, as on every page. An undefined measure is None."""
    (counts,), fit = scored.counts(np.array([s.threshold])), scored.fit
    sweep = metrics.curve(scored.judged.y, scored.scores)[1]
    judged = {name: float(measure(counts)) for name, measure in MEASURES.items()}
    judged["validation_accuracy"] = judged.pop("accuracy")
    return {
        "theta": fit.learned.theta,
        "cost": float(fit.costs[-1]),
        "steps": int(fit.steps[-1]),
        "stop": fit.stop,
        "accuracy": 1 - scored.at(s.threshold).error(fit.train),
        "confusion": counts,
        **{name: None if np.isnan(value) else value for name, value in judged.items()},
        "baseline_accuracy": float(counts[0].sum() / counts.sum()),
        "roc_area": metrics.roc_area(sweep),
        "average_precision": metrics.average_precision(sweep),
    }


def warning(s: Settings, scored: Scored) -> Notice | None:
    penalty = [Fix(say("Use λ = 1"), {"lam": 1})] * (s.lam < 1)
    if "no-optimum" in scored.fit.findings:
        text = say(
            "The training rows are separable and λ = 0, so θ has no optimum: it grows without "
            "end. The probabilities mean little."
        )
        return Notice(text, penalty)
    if "unfinished" in scored.fit.findings:
        return Notice(say("Training stopped short of the optimum."), penalty)
    if scored.data.y.mean() > COMMON:
        return _common_positive(s, scored.data)
    if not scored.data.held.any():
        text = say(
            "No rows are held out, so these figures are on the training rows, and may flatter."
        )
        return Notice(text, [Fix(say("Hold out half"), {"holdout": 0.5})], alert=False)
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
