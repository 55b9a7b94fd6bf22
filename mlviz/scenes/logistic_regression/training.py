"""One training run, with what can be said about it: its numbers, captions and notices."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import logistic
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.logistic import Logistic
from mlviz.models.sigmoid import Sigmoid
from mlviz.player.scene import Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.accuracy import accuracies
from mlviz.scenes.drawing.charts import step_timeline, thin
from mlviz.scenes.in_sight import needed
from mlviz.scenes.logistic_regression.settings import Settings
from mlviz.settings.common import OPTIMIZERS
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num, vector

FRAMES = 60


@dataclass(frozen=True)
class Training:
    s: Settings
    data: Dataset
    model: Logistic
    fit: Fit[Sigmoid]
    shown: Array  # the step of each frame

    @staticmethod
    def of(s: Settings, data: Dataset, model: Logistic) -> "Training":
        fit = training.fit(
            model, data.train, say("Use fewer steps or features, or a lower degree.")
        )
        spare = 14 if data.held.any() else 1  # the held-out curve has a point a frame
        return Training(s, data, model, fit, needed(thin(int(fit.steps[-1]), FRAMES), spare))

    @cached_property
    def X(self) -> Array:
        """The training rows' terms."""
        return self.fit.learned.terms(self.fit.train.X)

    @property
    def thetas(self) -> Array:
        """Each frame's θ, as trained."""
        return np.asarray(self.fit.learned.trained[self.shown])

    def scores(self, inputs: Array) -> Array:
        """θᵀx for each frame and each row of raw inputs."""
        return self.fit.learned.scores(inputs, self.shown)

    @cached_property
    def accuracy(self) -> Array:
        """On the training rows, at each frame."""
        y = self.fit.train.y
        return np.array([np.count_nonzero((self.X @ t >= 0) == y) for t in self.thetas]) / len(y)

    @cached_property
    def held_out(self) -> Array | None:
        """The held-out rows' cost without its penalty, and their accuracy: (2, frames)."""
        if not (rows := self.data.heldout).m:
            return None
        X, y = self.fit.learned.terms(rows.X), rows.y
        scores = (X @ theta for theta in self.thetas)
        return np.array(
            [[logistic.label_costs(z, y).mean(), np.mean((z >= 0) == y)] for z in scores]
        ).T

    def scene(self, panels: list[Panel], layout: str, **more: Any) -> Scene:
        fit, thetas = self.fit, self.fit.learned.own
        result = {
            "theta": thetas[-1],
            "cost": float(fit.costs[-1]),
            "steps": int(fit.steps[-1]),
            "stop": fit.stop,
            "accuracy": float(self.accuracy[-1]),
            "least_cost": fit.learned.least,
            "finite_optimum": "no-optimum" not in fit.findings,
        }
        if self.held_out is not None:
            result["heldout_accuracy"] = float(self.held_out[1, -1])
        columns = {f"theta{j}": column for j, column in enumerate(thetas.T)}
        return Scene(
            panels,
            layout,
            step_timeline(self.shown),
            self._captions(thetas[self.shown]),
            result=result | more,
            history={"step": fit.steps, "cost": fit.costs, **columns},
            notice=self._notice(),
            fit=fit,
        )

    @property
    def rights(self) -> list[str]:
        """The share of rows that each frame gets right, as a sentence."""
        return accuracies(self.accuracy, None if self.held_out is None else self.held_out[1])

    def _captions(self, thetas: Array) -> list[str]:
        first = thetas[:, :4]
        first = np.where(abs(first) < 1e-15 * abs(first).max(axis=1, keepdims=True), 0, first)
        captions = [
            sentences(
                say("θ = {theta}, J = {cost}.", theta=vector(theta, most=3), cost=num(cost, 5)),
                right,
            )
            for theta, cost, right in zip(
                first.tolist(), self.fit.costs[self.shown].tolist(), self.rights, strict=True
            )
        ]
        captions[-1] = sentences(captions[-1], _ending(self.fit.stop, self.fit.steps[-1]))
        return captions

    def _notice(self) -> Notice | None:
        fit, model = self.fit, self.model
        bfgs = Fix(say("Use BFGS"), {"optimizer": "bfgs"})
        if "overshoot" in fit.findings:
            alpha = [model.alpha, *(a for t, a in model.schedule if t < fit.steps[-1])][-1]
            limit = 2 / model.curvatures(self.X)[-1]
            safe = float(f"{np.clip(min(limit / 2, alpha / 10), 1e-30, 1e6):.2g}")
            harm = (
                say("α = {alpha} overshoots, so the cost grows.", alpha=num(alpha))
                if fit.stop == "diverged"
                else say(
                    "α = {alpha} overshoots: the cost goes up as well as down.", alpha=num(alpha)
                )
            )
            sure = say("Here descent is sure to go down only for α < {limit}.", limit=num(limit, 3))
            slower = Fix(say("Use α = {alpha}", alpha=num(safe)), {"alpha": safe, "schedule": ""})
            return Notice(sentences(harm, sure), [*self._scaling_fix(), slower, bfgs])
        crawls = "unfinished" in fit.findings and self.accuracy[-1] < 0.9
        if "no-optimum" in fit.findings and not crawls:
            return no_optimum()
        if "unfinished" in fit.findings and fit.learned.least is not None:
            newton = Fix(say("Use Newton"), {"optimizer": "newton"})
            more = Fix(say("Take more steps"), {"steps": max(50, min(10 * model.steps, 200_000))})
            other = bfgs if model.optimizer in FIXED_RATE else newton
            text = say(
                "{method} has not arrived: the least J is {least}.",
                method=say(OPTIMIZERS[model.optimizer]),
                least=num(fit.learned.least),
            )
            fixes = [more] if model.steps < 20 or model.optimizer == "newton" else [other]
            return Notice(text, [*self._scaling_fix(), *fixes], alert=False)
        return None

    def _scaling_fix(self) -> list[Fix]:
        if self.model.scale or self.model.optimizer not in FIXED_RATE:
            return []
        if not self.model.ill_conditioned(self.X):
            return []
        # Standardised, the sharpest curvature is at most terms/4 + λ/m.
        m, width = self.X.shape
        alpha = float(f"{1 / (width / 4 + self.model.lam / m):.1g}")
        return [Fix(say("Standardise"), {"scale": True, "alpha": alpha, "schedule": ""})]


def _ending(stop: str, steps: int) -> str:
    if stop == "converged":
        return say_count("Converged after {n:,} step.", "Converged after {n:,} steps.", steps)
    if stop == "diverged":
        return say_count("Diverged after {n:,} step.", "Diverged after {n:,} steps.", steps)
    return say_count("Stopped after {n:,} step.", "Stopped after {n:,} steps.", steps)


def no_optimum() -> Notice:
    text = say(
        "A boundary can leave no point on its wrong side, and λ = 0, so there is no finite "
        "optimum: J falls for as long as θ grows."
    )
    return Notice(text, [Fix(say("Use λ = 0.1"), {"lam": 0.1})], alert=False)
