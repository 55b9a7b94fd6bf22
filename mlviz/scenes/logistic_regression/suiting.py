"""What the page chooses when its usual gradient descent does not suit the data."""

from dataclasses import replace

from mlviz.data.dataset import Dataset
from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.run import Array
from mlviz.models.logistic import FAR, Logistic
from mlviz.models.terms import MOST_TERMS
from mlviz.models.trials import trial
from mlviz.models.units import raw_units
from mlviz.player.scene import Changes
from mlviz.scenes.logistic_regression.settings import Settings, model_of
from mlviz.settings.common import OWN_FILE
from mlviz.settings.topic import Suiting

HOPELESS = 100  # α × the sharpest curvature; descent is sure to go down below 2
SLIGHT = 0.03  # of the rows


def _optimiser(s: Settings, data: Dataset) -> Changes:
    train = data.train
    if train.n > MOST_TERMS:
        return {"optimizer": "lbfgs", "scale": raw_units(train.X)}
    if _descends(replace(model_of(s), start=(), batch_size=0, steps=max(s.steps, 200)), train):
        return {}
    return {"optimizer": "bfgs", "scale": raw_units(train.X)}


def _descends(model: Logistic, train: Dataset) -> bool:
    """Whether it goes steadily down, and ends about as good as the optimum."""
    flattest, sharpest = model.alpha * model.curvatures(model.terms(train)(train.X))[[0, -1]]
    if sharpest < 2 and flattest * model.steps > 2:
        return True
    if sharpest > HOPELESS:
        return False
    fit = trial(model, train)
    if fit is None or "overshoot" in fit.findings:
        return False
    if (error := fit.error(train)) <= SLIGHT:
        return True
    best = replace(model, optimizer="").fit(train)
    return bool(fit.costs[-1] <= best.costs[-1] + FAR or error <= best.error(train) + SLIGHT)


def _rate(s: Settings, data: Dataset) -> Changes:
    """For the descents on the first feature alone, of which log loss's steps with α/4."""
    x = data.train.X[:, :1]
    if s.dataset == OWN_FILE:
        return swift(x, s.lam)
    works = s.alpha * x.var() > 0.01 and s.alpha * _sharpest(x, 0, False) < 8
    scale = raw_units(x) and not works
    sharpest = _sharpest(x, s.lam, scale)
    if s.alpha * max(sharpest / 4, s.lam / len(x)) < 2:
        return {"scale": scale}
    return {"scale": scale, "alpha": float(f"{1 / sharpest:.1g}")}


def swift(x: Array, lam: float) -> Changes:
    """Standardised, and as long a step as is safe."""
    return {"scale": True, "alpha": float(f"{1 / _sharpest(x, lam, True):.1g}")}


def _tiny(s: Settings, data: Dataset) -> Changes:
    """Under a penalty, a tiny feature would count for nothing."""
    return {"scale": bool(0 < data.train.X[:, 0].std() < 0.05)}


def _sharpest(x: Array, lam: float, scale: bool) -> float:
    return float(Logistic(lam=lam).curvatures(with_bias(fit_scaler(x, scale)(x)))[-1])


OPTIMISER = Suiting(("alpha", "scale", "optimizer", "schedule"), _optimiser)
RATE = Suiting(("alpha", "scale", "optimizer"), _rate)
UNITS = Suiting(("scale", "lam"), _tiny)
