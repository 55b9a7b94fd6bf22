"""One round: the weighted examples, the stump that is trained on them, and its ε and α."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.boosting import Round, Stump
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.player.marks import Each, Notes, Numbers, Points
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.plane import Plane, shortened
from mlviz.scenes.drawing.votes import cut_marks, written_threshold
from mlviz.words import say, sentences
from mlviz.words.numbers import num

NO_STUMP = Stump(0, np.nan, 1)  # before the first round
USUAL_SIZE = 11  # of an example that has its starting weight
SIZES = (3, 44)
FARTHEST = 3.0  # standard deviations from the threshold


def rounds_of(frames: Frames) -> list[Round | None]:
    """Return the newest round of each frame."""
    rounds = [None, *frames.fit.learned.rounds]
    return [rounds[record] for record in frames.records]


def stump_panel(frames: Frames, plane: Plane) -> Panel:
    """Draw the new stump over the examples, which have the weights that it was trained on."""
    data = frames.data
    stumps = [each.stump if each else NO_STUMP for each in rounds_of(frames)]
    weights = np.zeros((len(frames), data.m))
    weights[:, ~data.held] = frames.fit.learned.weights(data.train, (frames.records - 1).clip(0))
    usual = USUAL_SIZE if data.m <= 150 else USUAL_SIZE / 2
    sizes = (usual * np.sqrt(data.train.m * weights[:, plane.drawn])).clip(*SIZES).round(1)

    X = data.X[plane.drawn]
    is_wrong = np.array([stump.predict(X) for stump in stumps]) != 2 * data.y[plane.drawn] - 1
    is_wrong &= ~data.held[plane.drawn] & (frames.records > 0)[:, None]
    rings = Points(0, 0, size=Each(np.where(is_wrong, sizes + 8, 0)), hollow=True, color="alert")
    rings = replace(rings, label=say("misclassified"), hover=None)

    title = Each([_rule(stump, data) for stump in stumps])
    note = say("An example's area shows its weight.")
    thresholds = np.array([stump.threshold for stump in stumps])
    sides = np.array([[0, 1] if stump.sign > 0 else [1, 0] for stump in stumps])
    look: dict[str, Any] = {
        "size": Each(sizes),
        "value": Each(weights[:, plane.drawn]),
        "hover": say("weight"),
    }
    if data.n <= 2:
        features = np.array([stump.feature for stump in stumps])
        cut = cut_marks(np.array([plane.x.range, plane.y.range]), features, thresholds, sides)
        x, y = plane.places[plane.drawn].T
        return plane.panel(title, cut, [replace(rings, x=x, y=y)], note, **look)

    across, up = _beside_threshold(stumps, plane)
    x_axis = Axis(say("standard deviations above the threshold"), (-FARTHEST - 0.3, FARTHEST + 0.3))
    names = [(float(k), shortened(name, 14)) for k, name in enumerate(data.classes)]
    y_axis = Axis("", (-0.5, 1.5), ticks=names)
    at_zero = np.where(np.isfinite(thresholds), 0, thresholds)
    window = np.array([x_axis.range, y_axis.range])
    marks = [
        *cut_marks(window, np.zeros(len(stumps), dtype=int), at_zero, sides),
        *plane.points(at=(across, up), **look),
        replace(rings, x=across, y=up),
    ]
    return Panel(title, marks, x_axis, y_axis, note=sentences(note, plane.sampling))


def _beside_threshold(stumps: list[Stump], plane: Plane) -> tuple[Numbers, Array]:
    """Place examples with many features: across by the stump's own feature, and up by class."""
    data = plane.data
    places = []
    for stump in stumps:
        values = data.X[:, stump.feature]
        centre = stump.threshold if np.isfinite(stump.threshold) else values.mean()
        places.append((values[plane.drawn] - centre) / (values.std() or 1))
    across = Each(np.clip(places, -FARTHEST, FARTHEST).astype(np.float32))
    return across, plane.heights_by_class(spread=0.7)


def _rule(stump: Stump, data: Dataset) -> str:
    """Say what a stump predicts."""
    if stump is NO_STUMP:
        return say("No stump yet")
    if stump.threshold == -np.inf:
        return say("New stump: always {name}", name=data.classes[stump.sign > 0])
    threshold = written_threshold(stump.threshold, np.ptp(data.extent[stump.feature]))
    relation = ">" if stump.sign > 0 else "≤"
    test = f"{data.features[stump.feature]} {relation} {threshold}"
    return say("New stump: {name} if {test}", name=data.classes[1], test=test)


def sums_panel(frames: Frames) -> Panel:
    """Work out each round's ε, its α and the change of the weights."""
    lines = [_sums(each, frames.fit.train) for each in rounds_of(frames)]
    return Panel(say("This round"), [Notes(Each(lines), size=1.05)], axes=False)


def _sums(this: Round | None, train: Dataset) -> list[str]:
    if this is None:
        return [say("Every example starts with the weight 1/m = 1/{m}.", m=train.m)]
    mistakes = int(np.sum(this.stump.predict(train.X) != 2 * train.y - 1))
    error = num(this.error)
    first = say(
        "Mistakes: {n} of {m}. Their weights add up to ε = {error}.",
        n=mistakes,
        m=train.m,
        error=error,
    )
    if this.error == 0:
        return [first, say("α would be infinite, so this stump decides alone.")]
    reweighting = say(
        "Next, the mistakes' weights are multiplied by 1/(2ε) = {up}, and the others' by "
        "1/(2 − 2ε) = {down}.",
        up=num(0.5 / this.error, 3),
        down=num(0.5 / (1 - this.error), 3),
    )
    return [first, f"α = ½ ln((1 − {error}) / {error}) = {num(this.alpha, 3)}", reweighting]
