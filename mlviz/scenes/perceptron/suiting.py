"""What the page chooses for a table, or for data in raw units."""

from dataclasses import replace
from typing import Any

from mlviz.data.dataset import Dataset
from mlviz.models import training
from mlviz.models.units import raw_units
from mlviz.player.scene import Changes
from mlviz.scenes.perceptron.settings import Settings, model_of
from mlviz.settings.common import OWN_FILE
from mlviz.settings.topic import Suiting

MOST_TRIAL = 1e9  # operations, to find out whether PLA halts


def halts(s: Settings, data: Dataset, **changes: Any) -> bool:
    """Whether PLA, with these changes, is seen to halt in a trial that is quick enough."""
    model, train = replace(model_of(s), prove=False, **changes), data.train
    return training.work_of(model, train) <= MOST_TRIAL and model.fit(train).stop == "converged"


def _halts_as_usual(s: Settings, data: Dataset, scale: bool) -> bool:
    """The same answer for every run, so that repeats and the run shown are trained alike."""
    return halts(s, data, steps=max(s.steps, 200), scale=scale, run=0, start=())


def _scale(s: Settings, data: Dataset) -> Changes:
    wanted = not s.scale and raw_units(data.train.X) and not _halts_as_usual(s, data, False)
    return {"scale": True} if wanted else {}


def _pocket(s: Settings, data: Dataset) -> Changes:
    """PLA's last w can be as bad as any. The page's own examples are there to show that."""
    wanted = (s.scale or s.dataset == OWN_FILE) and not _halts_as_usual(s, data, s.scale)
    return {"algorithm": "pocket"} if wanted else {}


def _first_two(s: Settings, data: Dataset) -> Changes:
    return {"scale": raw_units(data.train.X[:, :2])}


TRAINING = [Suiting(("scale",), _scale), Suiting(("scale", "algorithm", "steps"), _pocket)]
TURNING = [Suiting(("scale",), _first_two)]
