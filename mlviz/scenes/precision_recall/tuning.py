"""The model of this page, as a sweep fits it."""

from mlviz.data.dataset import Dataset
from mlviz.models.contract import Model
from mlviz.models.logistic import Logistic
from mlviz.models.thresholds import AtThreshold
from mlviz.scenes.precision_recall.settings import Settings
from mlviz.settings.topic import Tuning


def _model(s: Settings, data: Dataset) -> Model:
    return AtThreshold(Logistic(degree=s.degree, lam=s.lam, scale=s.scale), s.threshold)


TUNING = Tuning(
    _model,
    ("threshold", "lam", "degree", "scale"),
    ignores=("ring",),
)
