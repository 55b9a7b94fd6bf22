"""One run of k-means, with assigning and moving as separate frames."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.frames import MOST_FRAMES, Frames, of_records, thin
from mlviz.models.k_means import HalfSteps, half_steps, held_against_other_starts
from mlviz.player.marks import CLASS_COLORS, CLASS_SHAPES, Each, Line, Mark, Points, Segments
from mlviz.player.scene import Action, Changes, Panel, Scene, Timeline
from mlviz.scenes.drawing.captions import distances_note
from mlviz.scenes.drawing.charts import Curve
from mlviz.scenes.drawing.curves import timeline_panel
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.k_means import panels
from mlviz.scenes.k_means.settings import Settings, started_model_of
from mlviz.words import say, say_count
from mlviz.words.numbers import num

MOST_SPOKES = 200


def assign_and_move(s: Settings, data: Dataset) -> Scene:
    """Show a run. Step t assigns at t − ½ on the timeline, and moves at t."""
    fit = training.fit(started_model_of(s, data), data.train)
    halves = thin(2 * len(fit.steps) - 1, MOST_FRAMES)
    frames = of_records(fit, halves // 2, halves / 2, data)
    picture = panels.picture_of(frames)
    run = half_steps(fit, data.X[picture.plane.drawn])
    shown = frames.own_part(halves)

    cost = Curve(run.costs[halves])
    drawn = [
        _clusters_panel(s, picture, run.labels[shown]),
        timeline_panel(frames, say("Cost: mean squared distance"), [cost], "J"),
    ]
    if data.y.min() < data.y.max():  # there are labels to compare with
        drawn.append(panels.labels_panel(picture))
    return scene_of(
        frames,
        drawn,
        captions=[_caption(run, half) for half in shown.tolist()],
        result=panels.result_of(fit),
        notice=lambda fit: notice_of(held_against_other_starts(fit)),
        timeline=_timeline,
    )


def _timeline(frames: Frames) -> Timeline:
    labels = []
    for place in frames.places[:-1].tolist():
        if place == 0:
            labels.append(say("start"))
        elif place.is_integer():
            labels.append(say("step {step}: move", step=int(place)))
        else:
            labels.append(say("step {step}: assign", step=int(place) + 1))
    labels.append(say("last assignment"))
    return Timeline("step", frames.places.tolist(), labels)


def _caption(run: HalfSteps, half: int) -> str:
    cost = num(run.costs[half], 5)
    if half == 0:
        return say("The centres are placed, and no example has a cluster yet.")
    if half == 1:
        return say("Assign: each example joins its nearest centre. J = {cost}.", cost=cost)
    if half % 2 == 0:
        return say("Move: each centre goes to the mean of its examples. J = {cost}.", cost=cost)
    if run.changes[half] == 0:
        return say("Assign: no example changes cluster. J = {cost}.", cost=cost)
    return say_count(
        "Assign: {n:,} example changes cluster. J = {cost}.",
        "Assign: {n:,} examples change cluster. J = {cost}.",
        int(run.changes[half]),
        cost=cost,
    )


def _clusters_panel(s: Settings, picture: DataPicture, labels: Array) -> Panel:
    """Draw the examples in their clusters, each tied to its centre, and the centres' paths."""
    frames = picture.frames
    x, y = panels.places_of(picture, frames.fit.learned.own)  # (records, k)
    upto = Each(frames.records)
    paths = [Line(x[:, c], y[:, c], upto=upto, width=2, hover=None) for c in range(s.k)]
    starts = Points(
        x[0], y[0], hollow=True, size=16, handles=frames.data.drawable, label=say("start")
    )
    return picture.panel(
        say("Clusters"),
        under=[_spokes(picture, labels, x[frames.records], y[frames.records])],
        over=[*paths, starts, *panels.centre_marks(picture)],
        note=distances_note(s.scale),
        action=_drag_a_start(s, picture) if frames.data.drawable else None,
        color=("muted", *CLASS_COLORS),
        shape=("circle", *CLASS_SHAPES),
        group=Each(labels + 1),
    )


def _spokes(picture: DataPicture, labels: Array, x: Array, y: Array) -> Mark:
    """Join examples to their centres, which are at (x, y) in each frame."""
    some = slice(None, None, int(np.ceil(labels.shape[1] / MOST_SPOKES)))
    labels = labels[:, some]
    starts = [np.asarray(place)[some] for place in picture.places]
    ends = [np.where(labels < 0, np.nan, np.take_along_axis(at, labels, axis=1)) for at in (x, y)]
    return Segments(
        starts[0],
        starts[1],
        Each(ends[0]),
        Each(ends[1]),
        color=CLASS_COLORS,
        group=Each(labels.clip(0)),
        opacity=0.4,
        width=1,
        hover=None,
    )


def _drag_a_start(s: Settings, picture: DataPicture) -> Action:
    plane = picture.plane
    start = np.reshape(s.start or picture.frames.fit.learned.own[0], (s.k, -1))

    def start_at(x: float, y: float, handle: int) -> Changes:
        moved = start.copy()
        moved[handle] = plane.snapped(x, y)[: plane.data.n]
        return {"start": [float(f"{value:.8g}") for value in moved.ravel()]}

    return Action(say("Drag a ring to start that centre elsewhere."), start_at)
