"""A plain line, a better algorithm and better features, as rows are added to each."""

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models.training import MOST_WORK
from mlviz.player.marks import Color, Each, Line
from mlviz.player.scene import Axis, Changes, Panel, Scene
from mlviz.scenes.compare.growth import SIZES, Growth, grow, with_test_score
from mlviz.scenes.compare.regions import regions_panel
from mlviz.scenes.compare.rivals import Rival, unfinished
from mlviz.scenes.compare.settings import Settings
from mlviz.scenes.drawing.charts import Curve, curve_marks
from mlviz.scenes.drawing.plane import Plane
from mlviz.words import say, sentences
from mlviz.words.numbers import percent

COLORS: dict[str, Color] = {"line": "muted", "algorithm": "model", "features": "class2"}
FEW = 12  # the opening play stops near this many rows


def what_helps(s: Settings, data: Dataset) -> Scene:
    rivals = {
        "line": Rival.of(s, "logistic", degree=1),
        "algorithm": Rival.of(s, s.model),
        "features": Rival.of(s, "logistic"),
    }
    growth = grow(s, rivals, data, spare=6)
    names = {
        "line": say("Plain logistic regression"),
        "algorithm": rivals["algorithm"].name,
        "features": say("With degree-{degree} features", degree=s.degree),
    }
    plane = Plane(data, resolution=40, aspect=1.5)
    joined = (growth.joins[plane.drawn] < growth.sizes[:, None]) & ~data.held[plane.drawn]
    pictures = [
        regions_panel(
            names[key], plane, growth.fits[key], joined * 1, s.axes, COLORS[key], legend=False
        )
        for key in ("algorithm", "features")
    ]
    rest = int(abs(np.log(growth.sizes / FEW)).argmin())
    scene = Scene(
        [_curves(growth, names), *pictures],
        "00011/00022",
        growth.timeline(rest),
        [_caption(growth, frame, names["algorithm"]) for frame in range(len(growth.sizes))],
        result={"validation_accuracy": {key: float(v[-1]) for key, v in growth.validation.items()}},
        history={"rows": growth.sizes, **growth.validation},
        notice=unfinished(growth.fits["algorithm"]),
        fit=growth.fits["features"][-1],
    )
    return with_test_score(scene, data.test, names["features"])


def suit_degree(s: Settings, data: Dataset) -> Changes:
    """No products of features where there would be too many to fit."""
    work = Rival.of(s, "logistic").work(int((~data.held).sum()), data.n)
    return {"degree": 1} if SIZES * work > MOST_WORK else {}


def _curves(growth: Growth, names: dict[str, str]) -> Panel:
    x, scores = growth.rows_axis(), growth.validation
    level = Each(np.outer(100 * scores["algorithm"], [1, 1]))
    marks = [Line(x.range, level, color="model", dash="dot", width=1.5, hover=None)]
    curves = [Curve(100 * scores[key], names[key], COLORS[key], growth.sizes) for key in names]
    drawn = [mark for curve in curves for mark in curve_marks(curve, growth.sizes, whole=True)]
    lowest = min(60, *(100 * run.min() for run in scores.values()))
    y = Axis(say("% right on rows held out"), (lowest // 10 * 10 - 2, 102))
    return Panel("", [*marks, *drawn], x, y)


def clear_lead(one: float, other: float, rows: int) -> bool:
    """Whether one accuracy is above another by more than twice the error of their difference."""
    return bool(one - other > 2 * np.sqrt((one * (1 - one) + other * (1 - other)) / rows))


def _caption(growth: Growth, frame: int, name: str) -> str:
    scores, rows = growth.validation, int(growth.data.held.sum())
    algorithm, features, line = (
        scores["algorithm"][frame],
        scores["features"][frame],
        scores["line"][-1],
    )
    said = {
        "m": growth.sizes[frame],
        "name": name,
        "features": percent(features),
        "algorithm": percent(algorithm),
    }
    if clear_lead(features, algorithm, rows):
        verdict = say(
            "On {m:,} rows, better features beat the {name}: {features} to {algorithm}.", **said
        )
    elif clear_lead(algorithm, features, rows):
        verdict = say(
            "On {m:,} rows, the {name} beats these features: {algorithm} to {features}.", **said
        )
    else:
        verdict = say(
            "On {m:,} rows, the features ({features}) and the {name} ({algorithm}) are too "
            "close to call.",
            **said,
        )
    more = say(
        "With {m:,} rows, even the plain line beats that {algorithm}: it gets {line}.",
        m=growth.sizes[-1],
        line=percent(line),
        algorithm=percent(algorithm),
    )
    if frame == len(growth.sizes) - 1 or not clear_lead(line, algorithm, rows):
        return verdict
    return sentences(verdict, more)
