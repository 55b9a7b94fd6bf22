"""The next step of a descent, written out so that it can be checked on paper."""

from collections.abc import Callable, Sequence

import numpy as np

from mlviz.learn.run import Array
from mlviz.player.marks import Each, Table
from mlviz.player.scene import Panel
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
    """Write the update of each θⱼ as a row of a table.

    Each column is a heading, a cell with a {} gap, and its numbers: (frames, parameters). The
    first is θ now, and `rule` makes the next θ from one number of each.
    """
    headings, cells, values = zip(*columns, strict=True)
    operands = np.stack(np.broadcast_arrays(*values), axis=-1)  # (frames, parameters, columns)
    pattern = "|".join(cells) + "|"
    tables = []
    for frame in operands[:, :MOST_LISTED].tolist():
        table = [["", *headings, say("next")]]
        for j, numbers in enumerate(frame):
            now, *rest = worked(pattern, rule, numbers).split("|")
            table.append([theta_name(j), now.strip("()"), *rest])
        tables.append(table)
    note = sentences(listing_note(scaled, MOST_LISTED, operands.shape[1]), note)
    return Panel(say("The next step"), [Table(Each(tables), size=1.15)], axes=False, note=note)


def listing_note(scaled: bool, listed: int, total: int) -> str:
    """Say under a table of θ if it is standardised, and if it is cut short."""
    notes = []
    if scaled:
        notes.append(say("In standardised units."))
    if total > listed:
        notes.append(say("The first {some} of {total:,}.", some=listed, total=total))
    return sentences(*notes)
