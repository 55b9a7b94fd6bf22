"""The colours behind the roles of marks.py. static/palette.js defines them, for both sides."""

import re
from functools import cache

from mlviz.player.bundle import STATIC

_SHADES = re.compile(r'(\w+): \["(#\w{6})", "(#\w{6})"\]')


@cache
def colors(dark: bool = False) -> dict[str, str]:
    """Return the "#rrggbb" of each role."""
    source = (STATIC / "palette.js").read_text(encoding="utf-8")
    return {role: shades[dark] for role, *shades in _SHADES.findall(source)}


def channels(color: str) -> tuple[int, int, int]:
    """Split a colour written as #rrggbb into red, green and blue."""
    red, green, blue = bytes.fromhex(color[1:])
    return red, green, blue


def faded(color: str, opacity: float) -> str:
    """Write a colour with an opacity, as CSS does."""
    return "rgba({},{},{},{:.3f})".format(*channels(color), opacity)


def mixed(color: str, paper: str, strength: float) -> str:
    """Return an opaque colour that looks like a faded one on this paper."""
    pairs = zip(channels(color), channels(paper), strict=True)
    return "#" + bytes(round(a * strength + b * (1 - strength)) for a, b in pairs).hex()
