"""What the page chooses for data in raw units."""

from dataclasses import replace

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.models.units import raw_units
from mlviz.player.scene import Changes
from mlviz.scenes.perceptron.settings import Settings, model_of
from mlviz.settings.topic import Suiting

MOST_TRIAL = 1e9  # operations, to find out whether PLA halts


def _halts(s: Settings, data: Dataset, scale: bool) -> bool:
    """The same answer for every run, so that repeats and the run shown are trained alike."""
    model = replace(model_of(s), steps=max(s.steps, 200), scale=scale, run=0, start=(), prove=False)
    train = data.train
    return training.work_of(model, train) <= MOST_TRIAL and model.fit(train).stop == "converged"


def _scale(s: Settings, data: Dataset) -> Changes:
    return {"scale": True} if raw_units(data.train.X) and not _halts(s, data, False) else {}


def _scale_and_pocket(s: Settings, data: Dataset) -> Changes:
    changes = _scale(s, data)
    return {**changes, "algorithm": "pocket"} if changes and not _halts(s, data, True) else changes


def _first_two(s: Settings, data: Dataset) -> Changes:
    return {"scale": raw_units(data.train.X[:, :2])}


TRAINING = [
    Suiting(("scale", "algorithm", "steps"), _scale_and_pocket),
    Suiting(("scale",), lambda s, data: {} if s.scale else _scale(s, data)),
]
TURNING = [Suiting(("scale",), _first_two)]
