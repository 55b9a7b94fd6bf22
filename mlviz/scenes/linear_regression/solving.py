"""The regression that the settings ask for, and what is reported of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.homework.assignment import Assignment, assignment_of
from mlviz.learn.run import Array, Run
from mlviz.models import training
from mlviz.models.contract import Fit, Learned
from mlviz.models.ridge import Descent, Ridge
from mlviz.models.suiting import arriving, stable
from mlviz.player.scene import Changes, Fix, Notice
from mlviz.scenes.drawing import descent_report as report
from mlviz.scenes.drawing.descent_advice import descent_notice, exact_notice
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.settings.common import OWN_FILE
from mlviz.words import say

MOST_UNASKED = 2000  # steps


def columns_of(s: Settings, n: int) -> list[int]:
    """The features that the model sees, the first one twice if it is duplicated."""
    return [0] * s.duplicate + list(range(n))


def widened(s: Settings, data: Dataset) -> Dataset:
    kept = columns_of(s, data.n)
    names = tuple(data.features[j] for j in kept)
    return replace(data, X=data.X[:, kept], features=names, extent=data.extent[[*kept, -1]])


@dataclass(frozen=True)
class Duplicating:
    """What was learned with a copied column, for rows that do not have the copy."""

    learned: Learned
    columns: list[int]

    def scores(self, X: Array, records: Array) -> Array:
        return self.learned.scores(X[:, self.columns], records)

    def working(self, x: Array) -> Sequence[str]:
        return self.learned.working(x[self.columns])


def on_the_data(s: Settings, fit: Fit[Any], data: Dataset) -> Fit[Any]:
    """The fit, for rows as the user has them."""
    if not s.duplicate:
        return fit
    return replace(fit, train=data.train, learned=Duplicating(fit.learned, columns_of(s, data.n)))


def ridge_of(s: Settings) -> Ridge:
    return Ridge(s.degree, s.lam, s.scale, (), s.optimizer, s.alpha, s.steps, s.start)


def assignment(s: Settings, data: Dataset) -> Assignment:
    solved = s.solver == "normal" and s.view in ("fit", "normal")
    model = replace(ridge_of(s), optimizer="") if solved else ridge_of(s)
    return assignment_of(model, widened(s, data))


def jump(s: Settings, train: Dataset) -> Fit[Descent]:
    """The normal equation, as a run of one step from the start."""
    model = replace(ridge_of(s), optimizer="")
    training.afford(2 * training.work_of(model, train))
    land = model.landscape(train)
    thetas = np.array([land.start, land.optimum])
    costs = np.array([land.cost(land.start)[0], land.least])
    run = Run(thetas, costs, np.array([land.cost(t)[1] for t in thetas]), np.arange(2), "converged")
    learned = Descent(land, run, 0.0)
    learned.own[-1] = land.exact.learned.own[0]
    return Fit(model, train, learned, np.arange(2), costs, run.stop, findings=land.exact.findings)


def result_of(fit: Fit[Descent]) -> dict[str, Any]:
    return report.result_of(fit) | {"condition": fit.learned.land.condition}


def notice_of(fit: Fit[Descent], may_solve: bool = False) -> Notice | None:
    cures = [Fix(say("Use the normal equation"), {"solver": "normal"})] * may_solve
    doubt = None if "overshoot" in fit.findings else exact_notice(fit.learned.land.exact)
    return doubt or descent_notice(fit, cures=cures)


def suited(s: Settings, data: Dataset, more_steps: bool) -> Changes:
    """A built-in example may be slow on purpose, and is left alone unless it diverges."""
    model, train = ridge_of(s), widened(s, data).train
    if s.optimizer != "gd" or (s.view == "fit" and s.solver == "normal"):
        return {}
    if s.dataset != OWN_FILE and stable(model, train):
        return {}
    changes = arriving(model, train, more_steps)
    if changes.get("steps", 0) > MOST_UNASKED:  # the valley is thin however it is scaled
        return {"scale": True, "optimizer": "newton"}
    return changes
