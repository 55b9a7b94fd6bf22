"""The model of this page, as a sweep fits it."""

from dataclasses import replace

from mlviz.data.dataset import Dataset
from mlviz.models.contract import Model
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.scenes.linear_regression.solving import ridge_of
from mlviz.settings.topic import Tuning


def _model(s: Settings, data: Dataset) -> Model:
    is_solved = s.view == "trough" or (s.view == "fit" and s.solver == "normal")
    return replace(ridge_of(s), optimizer="") if is_solved else ridge_of(s)


TUNING = Tuning(
    _model,
    ("degree", "lam", "alpha", "steps", "optimizer", "scale"),
    ignores=("duplicate",),
    opens_with={"duplicate": False},
)
