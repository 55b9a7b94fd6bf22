"""The line searches of a run, trial by trial."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mlviz.learn.line_search import ENOUGH_DECREASE, ROUNDING, Trial
from mlviz.learn.run import Array, Run
from mlviz.models.objective import Cost
from mlviz.models.optimiser import Optimiser
from mlviz.progress import tick

CELLS_AT_ONCE = 2_000_000  # rows × places surveyed in one call


@dataclass(frozen=True)
class Search:
    """The line search of one step, as far as it has got. Its last trial is being judged."""

    step: int
    theta: Array
    direction: Array
    here: Trial  # at length 0
    trials: tuple[Trial, ...]
    taken: Trial  # in the end

    @property
    def trial(self) -> Trial:
        """The latest trial."""
        return self.trials[-1]

    @property
    def accepted(self) -> bool:
        """Whether the latest trial is the step that is taken."""
        return self.trial is self.taken

    @property
    def tried_theta(self) -> Array:
        """Where the latest trial lands."""
        return self.theta + self.trial.length * self.direction

    def falls_enough(self, lengths: Array | float, costs: Array | float) -> Array:
        """Test the first Wolfe condition, of sufficient decrease."""
        enough = self.here.cost + ENOUGH_DECREASE * lengths * self.here.slope
        return np.asarray(costs <= enough + ROUNDING * abs(self.here.cost))

    def flat_enough(self, slopes: Array | float, c2: float) -> Array:
        """Test the second Wolfe condition, of curvature."""
        return np.asarray(np.abs(slopes) <= c2 * abs(self.here.slope))


def searches_of(optimiser: Optimiser, J: Cost, run: Run) -> list[Search]:
    """List every trial of a run. A method with a fixed rate makes one a step, of length α."""
    searches = []
    for t, (old, new) in enumerate(pairwise(optimiser.retrace(J, run))):
        if new.direction is None:
            direction = (new.theta - old.theta) / optimiser.alpha
            only = Trial(optimiser.alpha, new.cost, new.gradient.dot(direction), new.gradient)
            trials: tuple[Trial, ...] = (only,)
        else:
            direction = new.direction
            trials = new.trials
        here = Trial(0, old.cost, old.gradient.dot(direction), old.gradient)
        for count in range(1, len(trials) + 1):
            searches.append(Search(t, old.theta, direction, here, trials[:count], trials[-1]))
    if searches:
        return searches
    standing_still = Trial(0, run.costs[0], 0, run.gradients[0])
    return [Search(0, J.start, 0 * J.start, standing_still, (standing_still,), standing_still)]


def along_directions(J: Cost, searches: Sequence[Search], lengths: Array) -> tuple[Array, Array]:
    """Return J and its slope at each search's row of `lengths`, both shaped like `lengths`."""
    samples = lengths.shape[1]
    directions = np.repeat([search.direction for search in searches], samples, axis=0).T
    origins = np.repeat([search.theta for search in searches], samples, axis=0).T
    thetas = origins + lengths.ravel() * directions
    costs = np.empty(lengths.size)
    slopes = np.empty(lengths.size)
    at_once = max(1, CELLS_AT_ONCE // J.rows)
    for first in range(0, lengths.size, at_once):
        tick(first / lengths.size)
        some = slice(first, first + at_once)
        costs[some], gradients = J.survey(thetas[:, some])
        slopes[some] = (gradients * directions[:, some]).sum(axis=0)
    return costs.reshape(lengths.shape), slopes.reshape(lengths.shape)
