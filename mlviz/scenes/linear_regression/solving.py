"""The regression that the settings ask for, on the data with any copied column."""

from dataclasses import replace
from typing import Any

from mlviz.data.dataset import Dataset
from mlviz.homework.assignment import Assignment, assignment_of
from mlviz.models.contract import Fit
from mlviz.models.mapped import only_columns, with_columns
from mlviz.models.ridge import Descent, Ridge
from mlviz.models.suiting import arriving, stable
from mlviz.player.scene import Changes
from mlviz.scenes.linear_regression.settings import Settings
from mlviz.settings.common import OWN_FILE

MOST_UNASKED = 2000  # steps


def ridge_of(s: Settings) -> Ridge:
    """Make the model that the settings describe."""
    return Ridge(
        degree=s.degree,
        lam=s.lam,
        scale=s.scale,
        optimizer=s.optimizer,
        alpha=s.alpha,
        steps=s.steps,
        start=s.start,
    )


def _columns(s: Settings, data: Dataset) -> list[int]:
    columns = list(range(data.n))
    return [0, *columns] if s.duplicate else columns


def widened(s: Settings, data: Dataset) -> Dataset:
    """Return the data as the model sees it, with the first feature twice if it is duplicated."""
    return only_columns(data, _columns(s, data)) if s.duplicate else data


def on_the_data(s: Settings, fit: Fit[Any], data: Dataset) -> Fit[Any]:
    """Turn a fit to the widened data into one for examples as the user has them."""
    return with_columns(fit, _columns(s, data), data.train)


def result_of(fit: Fit[Descent]) -> dict[str, Any]:
    """Return what `result` says of a fit, with its condition number."""
    return {**fit.learned.summary, "condition": fit.learned.landscape.condition}


def assignment(s: Settings, data: Dataset) -> Assignment:
    """Make the homework that the settings describe."""
    model = ridge_of(s)
    if s.solver == "normal" and s.view in ("fit", "normal"):
        model = replace(model, optimizer="")
    return assignment_of(model, widened(s, data))


def suited(s: Settings, data: Dataset, more_steps: bool) -> Changes:
    """Make descent converge. A built-in example may be slow on purpose, but must not diverge."""
    if s.optimizer != "gd" or (s.view == "fit" and s.solver == "normal"):
        return {}
    model = ridge_of(s)
    train = widened(s, data).train
    if s.dataset != OWN_FILE and stable(model, train):
        return {}
    changes = arriving(model, train, more_steps)
    if changes.get("steps", 0) > MOST_UNASKED:  # ill-conditioned, however it is scaled
        return {"scale": True, "optimizer": "newton"}
    return changes
