"""The catalogue's models on the same examples, as the training set grows."""

from dataclasses import replace
from itertools import cycle

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models.growth import Growth, lucky_gap
from mlviz.player.marks import Boxes, Color, Each, Line, Mark, Text
from mlviz.player.scene import Action, Axis, Changes, Fix, Notice, Panel, Scene
from mlviz.scenes.compare.growth import growth_of, has_joined, size_axis, size_timeline
from mlviz.scenes.compare.rivals import Rival
from mlviz.scenes.compare.settings import SIDE_BY_SIDE, Settings, compared
from mlviz.scenes.drawing.charts import Curve, curves_panel
from mlviz.scenes.drawing.curves import share_axis
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.sweeps.notices import stopped_early
from mlviz.settings.kernels import spread_of
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num, percent

PALETTE: tuple[Color, ...] = (
    "class5",
    "class2",
    "class4",
    "model",
    "class3",
    "class6",
    "class7",
    "class8",
)
COLORS = dict(zip(SIDE_BY_SIDE, cycle(PALETTE)))


def side_by_side(s: Settings, data: Dataset) -> Scene:
    """Show several models on the same examples, as the training set grows."""
    rivals = {key: Rival.of(s, key) for key in compared(s)}
    names = {key: rival.name for key, rival in rivals.items()}
    growth = growth_of(s, rivals, data)
    final = {key: float(growth.accuracies(key)[-1]) for key in rivals}
    shown = s.shown
    if shown == "best":
        shown = max(final, key=lambda key: final[key])
    frames = growth.frames[shown]
    accuracies = np.column_stack([frames.own_part(growth.accuracies(key)) for key in rivals])

    panels = [
        _picture(s, growth, shown, names[shown]),
        _bars(accuracies, names, shown),
        _learning_curves(growth, shown),
    ]
    captions = [
        _caption(m, row, list(names.values()), int(data.held.sum()))
        for m, row in zip(frames.places, accuracies, strict=True)
    ]
    training = {key: each.whole.training("accuracy") for key, each in growth.frames.items()}
    result = {
        "validation_accuracy": final,
        "training_accuracy": {key: float(values[-1]) for key, values in training.items()},
        "links": {key: rival.link(s, data) for key, rival in rivals.items()},
        "fit_seconds": growth.seconds,
        "shown": shown,
    }
    history = {
        "rows": frames.whole.places,
        **{f"{key}_training": values for key, values in training.items()},
        **{f"{key}_validation": growth.accuracies(key) for key in rivals},
    }
    notice = stopped_early(growth.unfinished) or _narrow_kernel(s, growth, max(final.values()))
    scene = scene_of(
        frames,
        panels,
        "0000111/0000111/0000111/0000222/0000222",
        captions=captions,
        with_scores=False,
        result=result,
        notice=lambda fit: notice,
        timeline=size_timeline,
    )
    return replace(scene, history=history)


def _picture(s: Settings, growth: Growth, shown: str, name: str) -> Panel:
    """Draw one model's regions, and the decision boundaries of the others."""
    frames = growth.frames[shown]
    plane = Plane(frames.data, resolution=44, aspect=1.2)
    picture = DataPicture(frames, s.axes, plane=plane)
    opacity = Each(np.where(has_joined(growth, frames, plane), 1, 0.13))
    if picture.projection:
        return picture.panel(name, opacity=opacity)
    marks = [picture.shading()]
    for key, other in growth.frames.items():
        if key != shown:
            line = DataPicture(other, "features", plane=plane).boundary()
            thin = replace(line, width=1.5, opacity=0.55, label="", pinnable=False)
            marks.append(replace(thin, color=COLORS[key]))
    marks.append(replace(picture.boundary(), color=COLORS[shown], width=4))
    return picture.panel(name, model=marks, opacity=opacity)


def _bars(accuracies: Array, names: dict[str, str], shown: str) -> Panel:
    """Draw a bar for each model, from `accuracies` of (frames, models)."""
    keys = list(names)
    y = -np.arange(len(keys), dtype=float)
    ends = Each(100 * accuracies)
    bars = Boxes(
        0,
        y - 0.36,
        ends,
        y + 0.36,
        color=tuple(COLORS[key] for key in keys),
        group=np.arange(len(keys)),
        opacity=[1 if key == shown else 0.5 for key in keys],
        hover=list(names.values()),
    )
    written = Each([list(map(percent, row)) for row in accuracies])
    marks: list[Mark] = [bars, Text(ends, y, written, align="left", dx=0.3, size=1.15, bold=True)]

    def choose(across: float, up: float, handle: int) -> Changes:
        return {"shown": keys[int(np.clip(round(-up), 0, len(keys) - 1))]}

    return Panel(
        say("Validation accuracy"),
        marks,
        Axis("", (0, 138), ticks=[]),
        Axis("", (y[-1] - 0.6, 0.6), ticks=list(zip(y.tolist(), names.values(), strict=True))),
        action=Action(say("Click a bar to draw that model."), choose, drag=False),
    )


def _learning_curves(growth: Growth, shown: str) -> Panel:
    frames = growth.frames[shown]
    sizes = frames.whole.places
    others = [
        Line(sizes, growth.accuracies(key), color="faint", width=1.5, hover=None, spoiler=True)
        for key in growth.frames
        if key != shown
    ]
    curve = Curve(growth.accuracies(shown), "", COLORS[shown], sizes)
    y = share_axis(say("accuracy"), np.array([growth.accuracies(key) for key in growth.frames]))
    return curves_panel(say("Learning curves"), [curve], frames.places, size_axis(sizes), y, others)


def _caption(m: int, accuracies: Array, names: list[str], validation_size: int) -> str:
    top = accuracies.max()
    leaders = np.flatnonzero(accuracies == top)
    if len(leaders) == 1:
        lead = say(
            "Trained on {m:,} examples, {name} leads with {share}.",
            m=m,
            name=names[leaders[0]],
            share=percent(top),
        )
    else:
        lead = say(
            "Trained on {m:,} examples, {count} models tie at {share}.",
            m=m,
            count=len(leaders),
            share=percent(top),
        )
    gap = np.ceil(100 * lucky_gap(top, validation_size)) / 100
    luck = say_count(
        "With {n:,} validation example, a gap under {gap} may be luck.",
        "With {n:,} validation examples, a gap under {gap} may be luck.",
        validation_size,
        gap=percent(min(gap, 1)),
    )
    return sentences(lead, luck)


def _narrow_kernel(s: Settings, growth: Growth, best_accuracy: float) -> Notice | None:
    """Say so if the Gaussian SVM overfits because σ is far too small for the data."""
    frames = growth.frames["gaussian"].whole
    within_reach = min(best_accuracy, frames.training("accuracy")[-1])
    if frames.validation("accuracy")[-1] >= within_reach - 0.15:
        return None
    spread = spread_of(frames.fit.train.X, s.scale)
    if s.sigma >= spread / 4:
        return None
    wider = float(f"{spread / 2:.1g}")
    text = say(
        "σ = {sigma} is small beside the distances between the examples, so the Gaussian SVM "
        "overfits: it learns them by heart.",
        sigma=num(s.sigma),
    )
    fix = Fix(say("Use σ = {sigma}", sigma=num(wider)), {"sigma": wider})
    return Notice(text, [fix], alert=False)
