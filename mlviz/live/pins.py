"""The setting `pin`, which lists the kept runs: name=A&alpha=0.1&name=B&beside=1&alpha=0.3

Each `name` starts another run. Settings before the first one are a run with no name.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from urllib.parse import quote, unquote_plus

from mlviz.errors import SettingError
from mlviz.words import say

MOST_RUNS = 6
LONGEST_NAME = 40


@dataclass(frozen=True)
class Pin:
    """A kept run, as a link has it."""

    query: str
    name: str = ""
    is_beside: bool = False  # it is shown next to the present run, and not under it

    @property
    def label(self) -> str:
        """The run's name in a legend."""
        return self.name or say("pinned")


def read(text: str) -> list[Pin]:
    """List the runs in the setting."""
    pins: list[Pin] = []
    for pair in filter(None, text.split("&")):
        key, _, value = pair.partition("=")
        if key == "name" or not pins:
            pins.append(Pin(""))
        last = pins[-1]
        if key == "name":
            pins[-1] = replace(last, name=_tidy(unquote_plus(value)))
        elif pair == "beside=1":
            pins[-1] = replace(last, is_beside=True)
        else:
            pins[-1] = replace(last, query=f"{last.query}&{pair}".removeprefix("&"))
    return pins


def written(pins: Sequence[Pin]) -> str:
    """Write runs as the setting holds them."""
    pairs = []
    for pin in pins:
        pairs.append(f"name={quote(pin.name, safe='')}")
        if pin.is_beside:
            pairs.append("beside=1")
        pairs.append(pin.query)
    return "&".join(filter(None, pairs))


def check_count(pins: Sequence[Pin]) -> None:
    """Refuse more runs than can be told apart."""
    if len(pins) > MOST_RUNS:
        message = say("At most {n} runs can be pinned. Unpin one first.", n=MOST_RUNS)
        raise SettingError("pin", message)


def with_added(pins: Sequence[Pin], query: str) -> list[Pin]:
    """Add a run under the first letter that is free, unless it is there already."""
    if any(pin.query == query for pin in pins):
        return list(pins)
    taken = {pin.name for pin in pins}
    name = next(letter for letter in ascii_uppercase if letter not in taken)
    return [*pins, Pin(query, name)]


def edited(pins: Sequence[Pin], action: str, index: int, text: str) -> list[Pin]:
    """Rename a run to `text`, remove it, or put it beside the present run or back under it."""
    changed = []
    for k, pin in enumerate(pins):
        if action == "beside":
            changed.append(replace(pin, is_beside=k == index and not pin.is_beside))
        elif k != index:
            changed.append(pin)
        elif action != "remove":
            changed.append(replace(pin, name=_tidy(text) or pin.name))
    return changed


def _tidy(name: str) -> str:
    return " ".join(name.split())[:LONGEST_NAME]
