"""The header of a reply: the new state, and all that is drawn round the picture."""

from collections.abc import Iterable

from mlviz.live import controls, exercises, explanation, links
from mlviz.live.request import Json, Request
from mlviz.live.runs import Shown
from mlviz.live.state import State
from mlviz.scenes import title_of
from mlviz.words import language, player_sentences, say


def header(state: State, request: Request, shown: Shown | None) -> Json:
    """`shown` is None while a slow run is under way."""
    topic, event = state.topic, request.event
    s, preset = (shown.setup.settings, shown.setup.preset) if shown else (state.settings, None)
    tabs = ((name, v.label, v.watch, name == s.view) for name, v in topic.views.items())
    presets = ((str(k), p.name, p.watch, p is preset) for k, p in enumerate(topic.presets))
    set_work = ((e.name, e.title, "", e.name == s.exercise) for e in topic.exercises)
    reply = {
        "id": request.id,
        "link": links.address_of(topic, state.given),
        "share": links.link_of(topic, s),
        "memory": state.memory.model_dump(exclude_defaults=True),
        "title": title_of(topic),
        "tabs": _listed(tabs),
        "presets": _listed(presets),
        "exercises": _listed(set_work),
        "controls": controls.describe(state, shown, request.at if event.from_here else None),
        "notes": state.notes,
        "exercise": shown and exercises.describe(state, shown, event),
        "pinned": bool(s.pin),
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


def _listed(entries: Iterable[tuple[str, str, str, bool]]) -> list[Json]:
    return [
        {"name": name, "label": say(label), "help": say(help), "chosen": chosen}
        for name, label, help, chosen in entries
    ]
