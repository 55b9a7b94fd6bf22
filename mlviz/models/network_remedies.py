"""Changes of a network's hyperparameters that cure what went wrong. Each is tried first."""

from dataclasses import replace

import numpy as np

from mlviz.learn.network_inputs import PLAIN, TERMS
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.models.contract import Changes, Finding, Fit
from mlviz.models.frames import Frames
from mlviz.models.network import MOST_STEPS, Network
from mlviz.models.network_faults import CLOSE, FAIR_TRIAL, FEW_ROWS, Evidence
from mlviz.models.network_weights import Weights
from mlviz.models.trials import lowers_loss

CAUSES: tuple[Finding, ...] = (
    "overshoot",
    "too-much-penalty",
    "too-small",
    "unfinished",
    "vanishing-gradient",
)
USUAL = Network()
ADAM = {"optimizer": "adam", "alpha": USUAL.alpha, "schedule": ()}


class Remedies:
    """What could be done about one fit of a network."""

    def __init__(self, model: Network, fit: Fit[Weights]) -> None:
        self.model = model
        self.fit = fit
        self.evidence: Evidence = model.examine(fit.learned)

    def cures(self) -> dict[Finding, Changes]:
        """Try the remedy for each possible cause, and keep those that lower the training loss."""
        found = {}
        for cause in CAUSES:
            changes = self._remedy(cause) if cause in self.fit.findings else {}
            if self._helps(changes):
                found[cause] = changes
        return found

    def usual_settings(self) -> Changes:
        """Try every usual remedy at once. The result is empty if that does not help."""
        model = self.model
        usual = {
            **ADAM,
            **self._larger(),
            **self._every_input(),
            "activation": "tanh",
            "lam": 0,
            "scale": True,
            "init": "random",
            "steps": max(model.steps, USUAL.steps),
            "batch_size": max(model.batch_size, USUAL.batch_size),
        }
        changes = {name: value for name, value in usual.items() if value != getattr(model, name)}
        return changes if self._helps(changes) else {}

    def more_steps(self, at_least: int = 0) -> Changes:
        """Double the steps of a run that used them all. It then goes on from where it stopped."""
        steps = self.model.steps
        if self.fit.stop != "max-steps" or self.fit.steps[-1] < steps or steps >= MOST_STEPS:
            return {}
        return {"steps": min(max(2 * steps, at_least), MOST_STEPS)}

    def _helps(self, changes: Changes) -> bool:
        quick = replace(self.model, keep=(), diagnose=False)
        return lowers_loss(replace(self.fit, model=quick), changes, self.fit.train)

    def _remedy(self, cause: Finding) -> Changes:
        if cause == "too-much-penalty":
            return {"lam": _rounded(min(self.model.lam / 10, self.fit.train.m / 2000))}
        if self.evidence.needs_scaling:
            if cause == "overshoot" and self.evidence.rates.max(initial=0) > USUAL.alpha:
                return {"scale": True, "alpha": USUAL.alpha, "schedule": ()}
            return {"scale": True}
        if cause == "overshoot":
            return self._shorter_steps()
        if cause == "vanishing-gradient":
            return self._stronger_gradient()
        if cause == "too-small":
            return self._every_input() if self.evidence.lacks_inputs else self._larger()
        return self._faster_or_longer()

    def _shorter_steps(self) -> Changes:
        if self.model.optimizer != "adam" and not self.evidence.cost_rose:
            return ADAM
        largest = self.evidence.rates.max(initial=self.model.alpha)
        return {"alpha": _rounded(min(largest / 3, USUAL.alpha)), "schedule": ()}

    def _stronger_gradient(self) -> Changes:
        if self.model.init != "random":
            return {"init": "random"}
        if self.model.activation == "tanh":
            return self._larger()
        if self.model.optimizer in ("gd", "momentum"):
            return {"activation": "tanh", **ADAM}
        return {"activation": "tanh"}

    def _faster_or_longer(self) -> Changes:
        model = self.model
        if model.optimizer in FIXED_RATE and model.steps >= 50:
            too_slow = self.evidence.rates.mean() * USUAL.steps < FAIR_TRIAL[model.optimizer]
            if too_slow:
                return ADAM
        return self.more_steps(USUAL.steps)

    def _larger(self) -> Changes:
        widest = max(self.model.layers, default=0)
        return {"layers": (8, 8, 8) if widest <= 8 else (widest, widest)}

    def _every_input(self) -> Changes:
        wanted = {*self.model.inputs, *PLAIN[: self.fit.train.n]}
        return {"inputs": tuple(name for name in TERMS if name in wanted)}


def _rounded(value: float) -> float:
    """Round to one significant digit."""
    return float(f"{max(value, 1e-30):.1g}")


def overfits_from(frames: Frames) -> int | None:
    """Find the step after which the validation loss rose clearly, while the training loss fell."""
    if frames.data.classes and frames.validation("accuracy")[-1] >= 1 - CLOSE:
        return None
    training = frames.fit.learned.on_train.loss
    validation = frames.validation("loss")
    best = int(np.argmin(validation))
    rose = validation[-1] > 1.5 * validation[best] + 0.2 * training[0]
    if rose and best > 0 and training[-1] < training[best]:
        return int(frames.places[best])
    return None


def learned_noise(frames: Frames, evidence: Evidence) -> bool:
    """Tell whether the fit is no better than the baseline in validation, nor are neighbours."""
    train = frames.fit.train
    validation = frames.data.heldout
    if validation.m < FEW_ROWS:
        return False
    if train.classes:
        baseline = np.mean(validation.y != np.bincount(train.y).argmax())
    else:
        baseline = np.mean((validation.y - train.y.mean()) ** 2)
    if frames.fit.error(validation) < baseline:
        return False
    return evidence.neighbours_error >= 0.8 * evidence.baseline_error
