"""Feature selection: finding the features that a polynomial can do without."""

import numpy as np

from mlviz.learn.features import fit_scaler, monomials, polynomial
from mlviz.learn.run import Array, Tick, quietly

SLIGHT_PENALTY = 1e-6  # so that a repeated column does no harm
SIGNIFICANT = 3  # standard deviations


def useless_features(X: Array, y: Array, degree: int, tick: Tick = quietly) -> list[int]:
    """Find useless features by backward elimination. One feature always stays.

    The least useful feature is dropped for as long as chance could explain its use. Dropping the
    terms g that use a feature raises the sum of squared errors by θ_gᵀ(C_gg)⁻¹θ_g, where
    C = (XᵀX)⁻¹. Terms that are only noise raise it by about the noise's variance each.
    """
    m, n = X.shape
    terms = polynomial(fit_scaler(X)(X), degree)
    terms = fit_scaler(terms)(terms)
    y = y - y.mean()
    C = np.linalg.inv(terms.T @ terms + SLIGHT_PENALTY * np.eye(terms.shape[1]))
    theta = C @ (terms.T @ y)
    noise = ((terms @ theta - y) ** 2).sum() / max(m - 1 - len(theta), 1)
    noise = max(noise, 1e-9 * y.var()) or 1.0

    # uses[t, j] says whether term t is still in the model, and has feature j in it.
    uses = np.array([np.isin(np.arange(n), columns) for columns in monomials(n, degree)])

    def significance(feature: int) -> float:
        """Say by how many standard deviations dropping it costs more than dropping noise would."""
        g = np.flatnonzero(uses[:, feature])
        rise = theta[g] @ np.linalg.solve(C[np.ix_(g, g)], theta[g]) / noise
        return float((rise - len(g)) / np.sqrt(2 * len(g)))

    kept = list(range(n))
    while len(kept) > 1:
        tick(1 - len(kept) / n)
        weakest = min(kept, key=significance)
        if significance(weakest) > SIGNIFICANT:
            break
        # Update θ and C to those of the fit without these terms.
        g = np.flatnonzero(uses[:, weakest])
        correction = np.linalg.solve(C[np.ix_(g, g)], C[g]).T
        theta = theta - correction @ theta[g]
        C = C - correction @ C[g]
        uses[g] = False
        kept.remove(weakest)
    return [j for j in range(n) if j not in kept]
