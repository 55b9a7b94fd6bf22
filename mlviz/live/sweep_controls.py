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
from mlviz.settings.ranges import written_ends, written_range
from mlviz.settings.sweeps import METRICS, RANGES
from mlviz.words import say


def in_a_sweep(groups: dict[str, str], state: State, s: Any, shown: Shown | None) -> dict[str, str]:
    """Put a sweep's settings first, and leave out those that are swept or that it ignores."""
    if not s.swept:
        return groups | _for_ready_made(groups, state, s, shown)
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
    names = state.view.swept(s)
    if not names or name in s.own_names:
        return control
    if name == "sweep":
        free = [each for each in offered if each not in _swept_settings(s)]
        options = [(each, symbol_of(each)) for each in [*s.swept, *free]]
        return control | {"kind": "several", "options": options, "chosen": s.swept}
    if name in RANGES:
        swept = names[RANGES.index(name)]
        control = control | {"label": say("Values of {name}", name=symbol_of(swept))}
    if shown is None or name not in (*RANGES, "metric"):
        return control
    if not s.swept:
        return _adapted_to_tab(control, s, shown)
    plan = Plan(state.topic, s, shown.setup.data)
    try:
        if name == "metric":
            options = [(each, say(METRICS[each])) for each in plan.metrics]
            return control | {"options": options, "value": plan.metric}
        return control | {"value": control["value"] or written_range(plan.values[swept])}
    except InputError:  # the picture says why
        return control


def following(state: State, changes: Changes) -> Changes:
    """Sweep only the last two names that were chosen, and keep each range with its name."""
    s = state.settings
    before = state.view.swept(s)
    if set(changes) == {"sweep"}:
        changes = {"sweep": ",".join(str(changes["sweep"]).replace(",", " ").split()[-2:])}
    had = {name: getattr(s, box) for name, box in zip(before, RANGES, strict=False)}
    has_range = any(getattr(s, box) for box in RANGES)
    if not has_range or not changes.keys().isdisjoint(("view", *RANGES)):
        return changes
    after = state.view.swept(state.topic.change(s, changes))
    if after == before:
        return changes
    kept = {box: had.get(name, "") for box, name in zip(RANGES, [*after, "", ""], strict=False)}
    return {**changes, **kept}


def _for_ready_made(
    groups: dict[str, str], state: State, s: Any, shown: Shown | None
) -> dict[str, str]:
    """Offer a ready-made sweep's ranges and metric, and its folds if it has no validation set."""
    count = len(state.view.swept(s))
    if not count:
        return {}
    names = [*RANGES[:count], "metric"]
    if not (shown and shown.setup.data.held.any()):
        names.append("folds")
    return {name: "more" for name in names if name not in groups}


def _adapted_to_tab(control: Json, s: Any, shown: Shown) -> Json:
    """Offer the metrics that suit the data, and show a timeline's ends in its empty range."""
    if control["name"] == "metric":
        suitable = ("", *metrics_for(shown.setup.data), s.metric)
        options = [(each, say(label)) for each, label in METRICS.items() if each in suitable]
        return control | {"options": options}
    timeline = shown.scene.timeline
    if timeline.setting and (ends := written_ends(timeline.values)):
        return control | {"example": ends}
    return control


def _swept_settings(s: Any) -> list[str]:
    return [setting_for(name, s.controls()) for name in s.swept]
