"""One model fitted many times to the same rows, each time with its own luck."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit, Model
from mlviz.progress import in_turn
from mlviz.words import say


def repeat(
    model_of: Callable[[int], Model],
    count: int,
    data: Dataset,
    spent: Callable[[Fit[Any]], float] | None = None,
) -> dict[str, Array]:
    """One value a run of steps, cost, converged, train_error, and any other part's error.

    For models that mostly stop long before their limit, `spent` is the work that a fit really
    took. The whole job is then judged by the runs so far, and so refused within the first few.
    """
    train, remedy, works = data.train, say("Use fewer repeats, steps or rows."), [0.0]
    parts = {"train_error": train, "validation_error": data.heldout, "test_error": data.test}
    judged = {name: rows for name, rows in parts.items() if rows is not None and rows.m}
    training.afford(training.work_of(model_of(0), train) * (1 if spent else count), remedy)

    def measure(run: int) -> list[Any]:
        fit = model_of(run).fit(train)
        if spent:
            works.append(works[-1] + spent(fit))
            training.afford(works[-1] / (run + 1) * count, remedy)
        errors = [fit.error(rows) for rows in judged.values()]
        return [fit.steps[-1], fit.costs[-1], fit.stop == "converged", *errors]

    columns = map(np.array, zip(*in_turn(range(count), measure), strict=True))
    return dict(zip(["steps", "cost", "converged", *judged], columns, strict=True))
