"""A plain line, a better algorithm and better features, as examples are added to each."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.models import budgets
from mlviz.models.growth import SIZES, Growth, frame_near, is_clear_lead
from mlviz.models.training import MOST_WORK
from mlviz.player.marks import Color, Each, Line
from mlviz.player.scene import Changes, Panel, Scene
from mlviz.scenes.compare.growth import growth_of, has_joined, size_axis, size_timeline
from mlviz.scenes.compare.rivals import Rival
from mlviz.scenes.compare.settings import Settings
from mlviz.scenes.drawing.charts import Curve, curves_panel
from mlviz.scenes.drawing.curves import share_axis
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.sweeps.notices import stopped_early
from mlviz.words import Spoiler, say, sentences
from mlviz.words.numbers import percent

COLORS: dict[str, Color] = {"line": "muted", "algorithm": "model", "features": "class2"}
FEW = 12  # the opening play stops near this many examples


def what_helps(s: Settings, data: Dataset) -> Scene:
    """Show the three learning curves, and the two better models on their examples."""
    rivals = {
        "line": Rival.of(s, "logistic", degree=1),
        "algorithm": Rival.of(s, s.model),
        "features": Rival.of(s, "logistic"),
    }
    names = {
        "line": say("Plain logistic regression"),
        "algorithm": rivals["algorithm"].name,
        "features": say("With degree-{degree} features", degree=s.degree),
    }
    growth = growth_of(s, rivals, data, rests_near=FEW)
    frames = growth.frames["features"]
    pictures = [_picture(s, growth, key, names[key]) for key in ("algorithm", "features")]
    accuracies = {key: growth.accuracies(key) for key in rivals}
    notice = stopped_early(growth.unfinished)
    drawn = frames.own_part(np.arange(len(frames.whole)))
    scene = scene_of(
        replace(frames, rest=len(frames) - 1),  # the result is of all the examples
        [_learning_curves(growth, names), *pictures],
        captions=[_caption(growth, frame, names["algorithm"]) for frame in drawn],
        with_scores=False,
        result={"validation_accuracy": {key: float(each[-1]) for key, each in accuracies.items()}},
        notice=lambda fit: notice,
        timeline=lambda some: size_timeline(some, frame_near(some.places, FEW)),
    )
    return replace(scene, history={"rows": frames.whole.places, **accuracies})


def suit_degree(s: Settings, data: Dataset) -> Changes:
    """Make no products of features where there would be too many to fit."""
    work = budgets.usual_work(Rival.of(s, "logistic").model, data.train)
    return {"degree": 1} if SIZES * work > MOST_WORK else {}


def _picture(s: Settings, growth: Growth, key: str, title: str) -> Panel:
    """Draw a model with just the examples that it was trained on."""
    frames = growth.frames[key]
    plane = Plane(frames.data, resolution=40, aspect=1.5)
    picture = DataPicture(frames, s.axes, plane=plane)
    is_trained_on = has_joined(growth, frames, plane) & ~frames.data.held[plane.drawn]
    tint, *others, boundary = picture.model_marks()
    marks = [tint, *others, replace(boundary, color=COLORS[key], label="")]
    return picture.panel(title, model=marks, opacity=Each(is_trained_on.astype(int)), legend=False)


def _learning_curves(growth: Growth, names: dict[str, str]) -> Panel:
    """Draw the three curves, with the better algorithm's accuracy carried across the chart."""
    frames = growth.frames["algorithm"]
    sizes = frames.whole.places
    x = size_axis(sizes)
    y = share_axis(say("validation accuracy"), np.array([growth.accuracies(key) for key in names]))
    level = Each(np.outer(frames.own_part(growth.accuracies("algorithm")), [1, 1]))
    across = Line(x.range, level, color="model", dash="dot", width=1.5, hover=None)
    curves = [Curve(growth.accuracies(key), names[key], COLORS[key], sizes) for key in names]
    return curves_panel("", curves, frames.places, x, y, [across], whole=True)


def _caption(growth: Growth, frame: int, name: str) -> str:
    frames = growth.frames["algorithm"].whole
    validation_size = int(frames.data.held.sum())
    algorithm = growth.accuracies("algorithm")[frame]
    features = growth.accuracies("features")[frame]
    facts = {
        "m": frames.places[frame],
        "name": name,
        "features": percent(features),
        "algorithm": percent(algorithm),
    }
    if is_clear_lead(features, algorithm, validation_size):
        verdict = say(
            "On {m:,} examples, better features beat the {name}: {features} to {algorithm}.",
            **facts,
        )
    elif is_clear_lead(algorithm, features, validation_size):
        verdict = say(
            "On {m:,} examples, the {name} beats these features: {algorithm} to {features}.",
            **facts,
        )
    else:
        verdict = say(
            "On {m:,} examples, the features ({features}) and the {name} ({algorithm}) are too "
            "close to call.",
            **facts,
        )
    line_on_all = growth.accuracies("line")[-1]
    if frame == len(frames) - 1 or not is_clear_lead(line_on_all, algorithm, validation_size):
        return verdict
    more = say(
        "With {m:,} examples, even the plain line beats that {algorithm}: it gets {line}.",
        m=frames.places[-1],
        line=percent(line_on_all),
        algorithm=percent(algorithm),
    )
    return sentences(verdict, Spoiler(more))
