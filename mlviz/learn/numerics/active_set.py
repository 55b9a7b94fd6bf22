"""The lasso, solved exactly. Coordinate descent crawls where columns are nearly parallel.

Once it is known which weights are not zero, and their signs s, the penalty is linear and the answer
is a least-squares one. So guess them, and mend the guess one weight at a time.
"""

import numpy as np

from mlviz.learn.run import Array, Tick

TIE_BREAK = 1e-13  # a trace of ridge on columns of length 1, so that any set of them can be solved
CHANGES = 30  # for each weight. Only rounding could use them up, by going round in a circle


def lasso_weights(A: Array, target: Array, lams: Array, turns: Array | None, tick: Tick) -> Array:
    """Minimise ½‖Aw − target‖² + λΣ|wⱼ| for each λ, starting from the w of a larger λ."""
    lengths = np.linalg.norm(A, axis=0)
    lengths[lengths == 0] = 1
    columns = A / lengths
    w = np.zeros(A.shape[1])
    weights = np.zeros((len(lams), A.shape[1]))
    for done, k in enumerate(np.argsort(-lams)):
        w = settle(columns, target, lams[k] / lengths, w, tick, done / len(lams))
        weights[k] = w / lengths
    return weights


def settle(A: Array, target: Array, lams: Array, w: Array, tick: Tick, done: float) -> Array:
    """Minimise ½‖Aw − target‖² + Σλⱼ|wⱼ| from `w`, for columns of length 1."""
    signs = np.sign(w)
    for _ in range(CHANGES * len(w)):
        tick(done)
        goal = _with_signs(A, target, lams * signs, signs != 0)
        crossing = np.flatnonzero(goal * signs < 0)
        if crossing.size:  # go until the first weight reaches 0, and drop it
            shares = w[crossing] / (w - goal)[crossing]
            if shares.min() <= 0:
                break  # the weight just added turns back: its gain was only rounding
            w = w + shares.min() * (goal - w)
            w[crossing[shares.argmin()]] = 0
            signs = np.sign(w)
            continue
        w = goal
        correlations = (target - A @ w) @ A
        gains = np.where(signs == 0, np.abs(correlations) - lams * (1 + 1e-9), 0)
        j = gains.argmax()
        if gains[j] <= 1e-15 * np.abs(w).sum():
            break
        signs[j] = np.sign(correlations[j])
    return w


def _with_signs(A: Array, target: Array, slopes: Array, active: Array) -> Array:
    """Minimise ½‖Aw − target‖² + slopesᵀw over the active weights, with the others at 0."""
    count = int(active.sum())
    w = np.zeros(len(active))
    rows = np.zeros((len(A) + count, count + 1))
    rows[: len(A), :-1] = A[:, active]
    rows[: len(A), -1] = target
    np.fill_diagonal(rows[len(A) :], TIE_BREAK)
    if count:
        upper = np.asarray(np.linalg.qr(rows, mode="r"))[:count]
        inverse = np.linalg.inv(upper[:, :-1])
        w[active] = inverse @ (upper[:, -1] - slopes[active] @ inverse)
    return w
