"""One run of the perceptron, with what can be proved about it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import with_bias
from mlviz.learn.perceptron import Updates, most_updates
from mlviz.learn.run import Array
from mlviz.learn.separation import Overlap, Separator
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.perceptron import Weights
from mlviz.player.scene import Fix, Notice, Panel, Scene
from mlviz.scenes.drawing.charts import step_timeline, thin
from mlviz.scenes.drawing.plane import MOST_DRAWN
from mlviz.scenes.perceptron.settings import MOST_UPDATES, Settings, model_of
from mlviz.scenes.perceptron.suiting import halts
from mlviz.words import later, say, say_count, sentences
from mlviz.words.numbers import num

FRAMES = 301  # with few rows, each of up to 300 updates has its frame
MOST_SCORES = 36_000  # frames × rows drawn


@dataclass(frozen=True)
class Training:
    s: Settings
    data: Dataset
    fit: Fit[Weights]
    shown: Array  # the number of updates at each frame

    @staticmethod
    def of(s: Settings, data: Dataset) -> "Training":
        fit = training.fit(model_of(s), data.train, say("Allow fewer updates."))
        frames = min(FRAMES, MOST_SCORES // min(data.m, MOST_DRAWN))
        return Training(s, data, fit, thin(fit.learned.run.steps, frames))

    @property
    def run(self) -> Updates:
        return self.fit.learned.run

    @property
    def proof(self) -> Separator | Overlap | None:
        return self.fit.learned.proof

    @cached_property
    def X(self) -> Array:
        """The training rows as PLA saw them, with x₀ = 1."""
        return with_bias(self.fit.learned.scaler(self.fit.train.X))

    def weights(self, steps: Array) -> Array:
        """PLA's own w after these numbers of updates, in the data's own units."""
        return self.fit.learned.scaler.to_own_units(self.run.weights[steps])

    @cached_property
    def held_wrong(self) -> Array:
        """How many held-out rows each frame's answer gets wrong."""
        rows = self.data.heldout
        X, learned = with_bias(self.fit.learned.scaler(rows.X)), self.fit.learned
        answers = self.run.weights[learned.answers[self.shown]]
        return np.array([np.count_nonzero((X @ w > 0) != rows.y) for w in answers])

    @cached_property
    def radius(self) -> float:
        """R: the longest x, with its x₀ = 1."""
        return float(np.linalg.norm(self.X, axis=1).max())

    @cached_property
    def bound(self) -> float | None:
        if not isinstance(self.proof, Separator):
            return None
        start = self.run.weights[0] / self.s.eta
        ahead, length = float(self.proof.w @ start), float(np.linalg.norm(start))
        return most_updates(self.radius, self.proof.margin, ahead, length)

    @property
    def bound_in_words(self) -> str:
        if self.bound is None:
            return say("No margin, so no bound.") if self.proof else say("No bound was found.")
        if any(self.s.start):
            return say("From this start, at most {bound} updates.", bound=num(self.bound))
        return say("At most R²/ρ² = {bound} updates.", bound=num(self.bound))

    def scene(self, panels: list[Panel], layout: str, captions: list[str], **more: Any) -> Scene:
        run, steps = self.run, self.fit.steps
        history = {"update": steps, "mistakes": run.mistakes}
        if self.s.algorithm == "pocket":
            history["pocket_mistakes"] = run.mistakes[self.fit.learned.answers]
        history |= {f"w{j}": column for j, column in enumerate(self.weights(steps).T)}
        return Scene(
            panels,
            layout,
            step_timeline(self.shown, "update", later("update {step:,} of {last:,}")),
            captions,
            result=self._result() | more,
            history=history,
            notice=self._notice(),
            fit=self.fit,
        )

    def _result(self) -> dict[str, Any]:
        fit, heldout = self.fit, self.data.heldout
        result = {
            "theta": fit.learned.theta,
            "cost": float(fit.costs[-1]),
            "steps": self.run.steps,
            "stop": fit.stop,
            "accuracy": float(np.mean(fit.predict(fit.train.X) == fit.train.y)),
            "mistakes": int(self.run.mistakes[fit.learned.answers[-1]]),
            "separable": self.proof and isinstance(self.proof, Separator),
            "radius": self.radius,
            "margin": self.proof.margin if isinstance(self.proof, Separator) else None,
            "bound": self.bound,
        }
        if heldout.m:
            result["heldout_accuracy"] = float(np.mean(fit.predict(heldout.X) == heldout.y))
        return result

    def _notice(self) -> Notice | None:
        s = self.s
        if self.fit.stop == "converged":
            return None
        keep = [Fix(say("Keep the best in a pocket"), {"algorithm": "pocket"})]
        keep *= s.algorithm == "pla" and bool(self.run.mistakes.min() < self.run.mistakes[-1])
        if isinstance(self.proof, Overlap):
            text = say(
                "This data cannot be separated: no straight boundary gets the {n} boxed points "
                "right, so PLA never runs out of mistakes.",
                n=len(self.proof.rows),
            )
            return Notice(text, keep, alert=s.algorithm == "pla")
        longer = (min(times * s.steps, MOST_UPDATES) for times in (10, 100))
        more = next((steps for steps in longer if halts(s, self.data, steps=steps)), 0)
        fixes = [Fix(say("Allow {n:,} updates", n=more), {"steps": more})] * bool(more)
        if not s.scale and self.radius > 10 and halts(s, self.data, scale=True):
            fixes.append(Fix(say("Standardise"), {"scale": True}))
        why = (
            sentences(say("The data can be separated, so PLA will halt."), self.bound_in_words)
            if self.proof
            else say("Whether this data can be separated could not be settled.")
        )
        stopped = say_count("Stopped after {n:,} update.", "Stopped after {n:,} updates.", s.steps)
        return Notice(sentences(stopped, why), fixes or keep, alert=False)
