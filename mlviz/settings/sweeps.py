"""The settings of a sweep, which every page has."""

from collections.abc import Sequence
from typing import Any, ClassVar

from pydantic import BaseModel

from mlviz.settings.controls import choice, integer, text

RANGES = ("first_range", "second_range")
SCORING = ("folds", "metric")
SWEEP = ("sweep", *RANGES, *SCORING)
METRICS = {
    "": "The usual one",
    "accuracy": "Accuracy",
    "f1": "F₁ score",
    "precision": "Precision",
    "recall": "Recall",
    "roc_auc": "ROC area",
    "log_loss": "Log loss (cross-entropy)",
    "mse": "Mean squared error",
    "r2": "R²",
    "loss": "Cost J",
}


def fold_count(default: int) -> Any:
    help = "Each fold is scored by a model that is trained on all the other folds."
    return integer(default, "Folds", 2, 100, range(2, 11), help=help)


def metric_choice(names: Sequence[str]) -> Any:
    help = "What a sweep scores: usually accuracy, or for numbers the mean squared error."
    return choice("", "Metric", {name: METRICS[name] for name in ("", *names)}, help=help)


class SweepSettings(BaseModel, defer_build=True):
    # Of `folds` and `metric`, those that a user's page has taken for its own hyperparameters.
    own_names: ClassVar[tuple[str, ...]] = ()

    sweep: str = text(
        "",
        "Hyperparameters swept",
        help="One gives a validation curve, and two give a grid search. Choose none to go back.",
    )
    first_range: str = text(
        "",
        "Values swept",
        10_000,
        help="A list such as 1, 3, 10, or two ends such as 1..100.",
        example="1..100",
    )
    second_range: str = text(
        "",
        "Second values swept",
        10_000,
        help="The same, for the second hyperparameter.",
        example="1..100",
    )
    folds: int = fold_count(5)
    metric: str = metric_choice(list(METRICS))

    @property
    def swept(self) -> list[str]:
        """The names of the hyperparameters that are swept."""
        return self.sweep.replace(",", " ").split()
