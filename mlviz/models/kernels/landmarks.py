"""A score that is a weighted sum of Gaussian similarities to some landmarks."""

from dataclasses import dataclass

import numpy as np

from mlviz.learn import kernels
from mlviz.learn.numerics.kernels import gaussian_sum_on_grid
from mlviz.learn.run import Array


@dataclass(frozen=True)
class Landmarks:
    """The score of x is θ₀ + Σθⱼfⱼ, where fⱼ is the similarity of x to landmark j.

    Every array that it gives has a value of σ on its first axis.
    """

    places: Array  # (landmarks, 2)
    weights: Array
    bias: float
    sigmas: Array

    def similarities(self, X: Array) -> Array:
        """Give each fⱼ: (σ, points, landmarks)."""
        return np.array([kernels.gaussian(X, self.places, sigma) for sigma in self.sigmas])

    def scores(self, X: Array) -> Array:
        """Return θ₀ plus the weighted sum of each example's similarities."""
        return np.asarray(self.bias + self.similarities(X) @ self.weights)

    def grid_scores(self, x: Array, y: Array) -> Array:
        """Score a grid: (σ, len(y), len(x))."""
        sums = [gaussian_sum_on_grid(x, y, self.places, self.weights, s) for s in self.sigmas]
        return np.asarray(self.bias + np.array(sums))

    def scaled_sums(self, X: Array) -> Array:
        """Give Σθⱼfⱼ divided by the largest fⱼ, which keeps its sign where every fⱼ underflows."""
        counts = self.weights != 0
        squares = kernels.distance(X, self.places[counts]) ** 2
        squares -= squares.min(axis=1, keepdims=True, initial=np.inf)
        exponents = -squares / (2 * self.sigmas[:, None, None] ** 2)
        return np.asarray(np.exp(exponents.clip(-50, 0)) @ self.weights[counts])
