"""A damped Newton step for the SVM's dual, in which many weights may meet their bounds at once.

The exact step solves a new system for each weight that meets its bound. With hundreds of free
weights, and a K that is nearly singular, that is slow. Adding to K's diagonal keeps the move short,
so few weights overshoot, and those can all be held at their bounds together.
"""

import numpy as np

from mlviz.learn.numerics.smo import Dual
from mlviz.learn.run import Array

MOST_SYSTEMS = 12  # solved in one step


def damped_step(K: Array, dual: Dual, damping: float) -> tuple[float, bool]:
    """Move the free weights by d, where (K + damping·I)d + b = r and Σd = 0, if that gains.

    Returns the work done, in about nanoseconds, and whether the weights moved.
    """
    free = dual.free
    part = dual.part(free)
    rows = K[free]
    curvature = rows[:, free]
    system = np.ones((len(free) + 1, len(free) + 1))  # the last unknown is b
    system[:-1, :-1] = curvature + damping * np.eye(len(free))
    system[-1, -1] = 0
    beta = part.beta.copy()
    moving = np.arange(len(free))
    work = float(rows.size)
    for _ in range(MOST_SYSTEMS):
        if len(moving) < 2:
            break
        work += 4e4 + 10 * len(moving) ** 2 + len(moving) ** 3 / 30
        beta[moving] = part.beta[moving]
        held_move = beta - part.beta
        residual = part.residual - curvature @ held_move
        unknowns = np.append(moving, len(free))
        smaller = system.take(unknowns, 0).take(unknowns, 1)
        beta[moving] += np.linalg.solve(smaller, np.append(residual[moving], -held_move.sum()))[:-1]
        overshot = (beta < part.low) | (beta > part.high)
        if not overshot.any():
            d = beta - part.beta
            if d @ part.residual > d @ curvature @ d / 2:
                dual.residual -= d @ rows
                dual.beta[free] = beta
                return work, True
            break
        beta = beta.clip(part.low, part.high)
        moving = moving[~overshot[moving]]
    return work, False
