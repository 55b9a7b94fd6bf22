"""What a student's function gave at each probe, and what it should have given."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.homework import slips as known
from mlviz.homework.assignment import Assignment
from mlviz.homework.calling import Caller
from mlviz.homework.marking import Part
from mlviz.homework.probes import Probe
from mlviz.homework.returned import Packing
from mlviz.homework.rounding import rounding_unit
from mlviz.homework.slips import Slips
from mlviz.learn.run import Array

# How far an answer may be off, as a share of the size of its terms:
DOUBLE = 1e-11
SINGLE = 3e-5
GUARDED = 5e-4  # for a log loss with a small number added inside its logarithms

PERCEPTRON_SLIPS = (
    "wrong-sign",
    "wrong-sign:test",
    "zero-one-labels",
    "missing-label",
    "frozen-bias",
)


@dataclass(frozen=True)
class Formula:
    """A right formula, or one of its right variants, with any slips put in."""

    slips: Slips = ()
    variant: tuple[str, ...] = ()
    fixed_lam: float | None = None  # used in place of the λ that is passed


@dataclass(frozen=True)
class Answers:
    part: Part
    caller: Caller
    packing: Packing
    probes: list[Probe]
    values: Array  # (probes, 1) for a cost, and (probes, parameters) for a gradient
    changed: frozenset[str]  # the roles of the arguments that it changed in place

    @cached_property
    def unit(self) -> Array:
        """The last place to which the function rounds, if it keeps two decimals or three digits."""
        unit = rounding_unit(self.values)
        return np.where(unit <= np.maximum(0.011, 0.0011 * np.abs(self.values)), unit, 0)

    def expected(self, formula: Formula, probe: Probe) -> Array:
        """Return what the formula gives at a probe."""
        assignment = self.caller.assignment
        slips = formula.slips + formula.variant
        lam = probe.lam if formula.fixed_lam is None else formula.fixed_lam
        if assignment.is_perceptron:
            return _of_perceptron(assignment, self.part, probe.theta, slips)
        if self.part == "cost":
            return np.array([known.cost(assignment, probe.theta, lam, slips)])
        return known.gradient(assignment, probe.theta, lam, slips)

    def slack(self, k: int, expected: Array, exactly: bool) -> Array:
        """Return how far the answer at probe k may be off: in double precision, or else at most."""
        assignment = self.caller.assignment
        size = np.abs(expected)
        if self.part == "gradient":
            size = size + assignment.gradient_scale
        if exactly:
            return np.asarray(DOUBLE * size)
        share = GUARDED if self.part == "cost" and assignment.has_log_loss else SINGLE
        return np.asarray(share * size + self.unit[k])

    def misses(self, formula: Formula, k: int, exactly: bool) -> Array:
        """Return which numbers at probe k differ from the formula's."""
        expected = self.expected(formula, self.probes[k])
        return np.asarray(~(np.abs(self.values[k] - expected) <= self.slack(k, expected, exactly)))

    def follow(self, formula: Formula, exactly: bool) -> bool:
        """Return whether the formula gives every answer."""
        return not any(self.misses(formula, k, exactly).any() for k in range(len(self.probes)))

    def right_formulas(self) -> list[Formula]:
        """List the formulas that count as right for this assignment."""
        assignment = self.caller.assignment
        variants: list[tuple[str, ...]] = [()]
        if assignment.is_perceptron:
            variants += [("sum",), ("sum", "first")]
        if assignment.is_perceptron and self.part == "cost":
            variants += [("criterion",), ("criterion", "sum")]
        if not assignment.is_perceptron and assignment.lam == 0:
            variants.append(("missing-penalty",))
        return [Formula(variant=variant) for variant in variants]

    def formulas_with_one_slip(self) -> list[Formula]:
        """List the formulas that differ from a right one by one known mistake."""
        formulas = []
        for right in self.right_formulas():
            formulas += [Formula((slip,), right.variant) for slip in self._possible_slips()]
        if not self.caller.assignment.is_perceptron and (lam := self._fixed_lambda()) > 0:
            slip = "penalty-in-error" if self.part == "cost" else "fixed-lambda"
            formulas.append(Formula((slip,), fixed_lam=lam))
        return formulas

    def formulas_with_two_slips(self) -> list[Formula]:
        """List the formulas that differ from a right one by two known mistakes."""
        formulas = []
        for right in self.right_formulas():
            pairs = known.pairs(self._possible_slips())
            formulas += [Formula(pair, right.variant) for pair in pairs]
        return formulas

    def _possible_slips(self) -> list[str]:
        assignment = self.caller.assignment
        if assignment.is_perceptron:
            return list(PERCEPTRON_SLIPS)
        slips = known.of_cost(assignment) if self.part == "cost" else known.of_gradient(assignment)
        if assignment.lam == 0:
            slips.remove("missing-penalty")
        return slips

    def _fixed_lambda(self) -> float:
        """Return the λ, to three digits, that would explain the answer at the second probe."""
        probe = self.probes[1]
        loss = self.expected(Formula(fixed_lam=0), probe)
        penalty = (self.expected(Formula(fixed_lam=1e6), probe) - loss) / 1e6
        return float(f"{penalty @ (self.values[1] - loss) / (penalty @ penalty):.3g}")


def _of_perceptron(assignment: Assignment, part: Part, w: Array, slips: Slips) -> Array:
    """Return the share of mistakes, or the gradient of the mean of max(0, −y·wᵀx).

    The variants are a "sum" for the mean, only the "first" mistake, and that "criterion" as cost.
    """
    X = assignment.X
    y = assignment.Y[:, 0] if "zero-one-labels" in slips else assignment.y
    margins = y * (X @ w)
    is_mistake = margins > 0 if "wrong-sign:test" in slips else margins <= 0
    factor = 1 if "sum" in slips else 1 / assignment.m
    if "wrong-sign" in slips:
        factor = -factor
    if part == "cost":
        total = -margins[is_mistake].sum() if "criterion" in slips else is_mistake.sum()
        return np.array([factor * total])
    updates = X if "missing-label" in slips else y[:, None] * X
    updates = updates[is_mistake]
    if "first" in slips:
        updates = updates[:1]
    gradient = -factor * updates.sum(axis=0)
    if "frozen-bias" in slips:
        gradient[0] = 0
    return np.asarray(gradient)
