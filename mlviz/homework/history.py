"""Marking a history of θ: right if any fair reading of it is, and else the slip that gives it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, product

import numpy as np

from mlviz.errors import InputError
from mlviz.homework import slips as known
from mlviz.homework import updates
from mlviz.homework.descent import DOUBLE, SINGLE, Attempt, Meter
from mlviz.homework.marking import Marking, Paths, Reading
from mlviz.homework.printed import FULL, History, Table, digits_of, last_place
from mlviz.homework.slips import Slips
from mlviz.learn.features import with_bias
from mlviz.learn.linear import example_gradients
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.network import Network
from mlviz.words import say
from mlviz.words.numbers import num, vector

LIKELY = 8  # readings in which two slips are tried before the rest are looked at
SEARCH_WORK = 3e9  # operations, after which no more slips are tried

Read = tuple[Reading, Attempt]


def mark_history(
    table: Table, readings: Sequence[Reading], unset: Collection[str], search: bool = True
) -> Marking:
    """`unset` names the settings that the link leaves open. Without `search`, no slip is named."""
    meter = Meter()
    reads = [(r, t) for r in readings for t in _attempts(table, r, "start" in unset, meter)]
    if not reads:
        raise _misfit(table, readings[0])
    first = reads[0][1]
    if len(first.steps) < 2 and not first.history.steps[0] and first.a.optimizer != "normal":
        raise InputError(say("The history has only a start. Give one θ a row, from step 0."))
    longest = max(int(attempt.steps[-1]) for _, attempt in reads)
    training.afford(3 * longest * first.a.work, say("Give fewer steps."))
    if first.a.is_perceptron:
        return _with_notes(*updates.mark_updates(reads, unset))
    rows = first.history.thetas
    if len(rows) > 1 and (rows == rows[0]).all() and first.a.optimizer in FIXED_RATE:
        return _standing_still(*reads[0], "alpha" in unset)
    stepped = [read for read in reads if read[1].a.optimizer in FIXED_RATE]
    searched = [read for read in reads if read[1].a.optimizer not in FIXED_RATE]
    for reading, attempt in searched:
        if _is_the_pages_own(attempt):
            return _with_notes(_marking(reading, attempt, right=attempt.history.thetas), attempt)
    if searched and (not stepped or first.a.optimizer not in FIXED_RATE):
        return _with_notes(*_searched(searched))
    marking, attempt = _stepped(stepped, "alpha" in unset, SEARCH_WORK * search)
    return _with_notes(_with_errors(marking, attempt), attempt)


def _attempts(table: Table, reading: Reading, any_start: bool, meter: Meter) -> Iterator[Attempt]:
    plain = reading.assignment
    scalings = [plain, plain.by_population()] if plain.is_scaled else [plain]
    units, layouts = (False, True)[: 1 + plain.is_scaled], (False, True)[: 1 + plain.is_network]
    for history, a, own, columns in product(table.histories(plain.width), scalings, units, layouts):
        steps, first, unit = history.steps, history.thetas[0], history.unit[0]
        attempt = Attempt(a, history, steps - steps[0], meter, own, columns)
        if a.is_scaled and not own and len(getattr(plain.model, "start", "")):
            typed = plain.to_own_units(plain.start)  # taken as it is written
            if np.allclose(first, typed, 1e-6, 0):
                attempt = replace(attempt, a=a.but(start=typed))
        start = attempt.shown(attempt.a.start)
        if (np.abs(start - first) <= unit / 2 + 1e-6 * np.abs(start)).all():
            yield attempt
            if steps[0] or not first.any():
                yield replace(attempt, steps=steps + (not steps[0]))
            if any_start and unit.max() > 0.009:  # a small random start would be printed so too
                yield replace(attempt, rounded_start=True)
            continue
        if any_start:
            yield replace(attempt, a=a.but(start=attempt.trained(first)), rounded_start=True)
        else:
            yield attempt
        yield replace(attempt, steps=steps + (not steps[0]))  # the start was not recorded


def _misfit(table: Table, reading: Reading) -> InputError:
    return InputError(
        say(
            "The rows of the history have {given:,} numbers for θ, and this model needs "
            "{needed:,}: each bias, followed by its weights.",
            given=len(table.theta_columns),
            needed=reading.assignment.width,
        )
    )


def _standing_still(reading: Reading, attempt: Attempt, any_rate: bool) -> Marking:
    """With few digits and any α, or with none but zeros, the steps may all be too short to see."""
    history, wrong = attempt.history, attempt.first_wrong(SINGLE)
    if wrong is None:
        return _with_notes(_marking(reading, attempt), attempt)
    small = not history.digits.any() and np.abs(attempt.path()).max() < 1
    if small or (any_rate and history.digits.max() < 6):
        message = say(
            "Every row of the history is the same. Either θ is never updated, or one array is "
            "stored again and again, or it is printed with too few digits."
        )
        raise InputError(message)
    return _marking(reading, attempt, ("same-row",), wrong)


def _stepped(reads: list[Read], any_rate: bool, work: float) -> tuple[Marking, Attempt]:
    failed = []
    for reading, attempt in chain(reads, _at_other_rates(reads) if any_rate else ()):
        wrong = attempt.first_wrong(SINGLE)
        if wrong is None or attempt.carried():
            return _finer(reading, attempt) or _right(reading, attempt), attempt
        failed.append((wrong - (wrong == 0 and attempt.steps[0] > 0), wrong, reading, attempt))
    meter = reads[0][1].meter
    limit = min(meter.spent + work, 0.7 * training.MOST_WORK)
    for reading, attempt in _with_slips(reads, any_rate):
        if meter.spent >= limit:
            break
        if attempt.first_wrong(SINGLE) is None or attempt.carried():
            right = replace(attempt, slips=())
            exact = attempt.history.in_full and attempt.first_wrong(DOUBLE) is None
            if (wrong := right.first_wrong(DOUBLE if exact else SINGLE)) is not None:
                return _marking(reading, right, known.names(attempt.slips), wrong), right
    _, wrong, reading, attempt = max(failed, key=lambda each: (each[0], each[3].likeness()))
    if attempt.a.in_batches and wrong == 1:
        return _in_any_order([read for read in reads if not read[1].steps[0]])
    # Once two rows agree in every digit, a later gap is not rounding.
    if attempt.history.in_full and 1 < (sooner := attempt.first_wrong(DOUBLE) or 0) < wrong:
        wrong = sooner
    slip = "other-start" if wrong == 0 and not attempt.steps[0] else "unknown"
    return _marking(reading, attempt, (slip,), wrong), attempt


def _finer(reading: Reading, attempt: Attempt) -> Marking | None:
    """A history with all its digits can show a slip that is smaller than single precision."""
    if attempt.history.in_full and (wrong := attempt.first_wrong(DOUBLE)) is not None:
        for slip in known.of_steps(attempt.a):
            if replace(attempt, slips=(slip,)).first_wrong(DOUBLE) is None:
                return _marking(reading, attempt, known.names((slip,)), wrong)
    return None


def _with_slips(reads: list[Read], any_rate: bool) -> Iterator[Read]:
    """The likeliest readings first, and in them one slip before two."""
    reads = [(r, t) for r, t in reads if not t.steps[0] or t.history.thetas[0].any()]
    reads.sort(key=lambda read: -read[1].likeness())
    for some in (reads[:LIKELY], reads[LIKELY:]):
        for two in (False, True):
            slipped = partial(_slipped, some, two)
            yield from chain(slipped(), _at_other_rates(slipped()) if any_rate else ())


def _slipped(reads: list[Read], two: bool) -> Iterator[Read]:
    for reading, attempt in reads:
        slips = known.of_steps(attempt.a)
        for chosen in known.pairs(slips) if two else zip(slips):
            yield reading, replace(attempt, slips=chosen)


def _at_other_rates(reads: Iterable[Read]) -> Iterator[Read]:
    for reading, attempt in reads:
        for alpha in attempt.rates():
            changes = {**reading.changes, "alpha": alpha}
            yield replace(reading, changes=changes), attempt.at_rate(alpha)


def _right(reading: Reading, attempt: Attempt) -> Marking:
    """An α that was read from the history hides any slip that only scales the step."""
    marking, usual = _marking(reading, attempt), attempt.at_rate(reading.assignment.alpha)
    for slip in ("missing-m:both", "missing-half", "extra-half", "missing-alpha"):
        if "alpha" in reading.changes and replace(usual, slips=(slip,)).first_wrong(SINGLE) is None:
            return replace(marking, doubt=known.names((slip,))[0])
    return marking


def _marking(
    reading: Reading,
    attempt: Attempt,
    slips: Slips = (),
    wrong: int | None = None,
    right: Array | None = None,
    note: str = "",
) -> Marking:
    """`right` is in the history's units; by default it is the attempt's own path."""
    history = attempt.history
    path = attempt.path() if right is None else attempt.trained(right)
    paths = Paths(history.steps, attempt.trained(history.thetas), path, wrong, attempt.own_units)
    return Marking("history", reading, slips, paths=paths, notes=(note,))


def _in_any_order(reads: list[Read]) -> tuple[Marking, Attempt]:
    """Stochastic descent with the student's own shuffle: each step must be some example's."""
    found = []
    for reading, attempt in reads:
        a, history = attempt.a, attempt.history
        if a.batch > 1 or isinstance(a.model, Network) or (np.diff(attempt.steps) > 1).any():
            continue
        thetas, right = attempt.trained(history.thetas), history.thetas.copy()
        rates, wrong = np.full(len(thetas), a.alpha), None
        for step, alpha in a.schedule:
            rates[step:] = alpha
        for k in range(1, len(thetas)):
            each = thetas[k - 1] - rates[k - 1] * example_gradients(thetas[k - 1], a.X, a.y)
            blur = history.unit[k - 1] + history.unit[k] + 1e-6 * np.abs(history.thetas[k])
            raw = with_bias(a.inputs) if attempt.own_units else a.X
            pull = np.abs(attempt.shown(a.X) - attempt.shown(0 * a.X))
            slack = blur + rates[k - 1] * pull * (np.abs(raw) @ blur)[:, None]
            misses = (np.abs(attempt.shown(each) - history.thetas[k]) / (slack + 1e-300)).max(1)
            right[k] = attempt.shown(each[misses.argmin()])
            if wrong is None and not misses.min() <= 1:
                wrong = k
        found.append((len(thetas) if wrong is None else wrong, reading, attempt, wrong, right))
    _, reading, attempt, wrong, right = max(
        found, key=lambda f: f[0], default=(0, *reads[0], 1, np.empty(0))
    )
    if wrong == 1:
        raise InputError(
            say(
                "These steps are on small batches, in an order that is neither the file's nor "
                "the seed's, or at another α, so they cannot be checked. Take the rows in order, "
                "or take all of them at each step."
            )
        )
    note = say("The examples may come in any order.")
    return _marking(
        reading, attempt, ("unknown",) * (wrong is not None), wrong, right, note
    ), attempt


def _is_the_pages_own(attempt: Attempt) -> bool:
    a, history = attempt.a, attempt.history
    if not (a.model and a.data) or a.optimizer == "normal" or attempt.by_columns:
        return False
    model = replace(a.model, steps=max(int(attempt.steps[-1]), 1))
    if isinstance(model, Network):
        own = training.fit(replace(model, keep=tuple(attempt.steps)), a.data.train).learned.thetas
    else:
        own = a.to_scaled_units(training.fit(model, a.data.train).learned.own)
        own = own[attempt.steps[attempt.steps < len(own)]]
    rows = history.thetas
    slack = history.unit + 1e-7 * np.abs(rows).max(axis=0)
    return len(own) == len(rows) and bool((np.abs(attempt.shown(own) - rows) <= slack).all())


def _searched(reads: list[Read]) -> tuple[Marking, Attempt]:
    """A line search has many right paths. J must fall, and must not end at a slip's minimum."""
    note = say(
        "This method has many right paths, so only this was checked: J never rises, and the "
        "last row is not where a known slip would end."
    )
    reads = [read for read in reads if not read[1].steps[0]]
    for reading, attempt in reads:
        if _is_level(attempt, ()):
            note = say("The last row is the minimum. The way there was not checked.")
            return _marking(reading, attempt, right=attempt.history.thetas, note=note), attempt
    for reading, attempt in reads:
        for slip in known.of_gradient(attempt.a, attempt.a.lam > 0):
            if slip != "frozen-bias" and _is_level(attempt, (slip,)):
                return _ended_wrong(reading, attempt, known.names((slip,)), len(attempt.steps) - 1)
    rises = [_first_rise(attempt) for _, attempt in reads]
    if None in rises and reads[0][1].a.optimizer != "normal":
        reading, attempt = reads[rises.index(None)]
        return _marking(reading, attempt, right=attempt.history.thetas, note=note), attempt
    return _ended_wrong(*reads[0], ("unknown",), rises[0] or len(reads[0][1].steps) - 1)


def _ended_wrong(reading: Reading, t: Attempt, slips: Slips, row: int) -> tuple[Marking, Attempt]:
    """From the wrong row on, the right path is the minimum, where that is known."""
    a, right = t.a, t.history.thetas.copy()
    right[row:] = np.nan
    if a.model and a.data and not isinstance(a.model, Network):
        best = training.fit(replace(a.model, optimizer=""), a.data.train).learned.own[-1]
        right[row:] = t.shown(a.to_scaled_units(best))
    return _marking(reading, t, slips, row, right), t


def _blurred(attempt: Attempt, k: int) -> Array:
    """Row k, then a few others that would be printed as it is."""
    row, unit = attempt.history.thetas[k], attempt.history.unit[k]
    nudges = np.random.default_rng(0).normal(size=(6, len(row))) * (unit + SINGLE * np.abs(row))
    return attempt.trained(np.vstack([row, row + nudges]))


def _is_level(attempt: Attempt, slips: Slips) -> bool:
    a = attempt.a
    slopes = np.array([known.gradient(a, theta, a.lam, slips) for theta in _blurred(attempt, -1)])
    slack = 2 * np.abs(slopes - slopes[0]).max(axis=0) + 2e-5 * a.slope_size
    return bool((np.abs(slopes[0]) <= slack).all())


def _first_rise(attempt: Attempt) -> int | None:
    a = attempt.a
    costs = [known.cost(a, theta, a.lam) for theta in attempt.trained(attempt.history.thetas)]
    for k in range(1, len(costs)):
        if not costs[k] <= costs[k - 1] * (1 + 1e-6):
            blur = [
                np.ptp([known.cost(a, t, a.lam) for t in _blurred(attempt, j)]) for j in (k - 1, k)
            ]
            if not costs[k] <= costs[k - 1] + 2 * sum(blur):
                return k
    return None


def _with_errors(marking: Marking, attempt: Attempt) -> Marking:
    """A column of reported errors must leave the penalty out."""
    a, paths = attempt.a, marking.paths
    if marking.slips or not a.lam or paths is None:
        return marking
    for part, reported in attempt.history.errors.items():
        if part == "held" and a.held is None:
            continue
        rows = replace(a, inputs=a.held[0], targets=a.held[1]) if a.held and part == "held" else a
        plain, priced = (
            np.array([known.cost(rows, t, lam) for t in paths.right]) for lam in (0, a.lam)
        )
        slack = last_place(reported[:, None], digits_of(reported[:, None]))[:, 0] + 1e-6 * reported
        for factor, share in product((1, 2), (1, rows.m / a.m)):
            with_penalty = factor * (plain + share * (priced - plain))
            wrong = np.abs(reported - factor * plain) > slack
            if wrong.any() and (np.abs(reported - with_penalty) <= slack).all():
                k = int(wrong.argmax())
                evidence = say(
                    "At step {step:,} your error is {theirs}, and it should be {right}.",
                    step=int(paths.steps[k]),
                    theirs=num(reported[k], 7),
                    right=num(factor * plain[k], 7),
                )
                paths = replace(paths, wrong=k)
                return replace(marking, slips=("penalty-in-error",), evidence=evidence, paths=paths)
    return marking


def _with_notes(marking: Marking, attempt: Attempt) -> Marking:
    """Say all that was assumed in reading the history."""
    history, a, plain = attempt.history, attempt.a, marking.reading.assignment
    notes = [*marking.notes, history.note, _rounding_note(history)]
    if attempt.rounded_start:
        notes.append(say("The start is your first row, {theta}.", theta=vector(history.thetas[0])))
    if attempt.steps[0] and not history.steps[0]:
        notes.append(say("Your first row was taken as θ after one step."))
    if a.is_scaled:
        own = say("Your θ is in the data's own units.")
        notes.append(own if attempt.own_units else say("Your θ is in standardised units."))
    if a.scaler is not plain.scaler:
        notes.append(say("You standardised with m under the root, as np.std does."))
    if attempt.by_columns:
        notes.append(say("Your weights are unrolled column by column."))
    reading = replace(marking.reading, assignment=a.but(alpha=plain.alpha))
    return replace(marking, reading=reading, notes=tuple(filter(None, notes)))


def _rounding_note(history: History) -> str:
    if history.digits.max() >= FULL or not history.digits.any():
        return ""
    unit = num(float(np.median(history.unit[history.digits > 0], overwrite_input=True)), 1)
    return say("Rounding to about {unit} is allowed for.", unit=unit)
