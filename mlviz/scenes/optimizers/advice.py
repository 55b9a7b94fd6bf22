"""What is worth saying about the runs on a cost."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.minima import grid
from mlviz.learn.run import Run
from mlviz.models.objective import Cost
from mlviz.models.rates import curvatures_at, round_rate, safe_rate
from mlviz.models.trials import try_remedy
from mlviz.player.scene import Fix, Notice
from mlviz.scenes.drawing.findings import explain, fix_for
from mlviz.scenes.optimizers.cost import cost_of
from mlviz.scenes.optimizers.running import optimiser_of
from mlviz.scenes.optimizers.settings import NAMES, Settings, uses_data
from mlviz.settings.common import OWN_FILE
from mlviz.words import say, sentences
from mlviz.words.numbers import num, vector


def notice_of(s: Settings, data: Dataset, J: Cost, runs: Mapping[str, Run]) -> Notice | None:
    """Say the one thing that is most worth saying about these runs."""
    ignores_own_data = s.dataset == OWN_FILE and not uses_data(s)
    if ignores_own_data and not J.found:
        return _data_is_unused()
    runs_notice = _Runs(s, data, J, runs).notice()
    if ignores_own_data and not runs_notice:
        return _data_is_unused()
    return runs_notice


def _data_is_unused() -> Notice:
    fixes = [
        Fix(say("Use its squared error"), {"surface": "linear"}),
        Fix(say("Use its log loss"), {"surface": "logistic"}),
    ]
    return Notice(say("This is a test function: it does not use your data."), fixes, alert=False)


def no_lowest_point(J: Cost) -> Notice | None:
    """Say so if a formula goes lower than any of its minima."""
    if not J.found or J.found.lower is None:
        return None
    place = J.found.lower
    size = np.abs(place).max()
    costs_round_it, _ = J.survey(grid(place, 1e-4 * (1 + size), 4))
    where = vector(np.round(place, 3), 3)
    if size < 100 and np.isnan(costs_round_it).any():
        text = say(
            "J is lowest at the edge of where it is defined, near {place}. The gradient is not "
            "0 there, so no method can converge to it.",
            place=where,
        )
    elif size < 100 and costs_round_it.min() > J.f(place)[0] + 1:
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


@dataclass(frozen=True)
class _Runs:
    """Some methods' runs. Each check below returns a notice, or None if it has nothing to say."""

    s: Settings
    data: Dataset
    J: Cost
    runs: Mapping[str, Run]

    def notice(self) -> Notice | None:
        return (
            no_lowest_point(self.J)
            or self.alpha_too_large()
            or self.left_the_domain()
            or self.adams_alpha_too_large()
            or self.separable()
            or self.awkward_formula()
            or self.stopped_short()
            or self.alpha_too_small()
        )

    def alpha_too_large(self) -> Notice | None:
        methods = [method for method, run in self._with_alpha.items() if _overshot(run)]
        if not methods:
            return None
        safe = safe_rate(self.J)
        if self.s.alpha <= safe:
            return None
        fixes = self._working(methods, fix_for({"alpha": safe}))
        fixes = fixes or self._working(methods, fix_for({"alpha": round_rate(safe / 10)}))
        return Notice(_about(methods, explain("overshoot", {})), fixes)

    def left_the_domain(self) -> Notice | None:
        """Find runs whose record ends low, just before a step whose cost is no number."""
        methods = [
            method
            for method, run in self.runs.items()
            if self.J.found and run.stop == "diverged" and run.costs[-1] <= run.costs[0]
        ]
        if not methods:
            return None
        alpha = round_rate(self.s.alpha / 5)
        adam_alpha = round_rate(self.s.adam_alpha / 5)
        rates = {"alpha": alpha, "adam_alpha": adam_alpha}
        fixes = self._working(methods, Fix(say("Take shorter steps"), rates))
        return Notice(_about(methods, say("A step landed where the formula is undefined.")), fixes)

    def adams_alpha_too_large(self) -> Notice | None:
        if "adam" not in self.runs or not _overshot(self.runs["adam"]):
            return None
        alpha = round_rate(min(self.J.reach.min() / 20, self.s.adam_alpha / 3))
        smaller = Fix(say("Use Adam's α = {alpha}", alpha=num(alpha)), {"adam_alpha": alpha})
        fixes = self._working(["adam"], smaller, *self._scaling)
        return Notice(_about(["adam"], explain("overshoot", {})), fixes)

    def separable(self) -> Notice | None:
        if not self.J.endless:
            return None
        return Notice(explain("no-optimum", {}), [fix_for({"lam": 1})], alert=False)

    def awkward_formula(self) -> Notice | None:
        if not self.J.found:
            return None
        stuck = [method for method, run in self.runs.items() if run.stalled]
        on_a_saddle = [method for method, run in self.runs.items() if self._on_a_saddle(run)]
        if stuck:
            why = say(
                "No step leads lower, yet the gradient is not 0. That happens at a kink, or at "
                "the edge of where J is defined."
            )
            text = _about(stuck, why)
        elif on_a_saddle:
            why = say("The gradient is 0, but at a saddle point or a maximum, and not a minimum.")
            text = _about(on_a_saddle, why)
        elif self.J.found.level:
            text = say("J has a level floor: many places are as low as the star.")
        else:
            return None
        return Notice(text, alert=False)

    def stopped_short(self) -> Notice | None:
        methods = [method for method, run in self.runs.items() if self._stopped_short(run)]
        if not methods:
            return None
        why = say(
            "The cost function is so ill-conditioned that no step seems to lead lower, though "
            "the minimum is not reached."
        )
        return Notice(_about(methods, why), self._working(methods, *self._scaling))

    def alpha_too_small(self) -> Notice | None:
        methods = [method for method, run in self._with_alpha.items() if run.stop == "max-steps"]
        if not methods:
            return None
        safe = safe_rate(self.J)
        if self.s.alpha >= safe / 8:
            return None
        fixes = self._working(methods, fix_for({"alpha": safe}))
        why = say("The learning rate is far smaller than this cost function allows.")
        text = _about(methods, sentences(explain("unfinished", {}), why))
        return Notice(text, fixes, alert=False) if fixes else None

    @property
    def _with_alpha(self) -> dict[str, Run]:
        return {method: run for method, run in self.runs.items() if method in ("gd", "momentum")}

    @property
    def _scaling(self) -> list[Fix]:
        return [fix_for({"scale": True})] if uses_data(self.s) and not self.s.scale else []

    def _on_a_saddle(self, run: Run) -> bool:
        if run.stop != "converged":
            return False
        smallest, largest = curvatures_at(self.J, run.thetas[-1])
        return bool(smallest < -1e-3 * abs(largest))

    def _stopped_short(self, run: Run) -> bool:
        seems_converged = run.stop == "converged" and uses_data(self.s) and run.steps > 0
        if not (run.stalled or seems_converged):
            return False
        least = self.J.least or 0.0
        negligible = max(1e-3 * (run.costs[0] - least) + 1e-9 * abs(least), 1e-20)
        return bool(run.costs[-1] - least > negligible)

    def _working(self, methods: Iterable[str], *fixes: Fix) -> list[Fix]:
        """Keep the fixes with which each of these methods ends lower than it does now."""
        return [fix for fix in fixes if all(self._lowers(method, fix) for method in methods)]

    def _lowers(self, method: str, fix: Fix) -> bool:
        changed = self.s.model_copy(update=fix.changes)
        optimiser = optimiser_of(changed, method)
        costs = self.runs[method].costs

        def run() -> Run:
            return optimiser.run(cost_of(changed, self.data) if "scale" in fix.changes else self.J)

        def ends_lower(tried: Run) -> bool:
            return bool(tried.costs[-1] < min(costs[0], costs[-1]))

        return bool(try_remedy(run, optimiser.work(self.J), ends_lower, untried=True))


def _about(methods: Iterable[str], text: str) -> str:
    names = say(", ").join(say(NAMES[method]) for method in methods)
    return say("{methods}: {text}", methods=names, text=text)


def _overshot(run: Run) -> bool:
    """Tell whether a run ends above its start. Log loss is too gentle far out to blow up."""
    if run.stop == "diverged" and not run.steps:
        return True
    return bool(run.stop != "converged" and run.costs[-1] > run.costs[0])
