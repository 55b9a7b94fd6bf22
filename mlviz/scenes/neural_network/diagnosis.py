"""What went wrong in a run, why, and the change that mends it."""

import numpy as np

from mlviz.learn.optimizers import FIXED_RATE
from mlviz.player.scene import Fix, Notice
from mlviz.scenes.neural_network.outcome import Outcome
from mlviz.scenes.neural_network.settings import MOST_STEPS
from mlviz.words.numbers import count, num


def diagnose(outcome: Outcome) -> Notice | None:
    """The gravest finding, if there is any."""
    checks = (_blown_up, _twins, _unscaled, _dead, _overshooting, _overfitted, _unfinished)
    return next(filter(None, (check(outcome) for check in checks)), None)


def further(outcome: Outcome) -> list[Fix]:
    """Twice the steps. The seed is the same, so the run goes on from where it stopped."""
    s, run = outcome.s, outcome.run
    if run.stop != "max-steps" or not run.steps == s.steps < MOST_STEPS:
        return []
    return [Fix("Train further", {"steps": min(2 * s.steps, MOST_STEPS)})]


def _slower(outcome: Outcome) -> list[Fix]:
    if outcome.s.optimizer not in FIXED_RATE:
        return []
    alpha = float(f"{max(min(outcome.s.alpha / 10, 0.03), 1e-30):.2g}")
    return [Fix(f"Use α = {num(alpha)}", {"alpha": alpha})]


def _standardise(outcome: Outcome) -> list[Fix]:
    return [] if outcome.s.scale else [Fix("Standardise", {"scale": True})]


def _blown_up(outcome: Outcome) -> Notice | None:
    if outcome.run.stop != "diverged":
        return None
    return Notice(
        f"The cost blew up after {count(outcome.run.steps, 'step')}. Overshooting makes larger "
        "weights, so a larger gradient, and so a worse overshoot.",
        [*_slower(outcome), *_standardise(outcome)],
    )


def _twins(outcome: Outcome) -> Notice | None:
    if outcome.s.init == "random" or not any(layer[-1].any() for layer in outcome.twins):
        return None
    return Notice(
        "Units that start alike get the same gradient, so they stay twins: "
        "a layer of them can do no more than one unit.",
        [Fix("Start at random", {"init": "random"})],
    )


def _unscaled(outcome: Outcome) -> Notice | None:
    largest = np.abs(outcome.data.X).max()
    if outcome.s.scale or largest < 30 or not outcome.s.layers or outcome.s.activation == "relu":
        return None
    return Notice(
        f"Features as large as {num(largest, 3)} push the first layer to where g is flat, "
        "so little gradient gets back to it.",
        _standardise(outcome),
    )


def _dead(outcome: Outcome) -> Notice | None:
    dead = sum(int(layer[-1].sum()) for layer in outcome.dead)
    if not dead:
        return None
    units = sum(outcome.s.layers)
    killed = dead > sum(int(layer[0].sum()) for layer in outcome.dead)
    return Notice(
        f"{dead} of {count(units, 'ReLU unit')} ended dead: z ≤ 0 on every training row, "
        "so g′ = 0 and no error reaches their weights.",
        [*(_slower(outcome) if killed else []), Fix("Use tanh", {"activation": "tanh"})],
        alert=2 * dead >= units,
    )


def _overshooting(outcome: Outcome) -> Notice | None:
    if not outcome.costs[-1] > 1.05 * outcome.costs[0]:
        return None
    return Notice(
        f"The cost ended higher than it began: steps of α = {num(outcome.s.alpha)} "
        "jump over the valleys.",
        _slower(outcome),
    )


def _overfitted(outcome: Outcome) -> Notice | None:
    if not outcome.heldout:
        return None
    held, lam = outcome.heldout.loss, min(max(0.3, 3 * outcome.s.lam), 1e9)
    best = int(held.argmin())
    rose = held[-1] > 1.5 * held[best] + 0.2 * outcome.train.loss[0]
    if not (rose and best and outcome.train.loss[-1] < outcome.train.loss[best]):
        return None
    step = int(outcome.run.kept[best])
    return Notice(
        f"Overfitting: since step {step:,} the training loss has fallen, "
        "but the held-out loss has risen.",
        [Fix(f"Use λ = {num(lam)}", {"lam": lam}), Fix(f"Stop at step {step:,}", {"steps": step})],
        alert=False,
    )


def _unfinished(outcome: Outcome) -> Notice | None:
    costs, kept = outcome.costs, outcome.run.kept
    earlier = costs[np.searchsorted(kept, 0.75 * kept[-1], side="right") - 1]
    if not (earlier - costs[-1] > 0.04 * costs[0] and (fixes := further(outcome))):
        return None
    return Notice("The cost is still falling.", fixes, alert=False)
