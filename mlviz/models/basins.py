"""Runs from many starts on one Cost, and the local minimum that each of them reaches."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlviz.learn.run import Array
from mlviz.models.objective import Cost
from mlviz.models.optimiser import Optimiser

# A start's fate is the index of its minimum, or one of these.
LOST = -2  # it left the map
MOVING = -1  # it is on the map, but at no marked minimum


@dataclass(frozen=True)
class Basins:
    J: Cost
    optimiser: Optimiser
    reach: Array  # of the map as it is drawn, which sets the scale of a distance
    first_costs: Array  # all over the map, which set the scale of a cost
    steps: Array  # the step of each frame
    places: Array  # (frames, 2, starts)
    costs: Array  # (frames, starts)

    @staticmethod
    def of(
        J: Cost, optimiser: Optimiser, starts: Array, reach: Array, thin: Callable[[int], Array]
    ) -> "Basins":
        """Run from each column of `starts`. `thin` picks the steps to keep, given the last."""
        if optimiser.searches:
            runs = optimiser.in_turn(J, starts)
            steps = thin(max(run.steps for run in runs))
            thetas = np.stack([run.thetas[np.minimum(steps, run.steps)] for run in runs], axis=-1)
            costs = np.stack([run.costs[np.minimum(steps, run.steps)] for run in runs], axis=-1)
            places = thetas[:, list(J.pair)]
        else:
            steps = thin(optimiser.steps)
            places, costs = optimiser.together(J, starts, steps)
        return Basins(J, optimiser, reach, costs[0], steps, places, costs)

    def fates_from(self, starts: Array, optimiser: Optimiser | None = None) -> Array:
        """Find the fates of other starts, or under another optimiser, judged as these are."""
        optimiser = optimiser or self.optimiser
        others = Basins.of(self.J, optimiser, starts, self.reach, lambda last: np.array([0, last]))
        return replace(others, first_costs=self.first_costs).fates

    @cached_property
    def fates(self) -> Array:
        """For each start, the index of the minimum that it reached, or LOST or MOVING."""
        lost = ~(self.costs[-1] <= self._scale.max())
        if self.J.found:  # a run may also fall off the map, or start where J is undefined
            lost = (lost | (self._distances.min(axis=0) > 5)) & np.isfinite(self.costs[0])
        return np.where(self.arrived[-1], self._nearest, np.where(lost, LOST, MOVING))

    @cached_property
    def arrived(self) -> Array:
        """Whether each start is at its minimum, to stay: (frames, starts)."""
        J = self.J
        if J.endless:
            there = (np.abs(self.costs) <= 0.01) & (J.found is None)
        else:
            depths = J.depths
            share = 1e-2 if J.found else 1e-3
            near = share * abs(np.quantile(self._scale - depths[0], 0.1)) + 1e-12 * abs(depths[0])
            there = np.abs(self.costs - depths[self._nearest]) <= near
        if J.found and not J.found.level:  # an unmarked minimum may be just as deep
            there &= self._distances.min(axis=0) < 0.1
        return np.logical_and.accumulate(there[::-1])[::-1]

    @cached_property
    def shares(self) -> Array:
        """The share of the starts that is at each minimum: (minima, frames)."""
        minima = range(len(self.J.minima))
        return np.array([(self.arrived & (self.fates == k)).mean(axis=1) for k in minima])

    @cached_property
    def _distances(self) -> Array:
        """From each minimum to each run's end, in half-widths of the map: (minima, starts)."""
        offsets = self.places[-1] - self.J.minima[:, list(self.J.pair), None]
        return np.asarray(np.linalg.norm(offsets / self.reach[:, None], axis=1))

    @property
    def _nearest(self) -> Array:
        return np.asarray(np.fmin(self._distances, np.inf).argmin(axis=0))

    @cached_property
    def _scale(self) -> Array:
        """The costs that the map holds."""
        if not self.J.found:
            return self.first_costs
        deepest = 0.0 if self.J.endless else self.J.depths[0]
        return np.append(self.first_costs[np.isfinite(self.first_costs)], deepest)
