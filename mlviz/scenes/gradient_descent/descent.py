"""One descent on a dataset, over all its rows or a few at a time."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import refuse_over
from mlviz.learn import linear
from mlviz.learn.batches import batches
from mlviz.learn.features import fit_scaler, with_bias
from mlviz.learn.optimizers import Problem, minimise
from mlviz.learn.run import Array, Run
from mlviz.progress import tick
from mlviz.scenes.fitting.landscape import Landscape
from mlviz.scenes.fitting.records import refuse_long_record
from mlviz.scenes.fitting.starts import start_of
from mlviz.scenes.gradient_descent.settings import Settings

MOST_WORK = 1e10  # steps × parameters × rows looked at


def landscape_of(s: Settings, data: Dataset) -> Landscape:
    train = data.train
    scaler = fit_scaler(train.X, s.scale)
    start = scaler.to_scaled_units(start_of(s.start, data.n + 1))
    X = with_bias(scaler(train.X))
    bowl, optimum = linear.fold(X, train.y), linear.least_squares(X, train.y)
    return Landscape(X, train.y, scaler, bowl, optimum, bowl(optimum)[0], start)


def descend(s: Settings, land: Landscape, alpha: float) -> Run:
    """The run's costs are always over every training row; its gradients are those stepped on."""
    m, width = land.X.shape
    size = {"all": m, "mini": min(s.batch_size, m), "single": 1}[s.batch]
    if size == m:
        return land.descend("gd", alpha, s.steps)
    refuse_long_record(s.steps, width)
    refuse_over(s.steps * width * size, MOST_WORK, "steps × parameters × rows", "Take fewer steps.")
    deal = batches(m, size, np.random.default_rng([s.seed, 2]))

    def on_a_batch(theta: Array) -> tuple[float, Array]:
        rows = next(deal)
        return land.bowl(theta)[0], linear.cost_and_gradient(theta, land.X[rows], land.y[rows])[1]

    return minimise(Problem(on_a_batch, alpha), land.start, "gd", s.steps, 0, tick)
