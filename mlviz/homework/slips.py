"""The cost and the gradient, each with any of the known slips put in. With none, they are right.

A slip is written "name" or "name:form". Forms are different ways to make the one mistake.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from mlviz.homework.assignment import Assignment
from mlviz.learn.logistic import sigmoid
from mlviz.learn.network import OUTPUTS, backward, forward
from mlviz.learn.run import Array

Slips = tuple[str, ...]

# What each does to the term of the errors, and to the term of the penalty.
_FACTORS = {
    "wrong-sign": (-1, -1),
    "wrong-sign:errors": (-1, 1),
    "wrong-sign:penalty": (1, -1),
    "missing-half": (2, 2),
    "missing-half:errors": (2, 1),
    "missing-half:penalty": (1, 2),
    "extra-half": (0.5, 0.5),
    "extra-half:errors": (0.5, 1),
    "extra-half:penalty": (1, 0.5),
    "missing-penalty": (1, 0),
}
_OF_THE_PENALTY = (
    "penalised-bias",
    "whole-lambda",
    "missing-penalty",
    "unpenalised-weight",
    "lambda-over-m-twice",
)


def of_cost(a: Assignment) -> list[str]:
    slips = [*_shared(a, True), "unsquared-penalty"]
    if a.shape.output != OUTPUTS["logistic"]:
        slips += ["square-of-sum", "missing-square"]
        return slips + ["misplaced-bracket"] * (a.width == 2)
    return [*slips, "squared-error", "one-sided-loss", "log-base:10", "log-base:2"]


def of_gradient(a: Assignment, penalised: bool = True) -> list[str]:
    slips = [*_shared(a, penalised), "frozen-bias", *["decay-without-lambda"] * penalised]
    if len(a.shape.sizes) > 2:
        slips += ["missing-slope", "slope-of-activation"]
    else:
        slips.append("missing-x")
    if a.shape.output == OUTPUTS["squared"]:
        slips += ["missing-slope:output", "missing-slope:all"]
    if a.shape.output == OUTPUTS["logistic"]:
        slips += ["extra-slope", "missing-sigmoid", "rounded-prediction"]
    return slips


def of_steps(a: Assignment) -> list[str]:
    slips = [*of_gradient(a, a.lam > 0), "missing-alpha", *["ignored-schedule"] * bool(a.schedule)]
    if a.optimizer == "gd":
        slips += ["stale-gradient", *["one-at-a-time"] * (a.width <= 100)]
    return slips


def _shared(a: Assignment, penalised: bool) -> list[str]:
    slips = ["missing-m", *[*_OF_THE_PENALTY, "missing-m:both"] * penalised]
    slips += [s for s in _FACTORS if s not in _OF_THE_PENALTY and (penalised or ":" not in s)]
    slips += ["wrong-m", *["mean-over-outputs"] * (a.shape.sizes[-1] > 1)]
    if a.shape.output == OUTPUTS["logistic"]:
        slips += ["signed-labels", "zero-one-labels", "flipped-sigmoid"]
    return slips


def pairs(slips: list[str]) -> Iterator[Slips]:
    return (pair for pair in combinations(slips, 2) if len(names(pair)) == 2)


def names(slips: Slips) -> Slips:
    return tuple(dict.fromkeys(slip.partition(":")[0] for slip in slips))


def cost(a: Assignment, theta: Array, lam: float, slips: Slips = ()) -> float:
    z, Y = a.scores(theta), _labels(a.Y.T, slips)
    if "flipped-sigmoid" in slips:
        z = -z
    if "misplaced-bracket" in slips:  # h(x − y)² for (h(x) − y)²
        z, Y = z - theta[1] * Y, 0 * Y
    losses = a.shape.output.loss(z, Y)
    if "zero-one-labels" in slips:
        losses = np.logaddexp(0, -Y * z)
    if "one-sided-loss" in slips:
        losses = Y * np.logaddexp(0, -z)
    if "squared-error" in slips:
        losses = OUTPUTS["squared"].loss(z, Y)
    if "square-of-sum" in slips:
        losses = (a.shape.output.h(z) - Y).sum() ** 2 / 2
    if "missing-square" in slips:
        losses = (a.shape.output.h(z) - Y) / 2
    weights = theta * _priced(a, slips)
    size = weights.sum() / 2 if "unsquared-penalty" in slips else a.shape.penalty.size(weights)
    errors, penalty = _factors(a, a.m, lam, slips)
    return float(errors * np.sum(losses) + penalty * size)


def gradient(
    a: Assignment, theta: Array, lam: float, slips: Slips = (), rows: Array | slice = slice(None)
) -> Array:
    X, Y, Thetas = a.X[rows].T, _labels(a.Y[rows].T, slips), a.shape.matrices(theta)
    activation = a.shape.activation
    layers, z = forward(Thetas, X, activation)
    if "missing-slope" in slips or "missing-slope:all" in slips:
        activation = activation._replace(slope=np.ones_like)
    elif "slope-of-activation" in slips:  # g′(a) for g′(z)
        g, slope = activation
        activation = activation._replace(slope=lambda unit: slope(g(unit)))
    deltas = backward(Thetas, layers, _last_delta(a, z, Y, slips), activation)
    if "missing-x" in slips:
        layers = [np.ones_like(X)]
    Delta = np.concatenate([d.dot(u.T) for d, u in zip(deltas, layers, strict=True)], axis=None)
    errors, penalty = _factors(a, X.shape[1], lam, slips)
    slopes = errors * Delta
    if penalty:
        slopes += penalty * a.shape.penalty.slope(theta * _priced(a, slips))
    return np.asarray(slopes * a.shape.penalised if "frozen-bias" in slips else slopes)


def _last_delta(a: Assignment, z: Array, Y: Array, slips: Slips) -> Array:
    h = a.shape.output.h(-z if "flipped-sigmoid" in slips else z)
    if "missing-sigmoid" in slips:
        h = z
    if "rounded-prediction" in slips:
        h = (z >= 0).astype(float)
    if "zero-one-labels" in slips:
        return np.asarray(-Y * sigmoid(-Y * z))
    if "missing-slope:output" in slips or "missing-slope:all" in slips:
        return np.asarray(h - Y)
    return (OUTPUTS["squared"] if "extra-slope" in slips else a.shape.output).delta(h, Y)


def _labels(Y: Array, slips: Slips) -> Array:
    return 2 * Y - 1 if "signed-labels" in slips else Y


def _priced(a: Assignment, slips: Slips) -> Array:
    priced = a.penalised
    if "penalised-bias" in slips:
        priced = priced | ~a.shape.penalised
    if "unpenalised-weight" in slips:  # Octave's theta(2:end), copied as theta[2:]
        priced = priced & np.roll(a.shape.penalised, 1)
    return priced


def _factors(a: Assignment, rows: int, lam: float, slips: Slips) -> tuple[float, float]:
    """What multiplies the sum over the rows, and what multiplies the penalty: 1/m and λ/m."""
    errors, penalty = 1 / rows, 1.0 if "decay-without-lambda" in slips else lam / a.m
    if not slips:
        return errors, penalty
    m, n = a.m, a.X.shape[1]
    factors: dict[str, tuple[float, float]] = {
        **_FACTORS,
        "missing-m": (rows, 1),
        "missing-m:both": (rows, m),
        "whole-lambda": (1, m),
        "lambda-over-m-twice": (1, 1 / m),
        "wrong-m": (rows / n, m / n),
        "mean-over-outputs": (1 / a.shape.sizes[-1], 1),
        "log-base:10": (0.4342944819032518, 1),
        "log-base:2": (1.4426950408889634, 1),
    }
    for slip in slips:
        first, second = factors.get(slip, (1, 1))
        errors, penalty = errors * first, penalty * second
    return errors, penalty
