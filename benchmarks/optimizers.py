"""Our line-search optimisers against SciPy's: evaluations of the cost and its gradient.

Both sides start from the same θ and are counted up to the first step at which ‖∇J‖ < 1e-6, with
SciPy's other stopping rules switched off. The target is a ratio of at most 1.5. A "+" marks a
side that gave up before that point, and such a pair has no ratio.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import optimize

from benchmarks.timing import print_table
from mlviz.data.sets import CATALOGUE
from mlviz.learn import linear, logistic, surfaces
from mlviz.learn.features import fit_scaler, polynomial, with_bias
from mlviz.learn.optimizers import TOLERANCE, Problem, minimise
from mlviz.learn.run import Array, Objective

STEPS = 5000
SCIPY = {
    "cg": ("CG", {}),
    "bfgs": ("BFGS", {}),
    "lbfgs": ("L-BFGS-B", {"ftol": 0, "maxfun": 10 * STEPS}),
}


def fitting(name: str, degree: int, lam: float, scale: bool = False) -> tuple[Objective, Array]:
    """The linear or logistic cost of a built-in dataset, and a start at 0."""
    data = CATALOGUE[name].load({"seed": 0, "size": 100, "noise": 0.3})
    terms = polynomial(data.X, degree)
    X = with_bias(fit_scaler(terms, scale)(terms))
    model = logistic if data.classes else linear
    return partial(model.cost_and_gradient, X=X, y=data.y, lam=lam), np.zeros(X.shape[1])


def problems() -> Iterator[tuple[str, Objective, Array]]:
    for ratio in (25, 10_000):
        yield f"valley, {ratio:,} to 1", partial(surfaces.valley, ratio=ratio), np.array([-4.0, 1])
    yield "Rosenbrock", surfaces.rosenbrock, np.array([-1.2, 1])
    yield (
        "Rosenbrock, 20 parameters",
        lambda t: (optimize.rosen(t), optimize.rosen_der(t)),
        np.zeros(20),
    )
    yield "four wells", surfaces.wells, np.array([0.3, 1.6])
    yield "linear, house prices, unscaled", *fitting("houses", 1, 0)
    yield "linear, curve, degree 7", *fitting("curve", 7, 0.01)
    yield "logistic, blobs", *fitting("blobs", 1, 1)
    yield "logistic, credit, unscaled", *fitting("credit", 1, 0)
    yield "logistic, moons, degree 3", *fitting("moons", 3, 0.1)
    yield "logistic, circles, degree 6", *fitting("circles", 6, 1, scale=True)
    yield "logistic, tumours, 30 features", *fitting("cancer", 1, 1, scale=True)


def ours(f: Objective, start: Array, method: str) -> tuple[int, bool]:
    """The evaluations made, and whether they reached the tolerance."""
    run = minimise(Problem(f), start, method, STEPS)
    return int(run.evaluations[-1]), bool(np.linalg.norm(run.gradients[-1]) < TOLERANCE)


def scipys(f: Objective, start: Array, method: str) -> tuple[int, bool]:
    calls = 0

    def counted(theta: Array) -> tuple[float, Array]:
        nonlocal calls
        calls += 1
        return f(theta)

    def flat(theta: Array) -> bool:
        return bool(np.linalg.norm(f(theta)[1]) < TOLERANCE)

    def halt_when_flat(theta: Array) -> None:
        if flat(theta):
            raise StopIteration

    name, options = SCIPY[method]
    options = {"gtol": 0, "maxiter": STEPS, **options}
    found = optimize.minimize(
        counted, start, jac=True, method=name, callback=halt_when_flat, options=options
    )
    return calls, flat(found.x)


def cell(f: Objective, start: Array, method: str) -> str:
    sides = ours(f, start, method), scipys(f, start, method)
    counts = " / ".join(f"{calls:,}{'' if done else '+'}" for calls, done in sides)
    both = all(done for _, done in sides)
    return f"{counts} = {sides[0][0] / sides[1][0]:.2f}" if both else counts


def main() -> None:
    print_table(
        ["Problem", *(f"{name}: ours / SciPy" for name, _ in SCIPY.values())],
        ([name, *(cell(f, start, method) for method in SCIPY)] for name, f, start in problems()),
    )
