"""Principal component analysis: the directions along which centred examples vary most."""

import numpy as np

from mlviz.learn.run import Array


def principal_components(X: Array) -> tuple[Array, Array]:
    """Return the components of centred examples, one a row, and the variance along each.

    They are the eigenvectors and eigenvalues of the covariance Σ = XᵀX/m, the largest first.
    """
    m, n = X.shape
    if m >= n:
        covariance = X.T @ X / m
        _, variances, components = np.linalg.svd(covariance, hermitian=True)
    else:  # X is smaller than Σ, and has the same directions
        _, singular_values, components = np.linalg.svd(X, full_matrices=False)
        variances = singular_values**2 / m
    # A direction's sign is free, so make its largest entry positive.
    largest = components[np.arange(len(components)), np.abs(components).argmax(axis=1)]
    return components * np.sign(largest)[:, None], variances


def project(X: Array, components: Array) -> Array:
    """Return z = Uᵀx, each centred example's coordinates along the components."""
    return np.asarray(X @ components.T)


def reconstruct(Z: Array, components: Array) -> Array:
    """Return Uz, the centred examples as far as their coordinates Z describe them."""
    return np.asarray(Z @ components)


def variance_along(X: Array, directions: Array) -> Array:
    """Return uᵀΣu, the variance of centred examples along each unit vector u."""
    covariance = X.T @ X / len(X)
    return np.asarray(np.maximum((directions @ covariance * directions).sum(axis=1), 0))
