"""Mini-batches: which examples each step of stochastic descent looks at."""

from collections.abc import Iterator

import numpy as np

from mlviz.learn.run import Array


def batches(m: int, size: int, rng: np.random.Generator) -> Iterator[Array]:
    """Row numbers for each step, for ever: shuffle, deal out `size` at a time, shuffle again."""
    while True:
        order = rng.permutation(m)
        for first in range(0, m, size):
            yield order[first : first + size]
