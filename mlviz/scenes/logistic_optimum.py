"""Logistic regression at its optimum, for pages that judge a model and do not watch it train."""

from mlviz.errors import refuse_over
from mlviz.learn import logistic
from mlviz.learn.run import Array, Run, Tick

MOST_STEPS = 60
MOST_WORK = 2e9  # over all of a view's fits: terms² × (rows / 15 + terms / 4) + 100 × rows
NO_OPTIMUM = "The training rows are separable and λ = 0, so θ has no optimum: it grows without end."


def check_work(fits: int, m: int, width: int) -> None:
    """Refuse `fits` fits of about m rows and `width` terms, if Newton's method would take long."""
    work = fits * (width**2 * (m / 15 + width / 4) + 100 * m)
    refuse_over(work, MOST_WORK, "operations a step", "Lower the degree, or use less of the data.")


def optimum(X: Array, y: Array, lam: float, start: Array, tick: Tick) -> Run:
    return logistic.minimise_whitened(X, y, lam, start, "newton", MOST_STEPS, tick)
