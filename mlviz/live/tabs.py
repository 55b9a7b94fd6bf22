"""Going to another tab: it shows the same data and model where it can, and else says what changed.

What a tab cannot take over is set aside, and comes back when the tab is left.
"""

from collections.abc import Iterator
from typing import Any

from mlviz.errors import InputError, SettingError
from mlviz.live import links, runs
from mlviz.live.experiment import Setup
from mlviz.live.request import Json, Values
from mlviz.live.state import State
from mlviz.live.wording import differences
from mlviz.settings.common import DATA, PageSettings
from mlviz.settings.topic import View, values_in
from mlviz.words import say, sentences

EVERYWHERE = ("lang", "seed", "new")
EXAMPLE = "view:"  # before a tab's name, the preset that is the tab's own example


def switch(state: State, name: str, was: Setup[Any], was_refused: bool) -> None:
    before, old = was.settings, state.view
    name = state.topic.read({"view": name}).view
    view = state.topic.views[name]
    wanted = _leave(state, was, view)
    own = {"pin", *view.own}
    for held in _attempts(view, own):
        if _enter(state, name, wanted, held) or was_refused:
            break
    else:
        _enter(state, name, wanted, held := own)  # the tab before is not the cause
    _say_what_changed(state, old, before, held)
    state.replay()


def _say_what_changed(state: State, old: View[Any], before: PageSettings, held: set[str]) -> None:
    view, shown = state.view, runs.known(state)
    after = shown.setup.settings if shown else state.settings
    names = [name for name in _visible(old, before) if name in _visible(view, after)]
    if before.dataset != after.dataset:
        names = [name for name in names if name not in DATA or name == "dataset"]
    said = []
    if view.task_for(after) is None and old.task_for(before):
        said.append(
            say("This tab has an example of its own. Your data is kept for the other tabs.")
        )
    if changes := differences(before, after, [name for name in names if name in held]):
        said.append(say("Changed for this tab, until you leave it: {changes}.", changes=changes))
    if changes := differences(before, after, [name for name in names if name not in held]):
        said.append(say("Unlike the tab before: {changes}.", changes=changes))
    usual, offers = state.topic.read({"view": after.view}), []
    if any(getattr(after, name) != getattr(usual, name) for name in values_in(view.defaults)):
        said = said or [say("The data and settings are those of the tab before.")]
        offers = [example_offer(after.view)]
    if said:
        state.note(sentences(*said), offers)


def example_offer(view: str) -> Json:
    return {
        "label": say("Show this tab's example"),
        "event": {"type": "preset", "name": EXAMPLE + view},
    }


def _leave(state: State, was: Setup[Any], view: View[Any]) -> Values:
    """The data and model as the user knows them, to carry to `view`."""
    s, old, page = was.settings, state.view, state.page
    aside = page.aside.pop(s.view, {})
    private = {"pin", *old.own, *(name for name in aside if _uses(old, name))}
    page.own[s.view] = {name: text for name, text in state.given.items() if name in private}
    values, chosen_afresh = links.values_of(s), view.suited if was.suited else set()
    implied = {
        name: values[name]
        for name in _visible(old, s)
        if name not in {*state.given, *private, *chosen_afresh}
    }
    page.implied |= implied
    kept = {name: text for name, text in state.given.items() if name not in private}
    return {
        n: text for n, text in (implied | kept | aside).items() if n not in ("view", "exercise")
    }


def _attempts(view: View[Any], own: set[str]) -> Iterator[set[str]]:
    """What to hold back from the tab, least first."""
    model = {name for name in (*view.controls, *view.more) if name not in DATA}
    yield set(own)
    yield own | view.suited
    yield own | model
    yield own | set(DATA)
    yield own | model | set(DATA)


def _enter(state: State, name: str, wanted: Values, held: set[str]) -> bool:
    """Whether the tab opens with all but `held`, which grows by any setting that does not fit."""
    view, page = state.topic.views[name], state.page
    while True:
        taken = {n: text for n, text in wanted.items() if n not in held and _uses(view, n)}
        its_own = {n: text for n, text in page.own.get(name, {}).items() if n in held}
        state.given = {"view": name} | taken | its_own
        page.aside[name] = {n: text for n, text in wanted.items() if n not in taken}
        try:
            # What is out of sight here stays in the link, if another tab has another default.
            varied = {n for each in state.topic.views.values() for n in values_in(each.defaults)}
            hidden = varied - set(_visible(view, state.settings))
            state.tidy(*(n for n in taken.keys() - hidden if page.implied.get(n) == taken[n]))
            runs.shown_for(state)
        except SettingError as error:
            if error.name in taken and error.name not in DATA:
                held.add(error.name)
            elif page.own.get(name, {}).pop(error.name, None) is None:
                return False
        except InputError:
            return False
        else:
            return True


def _uses(view: View[Any], name: str) -> bool:
    return view.shows(name) or name in DATA or name in EVERYWHERE or name == "pin"


def _visible(view: View[Any], s: PageSettings) -> list[str]:
    """The settings that shape a view's picture."""
    controls = s.controls()
    shown = [n for n in (*view.controls, *view.more) if (controls[n].when or bool)(s)]
    return list(dict.fromkeys([*(DATA if view.task_for(s) else ()), *shown]))
