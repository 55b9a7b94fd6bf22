"""One logistic regression, and its scores on the rows that judge it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import logistic, metrics
from mlviz.learn.run import Array, Run
from mlviz.player.scene import Fix, Notice
from mlviz.progress import tick
from mlviz.scenes.fitting import logistic_optimum
from mlviz.scenes.fitting.terms import Terms
from mlviz.scenes.precision_recall.settings import Settings
from mlviz.words.numbers import count

MEASURES = {
    "accuracy": metrics.accuracy,
    "precision": metrics.precision,
    "recall": metrics.recall,
    "f1": metrics.f1,
}


@dataclass(frozen=True)
class Scored:
    """`judged` is the held-out rows, or the training rows if none are held out."""

    data: Dataset
    judged: Dataset
    terms: Terms
    run: Run
    scores: Array  # θᵀx of the judged rows
    training_scores: Array

    @staticmethod
    def of(s: Settings, data: Dataset) -> "Scored":
        train, judged = data.train, data.heldout if data.held.any() else data
        terms = Terms.of(data, s.degree, s.scale)
        X = terms(train.X)
        logistic_optimum.check_work(1, train.m, X.shape[1], s.lam)
        run = logistic_optimum.optimum(X, train.y, s.lam, np.zeros(X.shape[1]), tick)
        theta = run.thetas[-1]
        return Scored(data, judged, terms, run, terms(judged.X) @ theta, X @ theta)

    def score(self, X: Array) -> Array:
        return np.asarray(self.terms(X) @ self.run.thetas[-1])

    def counts(self, thresholds: Array) -> Array:
        """A confusion matrix for each threshold on h."""
        return metrics.confusions(self.judged.y, self.scores, log_odds(thresholds))

    @property
    def rows_in_words(self) -> str:
        return count(self.judged.m, "validation row" if self.data.held.any() else "training row")


def log_odds(h: Array | float) -> Array:
    """The θᵀx at which the sigmoid is h. Scores are compared there, where none rounds to 1."""
    return np.asarray(np.log(h) - np.log(1 - np.asarray(h)))


def result_of(s: Settings, scored: Scored) -> dict[str, Any]:
    """`accuracy` is on the training rows, as on every page. An undefined measure is None."""
    (counts,), run = scored.counts(np.array([s.threshold])), scored.run
    sweep = metrics.curve(scored.judged.y, scored.scores)[1]
    predicted = scored.training_scores >= log_odds(s.threshold)
    judged = {name: float(measure(counts)) for name, measure in MEASURES.items()}
    judged["validation_accuracy"] = judged.pop("accuracy")
    return {
        "theta": scored.terms.to_own_units(run.thetas[-1]),
        "cost": float(run.costs[-1]),
        "steps": run.steps,
        "stop": run.stop,
        "accuracy": float((predicted == scored.data.train.y).mean()),
        "confusion": counts,
        **{name: None if np.isnan(value) else value for name, value in judged.items()},
        "baseline_accuracy": float(counts[0].sum() / counts.sum()),
        "roc_area": metrics.roc_area(sweep),
        "average_precision": metrics.average_precision(sweep),
    }


def warning(s: Settings, scored: Scored) -> Notice | None:
    train = scored.data.train
    if s.lam == 0 and logistic.separates(scored.run.thetas[-1], scored.terms(train.X), train.y):
        text = f"{logistic_optimum.NO_OPTIMUM} The probabilities mean little."
        return Notice(text, [Fix("Use λ = 1", {"lam": 1})])
    if scored.run.stop != "converged":
        text = f"Training stopped short of the optimum, after {count(scored.run.steps, 'step')}."
        return Notice(text, [Fix("Use λ = 1", {"lam": 1})] * (s.lam < 1))
    if not scored.data.held.any():
        text = "No rows are held out, so these figures are on the training rows, and may flatter."
        return Notice(text, [Fix("Hold out half", {"holdout": 0.5})], alert=False)
    return None
