"""Fit plus a 120 x 120 decision grid, against scikit-learn's SVC with its default settings.

Gaussian kernel with σ = 1 on moons with noise 0.3. Both sides take turns in one process, on one
thread; times are medians. Ours stops at a violation of 1e-6 and SVC at 1e-3. "Cost" is how far
SVC's objective is above ours. Peak memory is what our fit and grid allocate, by tracemalloc.

The second table is a linear SVM on a table like a spam set, of 0 or 1 for each word of each mail.
Ours is the whole of `mlviz.run`, from the arrays to the scene; theirs is the fit alone.
"""

import tracemalloc
from functools import partial

import numpy as np
from sklearn.svm import SVC

import mlviz
from benchmarks.timing import milliseconds, print_table
from mlviz.data.sets.generated import moons
from mlviz.learn.numerics import kernels, svm
from mlviz.learn.run import Array
from mlviz.learn.svm import hinge

SIGMA = 1.0
KERNEL = partial(kernels.gaussian, sigma=SIGMA)
TICKS = np.linspace(-3, 3, 120)
GRID = np.column_stack([axis.ravel() for axis in np.meshgrid(TICKS, TICKS)])


def compare(m: int, C: int) -> list[object]:
    data = moons(np.random.default_rng(0), m, 0.3)
    X, y, theirs = data.X, 2.0 * data.y - 1, SVC(C=C, gamma=0.5 / SIGMA**2)

    def ours() -> tuple[svm.Solved, Array]:
        fit = svm.solve(svm.gram(KERNEL, X), y, C)
        last = fit.last
        total = kernels.gaussian_sum_on_grid(TICKS, TICKS, X[last.support], last.beta, SIGMA)
        return fit, total + last.bias

    mine, other = milliseconds(ours, lambda: theirs.fit(X, y).decision_function(GRID))
    tracemalloc.start()
    fit, _ = ours()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    beta = theirs.dual_coef_[0]
    sums = kernels.weighted_sum(KERNEL, X, theirs.support_vectors_, beta)
    cost = C * hinge(y * (sums + theirs.intercept_)).sum() + beta @ sums[theirs.support_] / 2
    return [m, C, mine, other, other / mine, fit.stop, f"{cost / fit.last.cost - 1:+.0e}", peak]


def mails(m: int, n: int) -> list[object]:
    rng = np.random.default_rng(0)
    y, usual = rng.random(m) < 0.3, np.minimum(0.8, 15 / np.arange(1, n + 1))
    in_spam = usual * rng.lognormal(0, 0.4, n)
    X = 1.0 * (rng.random((m, n)) < np.where(y[:, None], in_spam, usual))
    mine, other = milliseconds(
        lambda: mlviz.run("svm?kernel=linear&c=0.1&holdout=0&scale=false", data=(X, y)),
        lambda: SVC(C=0.1, kernel="linear").fit(X, y),
    )
    return [m, n, mine, other, other / mine]


def main() -> None:
    print_table(
        ["rows", "C", "mlviz ms", "SVC ms", "times faster", "stop", "cost", "peak MB"],
        (compare(m, C) for m in (200, 2_000, 20_000) for C in (1, 100)),
    )
    print_table(["rows", "words", "mlviz ms", "SVC ms", "times faster"], [mails(4_000, 1_899)])
