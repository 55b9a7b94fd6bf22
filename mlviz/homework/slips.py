"""The cost and the gradient, each with any of the known slips put in. With none, they are right.

A slip is a mistake that students often make. It is written "name" or "name:form", where the forms
are different ways to make the one mistake.
"""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from mlviz.homework.assignment import EVERY_EXAMPLE, Assignment, Batch
from mlviz.learn.logistic import sigmoid
from mlviz.learn.network import OUTPUTS, PENALTIES, Activation, backward, forward
from mlviz.learn.run import Array

Slips = tuple[str, ...]

MOST_ONE_AT_A_TIME = 100  # parameters, since that slip takes a gradient for each

_OF_THE_PENALTY = (
    "penalised-bias",
    "whole-lambda",
    "missing-penalty",
    "unpenalised-weight",
    "lambda-over-m-twice",
    "missing-m:both",
    "wrong-sign:errors",
    "wrong-sign:penalty",
    "missing-half:errors",
    "missing-half:penalty",
    "extra-half:errors",
    "extra-half:penalty",
)


def of_cost(assignment: Assignment) -> list[str]:
    """List the slips that a cost function can have."""
    slips = _of_either(assignment, has_penalty=True)
    slips.append("unsquared-penalty")
    if assignment.has_log_loss:
        return [*slips, "squared-error", "one-sided-loss", "log-base:10", "log-base:2"]
    slips += ["square-of-sum", "missing-square"]
    if assignment.parameter_count == 2:
        slips.append("misplaced-bracket")
    return slips


def of_gradient(assignment: Assignment, has_penalty: bool = True) -> list[str]:
    """List the slips that a gradient can have."""
    slips = _of_either(assignment, has_penalty)
    slips.append("frozen-bias")
    if has_penalty:
        slips.append("decay-without-lambda")
    if len(assignment.shape.sizes) > 2:
        slips += ["missing-slope", "slope-of-activation"]
    else:
        slips.append("missing-x")
    if assignment.shape.output == OUTPUTS["squared"]:
        slips += ["missing-slope:output", "missing-slope:all"]
    if assignment.has_log_loss:
        slips += ["extra-slope", "missing-sigmoid", "rounded-prediction"]
    return slips


def of_steps(assignment: Assignment) -> list[str]:
    """List the slips that can show in a history: those of the gradient, and of the loop."""
    slips = of_gradient(assignment, has_penalty=assignment.lam > 0)
    slips.append("missing-alpha")
    if assignment.schedule:
        slips.append("ignored-schedule")
    if assignment.optimizer == "gd":
        slips.append("stale-gradient")
    if assignment.optimizer == "gd" and assignment.parameter_count <= MOST_ONE_AT_A_TIME:
        slips.append("one-at-a-time")
    return slips


def _of_either(assignment: Assignment, has_penalty: bool) -> list[str]:
    slips = ["missing-m", "wrong-sign", "missing-half", "extra-half"]
    if has_penalty:
        slips += _OF_THE_PENALTY
    slips.append("wrong-m")
    if assignment.shape.sizes[-1] > 1:
        slips.append("mean-over-outputs")
    if assignment.has_log_loss:
        slips += ["signed-labels", "zero-one-labels", "flipped-sigmoid"]
    return slips


def pairs(slips: list[str]) -> Iterator[Slips]:
    """Yield every two different slips."""
    for pair in combinations(slips, 2):
        if len(names(pair)) == 2:
            yield pair


def names(slips: Slips) -> Slips:
    """Return the names without their forms, each once."""
    return tuple(dict.fromkeys(slip.partition(":")[0] for slip in slips))


def cost(assignment: Assignment, theta: Array, lam: float, slips: Slips = ()) -> float:
    """Return J(θ), as it comes out with the slips."""
    losses = _losses(assignment, theta, slips)
    weights = theta * _penalised(assignment, slips)
    if "unsquared-penalty" in slips:
        penalty = weights.sum() / 2
    else:
        penalty = assignment.shape.penalty.size(weights)
    loss_factor, penalty_factor = _factors(assignment, assignment.m, lam, slips)
    return float(loss_factor * np.sum(losses) + penalty_factor * penalty)


def gradient(
    assignment: Assignment,
    theta: Array,
    lam: float,
    slips: Slips = (),
    batch: Batch = EVERY_EXAMPLE,
) -> Array:
    """Return ∇J(θ) over a batch, as it comes out with the slips."""
    network = assignment.shape
    X = assignment.X[batch].T
    Y = _labels(assignment.Y[batch].T, slips)
    Thetas = network.matrices(theta)
    layers, z = forward(Thetas, X, network.activation)
    output_delta = _output_delta(assignment, z, Y, slips)
    deltas = backward(Thetas, layers, output_delta, _activation(network.activation, slips))
    if "missing-x" in slips:
        layers = [np.ones_like(X)]
    Deltas = [delta @ layer.T for delta, layer in zip(deltas, layers, strict=True)]
    loss_factor, penalty_factor = _factors(assignment, X.shape[1], lam, slips)
    slopes = loss_factor * np.concatenate(Deltas, axis=None)
    if penalty_factor:
        slopes += penalty_factor * network.penalty.slope(theta * _penalised(assignment, slips))
    if "frozen-bias" in slips:
        slopes *= network.penalised
    return np.asarray(slopes)


def _losses(assignment: Assignment, theta: Array, slips: Slips) -> Array:
    output = assignment.shape.output
    z = assignment.scores(theta)
    Y = _labels(assignment.Y.T, slips)
    if "flipped-sigmoid" in slips:
        z = -z
    if "misplaced-bracket" in slips:  # h(x − y)² for (h(x) − y)²
        return output.loss(z - theta[1] * Y, np.zeros_like(Y))
    if "zero-one-labels" in slips:
        return np.asarray(np.logaddexp(0, -Y * z))
    if "one-sided-loss" in slips:
        return np.asarray(Y * np.logaddexp(0, -z))
    if "squared-error" in slips:
        return OUTPUTS["squared"].loss(z, Y)
    if "square-of-sum" in slips:
        return np.asarray((output.h(z) - Y).sum() ** 2 / 2)
    if "missing-square" in slips:
        return np.asarray((output.h(z) - Y) / 2)
    return output.loss(z, Y)


def _output_delta(assignment: Assignment, z: Array, Y: Array, slips: Slips) -> Array:
    output = assignment.shape.output
    if "zero-one-labels" in slips:
        return np.asarray(-Y * sigmoid(-Y * z))
    if "missing-sigmoid" in slips:
        h = z
    elif "rounded-prediction" in slips:
        h = (z >= 0).astype(float)
    elif "flipped-sigmoid" in slips:
        h = output.h(-z)
    else:
        h = output.h(z)
    if "missing-slope:output" in slips or "missing-slope:all" in slips:
        return np.asarray(h - Y)
    if "extra-slope" in slips:
        return OUTPUTS["squared"].delta(h, Y)
    return output.delta(h, Y)


def _activation(activation: Activation, slips: Slips) -> Activation:
    if "missing-slope" in slips or "missing-slope:all" in slips:
        return activation._replace(slope=np.ones_like)
    if "slope-of-activation" in slips:  # g′(a) for g′(z)
        return activation._replace(slope=lambda a: activation.slope(activation.g(a)))
    return activation


def _labels(Y: Array, slips: Slips) -> Array:
    return 2 * Y - 1 if "signed-labels" in slips else Y


def _penalised(assignment: Assignment, slips: Slips) -> Array:
    is_weight = assignment.shape.penalised
    penalised = assignment.penalised
    if "penalised-bias" in slips:
        penalised = penalised | ~is_weight
    if "unpenalised-weight" in slips:  # Octave's theta(2:end), copied as theta[2:]
        penalised = penalised & np.roll(is_weight, 1)
    return penalised


def _factors(
    assignment: Assignment, batch_size: int, lam: float, slips: Slips
) -> tuple[float, float]:
    """Return what multiplies the sum of the losses, 1/m, and the penalty, λ/m."""
    loss_factor = 1 / batch_size
    penalty_factor = lam / assignment.m
    if assignment.notation == "lin":  # where no square has a ½
        if not assignment.has_log_loss:
            loss_factor *= 2
        if assignment.shape.penalty == PENALTIES["l2"]:
            penalty_factor *= 2
    if "decay-without-lambda" in slips:
        penalty_factor = 1.0
    for slip in slips:
        on_losses, on_penalty = _effect(assignment, batch_size, slip)
        loss_factor *= on_losses
        penalty_factor *= on_penalty
    return loss_factor, penalty_factor


def _effect(assignment: Assignment, batch_size: int, slip: str) -> tuple[float, float]:
    """Return how many times too large a slip makes the losses, and the penalty."""
    m, columns = assignment.X.shape
    effects: dict[str, tuple[float, float]] = {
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
        "missing-m": (batch_size, 1),
        "missing-m:both": (batch_size, m),
        "whole-lambda": (1, m),
        "lambda-over-m-twice": (1, 1 / m),
        "wrong-m": (batch_size / columns, m / columns),
        "mean-over-outputs": (1 / assignment.shape.sizes[-1], 1),
        "log-base:10": (math.log10(math.e), 1),
        "log-base:2": (math.log2(math.e), 1),
    }
    return effects.get(slip, (1, 1))
