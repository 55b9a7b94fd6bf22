"""The model of this page, as a sweep fits it."""

from mlviz.scenes.gradient_descent.settings import Settings
from mlviz.settings.topic import Tuning

TUNING = Tuning[Settings](
    lambda s, data: s.ridge(), ("alpha", "steps", "batch", "batch_size", "scale")
)
