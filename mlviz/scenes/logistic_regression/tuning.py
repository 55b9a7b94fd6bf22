"""The model of this page, as a sweep fits it."""

from mlviz.scenes.logistic_regression.settings import Settings, model_of
from mlviz.settings.topic import Tuning

TUNING = Tuning[Settings](
    lambda s, data: model_of(s).quickest(),
    ("lam", "degree", "alpha", "steps", "optimizer", "batch", "batch_size", "scale"),
)
