"""Several methods from one start: on the contours, or on the surface itself."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array, Run
from mlviz.models.objective import Cost
from mlviz.player.marks import Each, Line, Mark, Points, Text
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import axis_for, count_axis, step_timeline, thin, trail
from mlviz.scenes.optimizers.advice import notice_of
from mlviz.scenes.optimizers.contour_map import SHAPES, STYLES, ContourMap
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.running import STATES, fit_of, history_of, outcome, run_all, state_of
from mlviz.scenes.optimizers.settings import SHORT, Settings, leader
from mlviz.scenes.optimizers.thumbnails import thumbnails
from mlviz.words import later, say, sentences
from mlviz.words.numbers import num

FRAMES = 80
GROUPS = {
    "converged": later("Steps to converge: {methods}."),
    "diverged": later("Steps before diverging: {methods}."),
    "stuck": later("Steps before getting stuck: {methods}."),
    "running": later("Running: {methods}."),
    "max-steps": later("Unfinished: {methods}."),
}


def race(s: Settings, data: Dataset) -> Scene:
    J = cost_of(s, data)
    runs, shown = _raced(s, J)
    chart = ContourMap(s, J, aspect=1.15)
    paths = {method: chart.path(method, run, shown) for method, run in runs.items()}
    in_front_last = [paths[method] for method in sorted(runs, key=lambda m: m == leader(s))]
    big = chart.panel([*in_front_last, _heads(chart, runs, shown)])
    by_steps = _cost_panel(J, runs, shown, by_evaluations=False)
    if chart.front:
        panels = [big, thumbnails(chart, paths), by_steps]
    else:
        panels = [big, by_steps, _cost_panel(J, runs, shown, by_evaluations=True)]
    return _scene(s, data, J, runs, shown, panels)


def surface(s: Settings, data: Dataset) -> Scene:
    J = cost_of(s, data)
    runs, shown = _raced(s, J)
    panels = [
        ContourMap(s, J, aspect=0).solid_panel(runs, shown),
        _standings(runs, shown),
        _cost_panel(J, runs, shown, by_evaluations=True),
    ]
    return _scene(s, data, J, runs, shown, panels)


def _raced(s: Settings, J: Cost) -> tuple[dict[str, Run], Array]:
    """The runs, and the steps shown: each finish gets a frame."""
    runs = run_all(s, J)
    ends = [run.steps for run in runs.values()]
    return runs, np.union1d(thin(max(ends), FRAMES), ends)


def _scene(
    s: Settings, data: Dataset, J: Cost, runs: Mapping[str, Run], shown: Array, panels: list[Panel]
) -> Scene:
    outcomes, first = {method: outcome(J, run) for method, run in runs.items()}, leader(s)
    return Scene(
        panels,
        "000001111/000002222",
        step_timeline(shown),
        _captions(runs, shown.tolist()),
        result={"optimizer": first, **outcomes[first], "least_cost": J.least, "runs": outcomes}
        | ({"minima": J.found.minima} if J.found else {}),
        history=history_of(J, runs),
        notice=notice_of(s, data, J, runs),
        fit=fit_of(s, J, runs[first]),
    )


def _heads(chart: ContourMap, runs: Mapping[str, Run], shown: Array) -> Points:
    """Where each runner is now, over all the paths."""
    places = [run.thetas[np.minimum(shown, run.steps)][:, chart.pair] for run in runs.values()]
    x, y = np.transpose(places)
    return _markers(runs, Each(x), Each(y))


def _markers(runs: Mapping[str, Run], x: Each | float, y: Each | Array) -> Points:
    return Points(
        x,
        y,
        color=tuple(STYLES[method]["color"] for method in runs),
        shape=tuple(SHAPES[method] for method in runs),
        group=np.arange(len(runs)),
        size=14,
        hover=[say(SHORT[method]) for method in runs],
    )


def _captions(runs: Mapping[str, Run], steps: list[int]) -> list[str]:
    """A caption changes only when a run ends."""
    by_finish = sorted(runs.items(), key=lambda item: item[1].steps)

    def caption(step: int) -> str:
        groups: dict[str, list[str]] = {}
        for method, run in by_finish:
            name, state = say(SHORT[method]), state_of(run)
            if run.steps > step or state == "max-steps":
                groups.setdefault("max-steps" if step == steps[-1] else "running", []).append(name)
            else:
                groups.setdefault(state, []).append(f"{name} {run.steps:,}")
        return sentences(
            *(say(GROUPS[key], methods=say(", ").join(v)) for key, v in groups.items())
        )

    ends, captions = {run.steps for run in runs.values()}, list[str]()
    for step in steps:
        captions.append(caption(step) if step in ends or not captions else captions[-1])
    return captions


def _cost_panel(J: Cost, runs: Mapping[str, Run], shown: Array, by_evaluations: bool) -> Panel:
    """J − J* on a log scale. Below `floor` it is too small to matter, or is rounding.

    Where there is no J*, it is J itself.
    """
    start, least = float(J.f(J.start)[0]), J.least
    if least is not None:
        least = min(least, *(float(run.costs.min()) for run in runs.values()))
    first = (start - (least or 0)) or 1.0
    floor = max(1e-15 * first, 1e-14 * abs(least or 0))
    marks: list[Mark] = []
    heights, ends, widest = [], [], 0
    for method, run in runs.items():
        kept, upto = trail(shown, np.arange(run.steps + 1))
        x = run.evaluations[kept] if by_evaluations else kept
        y = run.costs[kept] if least is None else np.maximum(run.costs[kept] - least, floor)
        line = Line(x, y, upto=upto, hover=say(SHORT[method]), pinnable=True, **STYLES[method])
        marks.append(line)
        ends.append([x[upto.frames], y[upto.frames]])
        heights.append(y)
        widest = max(widest, x[-1])
    marks.append(_markers(runs, *(Each(v) for v in np.transpose(ends, (1, 2, 0)))))
    if least is None:
        fall = 10 * (abs(start) + float(np.hypot(*J.f(J.start)[1]) * J.reach.max()))
        y_axis = axis_for("J", np.clip(np.concatenate(heights), start - fall, start + fall))
    else:
        gaps = np.minimum(np.concatenate(heights), 1000 * first)
        y_axis = axis_for(say("J above the least"), [first], gaps, log=True)
    panel = Panel(say("Cost by steps"), marks, _along(say("step"), widest), y_axis)
    if not by_evaluations:
        return panel
    note = say("Newton's Hessians are not counted.") * ("newton" in runs)
    x_axis = _along(say("evaluations of J and ∇J"), widest)
    return replace(panel, title=say("Cost by work"), x=x_axis, note=note)


def _along(label: str, last: int) -> Axis:
    """Long races are on a log scale, or the quick finishers would all be lost in the corner."""
    return count_axis(label, last) if last <= 500 else Axis(label, (0.9, 1.2 * last), log=True)


def _standings(runs: Mapping[str, Run], shown: Array) -> Panel:
    """A table that is the legend too."""

    def cells(run: Run, step: int) -> tuple[str, str, str]:
        t = min(step, run.steps)
        cost = run.costs[t] if abs(run.costs[t]) > 1e-12 * abs(run.costs[0]) else 0
        return f"{t:,}", num(cost), say(STATES[state_of(run)]) if t == run.steps else ""

    table = np.array([[cells(run, step) for run in runs.values()] for step in shown.tolist()])
    steps, costs, states = (Each(table[:, :, k].tolist()) for k in range(3))
    y = -np.arange(1.0, len(runs) + 1)
    marks = [
        _markers(runs, 0.03, y),
        Text(0.08, y, [say(SHORT[method]) for method in runs], align="left", hover=None),
        Text([0.46, 0.7], 0, [say("steps"), "J"], align="right", bold=True, hover=None),
        Text(0.46, y, steps, align="right", hover=None),
        Text(0.7, y, costs, align="right", hover=None),
        Text(0.75, y, states, align="left", hover=None),
    ]
    return Panel("", marks, Axis("", (0, 1)), Axis("", (-7.6, 0.6)), axes=False)
