"""How the root's split is chosen: a threshold moves over its gain curve, with the sum written."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.learn.tree import IMPURITIES
from mlviz.models.columns import columns_of
from mlviz.models.first_split import Candidates, OneSplit, candidates, root_gains
from mlviz.models.frames import Frames, of_fits
from mlviz.models.tree import DecisionTree
from mlviz.models.votes import voting_fit
from mlviz.player.marks import CLASS_COLORS, Boxes, Each, Line, Mark, Points, Segments, Table, Text
from mlviz.player.scene import Action, Axis, Changes, Panel, Scene, Timeline
from mlviz.scenes.decision_tree.settings import Settings, afford_first_split, candidates_of
from mlviz.scenes.drawing.bars import bars_panel
from mlviz.scenes.drawing.charts import axis_for, span
from mlviz.scenes.drawing.plane import Plane, shortened
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.timelines import setting_timeline
from mlviz.scenes.drawing.votes import cut_marks, written_threshold
from mlviz.words import say
from mlviz.words.numbers import num

MOST_THRESHOLDS = 80  # on the timeline
CURVE_POINTS = 500
MOST_ROWS = 6  # of columns, branches or terms, in a chart, a table or a sum


def one_split(s: Settings, data: Dataset) -> Scene:
    """Show the splits on a column of numbers or, for words, the split on each such column."""
    train = data.train
    afford_first_split(train)
    options = candidates_of(s, train)
    if options.column.words:
        frames = _over_word_columns(s, data)
        panels = [_words_panel(frames)]
        layout = "01/01/02/02"
    else:
        frames = _over_thresholds(s, options, data)
        panels = _threshold_panels(frames, options)
        layout = "00022/11133"
    splits = _splits(frames)
    gains = root_gains(train, s.criterion)
    panels += [_branches_panel(s, frames), _columns_panel(frames, gains)]
    captions = [worked_gain(split, s.criterion) for split in splits]
    result = {"splits": 1, "gains": gains, "gain": splits[frames.rest].gain}
    history = {"gain": [split.gain for split in _splits(frames.whole)]}
    return scene_of(
        frames,
        panels,
        layout,
        captions=captions,
        result=result,
        history=history,
        timeline=_timeline,
    )


def worked_gain(split: OneSplit, criterion: str) -> str:
    """Write the gain as the node's impurity less each branch's, weighted by its size."""
    impurity = IMPURITIES[criterion]
    m = split.counts.sum()
    terms = [num(float(impurity(split.counts.sum(axis=0))), 3)]
    for counts in split.counts[split.counts.any(axis=1)]:
        terms.append(f"{counts.sum()}/{m} × {num(float(impurity(counts)), 3)}")
    if len(terms) > MOST_ROWS:
        terms[MOST_ROWS:] = ["…"]
    return say("Gain = {sum} ≈ {gain}.", sum=" − ".join(terms), gain=num(split.gain, 3))


def _splits(frames: Frames) -> list[OneSplit]:
    return [fit.learned for fit in frames.fits]


def _frames(s: Settings, data: Dataset, over: str, splits: dict[float, OneSplit]) -> Frames:
    """Make a frame for each split, which is listed under its value of the setting `over`."""
    places = sorted(splits)
    model = DecisionTree(s.criterion, depth=1)
    train = data.train
    fits = [voting_fit(model, train, splits[place]) for place in places]
    return of_fits(fits, over, places, data, places.index(getattr(s, over)))


def _over_thresholds(s: Settings, options: Candidates, data: Dataset) -> Frames:
    some = map(options.split, _some_thresholds(options, MOST_THRESHOLDS))
    splits = {split.share_below: split for split in some}
    splits[s.below] = options.split(options.nearest(s.below))
    return _frames(s, data, "below", splits)


def _over_word_columns(s: Settings, data: Dataset) -> Frames:
    train = data.train
    splits: dict[float, OneSplit] = {}
    for number, column in enumerate(columns_of(train), 1):
        if column.words:
            splits[number] = candidates(column, train, s.criterion).split(0)
    return _frames(s, data, "column", splits)


def _some_thresholds(options: Candidates, most: int) -> Array:
    evenly = np.linspace(0, len(options.gains) - 1, most).round().astype(int)
    return np.union1d(evenly, [options.best])


def _answers(split: OneSplit, data: Dataset) -> list[str]:
    """Name a split's branches."""
    if split.column.words:
        return [shortened(word, 14) for word in split.column.words]
    threshold = written_threshold(split.threshold, np.ptp(data.extent[split.column.features[0]]))
    return [f"≤ {threshold}", f"> {threshold}"]


def _timeline(frames: Frames) -> Timeline:
    labels = [shortened(split.column.name, 20) for split in _splits(frames)]
    if frames.over == "below":
        answers = [_answers(split, frames.data)[0] for split in _splits(frames)]
        labels = [f"{labels[0]} {answer}" for answer in answers]
    return setting_timeline(frames, labels)


def _threshold_panels(frames: Frames, options: Candidates) -> list[Panel]:
    """Draw the examples along the column, over its gain curve. Either one takes a drag."""
    data = frames.data
    plane = Plane(data)
    splits = _splits(frames)
    thresholds = np.array([split.threshold for split in splits])
    values = options.column.values(data.X)
    x = Axis(options.column.name, span(values))
    if data.n == 2 and not data.words:
        other = 1 - options.column.features[0]
        up = data.X[plane.drawn, other]
        y = Axis(data.features[other], span(up, pad=0.1))
    else:
        up = plane.heights_by_class(spread=0.6)
        y = Axis(data.target, (-0.5, len(data.classes) - 0.5), ticks=[])

    def move(across: float, up: float, handle: int) -> Changes:
        nearest = int(np.abs(options.thresholds - across).argmin())
        return {"below": options.split(nearest).share_below}

    action = Action(say("Drag the threshold."), move)
    sides = np.array([split.counts.argmax(axis=1) for split in splits])
    window = np.array([x.range, y.range])
    examples = [
        *cut_marks(window, np.zeros(len(splits), dtype=int), thresholds, sides),
        *plane.points(at=(values[plane.drawn], up), rows=None),
    ]
    some = _some_thresholds(options, CURVE_POINTS)
    cuts = Each(thresholds[:, None])
    gains = Each(np.array([[split.gain] for split in splits]))
    peak = options.split(options.best)
    star = Points(peak.threshold, peak.gain, color="best", shape="star", size=26, spoiler=True)
    curve = [
        Line(options.thresholds[some], options.gains[some], width=2.5, spoiler=True),
        replace(star, label=say("best")),
        Segments(cuts, 0, cuts, gains, color="model", width=4, hover=None),
        Points(cuts, gains, color="model", size=14, handles=True),
    ]
    gain_axis = replace(axis_for(say("gain"), 1.1 * options.gains, zero=True), spoiler=True)
    return [
        Panel(say("The split"), examples, x, y, note=plane.sampling, action=action),
        Panel(say("Gain at each threshold"), curve, x, gain_axis, action=action),
    ]


def _words_panel(frames: Frames) -> Panel:
    """Draw a bar for each word, in which the classes are stacked."""
    splits = _splits(frames)
    K = len(frames.data.classes)
    corners = []
    for split in splits:
        middles = np.repeat(_middles(split), K)
        half_width = 0.35 / len(split.counts)
        tops = split.counts.cumsum(axis=1).ravel()
        bottoms = tops - split.counts.ravel()
        corners.append((middles - half_width, bottoms, middles + half_width, tops))
    classes = Each([np.tile(np.arange(K), len(split.counts)) for split in splits])
    names = tuple(shortened(name, 24) for name in frames.data.classes)
    sides = map(Each, zip(*corners, strict=True))
    words = Each([_answers(split, frames.data) for split in splits])
    most_words = max(len(split.counts) for split in _splits(frames.whole))
    marks: list[Mark] = [
        Boxes(*sides, color=CLASS_COLORS, group=classes, label=names, opacity=0.85),
        Text(Each(list(map(_middles, splits))), 0, words, dy=-1, size=1.2, room=1 / most_words),
    ]
    tallest = max(split.counts.sum(axis=1).max() for split in _splits(frames.whole))
    title = Each(
        [say("A branch for each word of {name}", name=each.column.name) for each in splits]
    )
    y = Axis(say("examples"), (-0.1 * tallest, 1.05 * tallest))
    return Panel(title, marks, Axis("", (0, 1), ticks=[]), y)


def _middles(split: OneSplit) -> Array:
    return (np.arange(len(split.counts)) + 0.5) / len(split.counts)


def _branches_panel(s: Settings, frames: Frames) -> Panel:
    """Tabulate the classes and the impurity of the root and of each branch."""
    impurity = IMPURITIES[s.criterion]
    classes = frames.data.classes
    is_listed = len(classes) <= 3
    counted = [shortened(name, 10) for name in classes] if is_listed else [say("examples")]
    header = ["", *counted, say("Gini") if s.criterion == "gini" else say("Entropy")]
    tables = []
    for split in _splits(frames):
        names = [say("root"), *_answers(split, frames.data)]
        rows = [header]
        for name, counts in zip(names, [split.counts.sum(axis=0), *split.counts], strict=True):
            sizes = counts if is_listed else [counts.sum()]
            rows.append(
                [name, *map(str, sizes), num(float(impurity(counts)), 3) if any(sizes) else ""]
            )
        if len(rows) > MOST_ROWS + 1:
            rows[MOST_ROWS:] = [["…"] * len(header)]
        tables.append(rows)
    return Panel(say("Impurity"), [Table(Each(tables))], axes=False)


def _columns_panel(frames: Frames, gains: Array) -> Panel:
    """Draw the best gain of each column, or of the best few and the one in sight."""
    columns = frames.data.columns
    in_sight = np.array([columns.index(split.column.name) for split in _splits(frames)])
    shown = np.union1d(np.argsort(-gains, kind="stable")[:MOST_ROWS], in_sight[frames.rest])
    title = (
        say("Best gain of each column") if len(shown) == len(columns) else say("The best columns")
    )
    names = [shortened(columns[j], 16) for j in shown]
    written = [num(gain, 3) for gain in gains[shown]]
    opacity = Each(np.where(shown == in_sight[:, None], 1, 0.35))
    look: dict[str, Any] = {"color": "model", "opacity": opacity, "spoiler": True}
    panel = bars_panel(title, names, gains[shown], written, reach=1.35 * gains.max() or 1, **look)

    def choose(across: float, up: float, handle: int) -> Changes:
        bar = np.clip(round(-up), 0, len(shown) - 1)
        return {"column": int(shown[bar]) + 1}

    action = Action(say("Click a bar to split that column."), choose, drag=False)
    return replace(panel, action=action)
