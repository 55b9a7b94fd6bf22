"""The panel with the student's path and the right one, in the plane of two parameters."""

import numpy as np

from mlviz.homework.assignment import Assignment
from mlviz.homework.marking import Paths
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.player.marks import Color, Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.charts import span, trail
from mlviz.scenes.drawing.contours import level_lines
from mlviz.words import say, sentences
from mlviz.words.numbers import subscript

GRID = 32
MOST_MAP_WORK = 2e6  # examples × points of the grid, up to which J is drawn under the paths
MOST_DOTS = 80
FAR = 2  # widths of the right path, past which a wrong one leaves the picture
BLOWN_UP = 300  # times its first moves, past which the right path leaves the picture too


def paths_panel(assignment: Assignment, paths: Paths, frames: Frames) -> Panel:
    """Draw both paths over the contours of J, with a ring round the first wrong step."""
    i, j = most_telling(paths, 2)
    x = Axis(parameter_name(assignment, i), _window(paths, i))
    y = Axis(parameter_name(assignment, j), _window(paths, j))
    kept, upto = trail(frames.whole.places, paths.steps)
    upto = Each(frames.own_part(np.asarray(upto.frames)))

    def path(thetas: Array, label: str, color: Color, width: float) -> list[Mark]:
        across = _near(thetas[kept, i], x)
        up = _near(thetas[kept, j], y)
        dots = len(kept) < MOST_DOTS
        return [
            Line(
                across,
                up,
                color=color,
                width=width,
                opacity=0.55,
                dots=dots,
                hover=label,
                spoiler=True,
            ),
            Line(across, up, color=color, width=width, upto=upto, label=label, pinnable=True),
        ]

    marks = _contours(assignment, paths, x, y)
    marks += path(paths.right, say("right"), "best", 5)
    title = say("The right path")
    if paths.theirs is not None:
        title = say("Your path and the right one")
        marks += path(paths.theirs, say("yours"), "model", 2)
    if paths.theirs is not None and paths.first_wrong is not None:
        row = paths.first_wrong
        marks += _ring(paths.theirs[row, [i, j]], paths.right[row, [i, j]], paths.steps[row], y)
    notes = []
    if assignment.parameter_count > 2:
        notes.append(say("Two of the {n:,} parameters.", n=assignment.parameter_count))
    if assignment.is_scaled and not paths.own_units:
        notes.append(say("In standardised units."))
    return Panel(title, marks, x, y, note=sentences(*notes))


def parameter_name(assignment: Assignment, j: int) -> str:
    """Name the j-th parameter: wⱼ for a perceptron, and θⱼ otherwise."""
    letter = "w" if assignment.is_perceptron else "θ"
    return letter + subscript(j)


def most_telling(paths: Paths, count: int) -> list[int]:
    """Choose the parameter that first goes most wrong, then those that stray or move the most."""
    right = np.nan_to_num(paths.right)
    if paths.theirs is None or paths.first_wrong is None:
        interest = np.ptp(right, axis=0)
    else:
        gaps = np.nan_to_num(np.abs(paths.theirs - right))
        interest = gaps.max(axis=0)
        interest[gaps[paths.first_wrong].argmax()] = np.inf
    return sorted(np.argsort(-interest, kind="stable")[:count].tolist())


def _window(paths: Paths, j: int) -> tuple[float, float]:
    """Return a range for θⱼ: the right path until it blows up, and what of theirs is near it."""
    right = paths.right[:, j]
    first_rows = (paths.first_wrong or 0) + 1
    moved = np.abs(right - right[0])
    first_moves = np.nan_to_num(moved[: max(first_rows, 3)]).max()
    if first_moves:
        right = right[moved <= BLOWN_UP * first_moves]
    if paths.theirs is None:
        return span(right, pad=0.12)
    theirs = paths.theirs[:, j]
    low, high = span(right, theirs[:first_rows], pad=FAR)
    return span(right, theirs[(theirs >= low) & (theirs <= high)], pad=0.12)


def _near(values: Array, axis: Axis) -> Array:
    """Leave a gap for each value that is too far out of the picture to draw a line to."""
    low, high = span(axis.range, pad=100)
    return np.where((values >= low) & (values <= high), values, np.nan)


def _ring(theirs: Array, right: Array, step: int, y: Axis) -> list[Mark]:
    """Ring the first wrong step, and join it to where it should be."""
    low, high = y.range
    height = (theirs[1] - low) / (high - low)
    is_label_below = height > 0.85 or (height > 0.15 and theirs[1] < right[1])
    at = theirs[:, None]
    label = say("step {step:,}", step=int(step))
    dy = -1.5 if is_label_below else 1.5
    return [
        Segments(
            *at, *right[:, None], color="alert", dash="dot", width=2, hover=None, spoiler=True
        ),
        Points(*at, color="alert", size=22, hollow=True, label=say("first wrong"), spoiler=True),
        Text(
            theirs[0], theirs[1], label, color="alert", dy=dy, bold=True, hover=None, spoiler=True
        ),
    ]


def _contours(assignment: Assignment, paths: Paths, x: Axis, y: Axis) -> list[Mark]:
    if assignment.parameter_count > 2 or assignment.is_perceptron:
        return []
    if assignment.m * GRID**2 > MOST_MAP_WORK:
        return []
    thetas = np.stack(
        np.meshgrid(np.linspace(*x.range, GRID), np.linspace(*y.range, GRID)), axis=-1
    )
    if paths.own_units:
        thetas = assignment.to_scaled_units(thetas)
    lam = assignment.lam
    if assignment.notation == "lin" and assignment.has_log_loss:  # only its penalty is doubled
        lam *= 2
    costs = assignment.shape.cost(thetas, assignment.X.T, assignment.Y.T, lam)
    levels = np.quantile(costs, np.linspace(0.3, 0.95, 7) ** 2)
    lines = level_lines(costs, x.range, y.range, *levels[np.isfinite(levels)])
    return [Line(*lines, color="faint", width=1.2, hover=None)]
