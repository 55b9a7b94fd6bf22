"""Several methods from one start: on the contour plot, or on the surface itself."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array, Run
from mlviz.models.frames import thin
from mlviz.models.objective import Cost
from mlviz.player.marks import Each, Line, Mark, Points, Text
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import axis_for, count_axis, step_timeline, trail
from mlviz.scenes.drawing.drawn_frames import DrawnFrames
from mlviz.scenes.optimizers.contour_map import STYLES, ContourMap
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.running import outcome, run_all
from mlviz.scenes.optimizers.scene import scene_of_runs
from mlviz.scenes.optimizers.settings import NAMES, Settings, in_front
from mlviz.scenes.optimizers.thumbnails import thumbnails
from mlviz.words import later, say, sentences
from mlviz.words.numbers import num

FRAMES = 80
STATES = {
    "converged": later("converged"),
    "diverged": later("diverged"),
    "stuck": later("stuck"),
    "max-steps": later("unfinished"),
    "running": "",
}
GROUPS = {
    "converged": later("Steps to converge: {methods}."),
    "diverged": later("Steps before diverging: {methods}."),
    "stuck": later("Steps before getting stuck: {methods}."),
    "max-steps": later("Unfinished: {methods}."),
    "running": later("Running: {methods}."),
}

Runs = Mapping[str, Run]


def race(s: Settings, data: Dataset) -> Scene:
    """Show the methods' paths on the contour plot, and their costs."""
    J = cost_of(s, data)
    runs = run_all(s, J)
    drawn = DrawnFrames(step_timeline(_steps_shown(runs)))
    shown = np.array(drawn.timeline.values)
    contours = ContourMap(s, J, aspect=1.15)
    paths = {method: contours.path(method, run, shown) for method, run in runs.items()}
    back_to_front = sorted(runs, key=lambda method: method == in_front(s))
    main = contours.panel([*(paths[method] for method in back_to_front), _heads(J, runs, shown)])
    by_steps = _cost_panel(J, runs, shown, by_evaluations=False)
    if contours.front:
        panels = [main, thumbnails(contours, paths), by_steps]
    else:
        panels = [main, by_steps, _cost_panel(J, runs, shown, by_evaluations=True)]
    return _scene(s, data, J, runs, drawn, panels)


def surface(s: Settings, data: Dataset) -> Scene:
    """Show the methods' paths on the surface of J."""
    J = cost_of(s, data)
    runs = run_all(s, J)
    drawn = DrawnFrames(step_timeline(_steps_shown(runs)))
    shown = np.array(drawn.timeline.values)
    panels = [
        ContourMap(s, J, aspect=0).surface_panel(runs, shown),
        _table(runs, shown),
        _cost_panel(J, runs, shown, by_evaluations=True),
    ]
    return _scene(s, data, J, runs, drawn, panels)


def _steps_shown(runs: Runs) -> Array:
    """Pick the steps to show. The last step of every run is one of them."""
    ends = [run.steps for run in runs.values()]
    return np.union1d(thin(max(ends), FRAMES), ends)


def _scene(
    s: Settings, data: Dataset, J: Cost, runs: Runs, drawn: DrawnFrames, panels: list[Panel]
) -> Scene:
    shown = np.array(drawn.timeline.values)
    outcomes = {method: outcome(J, run) for method, run in runs.items()}
    result: dict[str, object] = {"optimizer": in_front(s), "least_cost": J.least, "runs": outcomes}
    if J.found:
        result["minima"] = J.found.minima
    if len(runs) == 1:
        (run,) = runs.values()
        captions = [say("J = {cost}.", cost=num(cost)) for cost in run.costs[shown].tolist()]
    else:
        captions = _captions(runs, shown.tolist())
    return scene_of_runs(
        s,
        data,
        J,
        runs,
        panels,
        "000001111/000002222",
        drawn=drawn,
        steps=shown,
        captions=captions,
        result=result,
    )


def _state_at(run: Run, step: int) -> str:
    """Say how a run stands at a step, as a key of STATES."""
    if step < run.steps:
        return "running"
    return "stuck" if run.stalled else run.stop


def _captions(runs: Runs, steps: list[int]) -> list[str]:
    """Write a caption for each step. It changes only when a run ends."""
    changes = sorted({0, *(run.steps for run in runs.values())})
    captions = [_caption(runs, step) for step in changes]
    return [captions[bisect_right(changes, step) - 1] for step in steps]


def _caption(runs: Runs, step: int) -> str:
    groups: dict[str, list[str]] = {}
    # Those that have ended come first. The order of the others must not tell which ends next.
    for method in sorted(runs, key=lambda method: min(runs[method].steps, step + 1)):
        entry = say(NAMES[method])
        state = _state_at(runs[method], step)
        if state not in ("running", "max-steps"):
            entry += f" {runs[method].steps:,}"
        groups.setdefault(state, []).append(entry)
    comma = say(", ")
    return sentences(*(say(GROUPS[state], methods=comma.join(groups[state])) for state in groups))


def _heads(J: Cost, runs: Runs, shown: Array) -> Points:
    """Mark where each method is now, on top of all the paths."""
    thetas = np.array([run.thetas[np.minimum(shown, run.steps)] for run in runs.values()])
    x, y = thetas[:, :, list(J.pair)].T
    return _markers(runs, Each(x), Each(y))


def _markers(runs: Runs, x: Each | float, y: Each | Array) -> Points:
    return Points(
        x,
        y,
        color=tuple(STYLES[method].color for method in runs),
        shape=tuple(STYLES[method].shape for method in runs),
        group=np.arange(len(runs)),
        size=14,
        hover=[say(NAMES[method]) for method in runs],
    )


def _cost_panel(J: Cost, runs: Runs, shown: Array, by_evaluations: bool) -> Panel:
    """Draw each method's cost over its steps, or over its evaluations of J."""
    heights, y_axis = _cost_alone(J, runs) if J.least is None else _above_least(J, runs, J.least)
    y_axis = replace(y_axis, spoiler=True)
    marks: list[Mark] = []
    heads_x = []
    heads_y = []
    for method, run in runs.items():
        kept, upto = trail(shown, np.arange(run.steps + 1))
        x = run.evaluations[kept] if by_evaluations else kept
        y = heights[method][kept]
        color, _, dash = STYLES[method]
        name = say(NAMES[method])
        marks.append(Line(x, y, upto=upto, color=color, dash=dash, hover=name, pinnable=True))
        heads_x.append(x[upto.frames])
        heads_y.append(y[upto.frames])
    marks.append(_markers(runs, Each(np.transpose(heads_x)), Each(np.transpose(heads_y))))

    last = np.max(heads_x)
    if not by_evaluations:
        return Panel(say("Cost by steps"), marks, _count_axis(say("step"), last), y_axis)
    x_axis = _count_axis(say("evaluations of J and ∇J"), last)
    note = say("Newton's Hessians are not counted.") if "newton" in runs else ""
    return Panel(say("Cost by evaluations"), marks, x_axis, y_axis, note=note)


def _above_least(J: Cost, runs: Runs, least: float) -> tuple[dict[str, Array], Axis]:
    """Return each run's J − least, down to where it is only rounding, and a log axis for them."""
    least = min(least, *(float(run.costs.min()) for run in runs.values()))
    first = (float(J.f(J.start)[0]) - least) or 1.0
    rounding = max(1e-15 * first, 1e-14 * abs(least))
    heights = {method: np.maximum(run.costs - least, rounding) for method, run in runs.items()}
    in_sight = np.minimum(np.concatenate(list(heights.values())), 1000 * first)
    return heights, axis_for(say("J − minimum"), [first], in_sight, log=True)


def _cost_alone(J: Cost, runs: Runs) -> tuple[dict[str, Array], Axis]:
    """Return each run's J where it has no least, and an axis that does not follow it for ever."""
    heights = {method: run.costs for method, run in runs.items()}
    first, gradient = J.f(J.start)
    room = 10 * (abs(first) + np.hypot(*gradient) * J.reach.max())
    in_sight = np.clip(np.concatenate(list(heights.values())), first - room, first + room)
    return heights, axis_for("J", in_sight)


def _count_axis(label: str, last: int) -> Axis:
    """Put long runs on a log scale, or the quick methods would all be lost in the corner."""
    if last <= 500:
        return replace(count_axis(label, last), spoiler=True)
    return Axis(label, (0.9, 1.2 * last), log=True, spoiler=True)


def _table(runs: Runs, shown: Array) -> Panel:
    """List each method's steps, cost and state. The table is the legend too."""

    def cells(run: Run, step: int) -> tuple[str, str, str]:
        t = min(step, run.steps)
        cost = run.costs[t] if abs(run.costs[t]) > 1e-12 * abs(run.costs[0]) else 0
        return f"{t:,}", num(cost), say(STATES[_state_at(run, step)])

    tables = []
    for step in shown.tolist():
        tables.append([cells(run, step) for run in runs.values()])
    steps, costs, states = np.moveaxis(np.array(tables), -1, 0).tolist()
    y = -np.arange(1.0, len(runs) + 1)
    marks = [
        _markers(runs, 0.03, y),
        Text(0.08, y, [say(NAMES[method]) for method in runs], align="left", hover=None),
        Text([0.5, 0.73], 0, [say("steps"), "J"], align="right", bold=True, hover=None),
        Text(0.5, y, Each(steps), align="right", hover=None),
        Text(0.73, y, Each(costs), align="right", hover=None),
        Text(0.77, y, Each(states), align="left", hover=None),
    ]
    return Panel("", marks, Axis("", (0, 1)), Axis("", (-7.6, 0.6)), axes=False)
