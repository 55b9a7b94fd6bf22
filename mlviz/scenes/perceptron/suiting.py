"""What the page chooses for a user's table, or for data in raw units."""

from dataclasses import replace

from mlviz.data.dataset import Dataset
from mlviz.models.trials import trial
from mlviz.models.units import raw_units
from mlviz.player.scene import Changes
from mlviz.scenes.perceptron.settings import Settings, model_of
from mlviz.settings.common import OWN_FILE
from mlviz.settings.topic import Suiting

USUAL_UPDATES = 200


def _halts(s: Settings, data: Dataset) -> bool:
    """Say whether PLA halts in a trial. It is always run 0, so that repeats are trained alike."""
    model = replace(model_of(s), steps=max(s.steps, USUAL_UPDATES), run=0, start=(), prove=False)
    fit = trial(model, data.train)
    return fit is not None and fit.stop == "converged"


def _scale(s: Settings, data: Dataset) -> Changes:
    """Standardise features in raw units, unless PLA halts on them as they are."""
    if not s.scale and raw_units(data.train.X) and not _halts(s, data):
        return {"scale": True}
    return {}


def _pocket(s: Settings, data: Dataset) -> Changes:
    """Use the pocket on real data where PLA does not halt, since its last w can be a bad one."""
    if (s.scale or s.dataset == OWN_FILE) and not _halts(s, data):
        return {"algorithm": "pocket"}
    return {}


def _scale_first_two(s: Settings, data: Dataset) -> Changes:
    """Standardise the two features that are drawn, if they are in raw units."""
    return {"scale": raw_units(data.train.X[:, :2])}


TRAINING = [Suiting(("scale",), _scale), Suiting(("scale", "algorithm", "steps"), _pocket)]
BY_HAND = [Suiting(("scale",), _scale_first_two)]
