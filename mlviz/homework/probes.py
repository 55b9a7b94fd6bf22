"""The θ and λ at which a student's function is called, chosen so that slips show."""

from dataclasses import dataclass

import numpy as np

from mlviz.homework.assignment import Assignment
from mlviz.learn.run import Array

LARGEST_SCORE = 4  # so that no plain log(sigmoid(z)) loses digits


@dataclass(frozen=True)
class Probe:
    theta: Array
    lam: float


def probes_of(assignment: Assignment, vary_lam: bool) -> list[Probe]:
    """Return probes with no θⱼ = 0, whose λ goes from 0 to where the penalty outweighs the loss."""
    rng = np.random.default_rng(0)
    reach = np.abs(assignment.X).max(axis=0)  # of each feature
    reach = np.where(reach > 0, reach, 1)
    m = assignment.m
    heaviest = float(f"{3 * m * max(1, reach.max()) ** 2:.1g}")
    probes = []
    for lam in (assignment.lam, 0.0, 0.0, 2.5, 3.0 * m, 7.0 * m, heaviest):
        # Once, the weights of tiny features stay small, or their penalty would drown the rest.
        divisor = np.maximum(reach, 1) if lam == 7.0 * m else reach
        theta = _moderate_theta(assignment, divisor, rng)
        probes.append(Probe(theta, lam if vary_lam else assignment.lam))
    return probes


def _moderate_theta(assignment: Assignment, divisor: Array, rng: np.random.Generator) -> Array:
    """Return a random θ whose scores are of the size of the targets."""
    count = assignment.parameter_count
    theta = rng.uniform(0.4, 1.6, count) * rng.choice([-1, 1], count)
    Thetas = assignment.shape.matrices(theta)  # views, so that changing them changes θ
    Thetas[0] /= divisor
    for Theta in Thetas:
        Theta *= min(1, 2 / np.sqrt(Theta.shape[1]))
    if assignment.is_perceptron:  # a boundary through the data
        scores = assignment.X @ theta
        theta[0] -= scores.mean() + 0.01 * scores.std()
    largest_score = np.abs(assignment.scores(theta)).max() or 1
    if assignment.has_linear_output:
        Thetas[-1] *= (np.abs(assignment.Y).max() or 1) / largest_score
    else:
        Thetas[-1] *= min(1, LARGEST_SCORE / largest_score)
    return np.asarray(theta)
