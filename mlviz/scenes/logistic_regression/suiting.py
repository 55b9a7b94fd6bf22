"""What the page chooses when its usual gradient descent does not suit the data."""

from dataclasses import replace

from mlviz.data.dataset import Dataset
from mlviz.models.logistic_suiting import descends_well
from mlviz.models.terms import MOST_TERMS
from mlviz.models.two_losses import TwoLosses, safe_rate
from mlviz.models.units import raw_units
from mlviz.player.scene import Changes
from mlviz.scenes.logistic_regression.settings import Settings, model_of
from mlviz.settings.common import OWN_FILE
from mlviz.settings.topic import Suiting

TINY_SPREAD = 0.05


def _optimiser(s: Settings, data: Dataset) -> Changes:
    """Change to BFGS where gradient descent would not reach the minimum."""
    train = data.train
    if train.n > MOST_TERMS:
        return {"optimizer": "lbfgs", "scale": raw_units(train.X)}
    usual = replace(model_of(s), start=(), batch_size=0, steps=max(s.steps, 200))
    if descends_well(usual, train):
        return {}
    return {"optimizer": "bfgs", "scale": raw_units(train.X)}


def _rate(s: Settings, data: Dataset) -> Changes:
    """Choose α and scaling for the descents on the first feature."""
    x = data.train.X[:, :1]
    if s.dataset == OWN_FILE:
        return {"scale": True, "alpha": safe_rate(x, s.lam, scale=True)}
    return TwoLosses(s.alpha, s.lam).suited_to(x)


def _units(s: Settings, data: Dataset) -> Changes:
    """Standardise a tiny first feature, which under a penalty would count for nothing."""
    return {"scale": bool(0 < data.train.X[:, 0].std() < TINY_SPREAD)}


OPTIMISER = Suiting(("alpha", "scale", "optimizer", "schedule"), _optimiser)
RATE = Suiting(("alpha", "scale", "optimizer"), _rate)
UNITS = Suiting(("scale", "lam"), _units)
