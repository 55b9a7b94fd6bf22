"""The controls of a sweep, and what follows when one of them changes."""

from typing import Any

from mlviz.errors import InputError
from mlviz.live.request import Json
from mlviz.live.runs import Shown
from mlviz.live.state import State
from mlviz.models.sweeps.scoring import metrics_for
from mlviz.player.scene import Changes
from mlviz.scenes.drawing.timelines import symbol_of
from mlviz.scenes.sweeps.views import Plan, sweepable
from mlviz.settings.aliases import setting_for
from mlviz.settings.ranges import written_range
from mlviz.settings.sweeps import METRICS, RANGES
from mlviz.words import say


def in_a_sweep(groups: dict[str, str], state: State, s: Any, shown: Shown | None) -> dict[str, str]:
    """Put a sweep's settings first, and leave out those that are swept or that it ignores."""
    if not s.swept:
        return groups | _for_own_curve(state, shown)
    names = ["sweep", *RANGES[: len(s.swept)], "metric", "folds"]
    if shown and shown.setup.data.parts_given and shown.setup.data.held.any():
        names.remove("folds")
    own = {name: "main" for name in names if name not in s.own_names}
    idle = [*_swept_settings(s), *(state.view.tuning.ignores if state.view.tuning else ())]
    return own | {name: group for name, group in groups.items() if name not in [*own, *idle]}


def adapted(control: Json, state: State, s: Any, shown: Shown | None) -> Json:
    """Offer to sweep a hyperparameter, and fit a sweep's own controls to the view and the data."""
    name = control["name"]
    offered = [each for each in sweepable(state.view, s) if s.controls()[each].applies_to(s)]
    if name in offered and not s.exercise:
        return control | {"sweep": ",".join([*s.swept[:1], name])}
    if name == "metric" and not s.swept and state.view.has_validation_curve and shown:
        suitable = ("", *metrics_for(shown.setup.data), s.metric)
        options = [(each, say(label)) for each, label in METRICS.items() if each in suitable]
        return control | {"options": options}
    if not s.swept or name in s.own_names:
        return control
    if name == "sweep":
        free = [each for each in offered if each not in _swept_settings(s)]
        options = [(each, symbol_of(each)) for each in [*s.swept, *free]]
        return control | {"kind": "several", "options": options, "chosen": s.swept}
    if name in RANGES:
        swept = s.swept[RANGES.index(name)]
        control = control | {"label": say("Values of {name}", name=symbol_of(swept))}
    if shown is None or name not in (*RANGES, "metric"):
        return control
    plan = Plan(state.topic, s, shown.setup.data)
    try:
        if name == "metric":
            options = [(each, say(METRICS[each])) for each in plan.metrics]
            return control | {"options": options, "value": plan.metric}
        return control | {"value": control["value"] or written_range(plan.values[swept])}
    except InputError:  # the picture says why
        return control


def following(s: Any, changes: Changes) -> Changes:
    """Keep the last two names that were chosen, each with the range that it had."""
    if set(changes) != {"sweep"}:
        return changes
    names = str(changes["sweep"]).replace(",", " ").split()[-2:]
    had = {name: getattr(s, box) for name, box in zip(s.swept, RANGES, strict=False)}
    kept = {box: had.get(name, "") for box, name in zip(RANGES, [*names, "", ""], strict=False)}
    return {"sweep": ",".join(names), **kept}


def _for_own_curve(state: State, shown: Shown | None) -> dict[str, str]:
    """Offer a metric for the view's validation curve, and folds if it has no validation set."""
    if not state.view.has_validation_curve:
        return {}
    if shown and shown.setup.data.held.any():
        return {"metric": "more"}
    return {"metric": "more", "folds": "more"}


def _swept_settings(s: Any) -> list[str]:
    return [setting_for(name, s.controls()) for name in s.swept]
