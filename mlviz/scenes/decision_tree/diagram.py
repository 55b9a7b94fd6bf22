"""The tree as a diagram that grows split by split, with one example's path."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.numerics.forest import Nodes
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.models.tree import Splits
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Each, Line, Mark, Points, Segments, Text
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.plane import shortened
from mlviz.scenes.drawing.votes import tally, written_threshold
from mlviz.words import say, sentences

MOST_NODES = 80
MOST_LEVELS = 10
LABELLED_LEVELS = 5  # a deeper tree has room only for its first questions
LETTERS_ACROSS = 66  # about as many fit across half of the picture
MOST_COUNTED = 3  # with more classes, a leaf shows only its size


def question(splits: Splits, node: int, data: Dataset, longest_name: int = 40) -> str:
    """Write what a node asks."""
    column = splits.columns[splits.nodes.column[node]]
    name = shortened(column.name, longest_name)
    if column.words:
        return name
    spread = np.ptp(data.extent[column.features[0]])
    return f"{name} ≤ {written_threshold(splits.nodes.threshold[node], spread)}"


def tree_panel(frames: Frames, traced: int) -> Panel:
    """Draw the top of the tree. Each node has the colour and shape of its largest class."""
    splits: Splits = frames.fit.learned
    nodes = splits.nodes
    levels = _levels_that_fit(nodes)
    drawn = np.concatenate(levels)
    across = _places(nodes, levels)
    up = -nodes.depth[drawn].astype(float)
    parents = nodes.parent[drawn]
    is_made = splits.made_at[drawn] <= frames.records[:, None]
    is_split = splits.split_at[drawn] <= frames.records[:, None]

    def where(is_shown: Array) -> Each:
        return Each(np.where(is_shown, across, np.nan))

    letters = LETTERS_ACROSS * _room(across, levels)
    if not frames.data.drawable:  # the panel is wider, as there is no partition beside it
        letters *= 1.4
    questions, counts, answers = _labels(splits, drawn, letters.astype(int), frames.data)
    halfway = 0.45 * across + 0.55 * across[parents]
    is_crowded = len(drawn) > 31 or len(levels) > LABELLED_LEVELS
    x = frames.fit.train.X[traced]
    followed = say("example {number}", number=traced + 1)
    whole_path = splits.path(x, frames.whole.records[-1])[: len(levels)]
    reached = Each(is_made[:, whole_path].sum(axis=1) - 1)
    marks: list[Mark] = [
        Segments(where(is_made), up, across[parents], up[parents], color="faint", width=2),
        Line(
            across[whole_path],
            up[whole_path],
            color="model",
            width=7,
            opacity=0.35,
            upto=reached,
            label=followed,
        ),
        Points(
            where(is_made),
            up,
            color=CLASS_COLORS,
            shape=CLASS_SHAPES,
            group=nodes.shares[drawn].argmax(axis=1),
            size=12 if is_crowded else 20,
            hover=[tally(nodes.counts[node], frames.data.classes) for node in drawn],
        ),
        Text(where(is_split), up, questions, dy=0.9 if is_crowded else 1.2, bold=True, hover=None),
        Text(where(is_made & ~is_split), up, counts, dy=-1.0 if is_crowded else -1.3, hover=None),
        Text(Each(np.where(is_made, halfway, np.nan)), up + 0.55, answers, hover=None),
    ]
    margin = 0.13 * len(levels)
    y = Axis("", (up.min() - margin, margin))
    note = _note(frames.data, len(levels) < len(nodes.levels))
    return Panel(say("The tree"), marks, Axis("", (-0.03, 1.03)), y, axes=False, note=note)


def _levels_that_fit(nodes: Nodes) -> list[Array]:
    fitting = [level for level in nodes.levels[:MOST_LEVELS] if level[-1] < MOST_NODES]
    return fitting if len(fitting) > 1 else nodes.levels[:2]


def _places(nodes: Nodes, levels: list[Array]) -> Array:
    """Place the nodes from 0 to 1. Each is as wide as its leaves, and stands in the middle."""
    widths = np.zeros(levels[-1][-1] + 1)
    for level in reversed(levels[1:]):
        widths[level] = np.maximum(widths[level], 1)
        np.add.at(widths, nodes.parent[level], widths[level])
    widths[0] = max(widths[0], 1)
    left = np.zeros(len(widths))
    for node in range(1, len(widths)):
        parent = nodes.parent[node]
        is_first = node == nodes.first_child[parent]
        left[node] = left[parent] if is_first else left[node - 1] + widths[node - 1]
    return np.asarray((left + widths / 2) / widths[0])


def _room(across: Array, levels: list[Array]) -> Array:
    """Return how wide each node's label can be before it meets a neighbour's or the edge."""
    room = 2 * np.minimum(across, 1 - across) + 0.06
    for level in levels:
        gaps = np.diff(across[level], prepend=-np.inf, append=np.inf)
        room[level] = np.minimum(room[level], np.minimum(gaps[:-1], gaps[1:]))
    return np.asarray(room)


def _labels(
    splits: Splits, drawn: Array, room: Array, data: Dataset
) -> tuple[list[str], list[str], list[str]]:
    """Write each node's question, its counts, and the answer that leads to it, where they fit."""
    nodes = splits.nodes
    questions = []
    counts = []
    answers = []
    for node, letters in zip(drawn.tolist(), room.tolist(), strict=True):
        asked = question(splits, node, data, max(letters - 8, 4)) if nodes.branches[node] else ""
        has_room = len(nodes.levels) <= LABELLED_LEVELS or nodes.depth[node] <= 2
        questions.append(asked if has_room and len(asked) <= letters + 2 else "")
        held = ":".join(map(str, nodes.counts[node]))
        if len(data.classes) > MOST_COUNTED:
            held = str(nodes.counts[node].sum())
        counts.append(held if len(held) <= letters else "")
        answers.append(shortened(_answer(splits, node), letters) if letters > 3 else "")
    return questions, counts, answers


def _answer(splits: Splits, node: int) -> str:
    """Name the branch that leads to a node. Only a short tree's root has yes and no."""
    if node == 0:
        return ""
    parent = splits.nodes.parent[node]
    branch = node - splits.nodes.first_child[parent]
    words = splits.columns[splits.nodes.column[parent]].words
    if words:
        return str(words[branch])
    if parent > 0 or len(splits.nodes.levels) > LABELLED_LEVELS:
        return ""
    return say("no") if branch else say("yes")


def _note(data: Dataset, is_cut: bool) -> str:
    if len(data.classes) > MOST_COUNTED:
        counted = say("A leaf shows how many examples it holds.")
    else:
        names = " : ".join(shortened(name, 14) for name in data.classes)
        counted = say("Under a leaf are its counts of {classes}.", classes=names)
    return sentences(counted, say("Deeper levels are not drawn.") if is_cut else "")
