"""Running the methods on a terrain, and saying how they fared."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mlviz.errors import InputError, refuse_over
from mlviz.learn.optimizers import Problem, minimise
from mlviz.learn.run import Array, Run
from mlviz.player.scene import Fix, Notice
from mlviz.progress import part
from mlviz.scenes.optimizers.settings import SHORT, Settings, runners, uses_data
from mlviz.scenes.optimizers.terrain import Terrain
from mlviz.settings.common import OWN_FILE
from mlviz.words.numbers import count, num

MOST_WORK = 1e10  # see `work`


def work(land: Terrain, evaluations: float) -> float:
    """In nanoseconds, roughly: each evaluation has a fixed price, and one for each row."""
    return evaluations * (land.rows + 1000) * (len(land.start) + 30)


def problem_of(s: Settings, land: Terrain, method: str) -> Problem:
    alpha = s.adam_alpha if method == "adam" else s.alpha
    return Problem(land.f, alpha, land.hessian, s.c2_cg if method == "cg" else s.c2)


def run_all(s: Settings, land: Terrain) -> dict[str, Run]:
    methods = runners(s)
    if not methods:
        raise InputError("methods is empty. Choose at least one runner.")
    remedy = "Take fewer steps, or choose fewer runners."
    refuse_over(work(land, s.steps * len(methods)), MOST_WORK, "operations", remedy)
    if not np.isfinite(land.f(land.start)[0]):
        raise InputError("The cost at the start is too large to hold. Start nearer to 0.")
    return {
        method: minimise(
            problem_of(s, land, method),
            land.start,
            method,
            s.steps,
            land.tolerance,
            part(index, len(methods)),
        )
        for index, method in enumerate(methods)
    }


def outcome(land: Terrain, run: Run) -> dict[str, Any]:
    held = {"heldout_cost": float(land.heldout(run.thetas[-1])[0])} if land.heldout else {}
    return {
        "theta": land.scaler.to_own_units(run.thetas[-1]),
        "cost": float(run.costs[-1]),
        "steps": run.steps,
        "stop": run.stop,
        "evaluations": int(run.evaluations[-1]),
        **held,
    }


def history_of(land: Terrain, runs: Mapping[str, Run]) -> dict[str, Array]:
    """A run that ends early keeps its last values. With several runs, names say whose."""
    steps = np.arange(max(run.steps for run in runs.values()) + 1)
    history = {"step": steps}
    for method, run in runs.items():
        thetas = land.scaler.to_own_units(run.thetas).T
        columns = {"cost": run.costs, "evaluations": run.evaluations}
        columns |= {f"theta{j}": column for j, column in enumerate(thetas)}
        prefix, rows = f"{method}_" * (len(runs) > 1), np.minimum(steps, run.steps)
        history |= {prefix + name: column[rows] for name, column in columns.items()}
    return history


def state_of(run: Run) -> str:
    """How a run ended, in a word."""
    return "stuck" if run.stalled else "stopped" if run.stop == "max-steps" else run.stop


def ending(run: Run) -> str:
    return f"{state_of(run).capitalize()} after {count(run.steps, 'step')}."


def notice_of(s: Settings, land: Terrain, runs: Mapping[str, Run]) -> Notice | None:
    """The one thing most worth saying about these runs."""
    if s.dataset == OWN_FILE and not uses_data(s):
        fixes = [Fix(f"Its {name} cost", {"surface": name}) for name in ("linear", "logistic")]
        return Notice("This surface is made up: it does not use your data.", fixes, alert=False)
    scaling = [Fix("Standardise the features", {"scale": True})] * (uses_data(s) and not s.scale)
    rated = {method: runs[method] for method in ("gd", "momentum") if method in runs}
    safe = safe_rate(land)
    slower = Fix(f"Use α = {num(safe)}", {"alpha": safe})
    # A logistic cost is too gentle far out to blow up: there an overshoot just stays high.
    if lost := [m for m, run in rated.items() if _overshot(run) and s.alpha > safe]:
        names = " and ".join(SHORT[method].lower() for method in lost)
        return Notice(
            f"α = {num(s.alpha)} is too large for this surface: with {names}, the cost ends "
            "higher than it began.",
            [slower],
        )
    if "adam" in runs and _overshot(runs["adam"]):
        gentle = float(f"{min(land.reach.min() / 20, s.adam_alpha / 3):.1g}")
        return Notice(
            f"Adam's steps of about {num(s.adam_alpha)} are too long: its cost ends higher than "
            "it began.",
            [Fix(f"Use {num(gentle)}", {"adam_alpha": max(gentle, 1e-30)}), *scaling],
        )
    if land.endless:
        return Notice(
            "A line separates the classes, so with λ = 0 there is no minimum: J falls for ever "
            "as θ grows, and a run ends where it is nearly flat.",
            [Fix("Use λ = 1", {"lam": 1})],
            alert=False,
        )
    if short := [SHORT[method] for method, run in runs.items() if _fell_short(s, land, run)]:
        return Notice(
            f"{', '.join(short)} ended short of the minimum: the curvature differs so much between "
            "directions that no step seems to lead lower.",
            scaling,
        )
    if any(run.stop == "max-steps" for run in rated.values()) and s.alpha < safe / 8:
        text = f"α = {num(s.alpha)} is far smaller than this surface allows, so descent crawls."
        return Notice(text, [slower], alert=False)
    return None


def safe_rate(land: Terrain) -> float:
    """About 1/λmax, by the sharpest curvature at the start, at a minimum or at θ = 0."""
    places = land.start, land.minima[0], 0 * land.start
    sharpest = max(np.abs(np.linalg.eigvalsh(land.hessian(theta))).max() for theta in places)
    return float(f"{np.clip(1 / sharpest, 1e-30, 1e6):.1g}")


def _overshot(run: Run) -> bool:
    return run.stop == "diverged" or (run.stop == "max-steps" and run.costs[-1] > run.costs[0])


def _fell_short(s: Settings, land: Terrain, run: Run) -> bool:
    gap = run.costs[-1] - land.least
    high = gap > 1e-3 * (run.costs[0] - land.least) + 1e-9 * abs(land.least) and gap > 1e-20
    return bool(high and (run.stalled or (run.stop == "converged" and uses_data(s) and run.steps)))
