"""One run of the perceptron, with what can be proved about it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.perceptron import most_updates
from mlviz.learn.run import Array
from mlviz.learn.separation import Overlap, Separator, separate, widest
from mlviz.player.scene import Fix, Notice, Panel, Scene
from mlviz.progress import tick
from mlviz.scenes.drawing.charts import step_timeline, thin
from mlviz.scenes.fitting.records import MOST_RECORDED
from mlviz.scenes.perceptron.model import MOST_WORK, Model, fit, update_work
from mlviz.scenes.perceptron.settings import MOST_UPDATES, Settings
from mlviz.words.numbers import count, num

FRAMES = 301  # up to 300 updates, every one has its frame
MOST_PROOF_WORK = 5e8  # past this, whether the data can be separated is left open


@dataclass(frozen=True)
class Training:
    s: Settings
    data: Dataset
    model: Model
    shown: Array  # the number of updates at each frame
    proof: Separator | Overlap | None

    @staticmethod
    def of(s: Settings, data: Dataset) -> "Training":
        model = fit(s, data.train)
        m, width = model.X.shape
        affordable = m * width**2 + min(m, width) ** 3 * width <= MOST_PROOF_WORK
        proof = separate(model.X, model.y, tick) if affordable else None
        if model.run.stop == "converged" and not isinstance(proof, Separator):
            proof = widest(model.X, model.y, model.w)
        return Training(s, data, model, thin(model.run.steps, FRAMES), proof)

    def weights(self, steps: Array) -> Array:
        """w after these numbers of updates, in the data's own units."""
        return self.model.scaler.to_own_units(self.model.run.weights[steps])

    @property
    def radius(self) -> float:
        """R: the longest x, with its x₀ = 1."""
        return float(np.linalg.norm(self.model.X, axis=1).max())

    @property
    def bound(self) -> float | None:
        if not isinstance(self.proof, Separator):
            return None
        start = self.model.run.weights[0]
        ahead, length = float(self.proof.w @ start), float(np.linalg.norm(start))
        return most_updates(self.radius, self.proof.margin, ahead, length)

    @property
    def bound_in_words(self) -> str:
        if self.bound is None:
            return "There is no margin, so no bound." if self.proof else "No bound was found."
        name = "The bound from this start" if any(self.s.start) else "The bound R²/ρ²"
        return f"{name} is {num(self.bound)}."

    def scene(self, panels: list[Panel], layout: str, captions: list[str]) -> Scene:
        run, steps = self.model.run, np.arange(self.model.run.steps + 1)
        history = {"update": steps, "mistakes": run.mistakes}
        if self.s.algorithm == "pocket":
            history["pocket_mistakes"] = run.mistakes[self.model.answers]
        history |= {f"w{j}": column for j, column in enumerate(self.weights(steps).T)}
        return Scene(
            panels,
            layout,
            step_timeline(self.shown, "update"),
            captions,
            result=self._result(),
            history=history,
            notice=self._notice(),
        )

    def _result(self) -> dict[str, Any]:
        model, heldout = self.model, self.data.heldout
        mistakes = int(model.run.mistakes[model.answers[-1]])
        result = {
            "theta": model.scaler.to_own_units(model.w),
            "cost": mistakes / len(model.y),
            "steps": model.run.steps,
            "stop": model.run.stop,
            "accuracy": float(np.mean((model.X @ model.w > 0) == (model.y > 0))),
            "mistakes": mistakes,
            "separable": self.proof and isinstance(self.proof, Separator),
            "radius": self.radius,
            "margin": self.proof.margin if isinstance(self.proof, Separator) else None,
            "bound": self.bound,
        }
        if heldout.m:
            result["heldout_accuracy"] = float(np.mean((model.scores(heldout.X) > 0) == heldout.y))
        return result

    def _notice(self) -> Notice | None:
        s, (m, width) = self.s, self.model.X.shape
        if self.model.run.stop == "converged":
            return None
        if isinstance(self.proof, Overlap):
            text = (
                f"This data cannot be separated: no {'line' if width <= 3 else 'plane'} gets the "
                f"{len(self.proof.rows)} boxed points right, so PLA never runs out of mistakes."
            )
            keep = [Fix("Keep the best in a pocket", {"algorithm": "pocket"})]
            return Notice(text, keep * (s.algorithm == "pla"), alert=s.algorithm == "pla")
        allowed = min(MOST_UPDATES, MOST_RECORDED / width, MOST_WORK / update_work(m, width))
        more = int(min(10 * s.steps, allowed))
        fixes = [Fix(f"Allow {more:,}", {"steps": more})] * (more > s.steps)
        fixes += [Fix("Standardise", {"scale": True})] * (not s.scale and self.radius > 10)
        why = (
            f"The data can be separated, so PLA will halt. {self.bound_in_words}"
            if self.proof
            else "Whether this data can be separated could not be settled."
        )
        return Notice(f"Stopped after {count(s.steps, 'update')}. {why}", fixes, alert=False)
