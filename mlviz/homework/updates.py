"""Marking the perceptron's history: each change of w must correct one mistake."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from mlviz.homework.descent import Attempt
from mlviz.homework.marking import Marking, Paths, Reading
from mlviz.homework.printed import digits_of, last_place
from mlviz.homework.slips import Slips
from mlviz.learn.perceptron import pla, pocket
from mlviz.learn.run import Array
from mlviz.models.perceptron import update_work
from mlviz.words import say

OF_THE_UPDATE = (
    "wrong-sign",
    "frozen-bias",
    "missing-label",
    "zero-one-labels",
    "doubled-update",
    "missing-alpha",
    "all-mistakes",
)
OF_THE_CHOICE = ("restarted-scan", "other-order", "not-a-mistake")


def mark_updates(
    reads: list[tuple[Reading, Attempt]], unset: Collection[str]
) -> tuple[Marking, Attempt]:
    first = reads[0][1]
    reads = [each for read in reads for each in _at_rates(*read, "eta" in unset)]
    # Rows that the link leaves unordered may come in any order, and that is then said.
    loose = [
        (replace(r, changes={**r.changes, "order": "random"}), _unordered(t)) for r, t in reads
    ]
    cyclic = first.a.order == "cyclic"
    fair = reads + loose * ("order" in unset and cyclic)
    for reading, attempt in reads:
        may_keep = attempt.a.optimizer == "pocket" or "algorithm" in unset
        if may_keep and _matches(attempt, _best_so_far(attempt)):
            return _as_it_is(reading, attempt, say("These are the pocket's weights."))
        if attempt.a.optimizer == "pocket" and cyclic and _is_greedy(attempt):
            right = _best_so_far(attempt)
            row = int(_differs(attempt, right).argmax())
            return _marking(reading, attempt, ("greedy-pocket",), row, right), attempt
    rows = first.history.thetas
    still = bool((rows == rows[0]).all())
    followed = [(*_follow(attempt), reading, attempt) for reading, attempt in fair]
    for wrong, right, reading, attempt in followed:
        if wrong is None and not (still and _mistakes(attempt, rows[:1])[0]):
            return _marking(reading, attempt, (), None, right), attempt
    if still:
        slip = "same-row" if rows.any() else "strict-mistake"
        reading, attempt = reads[0]
        return _marking(reading, attempt, (slip,), 1, _plain_run(attempt)), attempt
    for reading, attempt in fair:
        if attempt.a.optimizer == "pocket" and attempt.a.order != "cyclic" and _improves(attempt):
            note = say("In a random order, only this can be checked: each new w is better.")
            return _as_it_is(reading, attempt, note)
    singles = [(slip,) for slip in (*OF_THE_UPDATE, *OF_THE_CHOICE)]
    for slips in [*singles, *combinations((*OF_THE_UPDATE[:3], *OF_THE_CHOICE[:1]), 2)]:
        for wrong, right, reading, attempt in followed:
            if _follow(replace(attempt, slips=slips), whole=False)[0] is None:
                return _marking(reading, attempt, slips, wrong, right), attempt
    wrong, right, reading, attempt = max(followed, key=lambda each: each[0] or 0)
    slip = "unknown" if wrong else "other-start"
    return _marking(reading, attempt, (slip,), wrong, right), attempt


def _unordered(attempt: Attempt) -> Attempt:
    return replace(attempt, a=attempt.a.but(order="random"))


def _at_rates(reading: Reading, t: Attempt, any_rate: bool) -> Iterator[tuple[Reading, Attempt]]:
    """x₀ = 1, so the first update moves w₀ by η."""
    yield reading, t
    moves = np.abs(t.trained(t.history.thetas)[:, 0] - t.a.start[0])
    moves = moves[np.isfinite(moves) & (moves > 1e-9 * np.nanmax(moves))]
    if any_rate and len(moves):
        for eta in dict.fromkeys(float(f"{moves[0]:.{digits}g}") for digits in (1, 2, 12)):
            if eta != t.a.alpha:
                yield replace(reading, changes={**reading.changes, "eta": eta}), t.at_rate(eta)


def _marking(
    reading: Reading, t: Attempt, slips: Slips, wrong: int | None, right: Array
) -> Marking:
    theirs = t.trained(t.history.thetas)
    return Marking(
        "history", reading, slips, paths=Paths(t.history.steps, theirs, right, wrong, t.own_units)
    )


def _as_it_is(reading: Reading, t: Attempt, note: str) -> tuple[Marking, Attempt]:
    return replace(_marking(reading, t, (), None, t.trained(t.history.thetas)), notes=(note,)), t


def _slack(t: Attempt) -> Array:
    """Sums of numbers with few decimals have few decimals, and were not rounded at all."""
    rows, moves = t.history.thetas, t.shown(t.a.alpha * t.a.X)
    unit = last_place(rows, t.history.digits, by_row=False)
    terms = np.vstack([moves, t.shown(t.a.start)])
    grain = last_place(terms, digits_of(terms), by_row=False).min(axis=0)
    finest = 10.0 ** np.floor(np.log10(np.abs(np.where(moves == 0, np.inf, moves)).min(axis=0)))
    exact = unit <= 1.001 * np.minimum(grain, finest)
    size = np.fmax.accumulate(np.abs(rows)) + np.abs(moves).max(axis=0)
    return np.asarray(np.where(exact, 0, unit) + 1e-6 * size + 1e-300)


def _follow(t: Attempt, whole: bool = True) -> tuple[int | None, Array]:
    """The first wrong row, and the right path: theirs up to there, and then PLA's own.

    A row may repeat the one before. A score of exactly 0 may count as a mistake or not.
    """
    a, slips, slack = t.a, t.slips, _slack(t)
    rows = t.history.thetas
    if t.steps[0]:
        rows, slack = np.vstack([t.shown(a.start), rows]), np.vstack([slack[:1], slack])
    skipped, thetas = len(rows) - len(t.steps), t.trained(rows)
    if (np.abs(t.shown(a.start) - rows[0]) > slack[0]).any():
        return 0, _plain_run(t)
    labels = np.ones(a.m) if "missing-label" in slips else a.y
    labels = (labels + 1) / 2 if "zero-one-labels" in slips else labels
    eta = 1 if "missing-alpha" in slips else a.alpha
    eta *= (-1 if "wrong-sign" in slips else 1) * (2 if "doubled-update" in slips else 1)
    moves = eta * labels[:, None] * a.X * (a.shape.penalised if "frozen-bias" in slips else 1)
    moves, places = t.shown(moves), np.array([-1])
    raw = np.abs(np.column_stack([a.X[:, 0], a.inputs]) if t.own_units else a.X)
    free = a.order != "cyclic" or {"other-order", "not-a-mistake", "zero-one-labels"} & {*slips}
    for k in range(1, len(rows)):
        change = rows[k] - rows[k - 1]
        if not change.any():
            if slack[k].max() > 1e-3 * np.abs(moves).max():  # an update may hide in the rounding
                places = np.union1d(places, np.flatnonzero((np.abs(moves) <= 2 * slack[k]).all(1)))
            continue
        t.meter.add(10 * update_work(*a.X.shape))
        margins, doubt = a.y * (a.X @ thetas[k - 1]), raw @ slack[k - 1]
        may = (margins <= doubt) | bool({"not-a-mistake", "zero-one-labels"} & {*slips})
        if "all-mistakes" in slips:
            total = moves[margins <= 0]
            sums = np.array([total.sum(axis=0), total.sum(axis=0) / a.m])
            if (np.abs(sums - change) <= slack[k] + slack[k - 1]).all(axis=1).any():
                continue
            return k - skipped, thetas
        fits = np.flatnonzero(may & (np.abs(moves - change) <= slack[k] + slack[k - 1]).all(axis=1))
        sure = np.flatnonzero(margins < -doubt)
        places = np.array([-1]) if "restarted-scan" in slips else places
        if not free and len(sure):
            ends = sure[np.searchsorted(sure, places + 1) % len(sure)]
            ahead = (fits[:, None] - places - 1) % a.m <= (ends - places - 1) % a.m
            fits = fits[ahead.any(axis=1)]
        if not len(fits):
            if whole:
                thetas = np.vstack(
                    [thetas[:k], _onward(t, thetas[k - 1], places[0], len(rows) - k)]
                )
            return k - skipped, thetas[skipped:]
        places = fits[:50]
    return None, thetas[skipped:]


def _onward(t: Attempt, w: Array, place: int, count: int) -> Array:
    """The next `count` values of w in cyclic order, after a correction of the row `place`."""
    X, y = np.roll(t.a.X, -place - 1, axis=0), np.roll(t.a.y, -place - 1)
    weights = pla(X, y, w, count, eta=t.a.alpha).weights
    return np.asarray(weights[np.minimum(np.arange(1, count + 1), len(weights) - 1)])


def _plain_run(t: Attempt) -> Array:
    return np.vstack([t.a.start, _onward(t, t.a.start, -1, int(t.steps[-1]))])[t.steps]


def _mistakes(t: Attempt, rows: Array) -> Array:
    return np.array([np.count_nonzero(t.a.y * (t.a.X @ w) <= 0) for w in t.trained(rows)])


def _best_so_far(t: Attempt) -> Array:
    """The pocket's w at each row: after each update, or at each change if no row repeats."""
    rows = t.history.thetas
    changes = np.diff(rows, axis=0).any(axis=1).all() and t.steps[-1] < len(rows)
    count = min(t.a.steps, 5000) if changes else int(t.steps[-1])
    run = pla(t.a.X, t.a.y, t.a.start, count, eta=t.a.alpha)
    best = np.unique(pocket(run.mistakes)) if changes else pocket(run.mistakes)
    return np.asarray(run.weights[best[np.minimum(t.steps, len(best) - 1)]])


def _differs(t: Attempt, path: Array) -> Array:
    return np.asarray(~(np.abs(t.shown(path) - t.history.thetas) <= _slack(t)).all(axis=1))


def _matches(t: Attempt, path: Array) -> bool:
    """Only where the pocket differs from PLA itself, which is followed step by step."""
    return not _differs(t, path).any() and bool(_differs(t, _plain_run(t)).any())


def _is_greedy(t: Attempt) -> bool:
    """Whether it is one vector that tries each mistake in turn, and keeps only what helps."""
    a, w, place, path, refused = t.a, t.a.start, -1, [t.a.start], False
    for _ in range(t.steps[-1]):
        wrong = np.flatnonzero(a.y * (a.X @ w) <= 0)
        if len(wrong):
            place = wrong[wrong.searchsorted(place + 1) % len(wrong)]
            tried = w + a.alpha * a.y[place] * a.X[place]
            helps = np.count_nonzero(a.y * (a.X @ tried) <= 0) < len(wrong)
            w, refused = tried if helps else w, refused or not helps
        path.append(w)
    return refused and not _differs(t, np.array(path)[t.steps]).any()


def _improves(t: Attempt) -> bool:
    rows = t.history.thetas
    changed = np.r_[True, np.diff(rows, axis=0).any(axis=1)]
    return bool(changed.sum() > 1 and (np.diff(_mistakes(t, rows[changed])) < 0).all())
