"""An entry in the table of models that test_contract.py runs."""

from collections.abc import Callable
from dataclasses import dataclass

from mlviz.models.contract import Model


@dataclass(frozen=True)
class Case:
    """Each tests/models/test_<model>.py has a list CASES of these."""

    model: Model
    task: str  # "regression", "binary", "classes", "anomalies" or "unlabelled"
    setting: str  # one to run it over
    values: tuple
    reference: Callable | None = None  # () -> a scikit-learn estimator that must predict the same
