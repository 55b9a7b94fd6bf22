"""The changes that may mend a run, and trying them before they are offered."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.errors import InputError
from mlviz.learn.network_inputs import PLAIN, TERMS
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.models import training
from mlviz.models.contract import Finding
from mlviz.models.network import Network
from mlviz.models.network_faults import FAIR_TRIAL, Evidence
from mlviz.player.scene import Fix
from mlviz.scenes.neural_network.outcome import Outcome
from mlviz.scenes.neural_network.settings import MOST_STEPS, Settings, network_of
from mlviz.words import say
from mlviz.words.numbers import num

USUAL_RATE = 0.03
USUAL_STEPS = 300
ADAM = {"optimizer": "adam", "alpha": USUAL_RATE, "schedule": ""}
QUICK = 3e8  # the most work of a fix that is tried
ENOUGH = 0.95  # of the loss, at most, is left by a fix that helps


def further(outcome: Outcome, at_least: int = 0) -> list[Fix]:
    """Twice the steps or more. The seed is the same, so the run goes on from where it stopped."""
    s, run = outcome.s, outcome.learned.run
    if run.stop != "max-steps" or not run.steps == s.steps < MOST_STEPS:
        return []
    return [Fix(say("Train further"), {"steps": min(max(2 * s.steps, at_least), MOST_STEPS)})]


def fixes_for(cause: Finding, outcome: Outcome, evidence: Evidence) -> list[Fix]:
    s = outcome.s
    use_adam = Fix(say("Use Adam with α = {alpha}", alpha=num(USUAL_RATE)), ADAM)
    if evidence.needs_scaling and cause != "too-much-penalty":
        if cause == "overshoot" and evidence.rates.max(initial=0) > USUAL_RATE:
            label = say("Standardise, with α = {alpha}", alpha=num(USUAL_RATE))
            return [Fix(label, {"scale": True, "alpha": USUAL_RATE, "schedule": ""})]
        return [Fix(say("Standardise"), {"scale": True})]
    match cause:
        case "overshoot" if s.optimizer == "adam" or evidence.cost_rose:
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
            return [Fix(say("Use tanh and Adam"), {"activation": "tanh", **ADAM})]
        case "vanishing-gradient":
            return [Fix(say("Use tanh"), {"activation": "tanh"})]
        case "too-small" if evidence.lacks_inputs:
            return [Fix(say("Feed in every feature"), {"inputs": _every_input(outcome)})]
        case "too-small":
            return [_larger(s)]
    slow = (
        s.optimizer in FIXED_RATE and evidence.rates.mean() * USUAL_STEPS < FAIR_TRIAL[s.optimizer]
    )
    return [use_adam] if slow and s.steps >= 50 else further(outcome, USUAL_STEPS)


def fresh_start(outcome: Outcome) -> Fix:
    """Every usual remedy at once."""
    s = outcome.s
    usual = {
        **ADAM,
        **_larger(s).changes,
        "activation": "tanh",
        "inputs": _every_input(outcome),
        "lam": 0,
        "scale": True,
        "init": "random",
        "steps": max(s.steps, USUAL_STEPS),
        "batch_size": max(s.batch_size, Network.batch_size),
    }
    changes = {name: value for name, value in usual.items() if value != getattr(s, name)}
    return Fix(say("Use settings that usually work"), changes)


def helps(fix: Fix, outcome: Outcome, rows: Dataset) -> bool:
    """Whether it lowers the loss on these rows. One that would take long to try is trusted."""
    model, train = network_of(outcome.s.model_copy(update=fix.changes)), outcome.fit.train
    if training.work_of(model, train) > QUICK:
        return True
    try:
        after = replace(model, diagnose=False).fit(train).learned.measure(rows).loss[-1]
    except InputError:
        return False
    return bool(np.isfinite(after) and not after > ENOUGH * outcome.learned.measure(rows).loss[-1])


def _every_input(outcome: Outcome) -> tuple[str, ...]:
    wanted = {*outcome.s.inputs, *PLAIN[: outcome.data.n]}
    return tuple(name for name in TERMS if name in wanted)


def _larger(s: Settings) -> Fix:
    layers = (8, 8, 8) if max(s.layers, default=0) <= 8 else (max(s.layers),) * 2
    label = say("Use layers of {sizes}", sizes=", ".join(map(str, layers)))
    return Fix(label, {"layers": layers})


def _round(value: float) -> float:
    return float(f"{max(value, 1e-30):.1g}")
