"""What is said of an SVM's fit: its numbers, and why it stopped early or has no boundary."""

from typing import Any

from mlviz.data.dataset import Dataset
from mlviz.models.contract import Fit
from mlviz.models.svm import SVM, Machine
from mlviz.player.scene import Fix, Notice
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num, percent


def margin_results(fit: Fit[Machine]) -> dict[str, Any]:
    """Return the results that only an SVM has."""
    last = fit.learned.last
    return {
        "cost": last.cost,
        "support_vectors": len(last.support),
        "gap": last.gap,
        "margin_width": last.width,
    }


def result_of(fit: Fit[Machine], data: Dataset) -> dict[str, Any]:
    """`data` has the features that were trained on."""
    last = fit.learned.last
    result = {
        "cost": last.cost,
        "steps": int(fit.steps[-1]),
        "stop": fit.stop,
        "accuracy": 1 - last.errors / fit.train.m,
        "support_vectors": len(last.support),
        "gap": last.gap,
        "margin_width": last.width,
    }
    if data.held.any():
        result["heldout_accuracy"] = 1 - fit.error(data.heldout)
    return result


def held_out(share: float | None) -> str:
    return "" if share is None else say("Held out: {share} right.", share=percent(share))


def notice_of(fit: Fit[Machine], can_scale: bool = True) -> Notice | None:
    if fit.learned.flat:
        return _flat(fit)
    if fit.stop == "converged":
        return None
    model, last = fit.learned.model, fit.learned.last
    share = percent(min(last.gap / last.cost, 1) if last.cost else 0)
    gap = say(
        "Its cost may be up to {gap} too high, which is {share} of it.",
        gap=num(last.gap, 3),
        share=share,
    )
    if "rounding" in fit.findings:
        why = say("C times the kernel's values is so large that rounding may hide the best margin.")
    elif fit.steps[-1] == model.steps < SVM.steps:
        why = say_count(
            "Stopped after {n:,} step, so this is not yet the best margin.",
            "Stopped after {n:,} steps, so this is not yet the best margin.",
            model.steps,
        )
        return Notice(sentences(why, gap), [Fix(say("Let it finish"), {"steps": SVM.steps})])
    else:
        why = say("Stopped at the limit on work, so this is not yet the best margin.")
    smaller = float(f"{max(model.c / 100, 1e-6):.3g}")
    fixes = [Fix(say("Standardise the features"), {"scale": True})] * (
        can_scale and not model.scale
    )
    fixes += [Fix(say("Use C = {c}", c=num(smaller)), {"c": smaller})] * (smaller < model.c)
    return Notice(sentences(why, gap), fixes)


def _flat(fit: Fit[Machine]) -> Notice:
    text = say(
        "Here w = 0, so there is no boundary. With this kernel, none has less slack than giving "
        "every point the same score, {score}, and calling them all “{name}”.",
        score=num(fit.learned.last.bias),
        name=fit.train.classes[int(fit.learned.last.bias >= 0)],
    )
    return Notice(text, alert=False)
