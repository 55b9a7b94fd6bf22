"""The record of a training run, and the few types that every algorithm shares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray

Array = NDArray[Any]
Stop = Literal["converged", "max-steps", "diverged"]

Objective = Callable[[Array], tuple[float, Array]]
"""θ -> (J(θ), ∇J(θ))."""

Tick = Callable[[float], None]
"""Told the fraction done, now and then, by a long loop. It may raise to abandon the loop."""


def quietly(done: float) -> None:
    """Do nothing: this is the Tick of a caller who is not watching."""


@dataclass(frozen=True)
class Run:
    """Row t of each array is the state after t steps; row 0 is the start."""

    thetas: Array  # (steps + 1, n)
    costs: Array  # (steps + 1,)
    gradients: Array  # (steps + 1, n)
    evaluations: Array  # (steps + 1,) calls of the objective so far
    stop: Stop
    stalled: bool = False  # "max-steps" came early: short of a minimum, no step led any lower
    kept: Array | None = None  # if `thetas` and `gradients` hold only some steps, their numbers

    @property
    def steps(self) -> int:
        """The number of steps taken."""
        return len(self.costs) - 1
