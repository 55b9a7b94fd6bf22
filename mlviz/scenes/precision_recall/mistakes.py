"""Error analysis: the mistakes one by one, the most confident first."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.shown import key_of
from mlviz.learn.error_analysis import class_means, misleading_features, worst_first
from mlviz.learn.logistic import sigmoid
from mlviz.player.marks import Each, Notes, Points, Table
from mlviz.player.scene import Panel, Scene, Timeline
from mlviz.progress import tick
from mlviz.scenes.precision_recall.points import Cloud
from mlviz.scenes.precision_recall.scoring import Scored, log_odds, result_of, warning
from mlviz.scenes.precision_recall.settings import Settings
from mlviz.words import say
from mlviz.words.numbers import num, percent

MOST_LISTED, PAGE = 60, 12


def mistakes(s: Settings, data: Dataset) -> Scene:
    scored = Scored.of(s, data)
    judged, scores = scored.judged, scored.scores
    wrong = worst_first(judged.y, scores, float(log_odds(s.threshold)))
    listed, h = judged.take(wrong[:MOST_LISTED]), sigmoid(scores[wrong])
    usual = class_means(data.train.X, data.train.y)
    blamed = misleading_features(scored.score, listed.X, listed.y, usual, tick)
    cloud = Cloud(scored, int(np.bincount(blamed, minlength=1).argmax()), aspect=1.05)
    thresholds = np.array([s.threshold])
    rings = cloud.rings(np.isin(cloud.cells(thresholds)[0], (1, 2)), "alert", say("mistakes"))
    places = cloud.plane.places[cloud.judged][wrong[:MOST_LISTED]]
    x, y = np.vstack([[np.nan, np.nan], places]).T
    spot = Points(Each(x), Each(y), size=32, hollow=True, hover=None)
    names = [
        say("row {row:,}", row=row + 1) if row >= 0 else say("added")
        for row in listed.rows.tolist()
    ]
    rows = [
        [name, data.classes[k][:16], percent(float(p)), data.features[j][:40]]
        for name, k, p, j in zip(names, listed.y, h, blamed, strict=False)
    ]
    missed = int(judged.y[wrong].sum())
    captions = [
        say(
            "Mistakes: {wrong:,} in {m:,} rows. Positives missed: {missed:,}. "
            "False alarms: {false:,}.",
            wrong=len(wrong),
            m=judged.m,
            missed=missed,
            false=len(wrong) - missed,
        )
    ] + [
        say(
            "This row is “{label}”, yet h(x) = {h}. Its {feature} is {value}; "
            "its class averages {usual}.",
            label=data.classes[k][:20],
            h=percent(float(h[i])),
            feature=data.features[j][:24],
            value=num(listed.X[i, j]),
            usual=num(usual[k, j]),
        )
        for i, (k, j) in enumerate(zip(listed.y, blamed, strict=True))
    ]
    frames = list(range(listed.m + 1))
    labels = [say("mistake {n} of {all:,}", n=i, all=len(wrong)) for i in frames]
    labels[0] = say("all mistakes")
    return Scene(
        [cloud.panel(thresholds, [rings, spot]), _listing(rows, len(wrong))],
        "01",
        Timeline("mistake", frames, labels, rest=min(1, listed.m)),
        captions,
        result=result_of(s, scored) | {"mistakes": judged.rows[wrong]},
        history={
            "row": judged.rows[wrong] + 1,
            "actual": np.array(list(map(key_of, data.classes)))[judged.y[wrong]],
            "h": h,
        },
        notice=warning(s, scored),
        fit=scored.at(s.threshold),
    )


def _listing(rows: list[list[str]], total: int) -> Panel:
    """A page of the list, which turns as the timeline goes on."""
    title = say("Most confident first")
    if not rows:
        return Panel(title, [Notes([say("There is no mistake at this threshold.")])], axes=False)
    header = ["", say("actual"), "h(x)", say("most misleading")]
    places = [divmod(i, PAGE) for i in range(len(rows))]
    tables = [[header, *rows[PAGE * page : PAGE * (page + 1)]] for page, _ in [places[0], *places]]
    lit = [[], *([(1 + line, -1)] for _, line in places)]
    note = say("The first {some} of {all:,}.", some=len(rows), all=total) * (len(rows) < total)
    return Panel(title, [Table(Each(tables), lit=Each(lit), color="alert")], axes=False, note=note)
