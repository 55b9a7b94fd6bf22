"""Settings and their values, as a sentence names them."""

from collections.abc import Iterable

from mlviz.settings import loading
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import written
from mlviz.words import say

LONGEST_VALUE = 40


def label_of(settings: PageSettings, name: str) -> str:
    return say(settings.controls()[name].label)


def shown_value(settings: PageSettings, name: str) -> str:
    control, value = settings.controls()[name], getattr(settings, name)
    if name == "dataset":
        return loading.name_of(settings)
    if control.kind == "flag":
        return say("on") if value else say("off")
    if control.kind in ("choice", "several") and value:
        chosen = [value] if control.kind == "choice" else value
        return say(", ").join(say(control.options[option]) for option in chosen)
    text = " ".join(written(value).split())
    return text[:LONGEST_VALUE] + "…" * (len(text) > LONGEST_VALUE) or say("none")


def shown_values(settings: PageSettings, names: Iterable[str]) -> str:
    """Such as "Steps = 50; Standardise features = on"."""
    return say("; ").join(
        say("{setting} = {value}", setting=label_of(settings, n), value=shown_value(settings, n))
        for n in names
    )


def differences(before: PageSettings, after: PageSettings, names: Iterable[str]) -> str:
    """Those of the named settings that differ, such as "Steps was 20, now 50"."""
    said = []
    for name in names:
        old, new = shown_value(before, name), shown_value(after, name)
        if name == "edits" and before.edits != after.edits:
            said.append(say("the hand-placed points differ"))
        elif name != "file" and (old != new or getattr(before, name) != getattr(after, name)):
            label = label_of(after, name)
            said.append(say("{setting} was {old}, now {new}", setting=label, old=old, new=new))
    return say("; ").join(said)
