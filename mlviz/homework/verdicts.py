"""Reaching a verdict on what is stated.

Work is right only under the settings as they are. If other settings would make it right, and they
were left open, the student is asked about them. If they were stated, the work is wrong.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from mlviz.errors import InputError
from mlviz.homework import estimates, questions
from mlviz.homework.assignment import Assignment
from mlviz.homework.brief import Brief
from mlviz.homework.descent import without_overshoot
from mlviz.homework.functions import mark_function
from mlviz.homework.history import Misfit, mark_history, readings_for
from mlviz.homework.marking import UNKNOWN, Changes, Marking, Part
from mlviz.homework.printout import Printout
from mlviz.homework.questions import listed
from mlviz.homework.reading import Budget
from mlviz.homework.signature import Signature
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.words import say, sentences

SUGGESTING_WORK = 1e9  # operations, after which no more settings are tried
NOTATIONS = ("ng", "lin")
LIKE_ANOTHER_RATE = {"missing-m", "wrong-m", "missing-half", "extra-half", "missing-alpha"}
FAILURES = (("exception",), ("wrong-shape",))


def judge_function(
    function: Callable[..., Any], signature: Signature, part: Part, brief: Brief, own_data: bool
) -> Marking:
    """Give the verdict on a cost or a gradient."""
    assignment = brief.assignment()
    if own_data and brief.is_open(brief.homework.rate):
        assignment = without_overshoot(assignment)
    marking = mark_function(function, signature, part, assignment)
    if marking.verdict == "right" or marking.slips[0].startswith("changes-"):
        return marking
    others = list(_other_formulas(brief, try_sizes=marking.slips in FAILURES))
    for changes, other in others:
        if mark_function(function, signature, part, other, name_slips=False).verdict == "right":
            return _with_suggestion(marking, changes, brief)
    if marking.slips == UNKNOWN:  # It is wrong whichever is meant, but one may tell why.
        for changes, other in others:
            if "notation" in changes or not brief.are_open(changes):
                continue
            named = mark_function(function, signature, part, other)
            if named.slips != UNKNOWN and named.slips not in FAILURES:
                note = say("Its mistake was found with {settings}.", settings=listed(changes))
                return replace(named, notes=(*named.notes, note))
    if not signature.is_settled and marking.slips in (UNKNOWN, ("exception",)):
        return replace(marking, question=questions.about_arguments())
    return marking


def _other_formulas(brief: Brief, try_sizes: bool) -> Iterator[tuple[Changes, Assignment]]:
    """Yield the changes of one setting that call for another cost function."""
    assignment = brief.assignment()
    options: dict[str, Sequence[Any]] = {"notation": NOTATIONS}
    if assignment.is_network:  # any other model's formulas are the same under every setting
        options |= brief.homework.alternatives
    if assignment.is_network and try_sizes:
        options |= brief.homework.sizes
    for changes in _each_alone(brief, options):
        with suppress(InputError):
            other = brief.changed(changes).assignment()
            if "notation" in changes or other.shape != assignment.shape:
                yield changes, other


def judge_history(printout: Printout, brief: Brief) -> Marking:
    """Give the verdict on a history."""
    sizes = _sizes_that_fit(printout, brief)
    try:
        marking = mark_history(printout, brief.assignment(), brief.value("theta_order"))
    except Misfit as misfit:
        return _about_size(printout, brief, sizes, misfit)
    if marking.verdict == "right":
        return marking
    is_one_theta = printout.numbers.size == marking.assignment.parameter_count
    if is_one_theta and marking.assignment.optimizer in FIXED_RATE and brief.is_open("steps"):
        return replace(marking, slips=UNKNOWN, question=questions.about_steps())
    suggestion = _suggestion(printout, brief, sizes, marking)
    if suggestion:
        return _with_suggestion(marking, suggestion, brief)
    start = brief.homework.start
    if marking.slips == ("other-start",) and brief.is_open(start):
        return replace(marking, question=questions.about_start(start))
    if _depends_on_rate(marking, printout, brief):
        return replace(marking, question=questions.about_rate(brief.homework.rate))
    return marking


def _depends_on_rate(marking: Marking, printout: Printout, brief: Brief) -> bool:
    """Return whether a wrong history might be right at a learning rate that was left open."""
    if not brief.is_open(brief.homework.rate) or marking.assignment.optimizer not in FIXED_RATE:
        return False
    if marking.verdict != "wrong":
        return False
    if marking.too_coarse:
        return True
    if marking.slips == UNKNOWN:
        return not _has_default_rate(printout, brief)
    return set(marking.slips) <= LIKE_ANOTHER_RATE


def _with_suggestion(marking: Marking, changes: Changes, brief: Brief) -> Marking:
    """Ask about settings that were left open. Those that were stated are only pointed out."""
    marking = replace(marking, fits_with=changes, question=None)
    if brief.are_open(changes):
        return replace(marking, question=questions.about_settings(changes))
    if not marking.slips:
        return replace(marking, slips=UNKNOWN)
    return marking


def _sizes_that_fit(printout: Printout, brief: Brief) -> list[Changes]:
    """List other degrees or layers whose θ is as long as the printout's rows."""
    columns = printout.numbers.shape[1]
    if printout.holds != "unnamed" and columns == brief.assignment().parameter_count:
        return []
    fitting: list[Changes] = []
    for changes in _each_alone(brief, brief.homework.sizes):
        try:
            width = brief.changed(changes).assignment().parameter_count
        except InputError:
            break
        if width > columns:
            break
        if width == columns or (printout.holds == "unnamed" and width >= columns - 2):
            fitting.insert(0, changes)
    return fitting


def _about_size(printout: Printout, brief: Brief, sizes: list[Changes], misfit: Misfit) -> Marking:
    """Ask for the degree or layers that a history is of, or refuse it if they were stated."""
    if not sizes:
        raise misfit
    if not brief.are_open(sizes[0]):
        hint = say("They would fit {settings}.", settings=listed(sizes[0]))
        raise Misfit(sentences(str(misfit), hint))
    marking = Marking("history", brief.assignment(), UNKNOWN)
    changes = _suggestion(printout, brief, sizes, marking) or sizes[0]
    question = questions.about_settings(changes)
    return replace(marking, slips=(), question=question, evidence=str(misfit), fits_with=changes)


def _suggestion(
    printout: Printout, brief: Brief, sizes: list[Changes], marking: Marking
) -> Changes:
    """Return the fewest other settings under which the history is not wrong, if any are found."""
    if marking.verdict == "unclear" and not _left_the_path(marking):
        return {}
    is_explained = marking.slips not in ((), UNKNOWN, ("other-start",))
    budget = Budget()
    in_doubt: list[Changes] = []
    for changes in _settings_to_try(printout, brief, sizes, budget, mix=not is_explained):
        if budget.spent > SUGGESTING_WORK:
            break
        try:
            other = _mark_plainly(printout, brief.changed(changes), budget)
        except InputError:
            continue
        if other.verdict == "right":
            return changes
        may_explain = not is_explained or list(changes) == ["notation"]
        if may_explain and brief.are_open(changes) and _is_worth_asking(marking, other):
            in_doubt.append(changes)
    return in_doubt[0] if in_doubt else {}


def _is_worth_asking(marking: Marking, other: Marking) -> bool:
    """Return whether other settings leave a history in doubt for a reason, and not by chance."""
    if other.verdict != "unclear" or _left_the_path(other):
        return False
    if not other.too_coarse:
        return True
    # Steps in a free order would fit nearly any numbers that are so coarse.
    is_same_order = other.assignment.order == marking.assignment.order
    return marking.too_coarse and is_same_order and not other.assignment.in_batches


def _left_the_path(marking: Marking) -> bool:
    """Return whether a history leaves the right path, as one in its own shuffle does."""
    return bool(marking.paths and marking.paths.first_wrong is not None)


def _mark_plainly(printout: Printout, brief: Brief, budget: Budget) -> Marking:
    assignment = brief.assignment()
    budget.spend(100 * assignment.gradient_work)  # for making the assignment and its readings
    return mark_history(printout, assignment, brief.value("theta_order"), budget, name_slips=False)


def _settings_to_try(
    printout: Printout, brief: Brief, sizes: list[Changes], budget: Budget, mix: bool
) -> Iterator[Changes]:
    """Yield changes: each of the page's alternatives alone, then mixtures of the open ones."""
    homework = brief.homework
    options: dict[str, Sequence[Any]] = {"notation": NOTATIONS, **homework.alternatives}
    for name in homework.sizes:
        options[name] = [changes[name] for changes in sizes if name in changes]
    first_row = printout.numbers[0]
    if brief.value(homework.start) == () and len(first_row) > 1 and first_row.any():
        options[homework.start] = [tuple(first_row.tolist())]
    alone = list(_each_alone(brief, options))
    yield from alone
    yield from _estimates(printout, brief, budget)
    if not mix:
        return
    open_options = {name: options[name] for name in options if brief.is_open(name)}
    for changes in _mixtures(brief, open_options):
        if len(changes) > 1:
            yield changes
        for estimate in _estimates(printout, brief.changed(changes), budget):
            if brief.are_open(estimate):
                yield {**changes, **estimate}


def _estimates(printout: Printout, brief: Brief, budget: Budget) -> list[Changes]:
    """List the orders of θ, learning rates and penalties that the history itself suggests."""
    try:
        assignment = brief.assignment()
        readings = readings_for(printout, assignment, brief.value("theta_order"), budget)
    except InputError:
        return []
    suggested: list[dict[str, Any]] = []
    if not printout.names_give_order and brief.is_open("theta_order"):
        for order in estimates.theta_orders(readings[0]):
            if list(order) != sorted(order):
                suggested.append({"theta_order": order})
    for reading in readings:
        for rate, lam in estimates.rates_and_penalties(reading):
            changes = {}
            if rate != assignment.alpha:
                changes[brief.homework.rate] = rate
            if lam != assignment.lam and brief.value("lam") is not None:
                changes["lam"] = lam
            if changes and changes not in suggested:
                suggested.append(changes)
    return sorted(suggested, key=lambda changes: (len(changes), len(listed(changes))))


def _has_default_rate(printout: Printout, brief: Brief) -> bool:
    """Return whether the history's first step is the one that the default rate gives."""
    first_rows = replace(printout, numbers=printout.numbers[:2], closing=None, errors={})
    if printout.labels is not None:
        first_rows = replace(first_rows, labels=printout.labels[:2])
    try:
        return _mark_plainly(first_rows, brief, Budget()).verdict == "right"
    except InputError:
        return False


def _each_alone(brief: Brief, options: Mapping[str, Sequence[Any]]) -> Iterator[Changes]:
    """Yield each value that a setting does not have now, as a change of its own."""
    for name, values in options.items():
        for value in values:
            if value != brief.value(name):
                yield {name: value}


def _mixtures(brief: Brief, options: Mapping[str, Sequence[Any]]) -> list[Changes]:
    """List every way to change some of the settings, the fewest first."""
    choices = [[{}, *_each_alone(brief, {name: values})] for name, values in options.items()]
    mixtures: list[Changes] = []
    for chosen in product(*choices):
        changes = {name: value for each in chosen for name, value in each.items()}
        if changes:
            mixtures.append(changes)
    return sorted(mixtures, key=len)
