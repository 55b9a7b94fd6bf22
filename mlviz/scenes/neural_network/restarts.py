"""The same training from several starts: a small network ends in several places, an SVM in one."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.repeats import repeat
from mlviz.models.svm import SVM
from mlviz.player.marks import Each
from mlviz.player.scene import Changes, Panel, Scene, Timeline
from mlviz.scenes.drawing import along
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.repeats import histogram_panel, measured
from mlviz.scenes.neural_network.diagram import plane_of
from mlviz.scenes.neural_network.outcome import Outcome
from mlviz.scenes.neural_network.panels import decision_marks
from mlviz.scenes.neural_network.settings import Settings, network_of
from mlviz.words import say, sentences
from mlviz.words.numbers import num, percent

MOST_DRAWN = 24  # runs that get a frame and a boundary
SVM_ROWS = 300
SVM_STARTS = 3
APART = 0.02  # costs that differ by this share, and by a thousandth, are different endings
BRISK = 4e8  # the work of the runs that the view opens with, at most


def suit(s: Settings, data: Dataset) -> Changes:
    """As many runs as are quick on this data."""
    affordable = int(BRISK / training.work_of(network_of(s), data.train))
    return {"repeats": max(affordable, 2)} if affordable < s.repeats else {}


def restarts(s: Settings, data: Dataset) -> Scene:
    model, fits = network_of(s), dict[int, Fit[Any]]()

    def keep(fit: Any) -> float:
        run = fit.model.run
        if run < MOST_DRAWN or run == s.run:
            fits[run] = fit
        return training.work_of(model, fit.train)

    runs = repeat(lambda run: replace(model, run=run, diagnose=run == s.run), s.repeats, data, keep)
    if s.run not in fits:
        fits[s.run] = training.fit(replace(model, run=s.run), data.train)
    shown, plane = list(fits), plane_of(data, 48, aspect=1.1)
    machines = _machines(data.train, s.seed)
    histogram = histogram_panel(runs, measured(s.measure, runs, "cost"), s.run, frames=shown)
    along_w, drawn = along.wanted(s.axes, data), list(fits.values())
    network = _along(data, drawn, shown.index(s.run)) if along_w else _networks(plane, drawn)
    titles = Each([say("The network of run {run}", run=run) for run in shown])
    panels = [replace(network, title=titles), _svm(plane, machines, along_w), histogram]
    labels = [say("run {run}", run=run) for run in shown]
    spread = _spread(runs)
    return Scene(
        panels,
        "/".join(["0000111"] * 6 + ["0000222"] * 4),
        Timeline("run", shown, labels, shown.index(s.run), "run"),
        [sentences(_score(run, fit, data), spread) for run, fit in fits.items()],
        result={
            **Outcome(s, data, fits[s.run]).result,
            "repeats": runs,
            "endings": endings(runs["cost"]),
            "svm_costs": np.array([machine.costs[-1] for machine in machines]),
        },
        history={"run": np.arange(s.repeats), **runs},
        fit=fits[s.run],
    )


def endings(costs: Array) -> int:
    """How many clearly different costs there are."""
    ordered = np.sort(costs[np.isfinite(costs)])
    return 1 + int((np.diff(ordered) > np.maximum(APART * ordered[1:], 1e-3)).sum())


def _machines(train: Dataset, seed: int) -> list[Fit[Any]]:
    """One Gaussian SVM, solved from several random weights."""
    order = np.random.default_rng([seed, 5]).permutation(train.m)
    firsts = np.unique(train.y, return_index=True)[1]  # so that a rare class is not lost
    rows = train.take(np.union1d(order[: SVM_ROWS - 2], firsts)) if train.m > SVM_ROWS else train
    model = SVM("gaussian", sigma=float(np.sqrt(train.n / 8)), scale=True)
    return training.over(model, "start_seed", range(seed, seed + SVM_STARTS), rows)


def _networks(plane: Plane, fits: list[Fit[Any]]) -> Panel:
    scores = np.array([fit.scores(plane.grid) for fit in fits], dtype=np.float32)
    others = [
        plane.boundary(z, color="muted", width=1.5, opacity=0.6, pinnable=False) for z in scores
    ]
    others[0] = replace(others[0], label=say("other runs"))
    field, cut = decision_marks(plane, scores[:, None])
    return plane.panel("", [field, *others, cut])


def _along(data: Dataset, fits: list[Fit[Any]], rest: int) -> Panel:
    def scores(X: Array) -> Array:
        return np.array([fit.scores(X) for fit in fits])

    return along.Along(data, scores, say("output's z"), rest).panel("")


def _svm(plane: Plane, machines: list[Fit[Any]], along_w: bool) -> Panel:
    costs = ", ".join(num(machine.costs[-1]) for machine in machines)
    note = say("Final costs: {costs}.", costs=costs)
    if machines[0].train.m < plane.data.train.m:
        note = sentences(note, say("Fitted to {m:,} of the rows.", m=machines[0].train.m))
    title = say("A Gaussian SVM from {n} random starts", n=len(machines))
    if along_w:
        return replace(along.Along(plane.data, machines[0].scores, "f(x)").panel(title), note=note)
    cuts = [plane.boundary(machine.scores(plane.grid), pinnable=False) for machine in machines]
    marks = [*cuts, *plane.points(legend=False, rows=None, size=6)]
    return Panel(title, marks, plane.x, plane.y, equal=plane.equal, note=note)


def _score(run: int, fit: Fit[Any], data: Dataset) -> str:
    cost = num(fit.costs[-1], 3)
    if data.held.any():
        right = percent(1 - fit.error(data.heldout))
        return say(
            "Run {run}: J = {cost}, {right} of held-out rows right.",
            run=run,
            cost=cost,
            right=right,
        )
    right = percent(1 - fit.error(fit.train))
    return say("Run {run}: J = {cost}, {right} right.", run=run, cost=cost, right=right)


def _spread(runs: dict[str, Array]) -> str:
    """Only a run that has converged is known to be at an optimum."""
    if len(runs["cost"]) == 1:
        return say("Raise Repeats to compare it with other starts.")
    if (found := endings(runs["cost"][runs["converged"]])) > 1:
        return say("The runs reach at least {n} different optima.", n=found)
    if endings(runs["cost"]) > 1:
        return say("The runs end at different costs, but more steps may close the gaps.")
    return say("Here every run ends at about the same cost.")
