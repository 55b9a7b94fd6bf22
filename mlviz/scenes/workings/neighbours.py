"""The worked prediction of nearest neighbours."""

from typing import Any

import numpy as np

from mlviz.learn.nearest_neighbours import votes
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.nearest_neighbours import Voters
from mlviz.scenes.drawing.votes import tally, verdict
from mlviz.scenes.workings.dispatch import working
from mlviz.words import say
from mlviz.words.numbers import vector


@working.register
def _vote(learned: Voters, fit: Fit[Any], x: Array, record: int) -> list[str]:
    nearest, distances = learned.memory.neighbours(x, learned.ks[record])
    classes = fit.train.classes
    counts = votes(fit.train.y[nearest], len(classes))
    lines = [
        say("The distances to its neighbours are {distances}.", distances=vector(distances, 3)),
        say("Their votes are {votes}.", votes=tally(counts, classes)),
        verdict(counts, classes),
    ]
    if np.any(learned.memory.scaler.deviation != 1):
        lines.insert(0, say("Standardised, it is {x}.", x=vector(learned.memory.scaler(x), 3)))
    return lines
