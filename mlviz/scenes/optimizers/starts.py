"""Many starts at once, and the minimum that each of them reaches."""

from collections.abc import Callable

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.learn.run import Array
from mlviz.models.objective import Cost
from mlviz.models.optimiser import Optimiser
from mlviz.models.training import MOST_WORK, afford
from mlviz.player.marks import CLASS_COLORS, Each, Mark, Points, Table, Text
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.charts import Curve, curves_panel, step_timeline, thin
from mlviz.scenes.optimizers import basins
from mlviz.scenes.optimizers.advice import no_lowest_point, notice_of, use_rate
from mlviz.scenes.optimizers.basins import LOST, MOVING, NAMES
from mlviz.scenes.optimizers.contour_map import ContourMap
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.running import optimiser_of
from mlviz.scenes.optimizers.settings import Settings, uses_data
from mlviz.scenes.optimizers.suiting import round_rate, safe_everywhere
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num, percent, vector

FRAMES = 45
TRIED = 9  # starts, on which a fix is tried before it is offered
DOTS = 12  # across and up: the starts that are drawn moving
MOST_CELLS = 1e5  # starts × rows; a long table gets fewer starts, but no fewer than 3 x 3


def starts(s: Settings, data: Dataset) -> Scene:
    J = cost_of(s, data)
    chart = ContourMap(s, J, aspect=1.22)
    together = s.optimizer in FIXED_RATE
    # A convex cost has one basin, so a few starts show all there is to see.
    cells = 1 if uses_data(s) else 5 if together else 3 if len(J.minima) > 1 else 1
    side = cells * int(np.clip(np.sqrt(MOST_CELLS / J.rows), 3, DOTS))
    places = [np.linspace(*axis.range, 2 * side + 1)[1::2] for axis in (chart.x, chart.y)]
    thetas = chart.thetas(*np.meshgrid(*places))
    optimiser = optimiser_of(s, s.optimizer)
    afford(optimiser.work_from_many(J, side**2), say("Take fewer steps."))
    shown, paths, costs = _descents(optimiser, J, thetas)
    fates, arrived = _fates(J, chart, paths[-1], costs, costs[0])

    def fates_of(x: Array, y: Array) -> Array:
        more, heights = optimiser.together(J, chart.thetas(x, y), shown[-1:])
        return _fates(J, chart, more[-1], heights, costs[0])[0]

    shares = np.array([arrived[:, fates == k].sum(axis=1) for k in range(len(J.minima))]) / side**2
    dots = np.arange(side**2).reshape(side, side)[cells // 2 :: cells, cells // 2 :: cells].ravel()
    curves = [Curve(100 * v, "", CLASS_COLORS[k], shown) for k, v in enumerate(shares)]
    top, square = max(5, 108 * shares.max()), fates.reshape(side, side)
    regions = basins.marks(chart, square, fates_of if cells == 5 else None)
    y = Axis(say("% of the starts"), (-top / 20, top))

    def helps(fix: Fix) -> bool:
        """Whether more starts arrive with the fix, of a few that are tried."""
        some = np.random.default_rng(0).permutation(side**2)[:TRIED]
        other = s.model_copy(update=fix.changes)
        tried = optimiser_of(other, other.optimizer)
        if tried.work_from_many(J, len(some)) > MOST_WORK / 10:
            return False
        _, more, heights = _descents(tried, J, thetas[:, some])
        now, then = fates[some], _fates(J, chart, more[-1], heights, costs[0])[0]
        return bool((then >= 0).sum() > (now >= 0).sum())

    return Scene(
        [
            _map(chart, regions, paths[:, :, dots], fates[dots]),
            _table(chart, shares),
            curves_panel(say("Arrivals"), curves, shown, y=y),
        ],
        "00011/00022",
        step_timeline(shown),
        [
            say_count(
                "{share} of the {starts:,} starts are at a marked minimum after {n:,} step.",
                "{share} of the {starts:,} starts are at a marked minimum after {n:,} steps.",
                step,
                share=percent(share),
                starts=side**2,
            )
            for step, share in zip(shown.tolist(), arrived.mean(axis=1).tolist(), strict=True)
        ],
        result={
            "minima": J.found.minima if J.found and J.endless else J.scaler.to_own_units(J.minima),
            "depths": J.survey(J.minima.T)[0],
            "shares": shares[:, -1],
            "diverged": float((fates == LOST).mean()),
            "reached": np.maximum(square, -1),
        },
        history={"step": shown, **{f"share_{NAMES[k]}": v for k, v in enumerate(shares)}},
        notice=_notice(s, J, fates, helps) or notice_of(s, data, J, {}),
    )


def _descents(optimiser: Optimiser, J: Cost, thetas: Array) -> tuple[Array, Array, Array]:
    """The steps shown, the places (frames, 2, starts) and the costs (frames, starts)."""
    if optimiser.method in FIXED_RATE:
        shown = thin(optimiser.steps, FRAMES)
        return shown, *optimiser.together(J, thetas, shown)
    runs = optimiser.in_turn(J, thetas)
    shown = thin(max(run.steps for run in runs), FRAMES)
    places = [run.thetas[np.minimum(shown, run.steps)][:, [*J.pair]] for run in runs]
    costs = [run.costs[np.minimum(shown, run.steps)] for run in runs]
    return shown, np.stack(places, axis=-1), np.stack(costs, axis=-1)


def _fates(
    J: Cost, chart: ContourMap, ends: Array, costs: Array, first: Array
) -> tuple[Array, Array]:
    """Each start's minimum (or LOST, or MOVING), and whether it is there to stay at each frame.

    `first` has the costs all over the map, which set the scale.
    """
    away = (((ends - J.minima[:, chart.pair, None]) / chart.reach[:, None]) ** 2).sum(axis=1)
    nearest = np.fmin(away, np.inf).argmin(axis=0)
    depths = np.array([0.0]) if J.endless else J.survey(J.minima.T)[0]
    first = np.append(first[np.isfinite(first)], depths[0]) if J.found else first
    share = 1e-2 if J.found else 1e-3
    near = share * abs(np.quantile(first - depths[0], 0.1)) + 1e-12 * abs(depths[0])
    there = np.abs(costs - depths[nearest]) <= (0.01 if J.endless else near)
    lost = ~(costs[-1] <= first.max())
    if J.found:  # an unmarked minimum may be just as deep, and a run may fall off the map
        there &= (J.found.level | (away.min(axis=0) < 0.01)) & (not J.endless)
        lost = (lost | (away.min(axis=0) > 25)) & np.isfinite(costs[0])
    arrived = np.logical_and.accumulate(there[::-1])[::-1]
    return np.where(arrived[-1], nearest, np.where(lost, LOST, MOVING)), arrived


def _map(chart: ContourMap, regions: list[Mark], paths: Array, ends: Array) -> Panel:
    J = chart.J
    paths = np.where(np.abs(paths - J.middle[:, None]) < 2 * chart.reach[:, None], paths, np.nan)
    x, y = J.minima[:, chart.pair].T
    marks: list[Mark] = [
        *regions,
        *chart.ground(shaded=False),
        Points(
            Each(paths[:, 0]),
            Each(paths[:, 1]),
            color=("muted", *CLASS_COLORS),
            group=np.maximum(ends + 1, 0),
            size=8,
            hover=None,
        ),
        *chart.stars(),
        Text(x, y, list(NAMES[: len(x)]), dx=1, dy=0.9, size=1.2, bold=True, shown=not J.endless),
    ]
    return Panel(chart.name, marks, chart.x, chart.y, equal=chart.equal, note=chart.note)


def _table(chart: ContourMap, shares: Array) -> Panel:
    J = chart.J
    depths = np.round(J.survey(J.minima.T)[0], 10 if J.found else 300)
    places = np.where(
        np.abs(J.minima[:, chart.pair]) < 1e-5 * chart.reach, 0, J.minima[:, chart.pair]
    )
    rows = [[NAMES[k], vector(at, 3), num(depths[k], 3)] for k, at in enumerate(places)]
    if J.endless:
        rows = [[say("none"), say("far out"), "" if J.found else "< 0.01"]]
    header = [say("Minimum"), say("at"), "J", say("starts")]
    tables = [
        [header, *([*row, percent(share)] for row, share in zip(rows, now, strict=True))]
        for now in shares.T.tolist()
    ]
    return Panel("", [Table(Each(tables))], axes=False)


def _notice(s: Settings, J: Cost, fates: Array, helps: Callable[[Fix], bool]) -> Notice | None:
    lost, moving = float((fates == LOST).mean()), float((fates == MOVING).mean())
    if bottomless := no_lowest_point(J):
        return bottomless
    if lost and s.optimizer in ("gd", "momentum"):
        safe = min(safe_everywhere(J), round_rate(s.alpha / 3))
        text = say("{share} of the starts overshoot, and leave the map.", share=percent(lost))
        return Notice(text, [use_rate(safe)])
    if moving + lost > 0.5 and not J.endless:
        text = say("{share} of the starts are at no marked minimum.", share=percent(moving + lost))
        if J.found and len(J.found.minima) > len(J.minima):
            unmarked = say("This surface has more minima than the {n} marked.", n=len(J.minima))
            return Notice(sentences(text, unmarked), alert=False)
        fixes = [Fix(say("Take more steps"), {"steps": 5 * s.steps})] * (s.steps <= 400)
        if s.optimizer in ("gd", "momentum") and (safe := safe_everywhere(J)) > 2 * s.alpha:
            fixes.append(use_rate(safe))
        if s.optimizer != "newton":
            fixes.append(Fix(say("Use Newton's method"), {"optimizer": "newton"}))
        return Notice(text, list(filter(helps, fixes)), alert=False)
    return None
