"""The worked prediction of k-means."""

from typing import Any

import numpy as np

from mlviz.learn.k_means import squared_distances
from mlviz.learn.run import Array
from mlviz.models.contract import Fit
from mlviz.models.k_means import Centres
from mlviz.scenes.workings.dispatch import working
from mlviz.words import say
from mlviz.words.numbers import subscript, vector
from mlviz.words.sums import worked

MOST_WRITTEN = 4  # features in a sum


@working.register
def _nearest_centre(learned: Centres, fit: Fit[Any], x: Array, record: int) -> list[str]:
    scaled = learned.scaler(x)
    centres = learned.run.centres[record]
    distances = squared_distances(scaled[None], centres)[:, 0]
    nearest = int(distances.argmin())
    lines = []
    if not np.array_equal(scaled, x):
        lines.append(say("Standardised, it is {x}.", x=vector(scaled)))
    if len(x) <= MOST_WRITTEN:
        pattern = " + ".join(["({} − {})²"] * len(x))
        pairs = np.column_stack([scaled, centres[nearest]]).ravel().tolist()
        lines.append(f"‖x − μ{subscript(nearest + 1)}‖² = {worked(pattern, _squares, pairs)}")
    return [
        *lines,
        say("Its squared distances from the centres are {all}.", all=vector(distances, most=10)),
        say("It belongs to cluster {number}.", number=nearest + 1),
    ]


def _squares(*pairs: float) -> float:
    return sum((x - mu) ** 2 for x, mu in zip(pairs[::2], pairs[1::2], strict=True))
