"""A tree that grows split by split, and a forest that grows tree by tree."""

from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.numerics.forest import Nodes
from mlviz.learn.run import Array
from mlviz.models.first_split import root_gains
from mlviz.models.frames import Frames, over_steps
from mlviz.models.tree import Splits, Trees
from mlviz.player.marks import CLASS_COLORS, Boxes, Each, Mark, Points, Segments
from mlviz.player.scene import Action, Changes, Panel, Scene
from mlviz.scenes.decision_tree.diagram import question, tree_panel
from mlviz.scenes.decision_tree.settings import TOO_MUCH, Settings, model_of
from mlviz.scenes.drawing.curves import metric_panel
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.timelines import steps_called
from mlviz.scenes.drawing.votes import vote_picture
from mlviz.words import later, say
from mlviz.words.numbers import num

MOST_BOXES = 400  # a larger tree is drawn on a grid
BY_SPLIT = steps_called(later("split {step:,} of {last:,}"))
BY_TREE = steps_called(later("tree {step:,} of {last:,}"))


def growing(s: Settings, data: Dataset) -> Scene:
    """Show the partition and the tree growing together, with one example's path."""
    if s.trees > 1:
        return forest(s, data)
    frames = over_steps(model_of(s), data, remedy=say(TOO_MUCH))
    train = frames.fit.train
    traced = (s.traced - 1) % train.m
    tree = tree_panel(frames, traced)
    accuracy = metric_panel(frames, x=say("splits"))
    if data.drawable:
        panels = [_partition_panel(frames, traced), tree, accuracy]
        layout = "01/01/02"
    else:
        panels = [tree, accuracy]
        layout = "001"
    captions = [_split_sentence(frames.fit.learned, record, data) for record in frames.records]
    result = _result(s, frames)
    return scene_of(frames, panels, layout, captions=captions, result=result, timeline=BY_SPLIT)


def forest(s: Settings, data: Dataset) -> Scene:
    """Show bagged trees being averaged, beside the newest of them."""
    frames = over_steps(model_of(s), data, remedy=say(TOO_MUCH))
    panels = [vote_picture(frames).panel(say("The forest"))]
    if data.drawable:
        panels.append(_newest_tree_panel(frames))
    panels.append(metric_panel(frames, x=say("trees")))
    drawn = np.count_nonzero(frames.fit.learned.copies[frames.records], axis=1)
    captions = [
        say("The newest tree drew {n:,} of the {m:,} training examples.", n=n, m=frames.fit.train.m)
        for n in drawn
    ]
    result = _result(s, frames)
    return scene_of(frames, panels, captions=captions, result=result, timeline=BY_TREE)


def _result(s: Settings, frames: Frames) -> dict[str, Any]:
    nodes = frames.fit.learned.nodes
    return {
        "splits": int(np.sum(nodes.column >= 0)),
        "leaves": int(np.sum(nodes.column < 0)),
        "gains": root_gains(frames.fit.train, s.criterion),
    }


def _split_sentence(splits: Splits, record: int, data: Dataset) -> str:
    if record == 0:
        return say("The root holds every training example, and predicts the largest class.")
    node = int(np.argmax(splits.split_at == record))
    return say(
        "The newest split, on “{question}”, divides {m:,} examples with a gain of {gain}.",
        question=question(splits, node, data),
        m=splits.nodes.counts[node].sum(),
        gain=num(round(splits.nodes.gain[node], 12), 3),
    )


def _partition_panel(frames: Frames, traced: int) -> Panel:
    """Draw each leaf's box and the cuts between them, with a ring round the traced example."""
    splits: Splits = frames.fit.learned
    plane = Plane(frames.data, resolution=96, equal=False)
    picture = DataPicture(frames, plane=plane)
    places = plane.places[~frames.data.held]
    if len(splits.made_at) > MOST_BOXES:
        model = [picture.regions()]
    else:
        records = frames.records[:, None]
        is_leaf = (splits.made_at <= records) & (records < splits.split_at)
        corners = _corners(splits.nodes, plane)
        model = [_leaf_boxes(splits.nodes, corners, is_leaf), _cuts(splits, corners, records)]
    followed = say("example {number}", number=traced + 1)
    ring = Points(
        *places[traced], size=24, hollow=True, color="model", handles=True, label=followed
    )

    def follow(x: float, y: float, handle: int) -> Changes:
        offsets = (places - [x, y]) / [np.ptp(plane.x.range), np.ptp(plane.y.range)]
        return {"traced": int(np.hypot(*offsets.T).argmin()) + 1}

    action = Action(say("Drag the ring to follow another example."), follow)
    return picture.panel(say("The partition"), over=[ring], action=action, model=model)


def _newest_tree_panel(frames: Frames) -> Panel:
    """Draw one tree's regions over its own bootstrap sample."""
    trees: Trees = frames.fit.learned
    nodes = trees.nodes
    data = frames.data
    plane = Plane(data, equal=False)
    is_leaf = (nodes.root == frames.records[:, None]) & (nodes.column < 0)
    regions: Mark
    if len(nodes.depth) > MOST_BOXES * nodes.trees:
        classes = nodes.shares.argmax(axis=1)[trees.leaves(plane.grid, frames.records)]
        regions = plane.field(classes, scale="regions", hover=None)
    else:
        regions = _leaf_boxes(nodes, _corners(nodes, plane), is_leaf)
    copies = np.zeros((len(frames), data.m))
    copies[:, ~data.held] = trees.copies[frames.records]
    sizes = Each((6 * np.sqrt(copies[:, plane.drawn])).round().astype(np.uint8))
    marks = [regions, *plane.points(legend=False, size=sizes, rows=None)]
    note = say("An example's area shows how often it was drawn.")
    return Panel(say("The newest tree"), marks, plane.x, plane.y, equal=plane.equal, note=note)


def _corners(nodes: Nodes, plane: Plane) -> Array:
    """Return each node's box within the window: (nodes, 4), as left, bottom, right and top."""
    lowest, highest = np.transpose([plane.x.range, plane.y.range])
    return np.hstack([bounds.clip(lowest, highest) for bounds in nodes.boxes()])


def _leaf_boxes(nodes: Nodes, corners: Array, is_leaf: Array) -> Boxes:
    """Tint each frame's leaves by their class. `is_leaf` is (frames, nodes)."""
    leaves = [np.flatnonzero(row) for row in is_leaf]
    sides = [Each([side[chosen] for chosen in leaves]) for side in corners.T]
    classes = nodes.shares.argmax(axis=1)
    groups = Each([classes[chosen] for chosen in leaves])
    return Boxes(*sides, color=CLASS_COLORS, group=groups, opacity=0.22, hover=None)


def _cuts(splits: Splits, corners: Array, records: Array) -> Segments:
    """Draw each split that has been made, as the edge that its two children share."""
    split = np.flatnonzero(splits.nodes.column >= 0)
    first = splits.nodes.first_child[split]
    x, y = corners[first + 1, :2].T
    x2, y2 = corners[first, 2:].T
    made_at = splits.split_at[split]
    widths = Each(np.where(made_at == records, 5.0, 2.0))
    return Segments(Each(np.where(made_at <= records, x, np.nan)), y, x2, y2, width=widths)
