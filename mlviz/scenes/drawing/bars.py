"""Named bars that lie one under another, each with its value written at its end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.player.marks import Boxes, Each, Numbers, Text
from mlviz.player.scene import Axis, Panel


def bars_panel(
    title: str,
    names: Sequence[str],
    lengths: Numbers,
    written: Sequence[str] | Each,
    reach: float,
    text_size: float = 1.0,
    **look: Any,
) -> Panel:
    """Draw bar k at the height −k, on an axis from 0 to `reach`. `look` is the bars' style."""
    heights = -np.arange(len(names), dtype=float)
    bars = Boxes(0, heights - 0.35, lengths, heights + 0.35, **look)
    values = Text(lengths, heights, written, align="left", dx=0.4, size=text_size, bold=True)
    across = Axis("", (0, reach), ticks=[])
    up = Axis("", (heights[-1] - 0.6, 0.6), ticks=list(zip(heights, names, strict=True)))
    return Panel(title, [bars, replace(values, spoiler=bars.spoiler)], across, up)
