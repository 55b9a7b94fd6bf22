"""What is worth saying about the runs on a cost."""

from collections.abc import Iterable, Mapping

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.minima import grid
from mlviz.learn.run import Run
from mlviz.models.objective import Cost
from mlviz.models.rates import round_rate, safe_rate
from mlviz.player.scene import Fix, Notice
from mlviz.scenes.drawing.descent_advice import TRIED_STEPS
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.running import optimiser_of
from mlviz.scenes.optimizers.settings import NAMES, Settings, uses_data
from mlviz.settings.common import OWN_FILE
from mlviz.words import say
from mlviz.words.numbers import num, vector


def notice_of(s: Settings, data: Dataset, J: Cost, runs: Mapping[str, Run]) -> Notice | None:
    """The one thing most worth saying about these runs."""
    if s.dataset == OWN_FILE and not uses_data(s):
        fixes = [
            Fix(say("Its linear cost"), {"surface": "linear"}),
            Fix(say("Its logistic cost"), {"surface": "logistic"}),
        ]
        unused = Notice(say("This surface is made up: it does not use your data."), fixes, False)
        return _about_runs(s, data, J, runs) or unused if J.found else unused
    return _about_runs(s, data, J, runs)


def _about_runs(s: Settings, data: Dataset, J: Cost, runs: Mapping[str, Run]) -> Notice | None:
    def helpful(methods: Iterable[str], *fixes: Fix) -> list[Fix]:
        return [fix for fix in fixes if _lowers(s, data, fix, {m: runs[m] for m in methods})]

    if bottomless := no_lowest_point(J):
        return bottomless
    scaling = [Fix(say("Standardise the features"), {"scale": True})] * (
        uses_data(s) and not s.scale
    )
    rated = {method: runs[method] for method in ("gd", "momentum") if method in runs}
    safe = safe_rate(J)
    # A logistic cost is too gentle far out to blow up: there an overshoot just stays high.
    if lost := [m for m, run in rated.items() if _overshot(run) and s.alpha > safe]:
        text = say(
            "α = {alpha} is too large for this surface: with {methods}, the cost ends higher "
            "than it began.",
            alpha=num(s.alpha),
            methods=_names(lost),
        )
        gentler = use_rate(round_rate(safe / 10))
        return Notice(text, helpful(lost, use_rate(safe)) or helpful(lost, gentler))
    if fell := [m for m, run in runs.items() if _left_the_domain(J, run)]:
        text = say("{methods}: a step landed where the formula is undefined.", methods=_names(fell))
        shorter = {"alpha": round_rate(s.alpha / 5), "adam_alpha": round_rate(s.adam_alpha / 5)}
        return Notice(text, helpful(fell, Fix(say("Take shorter steps"), shorter)))
    if "adam" in runs and _overshot(runs["adam"]):
        gentle = round_rate(min(J.reach.min() / 20, s.adam_alpha / 3))
        text = say(
            "Adam's steps of about {alpha} are too long: its cost ends higher than it began.",
            alpha=num(s.adam_alpha),
        )
        fix = Fix(say("Use Adam's α = {alpha}", alpha=num(gentle)), {"adam_alpha": gentle})
        return Notice(text, helpful(["adam"], fix, *scaling))
    if J.endless:
        text = say(
            "A line separates the classes, so with λ = 0 there is no minimum: J falls for ever "
            "as θ grows, and a run ends where it is nearly flat."
        )
        return Notice(text, [Fix(say("Use λ = 1"), {"lam": 1})], alert=False)
    if J.found and (finding := _about_formula(J, runs)):
        return Notice(finding, alert=False)
    if short := [method for method, run in runs.items() if _fell_short(s, J, run)]:
        text = say(
            "{methods} ended short of the minimum: the curvature differs so much between "
            "directions that no step seems to lead lower.",
            methods=_names(short),
        )
        return Notice(text, helpful(short, *scaling))
    slow = [method for method, run in rated.items() if run.stop == "max-steps"]
    if slow and s.alpha < safe / 8 and (bolder := helpful(slow, use_rate(safe))):
        text = say(
            "α = {alpha} is far smaller than this surface allows, so descent crawls.",
            alpha=num(s.alpha),
        )
        return Notice(text, bolder, alert=False)
    return None


def _lowers(s: Settings, data: Dataset, fix: Fix, runs: Mapping[str, Run]) -> bool:
    """Whether each of these runs, when it is tried with the fix, ends lower than it does now."""
    s = s.model_copy(update={**fix.changes, "steps": min(s.steps, TRIED_STEPS)})
    J = cost_of(s, data)
    return all(
        optimiser_of(s, method).run(J).costs[-1] < min(run.costs[0], run.costs[-1])
        for method, run in runs.items()
    )


def use_rate(alpha: float) -> Fix:
    return Fix(say("Use α = {alpha}", alpha=num(alpha)), {"alpha": alpha})


def no_lowest_point(J: Cost) -> Notice | None:
    if not J.found or (place := J.found.lower) is None:
        return None
    size = np.abs(place).max()
    round_about = J.survey(grid(place, 1e-4 * (1 + size), 4))[0]
    where = vector(np.round(place, 3), 3)
    if size < 100 and np.isnan(round_about).any():
        text = say(
            "J is lowest at the edge of where it is defined, near {place}. The ground is not "
            "flat there, so a run cannot converge to it.",
            place=where,
        )
    elif size < 100 and round_about.min() > J.f(place)[0] + 1:
        text = say("J is unbounded: it falls without limit near {place}.", place=where)
    elif J.endless:
        text = say(
            "No minimum was found: J keeps falling away from the map. It is unbounded, or "
            "flattens without end, and the runs follow it."
        )
    else:
        text = say(
            "The stars are only local minima. J falls lower off the map, and seems unbounded."
        )
    return Notice(text, alert=J.endless)


def _about_formula(J: Cost, runs: Mapping[str, Run]) -> str:
    if stuck := [method for method, run in runs.items() if run.stalled]:
        return say(
            "{methods} got stuck: no step leads lower, yet the slope is not 0. That happens at "
            "a kink, or at the edge of where J is defined.",
            methods=_names(stuck),
        )
    ended = {method: run.thetas[-1] for method, run in runs.items() if run.stop == "converged"}
    bends = {m: np.linalg.eigvalsh(np.nan_to_num(J.hessian(at))) for m, at in ended.items()}
    if perched := [m for m, (low, high) in bends.items() if low < -1e-3 * abs(high)]:
        return say(
            "{methods} stopped on a saddle or a peak: the slope is 0, but it is no minimum.",
            methods=_names(perched),
        )
    if J.found and J.found.level:
        return say("J has a level floor: many places are as low as the star.")
    return ""


def _names(methods: Iterable[str]) -> str:
    return say(", ").join(say(NAMES[method]) for method in methods)


def _overshot(run: Run) -> bool:
    higher = run.costs[-1] > run.costs[0]
    return bool(run.stop != "converged" and higher) or (run.stop == "diverged" and not run.steps)


def _left_the_domain(J: Cost, run: Run) -> bool:
    """The record of a run ends before a step whose cost is no number."""
    return bool(J.found and run.stop == "diverged" and run.costs[-1] <= run.costs[0])


def _fell_short(s: Settings, J: Cost, run: Run) -> bool:
    least = J.least or 0.0
    gap = run.costs[-1] - least
    high = gap > 1e-3 * (run.costs[0] - least) + 1e-9 * abs(least) and gap > 1e-20
    return bool(high and (run.stalled or (run.stop == "converged" and uses_data(s) and run.steps)))
