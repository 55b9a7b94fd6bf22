"""The model of this page, as a sweep fits it."""

from dataclasses import replace

from mlviz.learn.network_inputs import PLAIN
from mlviz.scenes.neural_network.digits import digit_rows
from mlviz.scenes.neural_network.settings import Settings, network_of
from mlviz.settings.topic import Tuning

_ARCHITECTURE = ("layers", "activation", "init")
_TRAINING = ("alpha", "steps", "optimizer", "batch_size", "scale")

TUNING = Tuning[Settings](
    lambda s, data: replace(network_of(s), diagnose=False),
    ("lam", "penalty", *_ARCHITECTURE, *_TRAINING),
    ignores=("repeats", "measure"),
)
ON_DIGITS = replace(
    TUNING,
    model=lambda s, data: replace(network_of(s), inputs=PLAIN, diagnose=False),
    data=digit_rows,
    ignores=("example",),
)
