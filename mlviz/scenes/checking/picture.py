"""The scene of a check: a student's path over the right one, at its first wrong step."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.homework.assignment import Assignment
from mlviz.homework.descent import OVERFLOW, right_paths
from mlviz.homework.differences import digits_to_tell_apart
from mlviz.homework.marking import Marking, Paths
from mlviz.homework.recorded import costs_along, frames_of
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.player.marks import Each, Notes, Table
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.checking import report
from mlviz.scenes.checking.paths import most_telling, parameter_name, paths_panel
from mlviz.scenes.drawing.charts import Curve, axis_for
from mlviz.scenes.drawing.curves import timeline_panel
from mlviz.scenes.drawing.timelines import timeline_of
from mlviz.words import Spoiler, say, sentences
from mlviz.words.numbers import num, vector

MOST_LISTED = 5  # parameters in the table
BLOWN_UP = 1e6  # times the first J, past which a cost leaves the picture
LAYOUT = "/".join(["00011"] * 5 + ["00022"] * 6 + ["33333"] * 2)


def picture(markings: Sequence[Marking], data: Dataset, is_example: bool = False) -> Scene:
    """Draw the history, or else the descent that the student's gradient makes."""
    with_paths = [marking for marking in markings if marking.paths]
    drawn = (with_paths or markings)[-1]
    assignment = drawn.assignment
    paths = drawn.paths or right_paths(assignment)
    frames = frames_of(assignment, paths, data)
    printed = _as_printed(assignment, paths)
    main = paths_panel(assignment, printed, frames)
    beside = _cost_panel(assignment, paths, frames)
    if paths.their_costs is not None:
        main, beside = beside, main
    notes = Notes([Spoiler(report.held_against(assignment, markings))])
    panels = [
        main,
        _table_panel(assignment, printed, frames),
        beside,
        Panel(say("What your work is compared with"), [notes], axes=False),
    ]
    is_draft = frames.whole is not frames
    return Scene(
        panels,
        LAYOUT,
        timeline_of(frames),
        [_caption(drawn, printed, row) for row in frames.records.tolist()],
        result=report.result_of(markings, drawn, paths),
        history=_history(printed),
        notice=report.notice_of(markings, is_example),
        whole_timeline=timeline_of(frames.whole) if is_draft else None,
    )


def _as_printed(assignment: Assignment, paths: Paths) -> Paths:
    """Return the paths in the student's units, with a gap for each number that has overflowed."""

    def in_their_units(thetas: Array) -> Array:
        if paths.own_units:
            thetas = assignment.to_own_units(thetas)
        return np.where(np.abs(thetas) < OVERFLOW, thetas, np.nan)

    theirs = None if paths.theirs is None else in_their_units(paths.theirs)
    return replace(paths, theirs=theirs, right=in_their_units(paths.right))


def _history(paths: Paths) -> dict[str, Array]:
    history = {"step": paths.steps}
    history |= {f"theta{j}": column for j, column in enumerate(paths.right.T)}
    if paths.theirs is not None:
        history |= {f"yours{j}": column for j, column in enumerate(paths.theirs.T)}
    if paths.their_costs is not None:
        history["your_cost"] = paths.their_costs
    return history


def _table_panel(assignment: Assignment, paths: Paths, frames: Frames) -> Panel:
    """Tabulate a few parameters at each frame. At the first wrong step, the worst is lit."""
    listed = most_telling(paths, MOST_LISTED)
    columns = {say("right"): paths.right}
    if paths.theirs is not None:
        columns = {say("yours"): paths.theirs} | columns
    digits = 4
    worst: list[tuple[int, int]] = []
    if paths.theirs is not None and paths.first_wrong is not None:
        theirs = paths.theirs[paths.first_wrong, listed]
        right = paths.right[paths.first_wrong, listed]
        k = int(np.nan_to_num(np.abs(theirs - right), nan=np.inf).argmax())
        digits = digits_to_tell_apart(theirs[k], right[k])
        worst = [(k + 1, -1)]
    tables = []
    lit = []
    for row in frames.records.tolist():
        cells = [["", *columns]]
        for j in listed:
            numbers = [num(thetas[row, j], digits) for thetas in columns.values()]
            cells.append([parameter_name(assignment, j), *numbers])
        tables.append(cells)
        lit.append(worst if row == paths.first_wrong else [])
    table = Table(Each(tables), lit=Each(lit))
    is_chosen = assignment.parameter_count > MOST_LISTED  # by which of them go wrong
    return Panel(say("At this step"), [table], axes=False, spoiler=is_chosen)


def _cost_panel(assignment: Assignment, paths: Paths, frames: Frames) -> Panel:
    rows = frames.whole.records
    right = costs_along(assignment, paths.right[rows])
    curves = [Curve(right, say("right"), "best")]
    title = say("The true cost of each")
    if paths.their_costs is not None:
        title = say("Your cost and the right one")
        theirs = np.where(np.abs(paths.their_costs) < OVERFLOW, paths.their_costs, np.nan)
        curves.append(Curve(theirs[rows], say("yours"), "model", dash="dash"))
    elif paths.theirs is not None:
        theirs = costs_along(assignment, paths.theirs[rows])
        curves.append(Curve(theirs, say("yours"), "model", dash="dash"))
    values = np.concatenate([np.ravel(curve.values) for curve in curves])
    if assignment.is_perceptron:
        y = axis_for(say("mistakes"), values, zero=True)
        return timeline_panel(frames, say("Mistakes"), curves, y)
    y = axis_for("J", values[values <= BLOWN_UP * (right[0] or 1)], log=None, zero=True)
    return timeline_panel(frames, title, curves, y)


def _caption(marking: Marking, paths: Paths, row: int) -> str:
    right = vector(paths.right[row], most=3)
    if paths.their_costs is not None:
        (cost,) = costs_along(marking.assignment, paths.right[[row]])
        theirs = say("Your J is {cost}.", cost=num(paths.their_costs[row], 6))
        should = say("These settings give J = {cost}.", cost=num(cost, 6))
    elif paths.theirs is not None:
        theirs = say("Your θ is {theta}.", theta=vector(paths.theirs[row], most=3))
        should = say("These settings give θ = {theta}.", theta=right)
    else:
        return say("The right θ is {theta}.", theta=right)
    if marking.verdict == "unclear":
        return sentences(theirs, should)
    if paths.first_wrong is None or row < paths.first_wrong:
        return sentences(theirs, say("It is on the right path."))
    if row == paths.first_wrong:
        return sentences(say("This is the first wrong step."), theirs, should)
    return sentences(theirs, should)
