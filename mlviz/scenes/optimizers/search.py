"""One method's line searches, trial by trial: J along the direction, and what was made of it."""

from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.line_search import ENOUGH_DECREASE, ROUNDING, Trial
from mlviz.learn.optimizers import LINE_SEARCH, Problem, walk
from mlviz.learn.run import Array, Run
from mlviz.models.objective import Cost
from mlviz.models.training import MOST_WORK
from mlviz.player.marks import Boxes, Each, Field, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Panel, Scene, Timeline
from mlviz.progress import tick
from mlviz.scenes.drawing.charts import thin
from mlviz.scenes.drawing.descent_report import ending
from mlviz.scenes.optimizers.advice import notice_of
from mlviz.scenes.optimizers.contour_map import ContourMap
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.running import (
    fit_of,
    history_of,
    optimiser_of,
    outcome,
    run_all,
)
from mlviz.scenes.optimizers.settings import Settings
from mlviz.words import say, sentences
from mlviz.words.numbers import num

FRAMES = 90
SAMPLES = 61  # of J along each direction
CELLS_AT_ONCE = 2_000_000  # rows × places surveyed in one call


@dataclass(frozen=True)
class Moment:
    """The trials of one step so far. The last is the one being judged."""

    step: int
    theta: Array
    direction: Array
    here: Trial
    trials: tuple[Trial, ...]
    taken: Trial

    @property
    def accepted(self) -> bool:
        return self.trials[-1] is self.taken

    @property
    def near(self) -> list[Trial]:
        """The trials to keep in sight: the last, and those on the scale of the one taken."""
        most = self.here.cost + 4 * (self.here.cost - self.taken.cost)
        earlier = [
            t for t in self.trials[:-1] if t.length < 6 * self.taken.length and t.cost < most
        ]
        return [*earlier, self.trials[-1]]


def search(s: Settings, data: Dataset) -> Scene:
    J = cost_of(s, data)
    runs = run_all(s, J)
    run, problem = runs[s.optimizer], optimiser_of(s, s.optimizer).problem(J)
    every = _moments(problem, J, s.optimizer, run)
    affordable = int(MOST_WORK / 5 / (SAMPLES * J.rows * (len(J.start) + 30)))
    shown = thin(len(every) - 1, min(FRAMES, max(affordable, 3)))
    moments = [every[k] for k in shown]
    flatter = problem.flatter if s.optimizer in LINE_SEARCH else None
    captions = [_verdict(moment, flatter) for moment in moments]
    captions[-1] = sentences(captions[-1], ending(run)) if run.steps else ending(run)
    labels = [
        say(
            "step {step} of {steps}, trial {trial}",
            step=m.step + 1,
            steps=run.steps or 1,
            trial=len(m.trials),
        )
        for m in moments
    ]
    early = [m.accepted * len(m.near) * (m.step <= run.steps / 2) for m in moments]
    rest = len(early) - 1 - int(np.argmax(early[::-1]))  # on a search with much to see
    rejected = sum(not moment.accepted for moment in every)
    return Scene(
        [_section(J, moments, flatter), _map(s, J, run, moments)],
        "000001111",
        Timeline(say("trial"), (shown + 1).tolist(), labels, rest),
        captions,
        result=outcome(J, run) | {"rejected": rejected},
        history=history_of(J, runs),
        notice=notice_of(s, data, J, runs),
        fit=fit_of(s, J, run),
    )


def _moments(problem: Problem, J: Cost, method: str, run: Run) -> list[Moment]:
    """Every trial of the run. A method with a fixed rate makes one a step, of length α."""
    moments = []
    steps = islice(walk(problem, J.start, method), run.steps + 1)
    for t, (old, new) in enumerate(pairwise(steps)):
        tick(t / run.steps)
        d = (new.theta - old.theta) / problem.alpha if new.direction is None else new.direction
        here = Trial(0, old.cost, old.gradient.dot(d), old.gradient)
        trials = new.trials or (Trial(problem.alpha, new.cost, new.gradient.dot(d), new.gradient),)
        for k in range(len(trials)):
            moments.append(Moment(t, old.theta, d, here, trials[: k + 1], trials[-1]))
    still = Trial(0, run.costs[0], 0, run.gradients[0])
    return moments or [Moment(0, J.start, 0 * J.start, still, (still,), still)]


def _verdict(moment: Moment, flatter: float | None) -> str:
    trial, here = moment.trials[-1], moment.here
    change = trial.cost - here.cost
    t, by = num(trial.length, 3), num(abs(change), 3)
    if not np.isfinite(change):
        said = say("t = {t}: J is undefined there, or too large to hold.", t=t)
    elif change <= 0:
        said = say("t = {t}: J falls by {by}.", t=t, by=by)
    else:
        said = say("t = {t}: J rises by {by}.", t=t, by=by)
    if flatter is None or not here.slope:
        return sentences(said, say("No search: the length is always α."))
    share = abs(trial.slope / here.slope)
    enough = here.cost + ENOUGH_DECREASE * trial.length * here.slope + ROUNDING * abs(here.cost)
    if not trial.cost <= enough:
        return sentences(said, say("That is not enough.") * bool(change <= 0), say("Too far."))
    if moment.accepted:
        verdict = say("Accepted.") if share <= flatter else say("Taken, as the lowest found.")
    elif share <= flatter:
        verdict = say("Rejected: an earlier trial was lower.")
    elif trial.slope < 0:
        verdict = say("Too short: c₂ asks for {most}.", most=num(flatter))
    else:
        verdict = say("Too far: c₂ asks for {most}.", most=num(flatter))
    left = num(share if share > 1e-9 else 0, 2)
    return sentences(said, say("The slope is {share} of what it was.", share=left), verdict)


def _survey(J: Cost, moments: list[Moment], lengths: Array) -> tuple[Array, Array]:
    """J and its slope at each moment's lengths: two arrays shaped like `lengths`."""
    directions = np.repeat([m.direction for m in moments], SAMPLES, axis=0).T
    thetas = np.repeat([m.theta for m in moments], SAMPLES, axis=0).T + lengths.ravel() * directions
    found, at_once = np.empty((2, lengths.size)), max(1, CELLS_AT_ONCE // J.rows)
    for first in range(0, lengths.size, at_once):
        tick(first / lengths.size)
        some = slice(first, first + at_once)
        costs, gradients = J.survey(thetas[:, some])
        found[:, some] = costs, (gradients * directions[:, some]).sum(axis=0)
    return found[0].reshape(lengths.shape), found[1].reshape(lengths.shape)


def _section(J: Cost, moments: list[Moment], flatter: float | None) -> Panel:
    """Lengths and costs shrink by many decades over a run, so each frame has its own scale."""
    cost, slope = np.array([m.here[1:3] for m in moments]).T[:, :, None]
    length, reached, left = np.array([m.trials[-1][:3] for m in moments]).T[:, :, None]
    furthest, highest = np.array([np.max([t[:2] for t in m.near], 0) for m in moments]).T[..., None]
    width = np.maximum(1.2 * furthest, [[2.2 * m.taken.length] for m in moments])
    width[width == 0] = 1
    u = np.linspace(0, 1, SAMPLES)
    costs, slopes = _survey(J, moments, width * u)
    low = np.fmin(np.fmin.reduce(costs, axis=1, keepdims=True), reached)
    high = np.fmax(cost + 0.5 * (cost - low), np.where(np.isfinite(highest), highest, cost))
    height = np.fmax(high - low, 100 * ROUNDING * np.abs(cost))
    height[height == 0] = 1
    curve, start = np.minimum((costs - low) / height, 3), (cost - low) / height
    x, y = length / width, np.fmin((reached - low) / height, 1)
    accepted = np.array([[m.accepted] for m in moments])
    marks: list[Mark] = [
        Line(
            [0, 1],
            Each(start * [1, 1]),
            color="muted",
            dash="dot",
            width=1.5,
            hover=say("J at t = 0"),
        ),
        Line(u, Each(curve), hover=None),
    ]
    if flatter:
        fine = costs <= cost + ENOUGH_DECREASE * width * u * slope
        fine &= np.abs(slopes) <= -flatter * slope
        band, edge = Each(fine[:, None].astype(np.float32)), u[1] / 2
        look: dict[str, Any] = {"color": "best", "opacity": 0.2, "hover": None, "smooth": False}
        marks.insert(0, Field(band, (-edge, 1 + edge), (-1, 2), scale="heat", **look))
        marks.append(Boxes([], [], [], [], color="best", opacity=0.2, label=say("acceptable")))
    tilt = left * width / height
    dx = 0.1 / np.hypot(1, 0.8 * tilt)
    ends = (Each(v) for v in (x - dx, y - tilt * dx, x + dx, y + tilt * dx))
    refused = [
        np.array([t[:2] for t in m.trials if t is not m.taken]).reshape(-1, 2) for m in moments
    ]
    places = [
        (r - [0, lo[0]]) / [w[0], h[0]]
        for r, lo, w, h in zip(refused, low, width, height, strict=True)
    ]
    marks += [
        Segments(*ends, color="model", width=2.5, label=say("slope")),
        Segments(Each(x), Each(y), Each(x), -0.1, color="muted", dash="dot", hover=None),
        Points(0, Each(start), size=12, hover=say("the present θ")),
        Points(
            Each([p[:, 0] for p in places]),
            Each([p[:, 1] for p in places]),
            color="alert",
            shape="cross",
            size=14,
            label=say("rejected") if flatter else "",
        ),
        Points(
            Each(np.where(accepted, x, np.nan)), Each(y), color="best", size=15, label=say("taken")
        ),
        Text(Each(x), -0.15, Each([f"t = {num(t, 3)}" for t in length[:, 0]]), bold=True),
        Text(
            0,
            Each(start),
            Each([f"J = {num(c)}" for c in cost[:, 0]]),
            align="left",
            dx=0.6,
            dy=0.9,
        ),
    ]
    return Panel(
        say("J along the direction"),
        marks,
        Axis(say("length of the step, t"), (-0.04, 1), ticks=[(0, "0")]),
        Axis("J", (-0.2, 1.14), ticks=[]),
        note=say("Zoomed to fit each trial."),
    )


def _map(s: Settings, J: Cost, run: Run, moments: list[Moment]) -> Panel:
    chart = ContourMap(s, J, aspect=0.98)
    path = chart.path(s.optimizer, run, np.array([m.step + m.accepted for m in moments]))
    x, y = np.array([m.theta[chart.pair] for m in moments]).T
    x2, y2 = np.array(
        [(m.theta + m.trials[-1].length * m.direction)[chart.pair] for m in moments]
    ).T
    colors = Each(["best" if m.accepted else "alert" for m in moments])
    arrow = Segments(Each(x), Each(y), Each(x2), Each(y2), color=colors, width=3.5, arrow=True)
    return chart.panel([path, arrow])
