"""The model of this page, as a sweep fits it."""

from mlviz.scenes.multiclass.settings import Settings, model_of
from mlviz.settings.topic import Tuning

TUNING = Tuning[Settings](
    lambda s, data: model_of(s, data.train),
    ("lam", "c", "steps", "strategy", "model", "scale"),
    ignores=("probe", "images"),
)
