"""Several methods from one start: on the contours, or on the surface itself."""

from collections.abc import Mapping

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array, Run
from mlviz.player.marks import Each, Line, Mark, Points, Table
from mlviz.player.scene import Axis, Panel, Scene
from mlviz.scenes.drawing.charts import axis_for, count_axis, step_timeline, thin, trail
from mlviz.scenes.optimizers.relief import STYLES, Relief
from mlviz.scenes.optimizers.running import history_of, notice_of, outcome, run_all, state_of
from mlviz.scenes.optimizers.settings import SHORT, Settings
from mlviz.scenes.optimizers.terrain import Terrain, terrain_of
from mlviz.words.numbers import num

FRAMES = 80


def race(s: Settings, data: Dataset) -> Scene:
    land = terrain_of(s, data)
    runs, shown = _raced(s, land)
    relief = Relief(s, land, aspect=1.3)
    paths = [relief.path(method, run, shown) for method, run in runs.items()]
    panels = [
        relief.panel([*paths, _heads(relief, runs, shown)]),
        _gap_panel(land, runs, shown, by_evaluations=False),
        _gap_panel(land, runs, shown, by_evaluations=True),
    ]
    return _scene(s, land, runs, shown, panels, "00011/00022")


def surface(s: Settings, data: Dataset) -> Scene:
    land = terrain_of(s, data)
    runs, shown = _raced(s, land)
    panels = [
        Relief(s, land, aspect=0).solid_panel(runs, shown),
        _standings(runs, shown),
        _gap_panel(land, runs, shown, by_evaluations=False),
    ]
    return _scene(s, land, runs, shown, panels, "00011/00022")


def _raced(s: Settings, land: Terrain) -> tuple[dict[str, Run], Array]:
    """The runs, and the steps shown: each finish gets a frame."""
    runs = run_all(s, land)
    ends = [run.steps for run in runs.values()]
    return runs, np.union1d(thin(max(ends), FRAMES), ends)


def _scene(
    s: Settings,
    land: Terrain,
    runs: Mapping[str, Run],
    shown: Array,
    panels: list[Panel],
    layout: str,
) -> Scene:
    """The fixed result keys are those of `optimizer` if it runs, or else of the first runner."""
    outcomes = {method: outcome(land, run) for method, run in runs.items()}
    first = s.optimizer if s.optimizer in runs else next(iter(runs))
    return Scene(
        panels,
        layout,
        step_timeline(shown),
        [_caption(runs, step, step == shown[-1]) for step in shown.tolist()],
        result={"optimizer": first, **outcomes[first], "least_cost": land.least, "runs": outcomes},
        history=history_of(land, runs),
        notice=notice_of(s, land, runs),
    )


def _heads(relief: Relief, runs: Mapping[str, Run], shown: Array) -> Points:
    """Where each runner is now, over all the paths."""
    places = [run.thetas[np.minimum(shown, run.steps)][:, relief.pair] for run in runs.values()]
    x, y = np.transpose(places)
    colors, names = tuple(STYLES[m]["color"] for m in runs), [SHORT[m] for m in runs]
    return Points(Each(x), Each(y), color=colors, group=np.arange(len(runs)), size=15, hover=names)


def _caption(runs: Mapping[str, Run], step: int, last: bool) -> str:
    groups: dict[str, list[str]] = {}
    for method, run in sorted(runs.items(), key=lambda item: item[1].steps):
        state = state_of(run)
        if run.steps > step or state == "stopped":
            groups.setdefault("Unfinished" if last else "Running", []).append(SHORT[method])
        else:
            title = f"{state.capitalize()} at step"
            groups.setdefault(title, []).append(f"{run.steps:,} ({SHORT[method]})")
    return " ".join(f"{title}: {', '.join(names)}." for title, names in groups.items())


def _gap_panel(land: Terrain, runs: Mapping[str, Run], shown: Array, by_evaluations: bool) -> Panel:
    """J − J* on a log scale. Below `floor` it is too small to matter, or is rounding."""
    least = land.least
    first = max(float(land.f(land.start)[0]) - least, 0) or 1.0
    floor = max(1e-15 * first, 1e-14 * abs(least))
    marks: list[Mark] = []
    heights, widest = [], 0
    for method, run in runs.items():
        kept, upto = trail(shown, np.arange(run.steps + 1))
        x = run.evaluations[kept] if by_evaluations else kept
        gaps = np.maximum(run.costs[kept] - least, floor)
        marks.append(Line(x, gaps, upto=upto, hover=SHORT[method], pinnable=True, **STYLES[method]))
        heights.append(np.minimum(gaps, 1000 * first))
        widest = max(widest, x[-1])
    y = axis_for("J above the least", [first], *heights, log=True)
    if not by_evaluations:
        return Panel("Cost by steps", marks, _along("step", widest), y)
    note = "Newton's Hessians are not counted." * ("newton" in runs)
    return Panel("Cost by work", marks, _along("evaluations of J and ∇J", widest), y, note=note)


def _along(label: str, last: int) -> Axis:
    """Long races are on a log scale, or the quick finishers would all be lost in the corner."""
    return count_axis(label, last) if last <= 500 else Axis(label, (0.9, 1.2 * last), log=True)


def _standings(runs: Mapping[str, Run], shown: Array) -> Panel:
    def row(method: str, run: Run, step: int) -> list[str]:
        t = min(step, run.steps)
        state = state_of(run) if t == run.steps else ""
        return [SHORT[method], f"{t:,}", f"{run.evaluations[t]:,}", num(run.costs[t], 4), state]

    header = ["", "steps", "evaluations", "J", ""]
    tables = [
        [header, *(row(method, run, step) for method, run in runs.items())]
        for step in shown.tolist()
    ]
    return Panel("", [Table(Each(tables))], axes=False)
