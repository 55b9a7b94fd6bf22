"""What went wrong with a least-squares fit, and the changes that are found to mend it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from mlviz.learn.numerics.echelon import Triangle
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.polynomials import Polynomials
from mlviz.models.ridge import Descent, Ridge
from mlviz.models.suiting import steps_enough
from mlviz.player.scene import Fix, Notice
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num

THIN = 1000  # the condition number past which a cost is called a thin valley
TRIED_STEPS = 1000  # a fix is tried for at most so many


def round_rate(alpha: float, digits: int = 2) -> float:
    """Within the range of the setting."""
    return float(f"{np.clip(alpha, 1e-30, 1e6):.{digits}g}")


def descent_notice(
    fit: Fit[Descent], may_scale: bool = True, cures: Sequence[Fix] = ()
) -> Notice | None:
    """`cures` are the page's own ways to finish a slow run."""
    if "overshoot" in fit.findings:
        fixes = [*_smaller_rate(fit), *(_standardising(fit) if may_scale else ())]
        return Notice(_overshoot(fit), fixes)
    if "unfinished" in fit.findings and fit.learned.land.cost.narrowness > THIN:
        text = say("The cost is a long thin valley, and this run has ended far from its bottom.")
        fixes = [*(_standardising(fit) if may_scale else ()), *_more_steps(fit), *cures]
        return Notice(text, fixes, alert=False)
    return None


def _overshoot(fit: Fit[Descent]) -> str:
    model, limit = cast(Ridge, fit.model), fit.learned.land.cost.stable_rate
    steps = fit.learned.run.steps
    rates = [fit.learned.alpha, *(rate for step, rate in model.schedule if step < steps)]
    alpha = rates[-1] if rates[-1] > limit else max(rates)
    if fit.stop == "diverged":
        what = say("α = {alpha} overshoots, and the cost grows.", alpha=num(alpha))
    else:
        what = say("α = {alpha} overshoots, and the cost keeps jumping.", alpha=num(alpha))
    if model.optimizer != "gd":
        return what
    why = say("Batch descent here is stable only for α < 2/λmax = {limit}.", limit=num(limit))
    noisy = say("A few examples at a time need a smaller α still.")
    return sentences(what, why, noisy * (0 < model.batch_size < fit.train.m))


def _smaller_rate(fit: Fit[Descent]) -> Iterator[Fix]:
    model = cast(Ridge, fit.model)
    safe = min(fit.learned.land.safe_rate(model.optimizer, model.batch_size), fit.learned.alpha)
    for alpha in map(round_rate, (safe, safe / 4, safe / 16)):
        if _helps(fit, replace(model, alpha=alpha, schedule=())):
            changes = {"alpha": alpha} | ({"schedule": ""} if model.schedule else {})
            yield Fix(say("Use α = {alpha}", alpha=num(alpha)), changes)
            return


def _standardising(fit: Fit[Descent]) -> Iterator[Fix]:
    model = cast(Ridge, fit.model)
    if model.scale or fit.learned.land.cost.narrowness < THIN:
        return
    scaled = replace(model, scale=True, schedule=())
    alpha = round_rate(scaled.landscape(fit.train).safe_rate(model.optimizer, model.batch_size) / 2)
    if _helps(fit, replace(scaled, alpha=alpha)):
        changes: dict[str, Any] = {"scale": True} | ({"schedule": ""} if model.schedule else {})
        changes |= {"alpha": alpha} if model.optimizer in FIXED_RATE else {}
        yield Fix(say("Standardise the features"), changes)


def _more_steps(fit: Fit[Descent]) -> Iterator[Fix]:
    model = cast(Ridge, fit.model)
    if model.optimizer == "gd" and not model.batch_size and not model.schedule:
        steps = steps_enough(fit.learned.land, fit.learned.alpha)
        if steps and steps > model.steps:
            yield Fix(say("Take {steps:,} steps", steps=steps), {"steps": steps})


def _helps(fit: Fit[Descent], model: Ridge) -> bool:
    """Whether the model, when it is run, ends well nearer its least cost and does not overshoot."""

    def excess(run: Fit[Descent]) -> float:
        return float(run.costs[-1 - len(run.costs) // 10 :].mean() - run.learned.land.least)

    tried = training.fit(replace(model, steps=min(model.steps, TRIED_STEPS)), fit.train)
    return "overshoot" not in tried.findings and not excess(tried) >= 0.8 * excess(fit)


def exact_notice(fit: Fit[Polynomials], may_scale: bool = True) -> Notice | None:
    """Say so if XᵀX is singular, or so nearly that rounding shows in the answer."""
    if "singular" in fit.findings:
        X, m = fit.learned.terms(fit.train.X), fit.train.m
        cause = say("A column is constant, or repeats others.")
        if m < X.shape[1]:
            cause = say_count(
                "{n:,} row cannot fix {width:,} parameters.",
                "{n:,} rows cannot fix {width:,} parameters.",
                m,
                width=X.shape[1],
            )
        rank = Triangle.of(X, fit.train.y).rank
        what = say("XᵀX is singular: its rank is {rank} of {width}.", rank=rank, width=X.shape[1])
        text = sentences(what, cause, say("Of the many best θ, the shortest is taken."))
        return Notice(text, _if_clean(fit, say("Use λ = 1"), lam=1), alert=False)
    if "rounding" not in fit.findings:
        return None
    what, grave = say("The columns are so nearly dependent that rounding matters."), False
    harm = say("θ may lose its last digits.")
    if fit.learned.doubt > 1e-2:
        harm, grave = say("θ and the fit may be far from exact."), True
    fixes = _if_clean(fit, say("Standardise, with λ = 1"), scale=True, lam=1) if may_scale else []
    return Notice(sentences(what, harm), fixes, alert=grave)


def _if_clean(fit: Fit[Polynomials], label: str, **changes: Any) -> list[Fix]:
    model = cast(Ridge, fit.model)
    changes |= {"penalised": ()} if model.penalised else {}
    tried = training.fit(replace(model, **changes), fit.train)
    return [] if tried.findings else [Fix(label, changes)]
