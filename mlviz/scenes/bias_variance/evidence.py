"""The rows on which a model is diagnosed, and the least error that any model could have on them.

One validation part is too noisy to judge by. So the evidence is every row but the test rows, and
on generated data some hundreds of new ones too. The noise is found without the model on trial.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.noise import left_out_predictions
from mlviz.learn.run import Array
from mlviz.progress import tick
from mlviz.scenes.bias_variance.fits import trainable
from mlviz.scenes.bias_variance.settings import Settings
from mlviz.scenes.bias_variance.study import Study, fresh, generate, generated, joined, true_values
from mlviz.settings.common import OWN_FILE
from mlviz.words import later, say

FRESH_ROWS = 300
BEYOND_CHANCE = 20  # of m·ln(variance/error), which the luckiest model rarely reaches on noise
MOST_MEASURED = 1500  # rows
NAMES = {
    "goal": later("your goal"),
    "noise": later("noise alone"),
    "others": later("best of other models"),
}


@dataclass(frozen=True)
class Evidence:
    rows: Dataset  # with every feature: the training pool in its order, then rows never trained on
    measured: Array  # the places in `rows` at which errors are compared
    floors: Array  # at each of those, the error within reach
    guesses: Array  # at each of those, the error of always saying the mean or the commoner class
    source: Literal["goal", "noise", "others"]
    learnable: bool  # something clearly predicts y better than a constant does

    @property
    def goal(self) -> float:
        return float(self.floors.mean())

    @property
    def name(self) -> str:
        return say(NAMES[self.source])


def evidence_of(s: Settings, study: Study) -> Evidence:
    rows = study.whole.take(np.concatenate(study.order[:2]))
    truth = true_values(s, rows)
    if generated(s):
        other = fresh(s, FRESH_ROWS)
        more = generate(other)
        rows, more_truth = joined(rows, more), true_values(other, more)
        truth = None if truth is None or more_truth is None else np.append(truth, more_truth)
    measured = np.linspace(0, rows.m - 1, min(rows.m, MOST_MEASURED)).round().astype(int)
    X, y = rows.X[measured], rows.y[measured].astype(float)

    def losses(said: Array | float) -> Array:
        return np.asarray(1.0 * ((said >= 0.5) != y) if rows.classes else (said - y) ** 2)

    def evidence(floors: Array, source: Literal["goal", "noise", "others"], real: bool) -> Evidence:
        guesses = losses(y.mean())
        learnable = bool(real and floors.mean() < 0.92 * guesses.mean())
        return Evidence(trainable(rows), measured, floors, guesses, source, learnable)

    if s.goal:
        return evidence(np.full(len(y), s.goal), "goal", True)
    if truth is not None:
        return evidence(losses(truth[measured]), "noise", True)
    if s.dataset == OWN_FILE or s.edits:
        said = left_out_predictions(X, y, tick)
    else:
        said = _of_built_in(X.tobytes(), y.tobytes())
    by_chance = y.var() * np.exp(-BEYOND_CHANCE / len(y))
    return evidence(losses(said), "others", ((said - y) ** 2).mean() < by_chance)


@lru_cache(maxsize=8)
def _of_built_in(features: bytes, targets: bytes) -> Array:
    """A slider on the model leaves these rows as they are. A user's rows are never kept."""
    y = np.frombuffer(targets)
    return left_out_predictions(np.frombuffer(features).reshape(len(y), -1), y, tick)
