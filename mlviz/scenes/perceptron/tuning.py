"""The model of this page, as a sweep fits it."""

from dataclasses import replace

from mlviz.scenes.perceptron.settings import Settings, model_of
from mlviz.settings.topic import Tuning

TUNING = Tuning[Settings](
    lambda s, data: replace(model_of(s), prove=False),
    ("algorithm", "order", "steps", "eta", "scale"),
    ignores=("repeats", "measure"),
)
