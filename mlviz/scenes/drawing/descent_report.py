"""What every view of a least-squares descent reports: its numbers, captions and cost curve."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array, Run
from mlviz.models.contract import Fit
from mlviz.models.ridge import Descent
from mlviz.player.marks import Line
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.charts import Curve, curves_panel
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num, vector

PLAIN = later("θ = {theta}, J = {cost}.")
IN_OWN_UNITS = later("θ = {theta} in the data's units, J = {cost}.")
ROUNDING = 1e-12  # of the size of y: what is left of a zero


def tidy(thetas: Array, X: Array, y: Array) -> Array:
    """θ over the columns of X, with 0 for a θⱼ that differs from 0 only by rounding."""
    effects = np.abs(thetas) * np.abs(X).max(axis=0)
    return np.where(effects < ROUNDING * np.abs(y).max(), 0.0, thetas)


def tidy_own(own: Array, fit: Fit[Any]) -> Array:
    """`tidy` for θ in the data's own units, where `fit` is an exact one with the same terms."""
    sizes = fit.learned.terms.raw(np.abs(fit.train.X).max(axis=0, keepdims=True))
    return tidy(own, sizes, fit.train.y)


def tidy_costs(costs: Array | float, y: Array) -> Any:
    """As plain numbers, with 0 for a squared error that only rounding has left."""
    miss = max(ROUNDING * np.abs(y).max(), 1e-8 * np.ptp(y))
    return np.where(costs < miss**2, 0.0, costs).tolist()


def ending(run: Run) -> str:
    n = run.steps
    if run.stalled:
        return say_count("Stuck after {n:,} step.", "Stuck after {n:,} steps.", n)
    if run.stop == "converged":
        return say_count("Converged after {n:,} step.", "Converged after {n:,} steps.", n)
    if run.stop == "diverged":
        return say_count("Diverged after {n:,} step.", "Diverged after {n:,} steps.", n)
    return say_count("Stopped after {n:,} step.", "Stopped after {n:,} steps.", n)


def captions_of(fit: Fit[Descent], shown: Array) -> list[str]:
    """θ and J at each frame, and at the last how the run ended."""
    land = fit.learned.land
    form = say(IN_OWN_UNITS if land.scaler.mean.any() else PLAIN)
    thetas = tidy_own(fit.learned.own[shown], land.exact)[:, :6].tolist()
    captions = [
        form.format(theta=vector(theta), cost=num(cost, 5))
        for theta, cost in zip(thetas, tidy_costs(fit.costs[shown], land.y), strict=True)
    ]
    least = say("The least possible J is {cost}.", cost=num(tidy_costs(land.least, land.y), 5))
    captions[-1] = sentences(captions[-1], ending(fit.learned.run), least)
    return captions


def result_of(fit: Fit[Descent]) -> dict[str, Any]:
    land = fit.learned.land
    return {
        "theta": fit.learned.own[-1],
        "cost": float(fit.costs[-1]),
        "steps": fit.learned.run.steps,
        "stop": fit.stop,
        "optimum": land.exact.learned.own[0],
        "least_cost": land.least,
        "stable_rate": land.cost.stable_rate,
    }


def history_of(fit: Fit[Descent]) -> dict[str, Array]:
    return {"step": fit.steps, "cost": fit.costs} | theta_columns(fit.learned.own)


def theta_columns(thetas: Array) -> dict[str, Array]:
    return {f"theta{j}": column for j, column in enumerate(thetas.T)}


def cost_curves(fit: Fit[Descent], data: Dataset, shown: Array) -> list[Curve]:
    """Return J, or the training and held-out errors. Neither of those has a penalty in it."""
    if not data.held.any():
        return [Curve(fit.costs)]
    hypotheses = fit.learned.at(shown)
    held = Curve(hypotheses.squared_errors(data.heldout), say("held out"), "heldout", x=shown)
    if not fit.learned.land.prices.any():
        return [Curve(fit.costs, say("training")), held]
    training = Curve(hypotheses.squared_errors(data.train), say("training"), x=shown)
    return [training, held, Curve(fit.costs, say("J, with the penalty"), "muted", dash="dot")]


def cost_panel(
    curves: Sequence[Curve], shown: Array, least: float, schedule: Sequence[tuple[int, float]] = ()
) -> Panel:
    floor = Line(
        [0, shown[-1]], [least] * 2, color="best", dash="dash", width=2, label=say("least")
    )
    return curves_panel(say("Cost"), curves, shown, under=[floor], schedule=schedule)


def listing_note(scaled: bool, listed: int, total: int) -> str:
    """Under a table of θ."""
    cut = say("The first {some} of {total:,}.", some=listed, total=total)
    return sentences(say("In standardised units.") * scaled, cut * (total > listed))
