"""The SVMs that a timeline shows: the solver's steps, or the optimum at each C or σ."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.numerics import kernels
from mlviz.learn.numerics.svm import Solution
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.svm import SVM, Machine
from mlviz.player.scene import Changes, Timeline
from mlviz.progress import in_turn
from mlviz.scenes.drawing.charts import step_timeline, thin, value_timeline
from mlviz.scenes.drawing.plane import MOST_DRAWN, Plane
from mlviz.scenes.in_sight import needed
from mlviz.scenes.svm.settings import Settings
from mlviz.settings.controls import by_ratio
from mlviz.settings.kernels import BUDGET, spread_of, svm_of
from mlviz.words import say

C_VALUES = by_ratio(0.01, 1000, (1, 2, 5))
SYMBOLS = {"c": "C", "sigma": "σ"}
# The usual work of a timeline whose length is left to suit the data.
BRISK = 0.5 * training.MOST_WORK


@dataclass(frozen=True)
class Series:
    data: Dataset
    fit: Fit[Machine]  # at the settings' own C and σ
    timeline: Timeline
    solutions: list[Solution]  # one a frame
    fits: list[Fit[Machine]]  # one a frame over C or σ, and else none
    stops: list[float]  # every value of C or σ, though a draft has frames for only some

    @property
    def model(self) -> SVM:
        return self.fit.learned.model

    @property
    def values(self) -> Array:
        return np.asarray(self.timeline.values)

    @property
    def rest(self) -> int:
        """The frame that shows `fit`."""
        return len(self.solutions) - 1 if self.timeline.rest is None else self.timeline.rest

    def each(self, name: str) -> Array:
        """One property of each frame's solution."""
        return np.array([getattr(solution, name) for solution in self.solutions])

    def setting(self, name: str) -> Array:
        """`c` or `sigma` at each frame."""
        if self.timeline.setting == name:
            return self.values
        return np.full(len(self.solutions), getattr(self.model, name))

    def scores(self, inputs: Array) -> Array:
        """f(x) at raw inputs, (frames, inputs)."""
        if self.timeline.setting == "sigma":
            return np.array([fit.scores(inputs) for fit in self.fits])
        return self._joined().scores(inputs, np.arange(len(self.solutions)))

    def weights(self) -> Array:
        """For the linear kernel, b and w in the solver's units, (frames, n + 1)."""
        return self._joined().weights(np.arange(len(self.solutions)))

    def _joined(self) -> Machine:
        return replace(self.fit.learned, solutions=self.solutions)

    def on_grid(self, plane: Plane) -> Array:
        """f(x) on the plane's grid, (frames, resolution²)."""
        if self.model.kernel != "gaussian" or not plane.two_features:
            return self.scores(plane.grid)
        frames = range(len(self.solutions))
        return np.array([self.gaussian_grid(plane, k, plane.resolution).ravel() for k in frames])

    def gaussian_grid(self, plane: Plane, frame: int, side: int) -> Array:
        """One frame's f(x) over the plane's window, (side, side)."""
        one, sigma, machine = self.solutions[frame], self.setting("sigma")[frame], self.fit.learned
        low, high = machine.scaler(plane.grid[[0, -1]])
        x, y = (low[:2] + np.outer(np.arange(side) / (side - 1), (high - low)[:2])).T
        X = machine.X[one.support]
        sliced = kernels.bump((((X - low)[:, 2:] / sigma) ** 2).sum(axis=1)) * (not one.flat)
        return kernels.gaussian_sum_on_grid(x, y, X[:, :2], one.beta * sliced, sigma) + one.bias

    def alphas(self, rows: Array) -> Array:
        """The dual weights of these rows of the data, (frames, rows); 0 for held-out rows."""
        m = self.fit.train.m
        place = np.where(self.data.held, m, np.cumsum(~self.data.held) - 1)[rows]
        return np.array([abs(one.weights(m + 1)[place]) for one in self.solutions])


def over_steps(s: Settings, data: Dataset, frames: int = 40) -> Series:
    model = svm_of(s, steps=s.steps, record=True)
    _afford(model, data, fits=1, widths=1)
    fit = model.fit(data.train)
    shown = needed(thin(int(fit.steps[-1]), min(frames, 12_000 // min(data.m, MOST_DRAWN))))
    solutions = [*(fit.learned.solutions[step] for step in shown[:-1]), fit.learned.last]
    return Series(data, fit, step_timeline(shown), solutions, [], [])


def over_c(s: Settings, data: Dataset, stops: list[float] = C_VALUES) -> Series:
    return _walk(s, data, "c", stops)


def over_sigma(s: Settings, data: Dataset) -> Series:
    """From far below the spread of the data to far above it."""
    spread = spread_of(data.train.X, s.scale)
    gaussian = s.model_copy(update={"kernel": "gaussian"})
    return _walk(gaussian, data, "sigma", by_ratio(spread / 35, spread * 8))


def suit_values(s: Settings, data: Dataset, kernel: str = "") -> Changes:
    """Fewer values on a timeline where each is a long solve."""
    usual = svm_of(s, kernel=kernel or s.kernel, budget=0).work(int((~data.held).sum()), data.n, 2)
    return {"values": max(2, int(BRISK / usual))} if s.values * usual > BRISK else {}


def _walk(s: Settings, data: Dataset, setting: str, stops: list[float]) -> Series:
    """The chosen value is solved as on every other view. The rest start from their neighbours."""
    chosen, train = getattr(s, setting), data.train
    kept = np.linspace(0, len(stops) - 1, min(s.values, len(stops))).round().astype(int)
    stops = sorted({*np.take(stops, kept).tolist(), chosen})
    others = [value for value in needed(np.array(stops), spare=5).tolist() if value != chosen]
    model = svm_of(s, steps=s.steps, budget=BUDGET / 2)
    lesser = replace(model, budget=BUDGET / 2 / len(stops))
    _afford(lesser, data, len(stops), widths=len(stops) if setting == "sigma" else 1)
    jobs = [(model, [chosen]), (lesser, others)]
    (fit,), rest = in_turn(jobs, lambda job: training.over(job[0], setting, job[1], train))
    values = sorted([*others, chosen])
    rest.insert(values.index(chosen), fit)
    timeline = value_timeline(SYMBOLS[setting], values, rest=chosen, setting=setting)
    return Series(data, fit, timeline, [each.learned.last for each in rest], rest, stops)


def _afford(model: SVM, data: Dataset, fits: int, widths: int) -> None:
    """The solves, and the scores of the held-out rows at each width of the kernel."""
    held = int(data.held.sum())
    m = data.m - held
    scoring = 0 if model.kernel == "linear" else widths * held * m * (3 + data.n / 10)
    remedy = say("Use fewer rows or values, or the linear kernel.")
    training.afford(fits * model.work(m, data.n, 2) + scoring, remedy)
