"""The header of a reply: the new state, and all that is drawn round the picture."""

from mlviz.live import controls, exercises, experiment, explanation, links, pins, tabs
from mlviz.live.request import Json, Request
from mlviz.live.runs import Shown
from mlviz.live.state import State
from mlviz.scenes import title_of
from mlviz.words import language, player_sentences, say


def header(state: State, request: Request, shown: Shown | None) -> Json:
    """Write the header. `shown` is None while a slow run is under way."""
    topic = state.topic
    event = request.event
    s = shown.setup.settings if shown else state.settings
    pinned = pins.read(s.pin)
    reply = {
        "id": request.id,
        "link": links.address_of(topic, state.given),
        "share": shown.scene.link if shown else links.link_of(topic, s),
        "memory": state.memory.model_dump(exclude_defaults=True),
        "title": title_of(topic),
        "tabs": _tabs(state),
        "presets": _examples(state, shown),
        "exercises": [_choice(e.name, e.title, "", e.name == s.exercise) for e in topic.exercises],
        "controls": controls.describe(state, shown),
        "notes": state.notes,
        "exercise": shown and exercises.describe(state, shown, event),
        "pinned": [{"name": pin.label, "beside": pin.is_beside} for pin in pinned],
        "can_pin": len(pinned) < pins.MOST_RUNS,
        "predicts": bool(shown and shown.predicts),
        "takes_data": state.task is not None,
        "below": explanation.key(topic, s),
        "language": language(),
    }
    if event.type in ("open", "arrive") or "lang" in event.changes:
        reply["words"] = player_sentences()
    if shown:
        reply |= {"scene": shown.name, "draft": shown.is_draft}
        if state.opening:
            reply["opening"] = state.opening
    return reply


def _tabs(state: State) -> list[Json]:
    return [
        _choice(name, view.label, view.watch, view is state.view) | {"advanced": view.advanced}
        for name, view in state.topic.views.items()
    ]


def _examples(state: State, shown: Shown | None) -> list[Json]:
    """List the example that the tab opens on, unless it is a preset, and then the presets."""
    s = state.settings
    in_sight = shown.setup.preset if shown else None
    differing = {name for name in state.given if getattr(s, name) != getattr(state.usual, name)}
    is_default = differing <= {"lang"} and not (s.exercise or in_sight)
    examples = []
    if experiment.preset_of(state.topic, state.topic.read({"view": s.view})) is None:
        label = state.view.example or state.view.label
        examples.append(_choice(tabs.EXAMPLE + s.view, label, state.view.watch, is_default))
    for number, preset in enumerate(state.topic.presets):
        if state.topic.view_of(preset) == s.view:
            examples.append(_choice(str(number), preset.name, preset.watch, preset is in_sight))
    return examples


def _choice(name: str, label: str, help: str, chosen: bool) -> Json:
    return {"name": name, "label": say(label), "help": say(help), "chosen": chosen}
