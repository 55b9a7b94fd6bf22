"""Settings and their values, as a sentence names them."""

from collections.abc import Iterable

from mlviz.settings import loading
from mlviz.settings.common import PageSettings
from mlviz.settings.controls import written
from mlviz.words import say

LONGEST_VALUE = 40


def label_of(settings: PageSettings, name: str) -> str:
    """Return the translated label of a setting's control."""
    return say(settings.controls()[name].label)


def shown_value(settings: PageSettings, name: str) -> str:
    """Write a setting's value as its control shows it, cut short if it is long."""
    control = settings.controls()[name]
    value = getattr(settings, name)
    if name == "dataset":
        return loading.name_of(settings)
    if control.kind == "flag":
        return say("on") if value else say("off")
    if control.kind in ("choice", "several") and value:
        chosen = [value] if control.kind == "choice" else value
        return say(", ").join(say(control.options[option]) for option in chosen)
    if value in control.special:
        return say(control.special[value])
    text = " ".join(written(value).split())
    if len(text) > LONGEST_VALUE:
        return text[:LONGEST_VALUE] + "…"
    return text or say("none")


def shown_values(settings: PageSettings, names: Iterable[str]) -> str:
    """List settings with their values, such as "Steps = 50; Feature scaling = on"."""
    return say("; ").join(
        say("{setting} = {value}", setting=label_of(settings, n), value=shown_value(settings, n))
        for n in names
    )


def differences(before: PageSettings, after: PageSettings, names: Iterable[str]) -> str:
    """List those of the named settings that differ, such as "Steps was 20, now 50"."""
    phrases = []
    for name in names:
        old = shown_value(before, name)
        new = shown_value(after, name)
        if name == "edits" and before.edits != after.edits:
            phrases.append(say("the hand-placed points differ"))
        elif name != "file" and (old != new or getattr(before, name) != getattr(after, name)):
            label = label_of(after, name)
            phrases.append(say("{setting} was {old}, now {new}", setting=label, old=old, new=new))
    return say("; ").join(phrases)
