"""The SVMs that a timeline shows: the solver's steps, or the optimum at each C or σ."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import refuse_over
from mlviz.learn import kernels
from mlviz.learn.numerics import kernels as fast
from mlviz.learn.numerics.svm import MOST_WORK, Solution
from mlviz.learn.numerics.svm import Solved as Fit
from mlviz.learn.run import Array
from mlviz.player.scene import Timeline
from mlviz.progress import part
from mlviz.scenes.drawing.charts import step_timeline, thin, value_timeline
from mlviz.scenes.drawing.plane import MOST_DRAWN, Plane
from mlviz.scenes.svm.model import Machine
from mlviz.scenes.svm.settings import Settings
from mlviz.settings.controls import by_ratio

MOST_SCORED = 5e8  # kernels × held-out rows × training rows, for any kernel but the linear one
C_VALUES = by_ratio(0.01, 1000, (1, 2, 5))
MOST_VALUES = 20  # of C or σ on one timeline


@dataclass(frozen=True)
class Series:
    s: Settings
    data: Dataset
    machine: Machine
    fit: Fit  # at the settings' own C and σ
    timeline: Timeline
    solutions: list[Solution]  # one a frame
    fits: list[Fit]  # one a frame on a timeline over C or σ, and else none

    @property
    def values(self) -> Array:
        return np.asarray(self.timeline.values)

    def each(self, name: str) -> Array:
        """One property of each frame's solution."""
        return np.array([getattr(solution, name) for solution in self.solutions])

    def setting(self, name: str) -> Array:
        """C or σ at each frame."""
        fixed = self.s.c if name == "C" else self.s.sigma
        return self.values if self.timeline.name == name else np.full(len(self.solutions), fixed)

    @cached_property
    def stacked(self) -> tuple[Array, Array, Array]:
        return self.machine.stack(self.solutions)

    def scores(self, inputs: Array) -> Array:
        """f(x) at raw inputs, (frames, inputs)."""
        if self.timeline.name != "σ":
            return self.machine.scores(inputs, self.solutions)
        pairs = zip(self.values, self.solutions, strict=True)
        return np.vstack([_at(self.machine, sigma).scores(inputs, [one]) for sigma, one in pairs])

    def on_grid(self, plane: Plane) -> Array:
        """f(x) on the plane's grid, (frames, resolution²)."""
        if self.s.kernel != "gaussian" or not plane.two_features:
            return self.scores(plane.grid)
        frames = range(len(self.solutions))
        return np.array([self.gaussian_grid(plane, k, plane.resolution).ravel() for k in frames])

    def gaussian_grid(self, plane: Plane, frame: int, side: int) -> Array:
        """One frame's f(x) over the plane's window, (side, side)."""
        one, sigma = self.solutions[frame], self.setting("σ")[frame]
        low, high = self.machine.scaler(plane.grid[[0, -1]])
        x, y = (low[:2] + np.outer(np.arange(side) / (side - 1), (high - low)[:2])).T
        X = self.machine.X[one.support]
        beta = one.beta * fast.bump((((X - low)[:, 2:] / sigma) ** 2).sum(axis=1))  # the slice
        return fast.gaussian_sum_on_grid(x, y, X[:, :2], beta, sigma) + one.bias

    def alphas(self, rows: Array) -> Array:
        """The dual weights of these rows of the data, (frames, rows); 0 for held-out rows."""
        support, beta, _ = self.stacked
        place = np.full(self.data.m, -1)
        place[np.flatnonzero(~self.data.held)[support]] = np.arange(len(support))
        return np.asarray(np.vstack([abs(beta), np.zeros(len(self.solutions))])[place[rows]].T)


def over_steps(s: Settings, data: Dataset, frames: int = 40) -> Series:
    machine = _machine(s, data, fits=1, widths=1)
    fit = machine.solve(s.c, steps=s.steps, record=True)
    shown = thin(fit.steps, min(frames, 12_000 // min(data.m, MOST_DRAWN)))
    solutions = [fit.solutions[step] for step in shown]
    return Series(s, data, machine, fit, step_timeline(shown), solutions, [])


def over_c(s: Settings, data: Dataset) -> Series:
    return _walk(s, data, _machine(s, data, MOST_VALUES, widths=1), "C", C_VALUES, s.c)


def over_sigma(s: Settings, data: Dataset) -> Series:
    """From far below the spread of the data to far above it."""
    machine = _machine(s, data, MOST_VALUES, widths=MOST_VALUES)
    spread = np.clip(np.sqrt(machine.X.var(axis=0).sum()) or 1.0, 1e-13, 1e13)
    return _walk(s, data, machine, "σ", by_ratio(spread / 35, spread * 8), s.sigma)


def _walk(
    s: Settings, data: Dataset, machine: Machine, name: str, stops: list[float], chosen: float
) -> Series:
    """Solve at the chosen value, then outwards, starting each solve from its neighbour's β."""
    values = sorted({*stops, chosen})
    home, count = values.index(chosen), len(values)
    fits = {home: machine.solve(s.c, steps=s.steps, work=MOST_WORK / 2, tick=part(0, count))}
    for k in [*range(home + 1, count), *range(home - 1, -1, -1)]:
        near = k - 1 if k > home else k + 1
        start = fits[near].last.weights(len(machine.y))
        share = {"steps": s.steps, "work": MOST_WORK / 2 / count, "tick": part(len(fits), count)}
        if name == "C":
            fits[k] = machine.solve(values[k], start=start / values[near] * values[k], **share)
        else:
            fits[k] = _at(machine, values[k]).solve(s.c, start=start, **share)
    ordered = [fits[k] for k in range(count)]
    timeline = value_timeline(name, values, rest=chosen)
    return Series(s, data, machine, fits[home], timeline, [fit.last for fit in ordered], ordered)


def _machine(s: Settings, data: Dataset, fits: int, widths: int) -> Machine:
    train = data.train
    if s.kernel != "linear":
        work = widths * (data.m - train.m) * train.m * max(1, data.n / 20)
        refuse_over(work, MOST_SCORED, "kernel values to score", "Use fewer rows.")
    return Machine.of(s, train, fits)


def _at(machine: Machine, sigma: float) -> Machine:
    return replace(machine, kernel=partial(kernels.gaussian, sigma=sigma))
