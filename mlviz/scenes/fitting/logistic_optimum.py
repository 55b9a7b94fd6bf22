"""Logistic regression at its optimum, for pages that judge a model and do not watch it train."""

from mlviz.errors import refuse_over
from mlviz.learn import logistic
from mlviz.learn.run import Array, Run, Tick

MOST_STEPS = 60
MOST_WORK = 8e9  # over all of a view's fits, at about a nanosecond each
WEAK_PENALTY = 1e-3  # below it, Newton's method may need every step, and long line searches
NO_OPTIMUM = "The training rows are separable and λ = 0, so θ has no optimum: it grows without end."


def check_work(fits: int, m: int, width: int, lam: float) -> None:
    """Refuse `fits` fits of about m rows and `width` terms, if they may take long."""
    step = width**2 * (m / 15 + width / 4) + 100 * m
    weak = lam < WEAK_PENALTY
    remedy = f"Lower the degree, {'raise λ, ' * weak}or use less of the data."
    refuse_over(fits * (2 * MOST_STEPS if weak else 15) * step, MOST_WORK, "operations", remedy)


def optimum(X: Array, y: Array, lam: float, start: Array, tick: Tick) -> Run:
    return logistic.minimise_whitened(X, y, lam, start, "newton", MOST_STEPS, tick)
