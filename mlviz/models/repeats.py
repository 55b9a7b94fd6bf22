"""One model fitted many times to the same examples, each time with other random choices."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlviz import refusals
from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit, Model
from mlviz.progress import in_turn

MOST_REMEMBERED = 25  # of a draft's fits, which the whole scene then need not make again


def repeat(
    model_of: Callable[[int], Model],
    count: int,
    data: Dataset,
    spent: Callable[[Fit[Any]], float] | None = None,
) -> dict[str, Array]:
    """Fit `count` runs, and return each one's steps, cost, convergence and error on each set.

    For models that mostly stop long before their limit, `spent` is the work that a fit really
    took. The whole job is then judged by the runs so far, and so refused within the first few.
    """
    train = data.train
    sets = {"train_error": train, "validation_error": data.heldout, "test_error": data.test}
    remedy = refusals.FEWER_REPEATS
    most_for_one = training.work_of(model_of(0), train)
    training.afford(most_for_one if spent else count * most_for_one, remedy)
    work_so_far = 0.0

    def measure(run: int) -> dict[str, Any]:
        """Fit one run, and measure it."""
        nonlocal work_so_far
        model = model_of(run)
        fit = training.fit(model, train) if run < MOST_REMEMBERED else model.fit(train)
        if spent:
            work_so_far += spent(fit)
            training.afford(work_so_far / (run + 1) * count, remedy)
        measures = {
            "steps": fit.steps[-1],
            "cost": fit.costs[-1],
            "converged": fit.stop == "converged",
        }
        for name, examples in sets.items():
            if examples is not None and examples.m:
                measures[name] = fit.error(examples)
        return measures

    runs = in_turn(range(count), measure)
    return {name: np.array([run[name] for run in runs]) for name in runs[0]}
