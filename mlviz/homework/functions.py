"""Marking a student's cost or gradient function against an assignment exactly as it is stated."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.homework import slips as known
from mlviz.homework.answers import SINGLE, Answers, Formula
from mlviz.homework.assignment import Assignment, Batch
from mlviz.homework.calling import Caller, callers
from mlviz.homework.descent import gradient_with, path_to_draw, right_paths, with_fixed_rate
from mlviz.homework.differences import digits_to_tell_apart, what_is_off
from mlviz.homework.failures import Failure
from mlviz.homework.marking import UNKNOWN, Marking, Part, Paths
from mlviz.homework.probes import Probe, probes_of
from mlviz.homework.returned import misshapen, packings, unpack
from mlviz.homework.rounding import significant_digits
from mlviz.homework.signature import Signature
from mlviz.learn.run import Array
from mlviz.words import say, sentences
from mlviz.words.numbers import num, subscript, vector


def mark_function(
    function: Callable[..., Any],
    signature: Signature,
    part: Part,
    assignment: Assignment,
    name_slips: bool = True,
) -> Marking:
    """Mark a function by calling it at several θ and λ.

    Without `name_slips`, only the verdict is found, and nothing is drawn.
    """
    probes = probes_of(assignment, vary_lam="lam" in signature.roles)
    answered: list[Answers] = []
    failures: list[Failure] = []
    for caller in callers(function, signature, assignment):
        try:
            found = _answers_of(caller, part, probes)
        except Failure as failure:
            failures.append(failure)
            continue
        for answers in found:
            for formula in answers.right_formulas():
                if answers.follow(formula, exactly=True):
                    return _marking(answers, formula, exactly=True, draw=name_slips)
        answered += found
    if not answered:
        return Marking(part, assignment, (failures[0].slip,), evidence=str(failures[0]))
    for exactly, formulas_of in _in_order_of_likelihood(name_slips):
        for answers in answered:
            for formula in formulas_of(answers):
                if answers.follow(formula, exactly):
                    return _marking(answers, formula, exactly, draw=name_slips)
    closest = min(answered, key=_count_of_misses)
    return _marking(closest, Formula(UNKNOWN), exactly=False, draw=name_slips)


def _count_of_misses(answers: Answers) -> int:
    probe_numbers = range(len(answers.probes))
    return sum(int(answers.misses(Formula(), k, exactly=False).sum()) for k in probe_numbers)


def _in_order_of_likelihood(
    name_slips: bool,
) -> Iterator[tuple[bool, Callable[[Answers], list[Formula]]]]:
    """List the explanations to try, the likeliest first.

    A slip that gives every digit comes before a right formula in single precision.
    """
    with_slips = [Answers.formulas_with_one_slip, Answers.formulas_with_two_slips]
    if not name_slips:
        with_slips = []
    for formulas_of in with_slips:
        yield True, formulas_of
    for formulas_of in [Answers.right_formulas, *with_slips]:
        yield False, formulas_of


def _answers_of(caller: Caller, part: Part, probes: list[Probe]) -> list[Answers]:
    """Call the function at each probe, and return each different way to unpack what it gave."""
    calls = [caller(probe.theta, probe.lam) for probe in probes]
    changed = frozenset(role for call in calls for role in call.changed)
    found: list[Answers] = []
    for packing in packings(caller):
        unpacked = [unpack(call.answer, part, caller, packing) for call in calls]
        if any(each is None for each in unpacked):
            continue
        values = np.array(unpacked)
        if not any(np.array_equal(values, each.values) for each in found):
            found.append(Answers(part, caller, packing, probes, values, changed))
    if not found:
        raise misshapen(calls[0].answer, part, caller, probes[0].theta)
    return found


def _marking(answers: Answers, formula: Formula, exactly: bool, draw: bool) -> Marking:
    caller = answers.caller
    assignment = caller.assignment
    slips = known.names(formula.slips)
    notes = list(caller.notes)
    if answers.part == "gradient" and answers.packing.bias_last:
        notes.append(say("It returns ∂J/∂w, and then ∂J/∂b."))
    if "missing-penalty" in formula.variant:
        notes.append(say("Your function has no penalty, and with λ = 0 it needs none."))
    evidence = _evidence(answers, formula, exactly) if slips else ""
    paths = None
    if draw and answers.part == "gradient" and not assignment.is_perceptron:
        paths, note = _descent(answers, _tolerance(answers, exactly) if slips else np.inf)
        notes.append(note)
        if slips and paths.first_wrong is None and assignment.lam == 0:
            evidence = sentences(evidence, say("It does not show in this descent, where λ = 0."))
    if answers.changed & {"X", "y"}:
        slips = ("changes-data", *slips)
    if answers.changed - {"X", "y"}:
        slips = ("changes-theta", *slips)
    notes = [note for note in notes if note]
    return Marking(
        answers.part, assignment, slips, evidence=evidence, notes=tuple(notes), paths=paths
    )


def _evidence(answers: Answers, formula: Formula, exactly: bool) -> str:
    """Describe the first probe that shows the slip plainly, or else at all."""
    right_formula = Formula(variant=formula.variant)
    probe_numbers = range(len(answers.probes))
    misses = np.array([answers.misses(right_formula, k, False) for k in probe_numbers])
    if not misses.any():
        misses = np.array([answers.misses(right_formula, k, exactly) for k in probe_numbers])
    k, j = np.unravel_index(misses.argmax(), misses.shape)
    right = np.array([answers.expected(right_formula, probe) for probe in answers.probes])
    digits = digits_to_tell_apart(answers.values[k, j], right[k, j])
    example = say(
        "At θ = {theta} and λ = {lam}, your {quantity} is {theirs}, and it should be {right}.",
        theta=vector(answers.probes[k].theta, 3, most=3),
        lam=num(answers.probes[k].lam),
        quantity="J" if answers.part == "cost" else f"∂J/∂θ{subscript(int(j))}",
        theirs=num(answers.values[k, j], digits),
        right=num(right[k, j], digits),
    )
    if formula.slips != UNKNOWN:
        return example
    # A function that lacks the penalty is right with λ = 0, so the pattern is sought there too.
    slack = np.array([answers.slack(k, right[k], False) for k in probe_numbers])
    unpenalised = [k for k in probe_numbers if answers.probes[k].lam == 0]
    pattern = what_is_off(answers.values, right, slack)
    if unpenalised and not pattern:
        pattern = what_is_off(answers.values[unpenalised], right[unpenalised], slack[unpenalised])
    if unpenalised and not misses[unpenalised].any():
        pattern = sentences(say("It is right with λ = 0, so the fault is in the penalty."), pattern)
    return sentences(pattern, example)


def _tolerance(answers: Answers, exactly: bool) -> float:
    """Return the share by which a gradient must be off for its step to count as wrong."""
    some_digits_agree = any(
        not answers.misses(Formula(), k, exactly=True).all() for k in range(len(answers.probes))
    )
    is_double = significant_digits(answers.values).max() > 10
    return 1e-9 if is_double and (exactly or some_digits_agree) else SINGLE


def _descent(answers: Answers, tolerance: float) -> tuple[Paths, str]:
    """Return the descent that their gradient makes, over the right one, and any note on it."""
    caller = answers.caller
    assignment, note = with_fixed_rate(caller.assignment)
    right_gradient = gradient_with(assignment)
    is_wrong: list[bool] = []

    def their_gradient(theta: Array, batch: Batch) -> Array:
        batch_lam = assignment.lam * len(assignment.Y[batch]) / assignment.m
        try:
            answer = caller(theta, batch_lam, batch).answer
        except Failure:
            answer = None
        theirs = unpack(answer, "gradient", caller, answers.packing)
        if theirs is None:
            theirs = np.full(len(theta), np.nan)
        right = right_gradient(theta, batch)
        slack = tolerance * (np.abs(right) + assignment.gradient_scale)
        can_be_judged = np.isfinite(right).all() and np.isfinite(tolerance)
        is_wrong.append(bool(can_be_judged and not (np.abs(theirs - right) <= slack).all()))
        return theirs

    theirs = path_to_draw(assignment, their_gradient)
    wrong_steps = np.flatnonzero(is_wrong[: len(theirs) - 1]) + 1
    first_wrong = int(wrong_steps[0]) if len(wrong_steps) else None
    return replace(right_paths(assignment), theirs=theirs, first_wrong=first_wrong), note
