"""The next step of a descent, written out so that it can be checked on paper."""

from collections.abc import Callable, Sequence

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import Each, Table
from mlviz.player.scene import Panel
from mlviz.scenes.drawing.descent_report import listing_note
from mlviz.words import say, sentences
from mlviz.words.numbers import theta_name
from mlviz.words.sums import worked

MOST_LISTED = 4


def step_table(
    columns: Sequence[tuple[str, str, Array]],
    rule: Callable[..., float],
    scaled: bool,
    note: str = "",
) -> Panel:
    """Each column is a heading, a cell with a {} gap, and its numbers: (frames, parameters).

    The first is θ now, and `rule` makes the next θ from one number of each.
    """
    headings, cells, values = zip(*columns, strict=True)
    numbers, pattern = np.stack(np.broadcast_arrays(*values), axis=-1), "|".join(cells) + "|"

    def row(j: int, operands: list[float]) -> list[str]:
        now, *rest = worked(pattern, rule, operands).split("|")
        return [theta_name(j), now.strip("()"), *rest]

    header = ["", *headings, say("next")]
    tables = [
        [header, *map(row, range(MOST_LISTED), frame)]
        for frame in numbers[:, :MOST_LISTED].tolist()
    ]
    note = sentences(listing_note(scaled, MOST_LISTED, numbers.shape[1]), note)
    return Panel(say("The next step"), [Table(Each(tables), size=1.15)], axes=False, note=note)
