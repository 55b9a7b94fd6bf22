"""Many starts at once, and the local minimum that each of them reaches."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.basins import LOST, MOVING, Basins
from mlviz.models.frames import thin
from mlviz.models.objective import Cost
from mlviz.models.rates import round_rate, safe_everywhere
from mlviz.models.training import afford
from mlviz.models.trials import try_remedy
from mlviz.player.marks import CLASS_COLORS, Each, Mark, Points, Table, Text
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.charts import Curve, curves_panel, step_timeline
from mlviz.scenes.drawing.drawn_frames import DrawnFrames
from mlviz.scenes.drawing.findings import explain, fix_for
from mlviz.scenes.optimizers.advice import no_lowest_point, notice_of
from mlviz.scenes.optimizers.contour_map import ContourMap
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.regions import LETTERS, region_marks
from mlviz.scenes.optimizers.running import optimiser_of
from mlviz.scenes.optimizers.settings import Settings, uses_alpha, uses_data
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num, percent, vector

FRAMES = 45
TRIED = 9  # starts, on which a fix is tried before it is offered
DOTS = 12  # across and up: the starts that are drawn moving
FINEST = 5  # starts to a dot, across and up
MOST_CELLS = 1e5  # starts × rows; a long table gets fewer starts, but no fewer than 3 x 3


def starts(s: Settings, data: Dataset) -> Scene:
    """Show which minimum a method reaches from each of many starts."""
    J = cost_of(s, data)
    contours = ContourMap(s, J, aspect=1.22)
    optimiser = optimiser_of(s, s.optimizer)
    per_dot = _starts_per_dot(s, J)
    side = per_dot * int(np.clip(np.sqrt(MOST_CELLS / J.rows), 3, DOTS))
    afford(optimiser.work_from_many(J, side**2), say("Take fewer steps."))

    middles = [np.linspace(*ends, 2 * side + 1)[1::2] for ends in contours.window]
    thetas = J.on_the_map(*np.meshgrid(*middles))
    basins = Basins.of(J, optimiser, thetas, contours.reach, partial(thin, most=FRAMES))

    drawn = DrawnFrames(step_timeline(basins.steps))
    some = slice(per_dot // 2, None, per_dot)
    dots = np.arange(side**2).reshape(side, side)[some, some].ravel()
    regions = region_marks(contours, basins, side, refine=per_dot == FINEST)
    panels = [
        _map(contours, regions, basins, dots, drawn),
        _table(contours, basins, drawn),
        _arrivals(basins, drawn),
    ]
    result = {
        "minima": J.found.minima if J.found and J.endless else J.scaler.to_own_units(J.minima),
        "depths": J.depths,
        "shares": basins.shares[:, -1],
        "diverged": float((basins.fates == LOST).mean()),
        "reached": np.maximum(basins.fates.reshape(side, side), -1),
    }
    shares = {f"share_{LETTERS[k]}": share for k, share in enumerate(basins.shares)}
    return Scene(
        panels,
        "00011/00022",
        drawn.timeline,
        drawn.pick(_captions(basins)),
        result=result,
        history={"step": basins.steps, **shares},
        notice=no_lowest_point(J) or _notice(s, basins, thetas) or notice_of(s, data, J, {}),
        whole_timeline=drawn.whole_timeline,
    )


def _starts_per_dot(s: Settings, J: Cost) -> int:
    if uses_data(s):
        return 1  # a convex cost has one basin, so a few starts show all there is to see
    if not optimiser_of(s, s.optimizer).searches:
        return FINEST  # they all move at once, which is quick
    return 3 if len(J.minima) > 1 else 1


def _captions(basins: Basins) -> list[str]:
    shares = basins.arrived.mean(axis=1).tolist()
    return [
        say_count(
            "{share} of the {starts:,} starts are at a marked minimum after {n:,} step.",
            "{share} of the {starts:,} starts are at a marked minimum after {n:,} steps.",
            step,
            share=percent(share),
            starts=len(basins.fates),
        )
        for step, share in zip(basins.steps.tolist(), shares, strict=True)
    ]


def _map(
    contours: ContourMap, regions: list[Mark], basins: Basins, dots: Array, drawn: DrawnFrames
) -> Panel:
    """Draw the regions, with some of the starts moving over them."""
    J = contours.J
    places = basins.places[drawn.indices][:, :, dots]
    nearby = np.abs(places - J.middle[:, None]) < 2 * contours.reach[:, None]
    places = np.where(nearby, places, np.nan)
    moving = Points(
        Each(places[:, 0]),
        Each(places[:, 1]),
        color=("muted", *CLASS_COLORS[: len(LETTERS)]),
        group=np.maximum(basins.fates[dots] + 1, 0),
        size=8,
        hover=None,
    )
    # The colours say where each start ends, so a question shows grey dots in their place.
    grey = replace(moving, color="muted", group=0, size=7)
    regions = [replace(mark, spoiler=True) for mark in regions]
    marks = [*regions, *contours.contours(shaded=False), grey, replace(moving, spoiler=True)]
    for stars in contours.stars():
        letters = list(LETTERS[: len(J.minima)])
        marks += [stars, Text(stars.x, stars.y, letters, dx=1, dy=0.9, size=1.2, bold=True)]
    return Panel(
        contours.name, marks, contours.x, contours.y, equal=contours.equal, note=contours.note
    )


def _table(contours: ContourMap, basins: Basins, drawn: DrawnFrames) -> Panel:
    """List each minimum, with the share of the starts that has reached it."""
    J = contours.J
    places = J.minima[:, contours.pair]
    places = np.where(np.abs(places) < 1e-5 * contours.reach, 0, places)
    depths = np.round(J.depths, 10) if J.found else J.depths  # a search leaves rounding
    rows = [[LETTERS[k], vector(place, 3), num(depths[k], 3)] for k, place in enumerate(places)]
    if J.endless:
        rows = [[say("none"), say("far out"), "" if J.found else "< 0.01"]]
    header = [say("Minimum"), say("at"), "J", say("starts")]
    tables = []
    for shares in drawn.pick(basins.shares.T.tolist()):
        body = [[*row, percent(share)] for row, share in zip(rows, shares, strict=True)]
        tables.append([header, *body])
    return Panel("", [Table(Each(tables))], axes=False)


def _arrivals(basins: Basins, drawn: DrawnFrames) -> Panel:
    """Draw the share of the starts at each minimum, step by step."""
    percents = 100 * basins.shares
    curves = [Curve(row, color=CLASS_COLORS[k], x=basins.steps) for k, row in enumerate(percents)]
    top = max(5, 1.08 * percents.max())
    y = Axis(say("% of the starts"), (-top / 20, top))
    return curves_panel(say("Starts at each minimum"), curves, basins.steps[drawn.indices], y=y)


def _notice(s: Settings, basins: Basins, thetas: Array) -> Notice | None:
    """Explain why many starts leave the map or reach no minimum, if they do."""
    J = basins.J
    lost = float((basins.fates == LOST).mean())
    elsewhere = lost + float((basins.fates == MOVING).mean())
    if lost and uses_alpha(s):
        safe = min(safe_everywhere(J), round_rate(s.alpha / 3))
        text = say("{share} of the starts leave the map.", share=percent(lost))
        return Notice(sentences(explain("overshoot", {}), text), [fix_for({"alpha": safe})])
    if elsewhere <= 0.5 or J.endless:
        return None

    text = say("{share} of the starts are at no marked minimum.", share=percent(elsewhere))
    if J.found and len(J.found.minima) > len(J.minima):
        unmarked = say("This surface has more minima than the {n} marked.", n=len(J.minima))
        return Notice(sentences(text, unmarked), alert=False)
    fixes = []
    if s.steps <= 400:
        fixes.append(fix_for({"steps": 5 * s.steps}))
    if uses_alpha(s) and (safe := safe_everywhere(J)) > 2 * s.alpha:
        fixes.append(fix_for({"alpha": safe}))
    if s.optimizer != "newton":
        fixes.append(fix_for({"optimizer": "newton"}))
    return Notice(text, [fix for fix in fixes if _helps(s, fix, basins, thetas)], alert=False)


def _helps(s: Settings, fix: Fix, basins: Basins, thetas: Array) -> bool:
    """Tell whether more starts arrive with the fix, of a few that are tried."""
    changed = s.model_copy(update=fix.changes)
    optimiser = optimiser_of(changed, changed.optimizer)
    work = optimiser.work_from_many(basins.J, TRIED)
    some = np.random.default_rng(0).permutation(len(basins.fates))[:TRIED]

    def more_arrive(fates: Array) -> bool:
        return bool((fates >= 0).sum() > (basins.fates[some] >= 0).sum())

    return bool(
        try_remedy(lambda: basins.fates_from(thetas[:, some], optimiser), work, more_arrive)
    )
