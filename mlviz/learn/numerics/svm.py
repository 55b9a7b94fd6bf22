"""Training an SVM on any number of rows, within a limit on work.

The solution is f(x) = Σᵢ βᵢK(x, xᵢ) + b, where βᵢ = αᵢyᵢ is zero except on the support vectors.
One solver serves every kernel: SMO's pair steps, each few followed by an exact step.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from mlviz.learn.kernels import Kernel, linear
from mlviz.learn.numerics.damped import damped_step
from mlviz.learn.numerics.interior import warm_start
from mlviz.learn.numerics.kernels import Gram, factor, weighted_sum
from mlviz.learn.numerics.smo import Dual, exact_step, pair_steps
from mlviz.learn.run import Array, Stop, Tick, quietly

TOLERANCE = 1e-6  # no pair may be further than this from the optimum's condition
LOOSEST = 1e-3  # if rounding or the limit on work intervenes, this still counts as converged
NOISIEST = 0.05  # with more rounding than this in f(x), not even a closed gap is believed
OPENING = 30  # a cold start takes this many pair steps before any short cut
WHOLE = 400  # up to this many rows, all of K is held; beyond, a working set's part of it
MOST_ROUNDS = 300  # of damped steps, before exact ones take over
MOST_FREE = 1000  # free weights in an exact step
MOST_RANK = 160  # of a K that is worth a warm start
MOST_KNOWN_RANK = 400  # the same, if it is known beforehand
MOST_HELD = 3000  # rows in a working set
MOST_WORK = 7e9  # of one solve, in units of about a nanosecond's arithmetic


class Move(NamedTuple):
    """What one step did. Only a pair step has `rows`."""

    kind: Literal["start", "pair", "exact", "warm", "block"]
    rows: tuple[int, ...] = ()


@dataclass(frozen=True)
class Solution:
    """The state after a step. `cost` is the objective, and `bound` the dual's: never above it."""

    support: Array  # the rows with β ≠ 0
    beta: Array  # their weights
    bias: float
    loss: float  # CΣ max(0, 1 − yf)
    norm: float  # ½‖w‖²
    bound: float
    errors: int  # training rows on the wrong side
    move: Move
    flat: bool = False  # it is the optimum, and w = 0: every row has the score b

    @property
    def cost(self) -> float:
        """The loss plus the penalty on the weights."""
        return self.loss + self.norm

    @property
    def gap(self) -> float:
        """The cost is at most this far above the least possible."""
        return max(self.cost - self.bound, 0.0)

    @property
    def width(self) -> float:
        """The margin's width, 2/‖w‖."""
        return float(2 / np.sqrt(2 * self.norm)) if self.norm > 0 else np.inf

    def weights(self, m: int) -> Array:
        """Return β for all m examples."""
        beta = np.zeros(m)
        beta[self.support] = self.beta
        return beta


@dataclass(frozen=True)
class Solved:
    solutions: list[Solution]  # after every step if recorded, and else only the last
    steps: int
    stop: Stop
    rounded: bool  # C·K is so large that rounding hides the optimum

    @property
    def last(self) -> Solution:
        """The solution at the last step."""
        return self.solutions[-1]


class Effort:
    """Counts work instead of seconds, so that a solve stops at the same step on any machine."""

    def __init__(self, most: float, tick: Tick) -> None:
        self.most = most
        self.spent = 0.0
        self._tick = tick

    def spend(self, work: float) -> None:
        """Count some work, and report the progress."""
        self.spent += work
        self.tick()

    def tick(self, _: float = 0.0) -> None:
        """Report the share of the budget that is spent."""
        self._tick(min(self.spent / self.most, 1.0))

    @property
    def left(self) -> bool:
        """Whether any of the budget is left."""
        return self.spent < self.most


def gram(kernel: Kernel, X: Array, rank: int = 0) -> Array | Gram:
    """Return K, whole if it is small. `rank` counts the kernel's features, if they are finite."""
    return kernel(X, X) if len(X) <= WHOLE else Gram(kernel, X, rank)


def solve(
    K: Array | Gram,
    y: Array,
    C: float,
    *,
    start: Array | None = None,
    steps: int = 10**9,
    record: bool = False,
    work: float = MOST_WORK,
    tick: Tick = quietly,
) -> Solved:
    """Train on the `gram` of some rows, and y, (m,) of ±1 with both present.

    `start` is any feasible β.
    """
    dual = Dual(np.zeros(len(y)), y.astype(float), np.minimum(0, C * y), np.maximum(0, C * y))
    effort = Effort(work, tick)
    if start is not None:
        _jump(K, dual, np.arange(len(y)), start.clip(dual.low, dual.high), effort)
    move = Move("start")
    taken = 0
    solutions = [_solution(dual, y, C, move)] if record else []
    for move in islice(_moves(K, dual, y, C, start is None, effort), steps):
        taken += 1
        if record:
            solutions.append(_solution(dual, y, C, move))
    if not record:
        solutions.append(_solution(dual, y, C, move))
    last = solutions[-1]
    noise = _rounding(K, dual)
    rounded = noise > NOISIEST or (noise > LOOSEST and last.gap > LOOSEST * last.cost)
    close = dual.violation() <= max(noise, TOLERANCE if taken == steps else LOOSEST)
    stop: Stop = "converged" if close and not rounded else "max-steps"
    if stop == "converged" and last.norm < 1e-9 * last.bound and _cancels(K, dual, y):
        bias = round(last.bias, 5) + 0.0  # adding 0 turns −0 into 0
        wrong = int(np.count_nonzero((bias >= 0) != (y > 0)))
        solutions[-1] = replace(last, norm=0.0, bias=bias, errors=wrong, flat=True)
    return Solved(solutions, taken, stop, rounded)


def _moves(
    K: Array | Gram, dual: Dual, y: Array, C: float, cold: bool, effort: Effort
) -> Iterator[Move]:
    """Take steps until the optimum is reached or the effort is spent, and yield each."""
    if cold:
        for pair in islice(pair_steps(K, dual, TOLERANCE), OPENING):
            yield Move("pair", pair)
    if not isinstance(K, Gram):
        if len(K) > WHOLE:
            yield from _descend_damped(K, dual, C, effort)
            if dual.violation() <= TOLERANCE:
                return
        yield from _descend(K, dual, 0, effort)
        return
    m = len(y)
    G = _narrow_factor(K, C, effort) if dual.violation() > TOLERANCE else None
    if G is not None:
        _jump(K, dual, np.arange(m), warm_start(G, y, C, effort.tick), effort)
        effort.spend(m * (G.shape[1] + 40) ** 2)
        yield Move("warm")
    while effort.left:
        worst = dual.violation()
        if not worst > max(TOLERANCE, _rounding(K, dual)):
            return
        _block(K, dual, min(worst / 30, 0.1), effort)
        yield Move("block")


def _narrow_factor(K: Gram, C: float, effort: Effort) -> Array | None:
    """Return G with K ≈ GGᵀ, if there is one of few enough columns."""
    m, n = K.X.shape
    known_rank = K.rank if K.rank <= MOST_KNOWN_RANK else 0
    most = min(m // 4, max(MOST_RANK, known_rank))
    if K.kernel is linear and (n <= most or n > MOST_KNOWN_RANK):
        return K.X if n <= most else None
    error = max(1e-4 / C, 1e-13 * K.diagonal().max())
    G, _, left = factor(K, error, most, effort.tick)
    return G if left <= 100 * error else None


def _block(K: Gram, dual: Dual, enough: float, effort: Effort) -> None:
    """Solve for a working set, with every other weight held still."""
    rows = _working_set(dual)
    part = dual.part(rows)
    block = K.kernel(K.X[rows], K.X[rows])
    effort.spend(block.size * K.price + 500 * len(K.X))
    for _ in _descend(block, part, enough, effort):
        pass
    _jump(K, dual, rows, part.beta, effort)


def _descend(K: Array, dual: Dual, enough: float, effort: Effort) -> Iterator[Move]:
    """Alternate pair steps, which find the free weights, with exact steps that solve for them."""
    while effort.left:
        free = len(dual.free)
        if 2 <= free <= MOST_FREE:
            effort.spend(exact_step(K, dual))
            yield Move("exact")
        tolerance = max(enough, TOLERANCE, _rounding(K, dual))
        if not dual.violation() > tolerance:
            return
        effort.spend(1e5)
        for pair in islice(pair_steps(K, dual, tolerance / 2), 12 + free**2 // 200):
            effort.spent += 15_000 + 8 * len(K)  # reporting each step would take as long
            yield Move("pair", pair)


def _descend_damped(K: Array, dual: Dual, C: float, effort: Effort) -> Iterator[Move]:
    """Alternate pair steps with damped steps, whose damping fades as the optimum comes near."""
    caution = 0.5  # it grows when a step fails, as in the Levenberg–Marquardt method
    for _ in range(MOST_ROUNDS):
        if not (effort.left and dual.violation() > TOLERANCE):
            return
        free = len(dual.free)
        steps = pair_steps(K, dual, TOLERANCE / 2, steepest=True)
        pairs = list(islice(steps, 20 + free // 6 + free**2 // 2000))
        effort.spend(len(pairs) * (15_000 + 8 * len(K)))
        if 2 <= len(dual.free) <= MOST_FREE:
            damping = caution * min(dual.violation(), 1) / C
            work, has_moved = damped_step(K, dual, max(damping, 1e-12))
            effort.spend(work)
            caution = 0.8 * caution if has_moved else min(2 * caution, 1)
        yield Move("block")


def _working_set(dual: Dual) -> Array:
    """Choose the free weights, and those that are furthest from the optimum's condition."""
    free = dual.free
    up, down = dual.pulls()
    if len(free) > MOST_HELD * 0.8:
        free = free[:0]
    up[free] = down[free] = -np.inf
    each = min(WHOLE // 3 + len(free) // 2, (MOST_HELD - len(free)) // 2, len(up) - 1)
    eager = [np.argpartition(-pull, each)[:each] for pull in (up, down)]
    return np.unique(np.concatenate([free, *eager]))


def _jump(K: Array | Gram, dual: Dual, rows: Array, beta: Array, effort: Effort) -> None:
    """Give these rows new weights, and bring every residual up to date."""
    change = beta - dual.beta[rows]
    moved = rows[change != 0]
    change = change[change != 0]
    dual.beta[rows] = beta
    if isinstance(K, Gram):
        dual.residual -= weighted_sum(K.kernel, K.X, K.X[moved], change, effort.tick)
        effort.spend(K.work_of_sum(len(moved)))
    elif len(K) > WHOLE:  # copying so many rows would take longer than using them all
        dual.residual -= np.bincount(moved, change, len(K)) @ K
    else:
        dual.residual -= change @ K[moved]


def _rounding(K: Array | Gram, dual: Dual) -> float:
    """Estimate the rounding in a residual, which is a sum of large terms that nearly cancel."""
    lengths = np.sqrt(K.diagonal())
    return float(2e-16 * lengths.max() * (abs(dual.beta) @ lengths))


def _cancels(K: Array | Gram, dual: Dual, y: Array) -> bool:
    """Say whether w = 0: the classes' pulls cancel, and f is the same everywhere but for noise."""
    lengths = np.sqrt(K.diagonal())
    pulls = lengths.max() * (abs(dual.beta) @ lengths)
    return bool(np.ptp(y - dual.residual) <= min(1e-5, 1e-6 * pulls))


def _solution(dual: Dual, y: Array, C: float, move: Move) -> Solution:
    """Record the state, with the best b: as many residuals are below it as there are positives."""
    r = dual.residual
    positives = np.count_nonzero(y > 0)
    ranked = np.partition(r, (positives - 1, positives))
    bias = float(ranked[positives - 1] + ranked[positives]) / 2
    slack = y * (r - bias)
    support = dual.beta.nonzero()[0]
    norm = max(float(dual.beta @ (y - r)) / 2, 0.0)
    loss = C * float(slack @ (slack > TOLERANCE))
    errors = int(np.count_nonzero((y - r + bias >= 0) != (y > 0)))
    bound = float(dual.beta @ y) - norm
    return Solution(support, dual.beta[support], bias, loss, norm, bound, errors, move)
