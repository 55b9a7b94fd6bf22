"""The SVMs that a timeline shows: the solver's steps, or the optimum at each C or σ."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.numerics.svm import Solution
from mlviz.models import training
from mlviz.models.frames import Frames, of_run, over_values
from mlviz.models.svm import SVM
from mlviz.player.scene import Changes
from mlviz.scenes.drawing.plane import MOST_DRAWN
from mlviz.scenes.svm.settings import Settings
from mlviz.settings.controls import by_ratio
from mlviz.settings.kernels import BUDGET, spread_of, svm_of
from mlviz.words import say

C_VALUES = by_ratio(0.01, 1000, (1, 2, 5))
MOST_RINGS = 12_000  # frames × examples drawn, which keeps the scene small
TIMELINE_WORK = 0.5 * training.MOST_WORK  # where its length is left to suit the data


def over_steps(s: Settings, data: Dataset, most: int = 40) -> Frames:
    """Make frames for the solver's steps."""
    model = svm_of(s, steps=s.steps, record=True)
    _afford(model, data, fits=1, widths=1)
    most = min(most, MOST_RINGS // min(data.m, MOST_DRAWN))
    return of_run(training.fit(model, data.train), data, most)


def over_c(s: Settings, data: Dataset, values: Sequence[float] = ()) -> Frames:
    """Make a frame for the optimum at each C: those that are given, or else the usual ones."""
    return _over(s, data, "c", values or thinned(C_VALUES, s.values))


def over_sigma(s: Settings, data: Dataset, values: Sequence[float] = ()) -> Frames:
    """Make a frame for each σ: by default from far below the data's spread to far above it."""
    spread = spread_of(data.train.X, s.scale)
    gaussian = s.model_copy(update={"kernel": "gaussian"})
    usual = thinned(by_ratio(spread / 35, spread * 8), s.values)
    return _over(gaussian, data, "sigma", values or usual)


def solutions_of(frames: Frames) -> list[Solution]:
    """Return the solver's state at each frame."""
    return [fit.learned.solution(r) for fit, r in zip(frames.fits, frames.records, strict=True)]


def suit_values(s: Settings, data: Dataset, kernel: str = "") -> Changes:
    """Put fewer values on a timeline where each is a long solve."""
    one_solve = training.work_of(svm_of(s, kernel=kernel or s.kernel, budget=0), data.train)
    if s.values * one_solve <= TIMELINE_WORK:
        return {}
    return {"values": max(2, int(TIMELINE_WORK / one_solve))}


def thinned(values: Sequence[float], most: int) -> list[float]:
    """Keep at most so many of the values, evenly spaced and with both ends."""
    kept = np.linspace(0, len(values) - 1, min(most, len(values))).round().astype(int)
    return [values[k] for k in kept]


def _over(s: Settings, data: Dataset, setting: str, values: Sequence[float]) -> Frames:
    """Solve the chosen value as every other view does. The others share an equal budget."""
    values = sorted({*values, getattr(s, setting)})
    model = svm_of(s, steps=s.steps, budget=BUDGET / 2)
    cheaper = replace(model, budget=BUDGET / 2 / len(values))
    _afford(cheaper, data, len(values), widths=len(values) if setting == "sigma" else 1)
    return over_values(model, setting, values, data, cheaper=cheaper)


def _afford(model: SVM, data: Dataset, fits: int, widths: int) -> None:
    """Count the solves, and the scoring of the validation set at each width of the kernel."""
    validation = int(data.held.sum())
    m = data.m - validation
    scoring = 0 if model.kernel == "linear" else widths * validation * m * (3 + data.n / 10)
    remedy = say("Use fewer examples or values, or the linear kernel.")
    training.afford(fits * model.work(m, data.n, 2) + scoring, remedy)
