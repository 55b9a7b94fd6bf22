"""Mini-batches: which examples each step of stochastic descent looks at."""

from collections.abc import Iterator

import numpy as np

from mlviz.learn.run import Array


def batches(m: int, size: int, rng: np.random.Generator) -> Iterator[Array]:
    """Yield the examples of each step, for ever. Every epoch deals them out in a new order."""
    while True:
        order = rng.permutation(m)
        for first in range(0, m, size):
            yield order[first : first + size]
