"""Panels as users name them: counted from 1, and in a link as `panel=2`."""

import re

from mlviz.errors import InputError
from mlviz.words import say

_IN_LINK = re.compile(r"(?<=[?&])panel=([^&#]*)&?")


def without_panel(link: str) -> tuple[str, str | None]:
    """Return a link without its panel, and the panel as it was written."""
    panel = _IN_LINK.search(link)
    return _IN_LINK.sub("", link), panel[1] if panel else None


def panel_index(number: int | str, count: int) -> int:
    """Return a panel's place from 0. Raises InputError if the scene has no such panel."""
    if str(number) not in map(str, range(1, count + 1)):
        value = str(number)[:20]
        raise InputError(
            say("panel cannot be “{value}”: this scene has 1 to {n}.", value=value, n=count)
        )
    return int(number) - 1
