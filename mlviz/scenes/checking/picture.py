"""A student's path over the right one, with the first wrong step marked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.homework import slips
from mlviz.homework.assignment import Assignment
from mlviz.homework.descent import OVERFLOW
from mlviz.homework.functions import right_paths
from mlviz.homework.marking import Marking, Paths
from mlviz.learn.run import Array
from mlviz.player.marks import Each, Line, Mark, Notes, Points, Segments, Table, Text
from mlviz.player.scene import Axis, Notice, Panel, Scene
from mlviz.scenes.checking import report
from mlviz.scenes.drawing.charts import (
    Curve,
    axis_for,
    count_axis,
    curves_panel,
    span,
    step_timeline,
    thin,
    trail,
)
from mlviz.scenes.drawing.contours import level_lines
from mlviz.words import say, sentences
from mlviz.words.numbers import num, subscript, vector

MOST_LISTED = 5  # parameters in the table
GRID = 32
MAP_WORK = 2e6  # rows × points, up to which J is drawn under the paths
FAR = 2  # widths of the right path, past which a wrong one leaves the picture


def picture(markings: Sequence[Marking], example: bool = False) -> Scene:
    """The path drawn is the history's, or else that of the descent with their gradient."""
    drawn = next((each for each in reversed(markings) if each.paths), markings[-1])
    a = drawn.reading.assignment
    paths = drawn.paths or right_paths(a)
    marked = [] if paths.wrong is None else [max(paths.wrong - 1, 0), paths.wrong]
    rows = np.union1d(thin(len(paths.steps) - 1), marked).astype(int)
    shown, given = paths.steps[rows], _as_given(a, paths)
    verdicts = [report.verdict_of(each) for each in markings]
    opening = say("This is an example, until you paste your own steps.")
    wrong = [each for each in markings if each.slips]
    assumed = report.assumed(a, markings)
    timeline = step_timeline(shown)
    if paths.wrong is not None:
        timeline = replace(timeline, rest=int(np.searchsorted(rows, paths.wrong)))
    return Scene(
        [
            _paths(a, given, shown),
            _numbers(a, given, rows),
            _costs(a, paths, rows),
            Panel(say("What was assumed"), [Notes([sentences(*assumed)])], axes=False),
        ],
        "/".join(["00011"] * 5 + ["00022"] * 6 + ["33333"] * 2),
        timeline,
        [_caption(given, row) for row in rows.tolist()],
        result=_result(markings, a, paths) | {"explanation": sentences(*verdicts, *assumed)},
        history=_history(given),
        notice=Notice(
            sentences(opening * example, *verdicts),
            alert=not example and bool(wrong or drawn.doubt),
        ),
    )


def _result(markings: Sequence[Marking], a: Assignment, paths: Paths) -> dict[str, Any]:
    named = sorted(
        dict.fromkeys(slip for each in markings for slip in each.slips), key="unknown".__eq__
    )
    return {
        "verdict": "wrong" if named else "right",
        "slip": named[0] if named else None,
        "step": None if paths.wrong is None else int(paths.steps[paths.wrong]),
        "slips": named,
        "parts": {each.part: list(each.slips) for each in markings},
        "inferred": {n: value for each in markings for n, value in each.reading.changes.items()},
        "X": a.X,
        "y": a.y,
        "start": a.start,
    }


def _as_given(a: Assignment, paths: Paths) -> Paths:
    """In the student's own units, with a gap for each number that has overflowed."""

    def shown(thetas: Array) -> Array:
        thetas = a.to_own_units(thetas) if paths.own_units else thetas
        return np.where(np.abs(thetas) < OVERFLOW, thetas, np.nan)

    theirs = None if paths.theirs is None else shown(paths.theirs)
    return replace(paths, theirs=theirs, right=shown(paths.right))


def _history(paths: Paths) -> dict[str, Array]:
    theirs = () if paths.theirs is None else paths.theirs.T
    return (
        {"step": paths.steps}
        | {f"theta{j}": column for j, column in enumerate(paths.right.T)}
        | {f"yours{j}": column for j, column in enumerate(theirs)}
    )


def _name(a: Assignment, j: int) -> str:
    return ("w" if a.is_perceptron else "θ") + subscript(j)


def _most_telling(paths: Paths, count: int) -> list[int]:
    """The parameter that first goes most wrong, then those that stray or move the most."""
    right, theirs = np.nan_to_num(paths.right), paths.theirs
    if theirs is None or paths.wrong is None:
        return sorted(np.argsort(-np.ptp(right, axis=0), kind="stable")[:count].tolist())
    gaps = np.nan_to_num(np.abs(theirs - right))
    strays = gaps.max(axis=0)
    strays[gaps[paths.wrong].argmax()] = np.inf
    return sorted(np.argsort(-strays, kind="stable")[:count].tolist())


def _window(paths: Paths, j: int) -> tuple[float, float]:
    """The right path until it blows up, the first wrong row, and what of theirs is near."""
    right, reach = paths.right[:, j], (paths.wrong or 0) + 1
    early = np.nan_to_num(np.abs(right[: max(reach, 3)] - right[0])).max()
    calm = right[np.abs(right - right[0]) <= 300 * early] if early else right
    if paths.theirs is None:
        return span(calm, pad=0.12)
    theirs = paths.theirs[:, j]
    low, high = span(calm, theirs[:reach], pad=FAR)
    return span(calm, theirs[(theirs >= low) & (theirs <= high)], pad=0.12)


def _near(values: Array, axis: Axis) -> Array:
    """A gap for each value that is too far out of the picture to draw a line to."""
    low, high = span(axis.range, pad=100)
    return np.where((values >= low) & (values <= high), values, np.nan)


def _paths(a: Assignment, paths: Paths, shown: Array) -> Panel:
    i, j = _most_telling(paths, 2)
    x, y = Axis(_name(a, i), _window(paths, i)), Axis(_name(a, j), _window(paths, j))
    kept, upto = trail(shown, paths.steps)
    marks = _cost_map(a, paths, x, y)

    def add(thetas: Array, label: str, **look: Any) -> None:
        across, up = (_near(thetas[kept, k], axis) for k, axis in ((i, x), (j, y)))
        marks.append(Line(across, up, opacity=0.55, dots=len(kept) < 80, hover=label, **look))
        marks.append(Line(across, up, upto=upto, label=label, pinnable=True, **look))

    add(paths.right, say("right"), color="best", width=5)
    if paths.theirs is not None:
        add(paths.theirs, say("yours"), color="model", width=2)
    if paths.theirs is not None and paths.wrong is not None:
        at, should = paths.theirs[paths.wrong, [i, j]], paths.right[paths.wrong, [i, j]]
        step = say("step {step:,}", step=int(paths.steps[paths.wrong]))
        height = (at[1] - y.range[0]) / (y.range[1] - y.range[0])
        below = height > 0.85 or (height > 0.15 and at[1] < should[1])
        marks += [
            Segments(
                *at[:, None], *should[:, None], color="alert", dash="dot", width=2, hover=None
            ),
            Points(*at[:, None], color="alert", size=22, hollow=True, label=say("first wrong")),
            Text(
                at[0], at[1], step, color="alert", dy=-1.5 if below else 1.5, bold=True, hover=None
            ),
        ]
    note = say("Two of the {n:,} parameters.", n=a.width) * (a.width > 2)
    if a.is_scaled:
        note = sentences(note, "" if paths.own_units else say("In standardised units."))
    title = say("The right path") if paths.theirs is None else say("Your path and the right one")
    return Panel(title, marks, x, y, note=note)


def _cost_map(a: Assignment, paths: Paths, x: Axis, y: Axis) -> list[Mark]:
    if a.width > 2 or a.is_perceptron or a.m * GRID**2 > MAP_WORK:
        return []
    grid = np.stack(np.meshgrid(np.linspace(*x.range, GRID), np.linspace(*y.range, GRID)), axis=-1)
    thetas = a.to_scaled_units(grid) if paths.own_units else grid
    costs = a.shape.cost(thetas, a.X.T, a.Y.T, a.lam)
    levels = np.quantile(costs, np.linspace(0.3, 0.95, 7) ** 2)
    lines = level_lines(costs, x.range, y.range, *levels[np.isfinite(levels)])
    return [Line(*lines, color="faint", width=1.2, hover=None)]


def _numbers(a: Assignment, paths: Paths, rows: Array) -> Panel:
    listed, theirs = _most_telling(paths, MOST_LISTED), paths.theirs
    columns = [paths.right] if theirs is None else [theirs, paths.right]
    heads = ["", *[say("yours")] * (theirs is not None), say("right")]
    digits, lit = 4, list[tuple[int, int]]()
    if theirs is not None and paths.wrong is not None:
        yours, right = theirs[paths.wrong, listed], paths.right[paths.wrong, listed]
        k = int(np.nan_to_num(np.abs(yours - right), nan=np.inf).argmax())
        digits = next((d for d in range(4, 13) if num(yours[k], d) != num(right[k], d)), 4)
        lit = [(k + 1, -1)]
    cells = [
        [heads, *([_name(a, j), *(num(c[row, j], digits) for c in columns)] for j in listed)]
        for row in rows.tolist()
    ]
    table = Table(Each(cells), lit=Each([lit * (row == paths.wrong) for row in rows.tolist()]))
    return Panel(say("At this step"), [table], axes=False)


def _costs(a: Assignment, paths: Paths, rows: Array) -> Panel:
    def along(thetas: Array) -> Array:
        if a.is_perceptron:
            return np.array([np.count_nonzero(a.y * (a.X @ w) <= 0) for w in thetas[rows]])
        costs = np.array([slips.cost(a, theta, a.lam) for theta in thetas[rows]])
        return np.where(costs < OVERFLOW, costs, np.nan)

    shown = paths.steps[rows]
    curves = [Curve(along(paths.right), say("right"), "best", shown)]
    if paths.theirs is not None:
        curves.append(Curve(along(paths.theirs), say("yours"), "model", shown, "dash"))
    label = say("mistakes") if a.is_perceptron else "J"
    # A cost that blows up leaves the picture, so that the first steps can be seen.
    values = np.concatenate([np.ravel(curve.values) for curve in curves])
    seen = values[values <= 1e6 * (values[0] or 1)]
    y = axis_for(label, seen, log=False if a.is_perceptron else None, zero=True)
    title = say("Mistakes") if a.is_perceptron else say("The true cost of each")
    x = count_axis(say("step"), shown[-1])
    return curves_panel(title, curves, shown, x, y, whole=True)


def _caption(paths: Paths, row: int) -> str:
    if paths.theirs is None:
        return say("The right θ is {theta}.", theta=vector(paths.right[row], most=3))
    theirs = say("Your θ is {theta}.", theta=vector(paths.theirs[row], most=3))
    if paths.wrong is None or row < paths.wrong:
        return sentences(theirs, say("It is on the right path."))
    right = say("It should be {theta}.", theta=vector(paths.right[row], most=3))
    return sentences(say("This is the first wrong step.") * (row == paths.wrong), theirs, right)
