"""Local minima: from several starts a small network ends in several places, and an SVM in one."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.frames import Frames, of_fits
from mlviz.models.network import MOST_BFGS_WEIGHTS
from mlviz.models.restarts import endings, network_restarts, svm_restarts
from mlviz.models.trials import TRIAL_BUDGET
from mlviz.player.marks import Each, Mark
from mlviz.player.scene import Changes, Panel, Scene, Timeline
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.projection import Projection
from mlviz.scenes.drawing.repeats import histogram_panel, measured
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.timelines import setting_timeline
from mlviz.scenes.neural_network.settings import Settings, network_of
from mlviz.scenes.neural_network.training import plane_of, result_of
from mlviz.words import Spoiler, say, sentences
from mlviz.words.numbers import num


def suit_optimizer(s: Settings, data: Dataset) -> Changes:
    """Default to L-BFGS where BFGS would be refused for two runs."""
    model = network_of(s)
    too_many_weights = model.architecture(data.n, 2).count > MOST_BFGS_WEIGHTS
    too_slow = 2 * training.work_of(model, data.train) > training.MOST_WORK
    return {"optimizer": "lbfgs"} if too_many_weights or too_slow else {}


def suit_repeats(s: Settings, data: Dataset) -> Changes:
    """Default to as many runs as are quick on this data."""
    affordable = int(TRIAL_BUDGET / training.work_of(network_of(s), data.train))
    return {"repeats": max(affordable, 2)} if affordable < s.repeats else {}


def restarts(s: Settings, data: Dataset) -> Scene:
    """Train from several starts, and give each run a frame."""
    runs, fits = network_restarts(network_of(s), s.repeats, data)
    frames = of_fits(list(fits.values()), "run", list(fits), data, list(fits).index(s.run))
    machines = svm_restarts(data.train, s.seed)
    plane = plane_of(data, 48, aspect=1.1)
    picture = DataPicture(frames, s.axes, plane=plane, score_name=say("output's z"))
    in_sight = frames.places.tolist()
    histogram = histogram_panel(runs, measured(s.measure, runs, "cost"), s.run, frames=in_sight)
    spread = Spoiler(_spread(runs))
    captions = [say("The cost J is {cost}.", cost=num(cost, 3)) for cost in frames.costs]
    scene = scene_of(
        frames,
        [_networks(picture), _svm(picture, machines), replace(histogram, spoiler=True)],
        "/".join(["0000111"] * 6 + ["0000222"] * 4),
        captions=captions,
        result={
            **result_of(frames),
            "repeats": runs,
            "endings": endings(runs["cost"]),
            "svm_costs": np.array([machine.costs[-1] for machine in machines]),
        },
        notice=lambda fit: None,
        timeline=_timeline,
    )
    return replace(
        scene,
        captions=[sentences(caption, spread) for caption in scene.captions],
        history={"run": np.arange(s.repeats), **runs},  # every run, with a frame or not
    )


def _timeline(frames: Frames) -> Timeline:
    return setting_timeline(frames, [say("run {run}", run=run) for run in frames.places.tolist()])


def _networks(picture: DataPicture) -> Panel:
    """Draw the run in sight, and faintly the decision boundaries of all the runs."""
    frames = picture.frames
    plane = picture.plane
    titles = Each([say("The network of run {run}", run=run) for run in frames.places.tolist()])
    if picture.projection:
        return picture.panel(titles)
    others: list[Mark] = []
    for scores in frames.whole.scores(plane.grid):
        faint = plane.boundary(scores, color="muted", width=1.5, opacity=0.6, pinnable=False)
        others.append(replace(faint, label="" if others else say("other runs"), spoiler=True))
    return picture.panel(titles, model=[picture.shading(), *others, picture.boundary()])


def _svm(picture: DataPicture, machines: list[Fit[Any]]) -> Panel:
    """Draw the SVM's decision boundary from each start. They lie on one another."""
    plane = picture.plane
    title = say("A Gaussian SVM from {n} random starts", n=len(machines))
    costs = ", ".join(num(machine.costs[-1]) for machine in machines)
    note = Spoiler(say("Final costs: {costs}.", costs=costs))
    m = machines[0].train.m
    if m < plane.data.train.m:
        note = Spoiler(sentences(note, say("Fitted to {m:,} of the examples.", m=m)))
    if picture.projection:
        projection = Projection(plane, machines[0].scores, "f(x)")
        return replace(projection.panel(title, projection.sides()), note=note)
    marks: list[Mark] = []
    for machine in machines:
        marks.append(plane.boundary(machine.scores(plane.grid), pinnable=False, spoiler=True))
    marks += plane.points(legend=False, rows=None, size=6)
    return Panel(title, marks, plane.x, plane.y, equal=plane.equal, note=note)


def _spread(runs: dict[str, Array]) -> str:
    """Say how the runs differ. Only one that has converged is known to be at a minimum."""
    costs = runs["cost"]
    if len(costs) == 1:
        return say("Raise Repeats to compare it with other starts.")
    minima = endings(costs[runs["converged"]])
    if minima > 1:
        return say("The runs reach at least {n} different local minima.", n=minima)
    if endings(costs) > 1:
        return say("The runs end at different costs, but more steps may close the gaps.")
    return say("Here every run ends at about the same cost.")
