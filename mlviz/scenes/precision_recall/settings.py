"""The settings of the precision-recall page."""

from mlviz.settings.common import PageSettings, penalty, polynomial_degree
from mlviz.settings.controls import choice, evenly, number
from mlviz.words import later

CELLS = {
    "tn": later("True negatives"),
    "fp": later("False positives"),
    "fn": later("False negatives"),
    "tp": later("True positives"),
}
"""The confusion matrix read row by row: an example's cell is 2 × actual + predicted."""


class Settings(PageSettings):
    threshold: float = number(
        0.5,
        "Threshold",
        0,
        1,
        evenly(0, 1, 0.05),
        help="Predict the positive class when h(x) is at least this.",
    )
    lam: float = penalty(1)
    degree: int = polynomial_degree(1, 10)
    ring: str = choice(
        "mistakes",
        "Ringed examples",
        {"mistakes": "All mistakes", **CELLS},
        help="You can also choose them by clicking a cell of the confusion matrix.",
    )
