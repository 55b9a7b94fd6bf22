"""A run's findings in words, with the changes that mend them."""

import numpy as np

from mlviz.models.contract import Finding
from mlviz.models.network_faults import CLOSE, FEW_ROWS, Evidence
from mlviz.player.scene import Fix, Notice
from mlviz.scenes.neural_network.fixes import fixes_for, fresh_start, further, helps
from mlviz.scenes.neural_network.outcome import Outcome
from mlviz.scenes.neural_network.settings import network_of
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num, percent

SUSPECTS: dict[Finding, str] = {
    "overshoot": later("The steps may be overshooting."),
    "too-much-penalty": later("There may be too much penalty."),
    "too-small": later("The network may be too small."),
    "unfinished": later("Training may not be finished."),
    "vanishing-gradient": later("The gradient may be vanishing."),
}


def diagnose(outcome: Outcome) -> Notice | None:
    """The gravest finding, if there is any."""
    s, found = outcome.s, outcome.fit.findings
    evidence = network_of(s).evidence(outcome.learned)
    if "twin-units" in found and s.init != "random" and outcome.fit.stop != "diverged":
        text = say(
            "Units that start alike get the same gradient, so they stay twins: "
            "a layer of them can do no more than one unit."
        )
        return Notice(text, [Fix(say("Start at random"), {"init": "random"})])
    if evidence.failed or evidence.cost_rose:
        return _failure(outcome, evidence)
    if unseen := _no_better_held_out(outcome, evidence) or _overfitted(outcome):
        return unseen
    if "dead-units" in found:
        return Notice(_dead(outcome), alert=False)
    if "unfinished" in found and (fixes := further(outcome)):
        return Notice(say("The cost is still falling."), fixes, alert=False)
    return None


def _failure(outcome: Outcome, evidence: Evidence) -> Notice:
    """A cause is named only if mending it helps."""
    found, train = outcome.fit.findings, outcome.fit.train
    suspects = [cause for cause in SUSPECTS if cause in found]
    cures = {
        cause: fix
        for cause in suspects
        for fix in fixes_for(cause, outcome, evidence)
        if helps(fix, outcome, train)
    }
    fixes = list(cures.values())
    if len(cures) == 1:
        why = _cause(next(iter(cures)), outcome, evidence)
    elif cures:
        why = sentences(say("This run cannot tell why."), *(say(SUSPECTS[c]) for c in cures))
    elif not (evidence.worse_than_neighbours or evidence.cost_rose):
        why = say("Nearest neighbours do little better, so the features may say little about y.")
    else:
        why = _undecided(suspects, evidence)
        fixes = [fix for fix in [fresh_start(outcome)] if helps(fix, outcome, train)]
    symptom = "" if evidence.cost_rose and cures else _symptom(outcome, evidence)
    dead = _dead(outcome) if "dead-units" in found else ""
    return Notice(
        sentences(symptom, why, dead), fixes, alert=evidence.worse_than_neighbours or bool(fixes)
    )


def _undecided(suspects: list[Finding], evidence: Evidence) -> str:
    if not suspects:
        return say("This run cannot tell why: it may have stuck in a poor valley.")
    named = [say("There may be too few inputs.")] if evidence.lacks_inputs else []
    return sentences(
        *(named or (say(SUSPECTS[cause]) for cause in suspects)),
        say("No single change that was tried helps, so several settings may be at fault."),
    )


def _symptom(outcome: Outcome, evidence: Evidence) -> str:
    if not evidence.worse_than_neighbours or outcome.fit.train.m < FEW_ROWS:
        if outcome.data.classes:
            return say("It does little better than always saying the commonest class.")
        return say("It does little better than always saying the mean.")
    if outcome.data.classes:
        return say(
            "It gets {ours} of the training rows wrong; nearest neighbours get {theirs}.",
            ours=percent(evidence.error),
            theirs=percent(evidence.neighbours_error),
        )
    return say(
        "Its squared error is {ours}; that of nearest neighbours is {theirs}.",
        ours=num(evidence.error, 3),
        theirs=num(evidence.neighbours_error, 3),
    )


def _cause(cause: Finding, outcome: Outcome, evidence: Evidence) -> str:
    s = outcome.s
    match cause:
        case "overshoot":
            alpha = num(evidence.rates.max(initial=0) or s.alpha)
            if outcome.fit.stop == "diverged":
                return say("Overshooting: with steps of α = {alpha} the cost blew up.", alpha=alpha)
            if evidence.cost_rose:
                return say(
                    "Overshooting: steps of α = {alpha} jump over the valleys, "
                    "and the cost ended higher than it began.",
                    alpha=alpha,
                )
            return say("Overshooting: steps of α = {alpha} jump over the valleys.", alpha=alpha)
        case "too-much-penalty":
            return say("Too much penalty: λ = {lam} keeps the weights too small.", lam=num(s.lam))
        case "vanishing-gradient" if evidence.needs_scaling:
            return say(
                "Vanishing gradient: the data's raw units are so far from 1 "
                "that the first layer hardly learns."
            )
        case "vanishing-gradient":
            return say(
                "Vanishing gradient: at the start, the δ that reaches the first layer "
                "is only {share} times the output's.",
                share=num(evidence.first_delta_ratio, 1),
            )
        case "too-small" if evidence.lacks_inputs:
            return say("Too few inputs: those switched on hide what the answer depends on.")
        case "too-small" if not s.layers:
            return say("Too small: with no hidden layer, it can only be straight in its inputs.")
        case "too-small":
            return say("The cost has levelled off, so the network looks too small for this shape.")
    if evidence.too_brief:
        return say("Not finished: the steps were too few or too short to get far.")
    return say("Not finished: the cost is still falling.")


def _dead(outcome: Outcome) -> str:
    return say_count(
        "{n} ReLU unit of {units} ended dead: z ≤ 0 on every row, so no error reaches it.",
        "{n} ReLU units of {units} ended dead: z ≤ 0 on every row, so no error reaches them.",
        sum(int(layer[-1].sum()) for layer in outcome.learned.dead),
        units=sum(outcome.s.layers),
    )


def _no_better_held_out(outcome: Outcome, evidence: Evidence) -> Notice | None:
    """For rows learned by heart, where neighbours find no pattern either."""
    held, train = outcome.data.heldout, outcome.fit.train
    if held.m < FEW_ROWS or evidence.neighbours_error < 0.8 * evidence.baseline_error:
        return None
    if train.classes:
        guess = np.mean(held.y != np.bincount(train.y).argmax())
    else:
        guess = np.mean((held.y - train.y.mean()) ** 2)
    if outcome.fit.error(held) < guess:
        return None
    text = say(
        "On the held-out rows it does no better than giving every row the same answer. "
        "The features may say little about y."
    )
    return Notice(text, alert=False)


def _overfitted(outcome: Outcome) -> Notice | None:
    if not outcome.heldout or (outcome.data.classes and outcome.heldout.accuracy[-1] >= 1 - CLOSE):
        return None
    held, trained = outcome.heldout.loss, outcome.learned.on_train.loss
    best, lam = int(np.argmin(held)), min(max(0.3, 3 * outcome.s.lam), 1e9)
    rose = held[-1] > 1.5 * held[best] + 0.2 * trained[0]
    if not (rose and best and trained[-1] < trained[best]):
        return None
    step = int(outcome.fit.steps[best])
    text = say(
        "Overfitting: since step {step:,} the training loss has fallen, "
        "but the held-out loss has risen.",
        step=step,
    )
    penalise = Fix(say("Use λ = {lam}", lam=num(lam)), {"lam": lam})
    stop = Fix(say("Stop at step {step:,}", step=step), {"steps": step})
    fixes = [penalise, stop] if helps(penalise, outcome, outcome.data.heldout) else [stop]
    return Notice(text, fixes, alert=False)
