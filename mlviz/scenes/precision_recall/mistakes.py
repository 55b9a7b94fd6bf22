"""Error analysis: the misclassified examples one by one, the most confident first."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.shown import key_of
from mlviz.learn.error_analysis import class_means, misleading_features, worst_first
from mlviz.learn.logistic import sigmoid
from mlviz.learn.run import Array
from mlviz.models.frames import Frames, of_records
from mlviz.player.marks import Each, Notes, Points, Table
from mlviz.player.scene import Panel, Scene, Timeline
from mlviz.progress import tick
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import shortened
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.precision_recall.judging import Judged, result_of, warning
from mlviz.scenes.precision_recall.points import picture_of, points_panel
from mlviz.scenes.precision_recall.settings import Settings
from mlviz.words import say
from mlviz.words.numbers import num, percent

MOST_LISTED = 60
PAGE = 12  # lines of the list


def mistakes(s: Settings, data: Dataset) -> Scene:
    """Show all the mistakes in frame 0, and then the k-th worst in frame k."""
    judged = Judged.of(s, data)
    (fit,) = judged.fits_at(np.array([s.threshold]))
    worst = worst_first(judged.examples.y, judged.scores, fit.threshold)
    wrong = judged.examples.take(worst)
    h = sigmoid(judged.scores[worst])
    listed = wrong.take(np.arange(min(wrong.m, MOST_LISTED)))
    means = class_means(fit.train.X, fit.train.y)
    features = misleading_features(fit.scores, listed.X, listed.y, means, tick)

    lines = []
    captions = [_summary(wrong, judged.examples.m)]
    for i, (k, j) in enumerate(zip(listed.y, features, strict=True)):
        name = shortened(data.classes[k], 16)
        feature = shortened(data.features[j], 30)
        lines.append([_row_name(listed.rows[i]), name, percent(h[i]), feature])
        caption = say(
            "This example is “{label}”, yet h(x) = {h}. Its {feature} is {value}, "
            "and the mean of its class is {usual}.",
            label=name,
            h=percent(h[i]),
            feature=feature,
            value=num(listed.X[i, j]),
            usual=num(means[k, j]),
        )
        captions.append(caption)

    places = np.arange(listed.m + 1)
    records = np.zeros_like(places)
    frames = of_records(fit, records, places, data, rest=min(1, listed.m), over="mistake")
    picture = picture_of(frames, aspect=1.05)
    title = say("{examples}, at threshold {value}", examples=judged.title, value=num(s.threshold))
    panels = [
        points_panel(picture, title, "mistakes", [_spotlight(picture, listed)]),
        _list_panel(lines, wrong.m, frames.places),
    ]
    scene = scene_of(
        frames,
        panels,
        "01",
        captions=[captions[place] for place in frames.places],
        with_scores=False,
        result={**result_of(judged, s.threshold), "mistakes": wrong.rows},
        notice=lambda fit: warning(s, judged),
        timeline=lambda some: _timeline(some, wrong.m),
    )
    keys = np.array([key_of(name) for name in data.classes])
    return replace(scene, history={"row": wrong.rows + 1, "actual": keys[wrong.y], "h": h})


def _summary(wrong: Dataset, total: int) -> str:
    false_negatives = int(wrong.y.sum())
    return say(
        "Misclassified: {wrong:,} of {m:,}. False negatives: {fn:,}. False positives: {fp:,}.",
        wrong=wrong.m,
        m=total,
        fn=false_negatives,
        fp=wrong.m - false_negatives,
    )


def _row_name(row: int) -> str:
    return say("row {row:,}", row=row + 1) if row >= 0 else say("added")


def _timeline(frames: Frames, total: int) -> Timeline:
    places = frames.places.tolist()
    labels = [say("mistake {n} of {all:,}", n=place, all=total) for place in places]
    labels[0] = say("all mistakes")
    return Timeline("mistake", places, labels, frames.rest)


def _spotlight(picture: DataPicture, listed: Dataset) -> Points:
    """Put a large ring round each frame's mistake. Frame 0 has none."""
    x = np.full(listed.m + 1, np.nan)
    y = np.full(listed.m + 1, np.nan)
    if picture.projection and listed.m:
        across, y[1:] = picture.projection.places(listed.X)
        assert isinstance(across, Each)
        x[1:] = across.frames[0]
    elif listed.m:
        x[1:] = listed.X[:, 0]
        y[1:] = listed.X[:, 1] if picture.plane.two_features else listed.y
    shown = picture.frames.places
    return Points(Each(x[shown]), Each(y[shown]), size=32, hollow=True, hover=None)


def _list_panel(lines: list[list[str]], total: int, shown: Array) -> Panel:
    """Draw the page of the list that holds each frame's mistake."""
    title = say("Most confident first")
    if not lines:
        return Panel(title, [Notes([say("There is no mistake at this threshold.")])], axes=False)
    header = ["", say("actual"), "h(x)", say("most misleading feature")]
    tables = []
    lit = []
    for place in shown.tolist():
        page, line = divmod(max(place - 1, 0), PAGE)
        tables.append([header, *lines[PAGE * page : PAGE * (page + 1)]])
        lit.append([(1 + line, -1)] if place else [])
    note = ""
    if len(lines) < total:
        note = say("The first {some} of {all:,}.", some=len(lines), all=total)
    return Panel(title, [Table(Each(tables), lit=Each(lit), color="alert")], axes=False, note=note)
