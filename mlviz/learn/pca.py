"""Principal component analysis: the directions along which centred examples vary most."""

import numpy as np

from mlviz.learn.run import Array


def principal_components(covariance: Array) -> tuple[Array, Array]:
    """Return the components, one a row, and the variance along each, the largest first.

    They are the eigenvectors and eigenvalues of the covariance Σ = XᵀX/m of centred examples.
    """
    _, variances, components = np.linalg.svd(covariance, hermitian=True)
    return with_steady_signs(components), variances


def components_of_examples(X: Array) -> tuple[Array, Array]:
    """Do the same from the centred examples, which is less work if they are fewer than features."""
    _, singular_values, components = np.linalg.svd(X, full_matrices=False)
    return with_steady_signs(components), singular_values**2 / len(X)


def with_steady_signs(components: Array) -> Array:
    """Make each component's largest entry positive, since a direction's sign is free."""
    largest = components[np.arange(len(components)), np.abs(components).argmax(axis=1)]
    return np.asarray(components * np.sign(largest)[:, None])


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
