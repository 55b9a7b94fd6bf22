"""What is said of a fit: its numbers, its history, and why it stopped early."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.numerics.svm import Solution
from mlviz.learn.numerics.svm import Solved as Fit
from mlviz.learn.run import Array
from mlviz.player.scene import Fix, Notice
from mlviz.scenes.svm.model import Machine
from mlviz.scenes.svm.settings import MOST_STEPS, KernelSettings
from mlviz.words.numbers import count, num, percent


def accuracy(scores: Array, labels: Array) -> Array:
    """The share of 0/1 labels that the scores get right, along the last axis."""
    return np.asarray(((scores >= 0) == (labels > 0)).mean(axis=-1))


def numbers_of(fit: Fit, m: int) -> dict[str, Any]:
    last = fit.last
    return {
        "cost": last.cost,
        "steps": fit.steps,
        "stop": fit.stop,
        "accuracy": 1 - last.errors / m,
        "support_vectors": len(last.support),
        "gap": last.gap,
        "margin_width": last.width,
    }


def result_of(machine: Machine, fit: Fit, data: Dataset, linear: bool) -> dict[str, Any]:
    result = numbers_of(fit, len(machine.y))
    if linear:
        result["theta"] = machine.theta(fit.last)
    if data.held.any():
        scores = machine.scores(data.heldout.X, [fit.last])[0]
        result["heldout_accuracy"] = float(accuracy(scores, data.heldout.y))
    return result


def history_of(name: str, values: Array, solutions: Sequence[Solution]) -> dict[str, Array]:
    table = np.array(
        [(s.cost, s.loss, s.norm, s.bound, s.gap, len(s.support), s.errors) for s in solutions]
    )
    columns = ("cost", "loss", "norm", "dual", "gap", "support_vectors", "errors")
    return {name: values, **dict(zip(columns, table.T, strict=True))}


def summary(solution: Solution) -> str:
    vectors, errors = count(len(solution.support), "support vector"), solution.errors
    return f"{vectors}, margin width {num(solution.width, 3)}, {count(errors, 'training error')}"


def early(fit: Fit) -> str:
    """To follow a caption."""
    return "" if fit.stop == "converged" else f" Stopped early: gap {num(fit.last.gap, 3)}."


def notice_of(
    s: KernelSettings, fit: Fit, most_steps: int = 0, can_scale: bool = True
) -> Notice | None:
    if fit.stop == "converged":
        return None
    last, smaller = fit.last, float(f"{max(s.c / 100, 1e-6):.3g}")
    share = percent(min(last.gap / last.cost, 1) if last.cost else 0)
    gap = f"The duality gap is {num(last.gap, 3)}, or {share} of the cost"
    if fit.steps == most_steps < MOST_STEPS and not fit.rounded:
        text = f"Stopped early, after {count(fit.steps, 'step')}. {gap}: this is not yet the SVM."
        return Notice(text, [Fix("Let it finish", {"steps": MOST_STEPS})])
    fixes = [Fix("Standardise the features", {"scale": True})] * (can_scale and not s.scale)
    fixes += [Fix(f"Use C = {num(smaller)}", {"c": smaller})] * (smaller < s.c)
    if fit.rounded:
        why = "C times the kernel's values is so large that rounding may hide the optimum"
        return Notice(f"Stopped early: {why}. {gap}, as far as can be told.", fixes)
    return Notice(f"Stopped early, at the limit on work. {gap}.", fixes)
