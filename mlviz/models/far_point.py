"""Least squares and logistic regression on one feature, refitted as one more positive moves out."""

from dataclasses import dataclass

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.logistic import Logistic
from mlviz.models.sigmoid import Sigmoid
from mlviz.progress import in_turn

NO_PULL = 25.0  # once the far point scores this, going further changes no digit of the fit


@dataclass(frozen=True)
class Refit:
    """Both fits, with the far point at one place."""

    place: float  # NaN: there is no far point
    line: Array  # θ of least squares on the labels 0 and 1
    logistic: Fit[Sigmoid]
    line_crossing: float  # the x at which each fit is 0.5; not finite if the fit is level
    logistic_crossing: float
    line_mistakes: int  # on the examples other than the far point
    logistic_mistakes: int


def refits(train: Dataset, distances: Array, lam: float, scale: bool, remedy: str) -> list[Refit]:
    """Fit both with the far point at each distance, in widths of the data. At 0 there is none."""
    # Standardising is by the data alone, without the far point, so it comes to a change of λ.
    scaler = fit_scaler(train.X)
    model = Logistic(lam=lam * float(scaler.deviation[0]) ** 2 if scale else lam)
    training.afford(len(distances) * training.work_of(model, train) / 3, remedy)
    X = with_bias(train.X)
    done: list[Refit] = []

    def refit(place: float) -> None:
        examples = train if np.isnan(place) else _with_positive_at(place, train)
        line = scaler.to_own_units(np.linalg.lstsq(with_bias(scaler(examples.X)), examples.y)[0])
        if model.lam and done and _has_no_pull(done[-1]):
            logistic = done[-1].logistic
        else:
            logistic = model.solve(examples, done[-1].logistic if done else None)
        theta = logistic.learned.theta
        both = Refit(
            place,
            line,
            logistic,
            line_crossing=_crossing(line, 0.5, train),
            logistic_crossing=_crossing(theta, 0, train),
            line_mistakes=int(np.sum((X @ line >= 0.5) != train.y)),
            logistic_mistakes=int(np.sum((X @ theta >= 0) != train.y)),
        )
        done.append(both)

    in_turn(_places(train, distances).tolist(), refit)
    return done


def _places(train: Dataset, distances: Array) -> Array:
    """Turn distances into values of the feature, beyond the data on the positive side."""
    x = train.X[:, 0]
    if x[train.y == 1].mean() >= x[train.y == 0].mean():
        places = x.max() + (np.ptp(x) or 1) * distances
    else:
        places = x.min() - np.ptp(x) * distances
    return np.where(distances > 0, places, np.nan)


def _with_positive_at(place: float, train: Dataset) -> Dataset:
    X = np.append(train.X, place)
    y = np.append(train.y, 1)
    return Dataset.of(X, y, train.features, classes=train.classes)


def _has_no_pull(refit: Refit) -> bool:
    return bool(refit.logistic.learned.theta @ [1, refit.place] > NO_PULL)


def _crossing(theta: Array, level: float, train: Dataset) -> float:
    """Return the x at which θ₀ + θ₁x reaches the level, and 0 where only rounding is left."""
    x = float((level - theta[0]) / theta[1])
    return 0.0 if abs(x) < 1e-7 * (np.ptp(train.X) or 1) else x
