"""Seven methods of minimising a cost function, behind one interface.

Each method is a generator: it yields the start, then the state after each step, and returns if its
line search finds nothing lower. `minimise` runs one, records it and decides when to stop.
"""

import math
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from mlviz.learn.line_search import Trial, strong_wolfe
from mlviz.learn.numerics.bfgs import multiplied_out
from mlviz.learn.run import Array, Objective, Run, Stop, Tick, quietly
from mlviz.learn.stopping import BLOW_UP, arrival_test, blown_up, only_rounding_left

TOLERANCE = 1e-6  # converged when ‖∇J‖ is below this
FLATTER = 0.9  # c₂ of the line search
FLATTER_CG = 0.2  # conjugate directions need each search to be nearly exact
FEW_PARAMETERS = 30  # up to this many, a Hessian's eigenvalues are quick to find


@dataclass(frozen=True)
class Problem:
    """What a method may use: the objective, and α or the Hessian if it needs them."""

    f: Objective
    alpha: float = 0.0
    hessian: Callable[[Array], Array] | None = None
    flatter: float | None = None  # c₂, in place of the method's own
    schedule: tuple[tuple[int, float], ...] = ()  # (t, α): the rate for the moves from step t on

    def rates(self) -> Iterator[float]:
        """Yield α for the move from step 0, for the move from step 1, and so on."""
        alpha = self.alpha
        changes = dict(self.schedule)
        for t in count():
            alpha = changes.get(t, alpha)
            yield alpha


class Step(NamedTuple):
    """A point reached. Line-search methods also say how they got there."""

    theta: Array
    cost: float
    gradient: Array
    direction: Array | None = None
    trials: tuple[Trial, ...] = ()
    inverse_hessian: Array | None = None  # BFGS's estimate at this point


def gradient_descent(problem: Problem, theta: Array) -> Iterator[Step]:
    """θ := θ − α∇J(θ), every θⱼ at once."""
    for alpha in problem.rates():
        cost, gradient = problem.f(theta)
        yield Step(theta, cost, gradient)
        theta = theta - alpha * gradient


def momentum(problem: Problem, theta: Array, beta: float = 0.9) -> Iterator[Step]:
    """v := βv − α∇J(θ), then θ := θ + v: a ball that keeps some of its speed."""
    velocity = np.zeros_like(theta)
    for alpha in problem.rates():
        cost, gradient = problem.f(theta)
        yield Step(theta, cost, gradient)
        velocity = beta * velocity - alpha * gradient
        theta = theta + velocity


def adam(problem: Problem, theta: Array, b1: float = 0.9, b2: float = 0.999) -> Iterator[Step]:
    """θ := θ − α·m̂/(√v̂ + ε), with m̂ and v̂ the running means of ∇J and of its square."""
    mean = np.zeros_like(theta)
    square = np.zeros_like(theta)
    for t, alpha in enumerate(problem.rates(), 1):
        cost, gradient = problem.f(theta)
        yield Step(theta, cost, gradient)
        mean = b1 * mean + (1 - b1) * gradient
        square = b2 * square + (1 - b2) * gradient**2
        m_hat = mean / (1 - b1**t)  # both means start at 0, and this corrects for that
        v_hat = square / (1 - b2**t)
        theta = theta - alpha * m_hat / (np.sqrt(v_hat) + 1e-8)


def newton(problem: Problem, theta: Array) -> Iterator[Step]:
    """Go along −H⁻¹∇J. Where H curves down or is flat, its eigenvalues are made positive."""
    assert problem.hessian, "Newton's method needs the Hessian"
    step: Step | None = Step(theta, *problem.f(theta))
    while step:
        yield step
        direction = -_solve_as_if_convex(problem.hessian(step.theta), step.gradient)
        step = _search(problem, step, direction, 1.0)


def _solve_as_if_convex(H: Array, gradient: Array) -> Array:
    """Return H⁻¹∇J, with each eigenvalue of H replaced by its size."""
    H = np.nan_to_num(H)
    units = np.sqrt(np.where(H.diagonal() == 0, 1, np.abs(H.diagonal())))  # keeps digits
    H = H / units / units[:, None]
    if len(H) > FEW_PARAMETERS and _curves_upwards(H):  # then no eigenvalue need be found
        return np.asarray(np.linalg.solve(H, gradient / units) / units)
    curvatures, axes = np.linalg.eigh(H)
    curvatures = np.maximum(np.abs(curvatures), 1e-13)
    slopes = axes.T @ (gradient / units)
    return np.asarray(axes @ (slopes / curvatures) / units)


def _curves_upwards(H: Array) -> bool:
    """Tell whether every eigenvalue of H is clearly above 0, by trying to factorise it."""
    try:
        np.linalg.cholesky(H - 1e-8 * np.eye(len(H)))
    except np.linalg.LinAlgError:
        return False
    return True


def conjugate_gradient(problem: Problem, theta: Array) -> Iterator[Step]:
    """Go along d := −∇J + βd, with Polak and Ribière's β = max(0, gᵀ(g − g_old)/‖g_old‖²)."""
    step = Step(theta, *problem.f(theta))
    yield step
    direction = -step.gradient
    length = _first_length(step)
    while new := _search(problem, step, direction, length, FLATTER_CG):
        yield new
        g = new.gradient
        g_old = step.gradient
        beta = max(0, g.dot(g - g_old) / g_old.dot(g_old))
        direction = -g + beta * direction
        if g.dot(direction) >= 0:  # uphill, so start afresh
            direction = -g
        length = min(_same_fall(step, new, direction), 1000 * new.trials[-1].length)
        step = new


def bfgs_update(B: Array, s: Array, y: Array) -> Array:
    """Change B as little as makes By = s, for a step s that changed the gradient by y."""
    rho = 1 / (y @ s)
    V = np.eye(len(s)) - rho * np.outer(y, s)
    return np.asarray(V.T @ B @ V + rho * np.outer(s, s))


def bfgs(
    problem: Problem, theta: Array, update: Callable[..., Array] = multiplied_out
) -> Iterator[Step]:
    """Go along −B∇J, where B learns H⁻¹ from each step. `update` is `bfgs_update`, or its equal."""
    B = np.eye(len(theta))
    step = Step(theta, *problem.f(theta), inverse_hessian=B)
    yield step
    direction = -step.gradient
    length = _first_length(step)
    while new := _search(problem, step, direction, length):
        s = new.theta - step.theta
        y = new.gradient - step.gradient
        if y.dot(s) > 0:
            B = update(B, s, y)
        yield new._replace(inverse_hessian=B)
        direction = -B.dot(new.gradient)
        length = min(1.0, 1.01 * _same_fall(step, new, direction))
        step = new


def lbfgs(problem: Problem, theta: Array, memory: int = 10) -> Iterator[Step]:
    """Do BFGS without the matrix: B∇J is rebuilt from the last few pairs (s, y) in two loops."""
    pairs: deque[tuple[Array, Array, float]] = deque(maxlen=memory)
    step = Step(theta, *problem.f(theta))
    yield step
    direction = -step.gradient
    length = _first_length(step)
    while new := _search(problem, step, direction, length):
        yield new
        s = new.theta - step.theta
        y = new.gradient - step.gradient
        if y.dot(s) > 0:
            pairs.append((s, y, 1 / y.dot(s)))
        direction = _two_loops(pairs, -new.gradient)
        length = 1.0
        step = new


def _two_loops(pairs: Sequence[tuple[Array, Array, float]], v: Array) -> Array:
    """Return Bv, for the B that the pairs (s, y, ρ = 1/yᵀs) would give, without forming B."""
    shares = []
    for s, y, rho in reversed(pairs):
        shares.append(rho * s.dot(v))
        v = v - shares[-1] * y
    if pairs:
        _, y, rho = pairs[-1]
        v = v / (rho * y.dot(y))
    for s, y, rho in pairs:
        v = v + (shares.pop() - rho * y.dot(v)) * s
    return v


def _first_length(step: Step) -> float:
    """Return a length that moves θ by at most 1, since nothing is known of the curvature yet."""
    return 1 / max(1.0, math.sqrt(step.gradient.dot(step.gradient)))


def _same_fall(old: Step, new: Step, direction: Array) -> float:
    """Return the length at which a parabola along `direction` falls as far as the last step."""
    fall = max(old.cost - new.cost, -old.gradient.dot(new.theta - old.theta) / 100)
    length = float(2 * fall / -new.gradient.dot(direction))
    return length if 0 < length < math.inf else new.trials[-1].length


def _search(
    problem: Problem, step: Step, direction: Array, length: float, flatter: float = FLATTER
) -> Step | None:
    """Take one line-search step, or return None if the direction leads no lower."""
    here = Trial(0.0, float(step.cost), float(step.gradient.dot(direction)), step.gradient)
    if not here.slope < 0:
        return None
    trials = strong_wolfe(
        problem.f, step.theta, direction, here, length, problem.flatter or flatter
    )
    if not trials:
        return None
    taken = trials[-1]
    theta = step.theta + taken.length * direction
    return Step(theta, taken.cost, taken.gradient, direction, tuple(trials))


Method = Callable[[Problem, Array], Iterator[Step]]
FIXED_RATE: dict[str, Method] = {"gd": gradient_descent, "momentum": momentum, "adam": adam}
LINE_SEARCH: dict[str, Method] = {
    "newton": newton,
    "cg": conjugate_gradient,
    "bfgs": bfgs,
    "lbfgs": lbfgs,
}
METHODS = FIXED_RATE | LINE_SEARCH


def walk(problem: Problem, start: Array, method: str) -> Iterator[Step]:
    """Yield a method's steps. If it gets stuck, it forgets what it had learned and tries again."""
    steps = METHODS[method](problem, start)
    step: Step | None = next(steps)
    while step:
        yield step
        following = next(steps, None)
        if following is None:
            steps = islice(METHODS[method](problem, step.theta), 1, None)
            following = next(steps, None)
        step = following


def minimise(
    problem: Problem,
    start: Array,
    method: str,
    steps: int,
    tolerance: float = TOLERANCE,
    tick: Tick = quietly,
    keep: Collection[int] | None = None,
) -> Run:
    """Take at most `steps` steps of one of METHODS from `start`, and record them.

    A run is "converged" only at a minimum, and "diverged" if its cost ends far above its start.
    One whose line search finds nothing lower, short of a minimum, is "max-steps" and `stalled`.
    With `keep`, θ and ∇J are recorded only at those steps and the last.
    """
    calls = 0

    def counted(theta: Array) -> tuple[float, Array]:
        nonlocal calls
        calls += 1
        return problem.f(theta)

    costs: list[float] = []
    evaluations: list[int] = []
    kept: dict[int, tuple[Array, Array]] = {}
    stop: Stop | None = None
    with np.errstate(all="ignore"):
        for t, step in enumerate(walk(replace(problem, f=counted), start, method)):
            theta, cost, gradient = step[:3]
            squared_norm = gradient.dot(gradient)
            finite = -math.inf < cost + squared_norm < math.inf
            if t == 0:
                arrived = arrival_test(problem.f, start, gradient)
            if finite or t == 0:  # the record ends on the last step that numbers can hold
                costs.append(cost)
                evaluations.append(calls)
                last = theta, gradient
                if keep is None or t in keep:
                    kept[t] = last
            searched_in_vain = step.trials and finite and cost >= costs[-2]
            if not finite or cost > BLOW_UP * (1 + abs(costs[0])):
                stop = "diverged"
            elif squared_norm < tolerance**2 and arrived(theta, cost, gradient):
                stop = "converged"
            elif searched_in_vain and only_rounding_left(counted, theta, gradient):
                stop = "converged"  # as nearly as floating point can
            elif t == steps:
                stop = "diverged" if blown_up(costs) else "max-steps"
            if stop:
                break
            if step.trials or t % 4 == 0:
                tick(t / steps)
        stalled = False
        if stop is None:  # the line search found nothing lower
            stalled = not only_rounding_left(problem.f, theta, gradient)
            stop = "max-steps" if stalled else "converged"
    kept[len(costs) - 1] = last
    return Run(
        thetas=np.array([theta for theta, _ in kept.values()]),
        costs=np.array(costs),
        gradients=np.array([gradient for _, gradient in kept.values()]),
        evaluations=np.array(evaluations),
        stop=stop,
        stalled=stalled,
        kept=None if keep is None else np.array(list(kept)),
    )
