"""One method's line searches, trial by trial: J along the direction, and each trial's verdict."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.line_search import ROUNDING, Trial
from mlviz.learn.run import Array, Run
from mlviz.models.frames import thin
from mlviz.models.line_searches import Search, along_directions, searches_of
from mlviz.models.objective import Cost
from mlviz.models.training import MOST_WORK
from mlviz.player.marks import Boxes, Each, Field, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.scenes.drawing.drawn_frames import DrawnFrames
from mlviz.scenes.optimizers.contour_map import ContourMap
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.running import optimiser_of, run_all
from mlviz.scenes.optimizers.scene import scene_of_runs
from mlviz.scenes.optimizers.settings import Settings
from mlviz.words import Spoiler, say, sentences
from mlviz.words.numbers import num

FRAMES = 90
ACROSS = np.linspace(0, 1, 61)  # where J is drawn, as shares of the panel's width


def search(s: Settings, data: Dataset) -> Scene:
    """Show each trial of a line search, along its direction and on the map."""
    J = cost_of(s, data)
    runs = run_all(s, J)
    run = runs[s.optimizer]
    optimiser = optimiser_of(s, s.optimizer)
    c2 = optimiser.flatter if optimiser.searches else None

    every = searches_of(optimiser, J, run)
    work_of_a_frame = len(ACROSS) * J.rows * (len(J.start) + 30)
    frames = int(np.clip(MOST_WORK / 5 / work_of_a_frame, 3, FRAMES))
    shown = thin(len(every) - 1, frames)
    on_timeline = [every[k] for k in shown]
    drawn = DrawnFrames(_timeline(on_timeline, shown, run))
    searches = drawn.pick(on_timeline)

    steps = np.array([each.step + 1 if each.accepted else each.step for each in searches])
    return scene_of_runs(
        s,
        data,
        J,
        runs,
        [_section(J, searches, c2), _map(s, J, run, searches, steps)],
        "000001111",
        drawn=drawn,
        steps=steps,
        captions=[_caption(each, c2) if run.steps else "" for each in searches],
        result={"rejected": sum(not each.accepted for each in every)},
    )


def _timeline(searches: list[Search], shown: Array, run: Run) -> Timeline:
    """Make a frame of each trial. The opening play rests on an early search with much to see."""
    label = say("step {step} of {steps}, trial {trial}")
    labels: list[str] = []
    for each in searches:
        place = {"step": each.step + 1, "trial": len(each.trials)}
        labels.append(
            Spoiler(label.format(steps=run.steps or 1, **place), label.format(steps="?", **place))
        )

    def interest(frame: int) -> tuple[int, int]:
        each = searches[frame]
        if each.accepted and each.step <= run.steps / 2:
            return len(_in_sight(each)), frame
        return 0, frame

    return Timeline(
        say("trial"), (shown + 1).tolist(), labels, max(range(len(shown)), key=interest)
    )


def _in_sight(search: Search) -> list[Trial]:
    """Pick the trials to keep in sight: the last, and those on the scale of the one taken."""
    longest = 6 * search.taken.length
    highest = search.here.cost + 4 * (search.here.cost - search.taken.cost)
    earlier = [t for t in search.trials[:-1] if t.length < longest and t.cost < highest]
    return [*earlier, search.trial]


def _caption(search: Search, c2: float | None) -> str:
    change = search.trial.cost - search.here.cost
    t = num(search.trial.length, 3)
    if not np.isfinite(change):
        what = say("t = {t}: J is undefined there, or too large to hold.", t=t)
    elif change <= 0:
        what = say("t = {t}: J falls by {by}.", t=t, by=num(-change, 3))
    else:
        what = say("t = {t}: J rises by {by}.", t=t, by=num(change, 3))
    if c2 is None or not search.here.slope:
        return sentences(what, say("There is no search: the step length is always α."))
    return sentences(what, _verdict(search, c2))


def _verdict(search: Search, c2: float) -> str:
    trial = search.trial
    if not search.falls_enough(trial.length, trial.cost):
        if trial.cost <= search.here.cost:
            return sentences(say("That is not enough."), say("Too far."))
        return say("Too far.")
    is_flat = search.flat_enough(trial.slope, c2)
    if search.accepted:
        verdict = say("Accepted.") if is_flat else say("Taken, as the lowest found.")
    elif is_flat:
        verdict = say("Rejected: an earlier trial was lower.")
    elif trial.slope < 0:
        verdict = say("Too short: the limit is c₂ = {most}.", most=num(c2))
    else:
        verdict = say("Too far: the limit is c₂ = {most}.", most=num(c2))
    share = round(abs(trial.slope / search.here.slope), 9)
    return sentences(say("The slope is {share} of what it was.", share=num(share, 2)), verdict)


class _Zoom:
    """J along one search's direction, with its lengths and costs mapped onto 0 to 1.

    They shrink by many decades over a run, so each frame has a scale of its own.
    """

    def __init__(self, search: Search, width: float, costs: Array) -> None:
        start = search.here.cost
        highest_trial = np.max([trial.cost for trial in _in_sight(search)])
        self.width = width
        self.low = np.fmin(np.fmin.reduce(costs), search.trial.cost)
        high = start + 0.5 * (start - self.low)
        if np.isfinite(highest_trial):
            high = np.fmax(high, highest_trial)
        self.height = np.fmax(high - self.low, 100 * ROUNDING * abs(start)) or 1

    def x(self, lengths: Array | float) -> Array:
        return np.asarray(lengths / self.width)

    def y(self, costs: Array | float) -> Array:
        return np.asarray((costs - self.low) / self.height)


def _width(search: Search) -> float:
    furthest = max(trial.length for trial in _in_sight(search))
    return max(1.2 * furthest, 2.2 * search.taken.length) or 1.0


def _section(J: Cost, searches: list[Search], c2: float | None) -> Panel:
    """Draw J along the direction, with the trials on it."""
    widths = np.array([_width(each) for each in searches])
    lengths = widths[:, None] * ACROSS
    costs, slopes = along_directions(J, searches, lengths)
    zooms = list(map(_Zoom, searches, widths, costs))
    curves = np.array([zoom.y(row) for zoom, row in zip(zooms, costs, strict=True)])
    start = np.array([[zoom.y(each.here.cost)] for zoom, each in zip(zooms, searches, strict=True)])

    level = Each(start.repeat(2, axis=1))
    first_costs = Each([f"J = {num(each.here.cost)}" for each in searches])
    marks: list[Mark] = [
        Line([0, 1], level, color="muted", dash="dot", width=1.5, hover=say("J at t = 0")),
        Line(ACROSS, Each(np.minimum(curves, 3)), hover=None),
        Points(0, Each(start), size=12, hover=say("the present θ")),
        *_trial_marks(searches, zooms, can_reject=c2 is not None),
        Text(0, Each(start), first_costs, align="left", dx=0.6, dy=0.9),
    ]
    if c2:
        acceptable = [
            each.falls_enough(lengths[k], costs[k]) & each.flat_enough(slopes[k], c2)
            for k, each in enumerate(searches)
        ]
        label = say("meets the Wolfe conditions")
        legend = Boxes([], [], [], [], color="best", opacity=0.2, label=label)
        marks = [_band(np.array(acceptable)), *marks, legend]
    x = Axis(say("step length t"), (-0.04, 1), ticks=[(0, "0")])
    y = Axis("J", (-0.2, 1.14), ticks=[])
    note = say("Zoomed to fit each trial.")
    return Panel(say("J along the search direction"), marks, x, y, note=note)


def _band(acceptable: Array) -> Field:
    half_a_cell = ACROSS[1] / 2
    return Field(
        Each(acceptable[:, None].astype(np.float32)),
        (-half_a_cell, 1 + half_a_cell),
        (-1, 2),
        scale="heat",
        color="best",
        opacity=0.2,
        smooth=False,
        hover=None,
    )


def _trial_marks(searches: list[Search], zooms: list[_Zoom], can_reject: bool) -> list[Mark]:
    """Mark the trial being judged with its tangent, and cross out those that were rejected."""
    judged = []
    rejected_x = []
    rejected_y = []
    for each, zoom in zip(searches, zooms, strict=True):
        trial = each.trial
        tilt = trial.slope * zoom.width / zoom.height
        judged.append([zoom.x(trial.length), np.fmin(zoom.y(trial.cost), 1), tilt])
        rejected = [earlier for earlier in each.trials if earlier is not each.taken]
        rejected_x.append(zoom.x(np.array([earlier.length for earlier in rejected])))
        rejected_y.append(zoom.y(np.array([earlier.cost for earlier in rejected])))
    x, y, tilt = np.array(judged).T
    dx = 0.1 / np.hypot(1, 0.8 * tilt)
    dy = tilt * dx
    tangent = Each(x - dx), Each(y - dy), Each(x + dx), Each(y + dy)
    taken_x = np.where([each.accepted for each in searches], x, np.nan)
    return [
        Segments(*tangent, color="model", width=2.5, label=say("slope")),
        Segments(Each(x), Each(y), Each(x), -0.1, color="muted", dash="dot", hover=None),
        Points(
            Each(rejected_x),
            Each(rejected_y),
            color="alert",
            shape="cross",
            size=14,
            label=say("rejected") if can_reject else "",
        ),
        Points(Each(taken_x), Each(y), color="best", size=15, label=say("taken")),
        Text(
            Each(x),
            -0.15,
            Each([f"t = {num(each.trial.length, 3)}" for each in searches]),
            bold=True,
        ),
    ]


def _map(s: Settings, J: Cost, run: Run, searches: list[Search], steps: Array) -> Panel:
    contours = ContourMap(s, J, aspect=0.98)
    path = contours.path(s.optimizer, run, steps)
    x, y = np.array([each.theta[contours.pair] for each in searches]).T
    x2, y2 = np.array([each.tried_theta[contours.pair] for each in searches]).T
    colors = Each(["best" if each.accepted else "alert" for each in searches])
    arrow = Segments(Each(x), Each(y), Each(x2), Each(y2), color=colors, width=3.5, arrow=True)
    return contours.panel([path, arrow])
