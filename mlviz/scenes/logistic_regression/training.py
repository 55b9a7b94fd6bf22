"""One training run, with what can be said about it: its numbers, captions and notices."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import logistic
from mlviz.learn.optimizers import FIXED_RATE
from mlviz.learn.run import Array, Stop
from mlviz.player.scene import Fix, Notice, Panel, Scene
from mlviz.progress import tick
from mlviz.scenes.drawing.charts import step_timeline, thin
from mlviz.scenes.logistic_regression.model import (
    Model,
    curvatures,
    fit,
    ill_conditioned,
    step_work,
)
from mlviz.scenes.logistic_regression.settings import Settings
from mlviz.settings.common import OPTIMIZERS
from mlviz.words.numbers import count, num, percent, vector

FRAMES = 60
NEWTON_STEPS = 40  # for the least cost, which is looked for only within MOST_EXTRA_WORK
MOST_EXTRA_WORK = 6e9
NEAR = 1e-4  # a cost this close to the least has arrived


@dataclass(frozen=True)
class Training:
    s: Settings
    data: Dataset
    model: Model
    shown: Array  # the step of each frame
    accuracy: Array  # on the training rows, for each frame
    least: float | None  # the least cost, by Newton's method, if it is known
    endless: bool  # the classes are separable and λ = 0, so no θ is the best

    @staticmethod
    def of(s: Settings, data: Dataset) -> "Training":
        model = fit(s, data)
        X, y, run = model.X, model.y, model.run
        shown = thin(run.steps, FRAMES)
        accuracy = np.array([np.mean((X @ theta >= 0) == y) for theta in run.thetas[shown]])
        ends, least = [run.thetas[-1]], None
        if NEWTON_STEPS * step_work("newton", *X.shape) < MOST_EXTRA_WORK:
            zero = np.zeros(X.shape[1])
            best = logistic.minimise_whitened(X, y, s.lam, zero, "newton", NEWTON_STEPS, tick)
            ends.append(best.thetas[-1])
            least = (
                float(min(best.costs[-1], run.costs.min())) if best.stop == "converged" else None
            )
        endless = s.lam == 0 and any(logistic.separates(theta, X, y) for theta in ends)
        return Training(s, data, model, shown, accuracy, 0.0 if endless else least, endless)

    @property
    def thetas(self) -> Array:
        """Each frame's θ, as trained."""
        return np.asarray(self.model.run.thetas[self.shown])

    def scores(self, inputs: Array) -> Array:
        """θᵀx for each frame and each row of raw inputs."""
        return np.asarray(self.thetas @ self.model.terms(inputs).T)

    @property
    def excess(self) -> float:
        """How far the last cost is above the least, or 0 if that is not known."""
        return 0.0 if self.least is None else float(self.model.run.costs[-1] - self.least)

    @property
    def stop(self) -> Stop:
        """In tiny units the gradient is small everywhere, and that is not convergence."""
        stop = self.model.run.stop
        return "max-steps" if stop == "converged" and self.excess > NEAR else stop

    def scene(self, panels: list[Panel], layout: str, **more: Any) -> Scene:
        run = self.model.run
        thetas = self.model.terms.to_own_units(run.thetas)
        result = {
            "theta": thetas[-1],
            "cost": float(run.costs[-1]),
            "steps": run.steps,
            "stop": self.stop,
            "accuracy": float(self.accuracy[-1]),
            "least_cost": self.least,
            "finite_optimum": not self.endless,
        }
        columns = {f"theta{j}": column for j, column in enumerate(thetas.T)}
        return Scene(
            panels,
            layout,
            step_timeline(self.shown),
            self._captions(thetas[self.shown]),
            result=result | more,
            history={"step": np.arange(run.steps + 1), "cost": run.costs, **columns},
            notice=self._notice(),
        )

    def _captions(self, thetas: Array) -> list[str]:
        run = self.model.run
        captions = [
            f"θ = {vector(theta, most=3)}, J = {num(cost, 5)}, training accuracy {percent(share)}."
            for theta, cost, share in zip(
                thetas[:, :4].tolist(),
                run.costs[self.shown].tolist(),
                self.accuracy.tolist(),
                strict=True,
            )
        ]
        settled = self.stop == "converged" and not self.endless
        ending = "Diverged" if self.stop == "diverged" else "Converged" if settled else "Stopped"
        captions[-1] += f" {ending} after {count(run.steps, 'step')}."
        return captions

    def _notice(self) -> Notice | None:
        s, run = self.s, self.model.run
        bfgs = [Fix("Use BFGS", {"optimizer": "bfgs"})]
        tail = run.costs[run.steps // 2 :]
        # Momentum and Adam ripple as they settle; plain descent should never go up at all.
        ripple = 1e-9 if s.optimizer == "gd" else 0.02
        bouncing = s.optimizer in FIXED_RATE and (np.diff(tail) > ripple * tail[:-1]).any()
        if run.stop == "diverged" or (bouncing and self.stop != "converged"):
            limit = 2 / curvatures(self.model.X, s.lam)[-1]
            safe = float(f"{np.clip(min(limit / 2, s.alpha / 10), 1e-30, 1e6):.2g}")
            return Notice(
                f"α = {num(s.alpha)} overshoots, so the cost "
                f"{'grows without end' if run.stop == 'diverged' else 'goes up as well as down'}. "
                f"Gradient descent on this data is sure to go down only for α < {num(limit, 3)}.",
                [Fix(f"Use α = {num(safe)}", {"alpha": safe}), *self._scaling_fix(), *bfgs],
            )
        if self.endless:
            return Notice(
                "These classes can be separated and λ = 0, so there is no finite optimum: "
                "J falls towards 0 for as long as θ grows.",
                [Fix("Use λ = 0.1", {"lam": 0.1})],
                alert=False,
            )
        if self.least is not None and self.excess > 0.05:
            other = (
                bfgs if s.optimizer in FIXED_RATE else [Fix("Use Newton", {"optimizer": "newton"})]
            )
            return Notice(
                f"{OPTIMIZERS[s.optimizer]} has not arrived: the least J is {num(self.least)}.",
                [*self._scaling_fix(), *other * (s.optimizer != "newton")],
                alert=False,
            )
        return None

    def _scaling_fix(self) -> list[Fix]:
        if self.s.scale or not ill_conditioned(self.model.X, self.s.lam):
            return []
        # Standardised, the sharpest curvature is at most terms/4 + λ/m.
        m, width = self.model.X.shape
        alpha = float(f"{1 / (width / 4 + self.s.lam / m):.1g}")
        return [Fix("Standardise", {"scale": True, "alpha": alpha})]
