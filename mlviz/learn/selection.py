"""Finding the features that a polynomial can do without."""

import numpy as np

from mlviz.learn.features import fit_scaler, monomials, polynomial
from mlviz.learn.run import Array, Tick, quietly

SLIGHT_PENALTY = 1e-6  # so that a repeated column does no harm


def useless_features(X: Array, y: Array, degree: int, tick: Tick = quietly) -> list[int]:
    """Backward elimination: drop the least useful feature while chance could explain its use.

    Dropping a set of terms g raises the sum of squared errors by θ_gᵀ(C_gg)⁻¹θ_g, with
    C = (XᵀX)⁻¹. Terms that are only noise raise it by about σ² each. One feature always stays.
    """
    m, n = X.shape
    terms = polynomial(fit_scaler(X)(X), degree)
    terms, centred = fit_scaler(terms)(terms), y - y.mean()
    C = np.linalg.inv(terms.T @ terms + SLIGHT_PENALTY * np.eye(terms.shape[1]))
    theta = C @ (terms.T @ centred)
    noise = ((terms @ theta - centred) ** 2).sum() / max(m - 1 - len(theta), 1)
    noise = max(noise, 1e-9 * centred.var()) or 1.0
    uses = np.array([np.isin(np.arange(n), columns) for columns in monomials(n, degree)])
    alive, dropped = np.full(len(theta), True), list[int]()

    def evidence(j: int) -> float:
        """How many standard deviations the rise in error is above what noise would give."""
        g = np.flatnonzero(alive & uses[:, j])
        rise = theta[g] @ np.linalg.solve(C[np.ix_(g, g)], theta[g]) / noise
        return float((rise - len(g)) / np.sqrt(2 * len(g)))

    while len(dropped) < n - 1:
        tick(len(dropped) / n)
        least, j = min((evidence(j), j) for j in range(n) if j not in dropped)
        if least > 3:
            break
        g = np.flatnonzero(alive & uses[:, j])
        carried = np.linalg.solve(C[np.ix_(g, g)], C[g]).T
        theta, C = theta - carried @ theta[g], C - carried @ C[g]
        alive[g] = False
        dropped.append(j)
    return sorted(dropped)
