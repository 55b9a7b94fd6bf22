"""Many starts at once, and the minimum that each of them reaches."""

from dataclasses import replace
from itertools import islice

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import refuse_over
from mlviz.learn.optimizers import FIXED_RATE, minimise
from mlviz.learn.run import Array, Run
from mlviz.player.marks import CLASS_COLORS, Each, Field, Mark, Points, Table, Text
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene
from mlviz.progress import tick
from mlviz.scenes.drawing.charts import Curve, curves_panel, step_timeline, thin
from mlviz.scenes.optimizers.relief import Relief
from mlviz.scenes.optimizers.running import MOST_WORK, notice_of, problem_of, safe_rate
from mlviz.scenes.optimizers.settings import Settings, uses_data
from mlviz.scenes.optimizers.terrain import Terrain, terrain_of
from mlviz.words.numbers import count, num, percent, vector

FRAMES = 45
DOTS = 12  # across and up: the starts that are drawn moving
MOST_CELLS = 4e6  # starts × rows
NAMES = "ABCD"
LOST, MOVING = -2, -1


def starts(s: Settings, data: Dataset) -> Scene:
    land = terrain_of(s, data)
    relief = Relief(s, land, aspect=1.22)
    together = s.optimizer in FIXED_RATE
    # A convex cost has one basin, so a few starts show all there is to see.
    cells = 1 if uses_data(s) else 5 if together else 3 if s.surface == "wells" else 1
    side = DOTS * cells
    places = [np.linspace(*axis.range, 2 * side + 1)[1::2] for axis in (relief.x, relief.y)]
    thetas = relief.thetas(*np.meshgrid(*places))
    # On a made-up surface, line-search methods finish early however many steps are allowed.
    each = (land.rows + 1) * (len(thetas) + 30) + (not together) * (5e4 if uses_data(s) else 300)
    refuse_over(side**2 * land.rows, MOST_CELLS, "starts × rows", "Use fewer rows.")
    refuse_over(side**2 * s.steps * each, MOST_WORK, "operations", "Take fewer steps.")
    shown, paths, costs = (_together if together else _in_turn)(s, land, thetas)
    fates, arrived = _fates(land, relief, paths[-1], costs)
    shares = np.array([arrived[:, fates == k].sum(axis=1) for k in range(len(land.minima))])
    shares = shares / side**2
    dots = np.arange(side**2).reshape(side, side)[cells // 2 :: cells, cells // 2 :: cells].ravel()
    curves = [Curve(100 * v, "", CLASS_COLORS[k], shown) for k, v in enumerate(shares)]
    top = max(5, 108 * shares.max())
    lost = float((fates == LOST).mean())
    return Scene(
        [
            _basins(land, relief, fates.reshape(side, side), paths[:, :, dots], fates[dots]),
            _table(land, relief, shares),
            curves_panel("Arrivals", curves, shown, y=Axis("% of the starts", (-top / 20, top))),
        ],
        "00011/00011/00022/00022/00022",
        step_timeline(shown),
        [
            f"{percent(share)} of the {side**2:,} starts are at a minimum after "
            f"{count(step, 'step')}."
            for step, share in zip(shown.tolist(), arrived.mean(axis=1).tolist(), strict=True)
        ],
        result={
            "minima": land.scaler.to_own_units(land.minima),
            "depths": land.survey(land.minima.T)[0],
            "shares": shares[:, -1],
            "diverged": lost,
            "reached": np.maximum(fates, -1).reshape(side, side),
        },
        history={"step": shown, **{f"share_{NAMES[k]}": v for k, v in enumerate(shares)}},
        notice=_notice(s, land, relief, lost, float((fates == MOVING).mean())),
    )


def _together(s: Settings, land: Terrain, thetas: Array) -> tuple[Array, Array, Array]:
    """The steps shown, the places (frames, 2, starts) and the costs (frames, starts).

    A fixed-rate rule treats each θⱼ alike, so it moves a whole array of starts as it would one.
    """
    problem = replace(problem_of(s, land, s.optimizer), f=land.survey)  # type: ignore[arg-type]
    shown = thin(s.steps, FRAMES)
    wanted, paths, costs = set(shown.tolist()), [], []
    for t, step in enumerate(islice(FIXED_RATE[s.optimizer](problem, thetas), s.steps + 1)):
        tick(t / s.steps)
        if t in wanted:
            paths.append(step.theta[[*land.pair]])
            costs.append(step.cost)
    return shown, np.array(paths), np.array(costs)


def _in_turn(s: Settings, land: Terrain, thetas: Array) -> tuple[Array, Array, Array]:
    """As `_together`, for the methods whose line search needs one start at a time."""
    problem, paths, costs = problem_of(s, land, s.optimizer), [], []
    for k, start in enumerate(thetas.T):
        tick(k / thetas.shape[1])
        run: Run = minimise(problem, start, s.optimizer, s.steps, land.tolerance)
        paths.append(run.thetas[:, [*land.pair]])
        costs.append(run.costs)
    shown = thin(max(map(len, costs)) - 1, FRAMES)
    places, heights = ([v.take(shown, axis=0, mode="clip") for v in vs] for vs in (paths, costs))
    return shown, np.stack(places, axis=-1), np.stack(heights, axis=-1)


def _fates(land: Terrain, relief: Relief, ends: Array, costs: Array) -> tuple[Array, Array]:
    """Each start's minimum (or LOST, or MOVING), and whether it is there to stay at each frame."""
    away = (ends - land.minima[:, relief.pair, None]) / relief.reach[:, None]
    nearest = np.nan_to_num((away**2).sum(axis=1), nan=np.inf).argmin(axis=0)
    depths = np.array([0.0]) if land.endless else land.survey(land.minima.T)[0]
    near = 1e-3 * np.quantile(costs[0] - depths[0], 0.1) + 1e-12 * abs(depths[0])
    there = np.abs(costs - depths[nearest]) <= (0.01 if land.endless else near)
    arrived = np.logical_and.accumulate(there[::-1])[::-1]
    lost = ~(costs[-1] <= costs[0].max())
    return np.where(arrived[-1], nearest, np.where(lost, LOST, MOVING)), arrived


def _basins(land: Terrain, relief: Relief, fates: Array, paths: Array, ends: Array) -> Panel:
    window = relief.x.range, relief.y.range
    middle, reach = land.middle[:, None], relief.reach[:, None]
    paths = np.where(np.abs(paths - middle) < 2 * reach, paths, np.nan)
    x, y = land.minima[:, relief.pair].T
    marks: list[Mark] = [
        Field(
            np.maximum(fates, -1), *window, scale="regions", smooth=False, opacity=0.33, hover=None
        ),
        *relief.ground(shaded=False),
        Points(
            Each(paths[:, 0]),
            Each(paths[:, 1]),
            color=("muted", *CLASS_COLORS),
            group=np.maximum(ends + 1, 0),
            size=8,
            hover=None,
        ),
        *relief.stars(),
        Text(
            x, y, list(NAMES[: len(x)]), dx=1, dy=0.9, size=1.2, bold=True, shown=not land.endless
        ),
    ]
    note = f"Coloured by the minimum reached; blank if none. {relief.note}".strip()
    return Panel(relief.name, marks, relief.x, relief.y, equal=relief.equal, note=note)


def _table(land: Terrain, relief: Relief, shares: Array) -> Panel:
    depths = land.survey(land.minima.T)[0]
    rows = [
        [NAMES[k], vector(theta[relief.pair], 3), num(depths[k], 3)]
        for k, theta in enumerate(land.minima)
    ]
    if land.endless:
        rows = [["none", "far out", "under 0.01"]]
    tables = [
        [
            ["Minimum", "at", "J", "starts"],
            *([*row, percent(share)] for row, share in zip(rows, now, strict=True)),
        ]
        for now in shares.T.tolist()
    ]
    return Panel("", [Table(Each(tables))], axes=False)


def _notice(
    s: Settings, land: Terrain, relief: Relief, lost: float, moving: float
) -> Notice | None:
    if lost and s.optimizer in ("gd", "momentum"):
        corners = relief.thetas(*np.meshgrid(relief.x.range, relief.y.range)).T
        safe = min(safe_rate(replace(land, start=corner)) for corner in corners)
        fixes = [Fix(f"Use α = {num(safe)}", {"alpha": safe})] * (safe < s.alpha)
        return Notice(f"{percent(lost)} of the starts overshoot, and climb off the map.", fixes)
    if moving + lost > 0.5 and not land.endless:
        others = [Fix("Use Newton's method", {"optimizer": "newton"})] * (s.optimizer != "newton")
        more = [Fix("Take more steps", {"steps": 5 * s.steps})] * (s.steps <= 400)
        text = f"{percent(moving + lost)} of the starts have reached no minimum yet."
        return Notice(text, more + others, alert=False)
    return notice_of(s, land, {})
