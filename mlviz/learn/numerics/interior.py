"""A warm start for SMO on many rows: Newton's method from inside the bounds.

SMO needs a step or more for every support vector. When K ≈ GGᵀ for a narrow G, (m, r), about thirty
Newton steps of size r find nearly all of them at once, whatever C is.

With z = y·(√C g, 1), θ = (w/√C, b) and a = α/C, the optimum has (θ without b) = Σaz and
zᵀθ = 1 + spare − slack, where a·spare = (1 − a)·slack = 0. Each step aims those two products at a
smaller μ > 0, by Mehrotra's predictor and corrector.
"""

import numpy as np

from mlviz.learn.run import Array, Tick, quietly

MOST_STEPS = 80
SCOUT = 8  # one row in this many is solved first, to see which rows are near the margin


def warm_start(G: Array, y: Array, C: float, tick: Tick = quietly) -> Array:
    """Return a feasible β = αy near the optimum for the kernel GGᵀ."""
    near = np.arange(len(y))
    rarer = min(np.count_nonzero(y > 0), np.count_nonzero(y < 0))
    if rarer > 40 * SCOUT and G.shape[1] <= max(160, len(y) / SCOUT / 5):  # else the few overfit
        few = np.argsort(y, kind="stable")[::SCOUT]
        w, b, _ = _newton(G[few], y[few], C * SCOUT, 1e-3, tick)
        margins = y * (G @ w + b)
        sides = (np.flatnonzero(y == label) for label in (-1, 1))
        count = int(np.count_nonzero(margins < 1) * 1.25) + len(y) // 20
        near = np.concatenate([side[np.argsort(margins[side])[:count]] for side in sides])
    beta = np.zeros(len(y))
    _, _, a = _newton(G[near], y[near], C, 1e-10, tick)
    beta[near] = C * y[near] * _balanced(a, y[near])
    return beta


def _newton(G: Array, y: Array, C: float, gap: float, tick: Tick) -> tuple[Array, float, Array]:
    """Step until the duality gap is this share of the cost, and return w, b and a.

    Each a that is near 0 or 1 is made exactly so.
    """
    Z = np.vstack([np.sqrt(C) * G.T, np.ones(len(y))]) * y
    theta = np.zeros(len(Z))
    state = np.ones((4, len(y))) * [[0.5], [0.5], [1], [1]]  # a, 1 − a, spare, slack
    for step in range(MOST_STEPS):
        if np.vdot(state[:2], state[2:]) < gap * state[0].sum():
            break
        move, change = _newton_step(Z, theta, state)
        if not np.isfinite(change).all():
            break
        length = 0.995 * _reach(state, change)
        theta = theta + length * move
        state = state + length * change
        tick(step / MOST_STEPS)
    a, rest, spare, slack = state
    rounded = np.where(a / a.max() < spare, 0, np.where(rest < slack, 1, a))
    return np.sqrt(C) * theta[:-1], theta[-1], rounded


def _newton_step(Z: Array, theta: Array, state: Array) -> tuple[Array, Array]:
    """Return the changes of θ and of the state in one step of predictor and corrector."""
    weights = state[:2]
    multipliers = state[2:]
    penalised = np.arange(len(theta)) < len(theta) - 1
    ratios = multipliers / weights
    ease = 1 / (ratios[0] + ratios[1])
    scaled = Z * np.sqrt(ease)
    system = scaled @ scaled.T + np.diag(penalised)
    system.flat[:: len(system) + 1] *= 1 + 1e-14
    shortfall = 1 - theta @ Z

    def towards(products: Array) -> tuple[Array, Array]:
        aims = products / weights
        push = ease * (shortfall + aims[0] - aims[1])
        move = np.linalg.solve(system, Z @ (weights[0] + push) - penalised * theta)
        change = np.empty_like(state)
        change[0] = push - ease * (move @ Z)
        change[1] = -change[0]
        change[2:] = aims - multipliers - ratios * change[:2]
        return move, change

    _, guess = towards(np.zeros((2, 1)))
    ahead = state + _reach(state, guess) * guess
    gap = np.vdot(weights, multipliers)
    predicted_gap = np.vdot(ahead[:2], ahead[2:])
    mu = (predicted_gap / gap) ** 3 * gap / weights.size
    return towards(mu - guess[:2] * guess[2:])


def _reach(state: Array, change: Array) -> float:
    """Return how much of the change, up to all of it, keeps every entry positive."""
    return float(1 / max(1, -(change / state).min()))


def _balanced(a: Array, y: Array) -> Array:
    """Restore Σay = 0 by taking from the heavier class, its smallest weights first."""
    excess = a @ y
    heavy = np.flatnonzero(y * excess > 0)
    order = heavy[np.argsort(a[heavy])]
    a[order] = np.clip(np.cumsum(a[order]) - abs(excess), 0, None).clip(None, a[order])
    return a
