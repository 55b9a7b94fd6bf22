"""A run's findings in words, each with a change that mends it."""

import numpy as np

from mlviz.learn.network_inputs import PLAIN
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.models.contract import Finding
from mlviz.models.network_faults import FAIR_TRIAL, FEW_ROWS, Evidence
from mlviz.player.scene import Fix, Notice
from mlviz.scenes.neural_network.outcome import Outcome
from mlviz.scenes.neural_network.settings import MOST_STEPS, Settings, network_of
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num, percent

USUAL_RATE = 0.03
USUAL_STEPS = 300
SUSPECTS: dict[Finding, str] = {
    "overshoot": later("The steps may be overshooting."),
    "too-much-penalty": later("There may be too much penalty."),
    "too-small": later("The network may be too small."),
    "unfinished": later("Training may not be finished."),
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
    if evidence.failed or evidence.rose:
        return _failure(outcome, evidence)
    if unseen := _no_better_held_out(outcome, evidence) or _overfitted(outcome):
        return unseen
    if "dead-units" in found:
        return Notice(_dead(outcome), alert=False)
    if "unfinished" in found and (fixes := further(outcome)):
        return Notice(say("The cost is still falling."), fixes, alert=False)
    return None


def further(outcome: Outcome) -> list[Fix]:
    """Twice the steps. The seed is the same, so the run goes on from where it stopped."""
    s, run = outcome.s, outcome.learned.run
    if run.stop != "max-steps" or not run.steps == s.steps < MOST_STEPS:
        return []
    return [Fix(say("Train further"), {"steps": min(2 * s.steps, MOST_STEPS)})]


def _failure(outcome: Outcome, evidence: Evidence) -> Notice:
    found = outcome.fit.findings
    causes = [cause for cause in (*SUSPECTS, "vanishing-gradient") if cause in found]
    fixes = [fix for cause in causes for fix in _fixes(cause, outcome, evidence)]
    dead = _dead(outcome) if "dead-units" in found else ""
    if len(causes) == 1:
        why = _cause(causes[0], outcome, evidence)
    elif causes:
        suspects = (say(SUSPECTS[cause]) for cause in causes)
        why = sentences(say("This run cannot tell why."), *suspects)
    elif evidence.beaten:
        why = say("This run cannot tell why: it may have stuck in a poor valley.")
    else:
        why = say("Nearest neighbours do no better, so the features may say little about y.")
    if dead and causes != ["overshoot"] and not fixes:
        fixes = [Fix(say("Use tanh"), {"activation": "tanh"})]
    symptom = "" if evidence.rose else _symptom(outcome, evidence)
    return Notice(sentences(symptom, why, dead), fixes, alert=evidence.beaten or bool(causes))


def _symptom(outcome: Outcome, evidence: Evidence) -> str:
    if not evidence.beaten or outcome.fit.train.m < FEW_ROWS:
        if outcome.data.classes:
            return say("It does little better than always saying the commonest class.")
        return say("It does little better than always saying the mean.")
    if outcome.data.classes:
        return say(
            "It gets {ours} of the training rows wrong; nearest neighbours get {theirs}.",
            ours=percent(evidence.error),
            theirs=percent(evidence.neighbours),
        )
    return say(
        "Its squared error is {ours}; that of nearest neighbours is {theirs}.",
        ours=num(evidence.error, 3),
        theirs=num(evidence.neighbours, 3),
    )


def _cause(cause: Finding, outcome: Outcome, evidence: Evidence) -> str:
    s = outcome.s
    match cause:
        case "overshoot":
            alpha = num(evidence.rates.max(initial=0) or s.alpha)
            if outcome.fit.stop == "diverged":
                return say("Overshooting: with steps of α = {alpha} the cost blew up.", alpha=alpha)
            if evidence.rose:
                return say(
                    "Overshooting: steps of α = {alpha} jump over the valleys, "
                    "and the cost ended higher than it began.",
                    alpha=alpha,
                )
            return say("Overshooting: steps of α = {alpha} jump over the valleys.", alpha=alpha)
        case "too-much-penalty":
            return say("Too much penalty: λ = {lam} keeps the weights too small.", lam=num(s.lam))
        case "vanishing-gradient" if evidence.unscaled:
            return say(
                "Vanishing gradient: the data's raw units are so far from 1 "
                "that the first layer hardly learns."
            )
        case "vanishing-gradient":
            return say(
                "Vanishing gradient: at the start, the δ that reaches the first layer "
                "is only {share} times the output's.",
                share=num(evidence.reach[0], 1),
            )
        case "too-small" if evidence.blind:
            return say("Too few inputs: those switched on hide what the answer depends on.")
        case "too-small" if not s.layers:
            return say("Too small: with no hidden layer, it can only be straight in its inputs.")
        case "too-small":
            return say("The cost has levelled off, so the network looks too small for this shape.")
    if evidence.brief:
        return say("Not finished: the steps were too few or too short to get far.")
    return say("Not finished: the cost is still falling.")


def _fixes(cause: Finding, outcome: Outcome, evidence: Evidence) -> list[Fix]:
    s = outcome.s
    adam = {"optimizer": "adam", "alpha": USUAL_RATE, "schedule": ""}
    use_adam = Fix(say("Use Adam with α = {alpha}", alpha=num(USUAL_RATE)), adam)
    if evidence.unscaled and cause != "too-much-penalty":
        if cause == "overshoot" and evidence.rates.max(initial=0) > USUAL_RATE:
            label = say("Standardise, with α = {alpha}", alpha=num(USUAL_RATE))
            return [Fix(label, {"scale": True, "alpha": USUAL_RATE, "schedule": ""})]
        return [Fix(say("Standardise"), {"scale": True})]
    match cause:
        case "overshoot" if s.optimizer == "adam" or evidence.rose:
            alpha = _round(min(evidence.rates.max(initial=s.alpha) / 3, USUAL_RATE))
            label = say("Use α = {alpha}", alpha=num(alpha))
            return [Fix(label, {"alpha": alpha, "schedule": ""})]
        case "overshoot":
            return [use_adam]
        case "too-much-penalty":
            lam = _round(min(s.lam / 10, outcome.fit.train.m / 2000))
            return [Fix(say("Use λ = {lam}", lam=num(lam)), {"lam": lam})]
        case "vanishing-gradient" if s.init != "random":
            return [Fix(say("Start at random"), {"init": "random"})]
        case "vanishing-gradient" if s.activation == "tanh":
            return [_larger(s)]
        case "vanishing-gradient" if s.optimizer in ("gd", "momentum"):
            return [Fix(say("Use tanh and Adam"), {"activation": "tanh", **adam})]
        case "vanishing-gradient":
            return [Fix(say("Use tanh"), {"activation": "tanh"})]
        case "too-small" if evidence.blind:
            inputs = tuple({*s.inputs, *PLAIN[: outcome.data.n]})
            return [Fix(say("Feed in every feature"), {"inputs": sorted(inputs)})]
        case "too-small":
            return [_larger(s)]
    slow = (
        s.optimizer in FIXED_RATE and evidence.rates.mean() * USUAL_STEPS < FAIR_TRIAL[s.optimizer]
    )
    return [use_adam] if slow and s.steps >= 50 else further(outcome)


def _larger(s: Settings) -> Fix:
    layers = (8, 8, 8) if max(s.layers, default=0) <= 8 else (max(s.layers),) * 2
    label = say("Use layers of {sizes}", sizes=", ".join(map(str, layers)))
    return Fix(label, {"layers": layers})


def _round(value: float) -> float:
    return float(f"{max(value, 1e-30):.1g}")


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
    if held.m < FEW_ROWS or evidence.neighbours < 0.8 * evidence.guess:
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
    if not outcome.heldout:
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
    fixes = [
        Fix(say("Use λ = {lam}", lam=num(lam)), {"lam": lam}),
        Fix(say("Stop at step {step:,}", step=step), {"steps": step}),
    ]
    return Notice(text, fixes, alert=False)
