"""The catalogue's models on the same rows, as the training set grows."""

from itertools import cycle

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.player.marks import Boxes, Color, Each, Line, Mark, Text
from mlviz.player.scene import Action, Axis, Changes, Fix, Notice, Panel, Scene
from mlviz.scenes.compare.growth import Growth, grow, with_test_score
from mlviz.scenes.compare.regions import regions_panel, scores_of
from mlviz.scenes.compare.rivals import Rival, accuracy, unfinished
from mlviz.scenes.compare.settings import SIDE_BY_SIDE, Settings
from mlviz.scenes.drawing import along
from mlviz.scenes.drawing.charts import Curve, curves_panel
from mlviz.scenes.drawing.plane import Plane
from mlviz.settings.kernels import spread_of
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num, percent

PALETTE: tuple[Color, ...] = ("class5", "class2", "class4", "model", "class3")
COLORS = dict(zip(SIDE_BY_SIDE, cycle(PALETTE)))


def side_by_side(s: Settings, data: Dataset) -> Scene:
    rivals = {key: Rival.of(s, key) for key in SIDE_BY_SIDE}
    growth = grow(s, rivals, data, spare=2)
    validation, training = growth.validation, growth.training()
    shown = max(rivals, key=lambda key: validation[key][-1]) if s.shown == "best" else s.shown
    names = {key: rival.name for key, rival in rivals.items()}
    result = {
        "validation_accuracy": {key: float(run[-1]) for key, run in validation.items()},
        "training_accuracy": {key: float(run[-1]) for key, run in training.items()},
        "links": {key: rival.link(s, data) for key, rival in rivals.items()},
        "fit_seconds": growth.seconds,
        "shown": shown,
    }
    scene = Scene(
        [
            _picture(s, growth, shown, names[shown]),
            _bars(growth, names, shown),
            _curve(growth, shown),
        ],
        "0000111/0000111/0000111/0000222/0000222",
        growth.timeline(),
        [_caption(growth, frame, names) for frame in range(len(growth.sizes))],
        result=result,
        history={
            "rows": growth.sizes,
            **{f"{key}_training": scores for key, scores in training.items()},
            **{f"{key}_validation": scores for key, scores in validation.items()},
        },
        notice=unfinished([fit for run in growth.fits.values() for fit in run])
        or _by_heart(s, growth),
        fit=growth.fits[shown][-1],
    )
    return with_test_score(scene, data.test, names[shown])


def _picture(s: Settings, growth: Growth, shown: str, name: str) -> Panel:
    plane = Plane(growth.data, resolution=44, aspect=1.2)
    others = [
        plane.boundary(
            scores_of(fits, plane.grid), color=COLORS[key], width=1.5, opacity=0.55, pinnable=False
        )
        for key, fits in growth.fits.items()
        if key != shown and not along.wanted(s.axes, growth.data)
    ]
    opacity = np.where(growth.joins[plane.drawn] < growth.sizes[:, None], 1, 0.13)
    return regions_panel(name, plane, growth.fits[shown], opacity, s.axes, COLORS[shown], others)


def _bars(growth: Growth, names: dict[str, str], shown: str) -> Panel:
    scores, keys = np.column_stack(list(growth.validation.values())), list(names)
    y = -np.arange(len(keys), dtype=float)
    marks: list[Mark] = [
        Boxes(
            0,
            y - 0.36,
            Each(100 * scores),
            y + 0.36,
            color=tuple(COLORS[key] for key in keys),
            group=np.arange(len(keys)),
            opacity=[1 if key == shown else 0.5 for key in keys],
            hover=list(names.values()),
        ),
        Text(
            Each(100 * scores),
            y,
            Each([[percent(score) for score in row] for row in scores]),
            align="left",
            dx=0.3,
            size=1.15,
            bold=True,
        ),
    ]

    def choose(across: float, up: float, handle: int) -> Changes:
        return {"shown": keys[int(np.clip(round(-up), 0, len(keys) - 1))]}

    return Panel(
        say("Right on rows held out"),
        marks,
        Axis("", (0, 138), ticks=[]),
        Axis("", (y[-1] - 0.6, 0.6), ticks=list(zip(y.tolist(), names.values(), strict=True))),
        action=Action(say("Click a bar to draw that model."), choose, drag=False),
    )


def _curve(growth: Growth, shown: str) -> Panel:
    others = [
        Line(growth.sizes, 100 * scores, color="faint", width=1.5, hover=None, spoiler=True)
        for key, scores in growth.validation.items()
        if key != shown
    ]
    curve = Curve(100 * growth.validation[shown], "", COLORS[shown], growth.sizes)
    lowest = min(50, *(100 * scores.min() for scores in growth.validation.values()))
    y = Axis(say("% right"), (lowest // 10 * 10 - 3, 103))
    return curves_panel(
        say("As rows are added"), [curve], growth.sizes, growth.rows_axis(), y, others
    )


def _caption(growth: Growth, frame: int, names: dict[str, str]) -> str:
    scores = {key: run[frame] for key, run in growth.validation.items()}
    top, judged = max(scores.values()), int(growth.data.held.sum())
    best = [key for key, score in scores.items() if score == top]
    said = {"m": growth.sizes[frame], "share": percent(top)}
    lead = (
        say("Trained on {m:,} rows, {name} leads with {share}.", name=names[best[0]], **said)
        if len(best) == 1
        else say("Trained on {m:,} rows, {count} models tie at {share}.", count=len(best), **said)
    )
    return sentences(lead, _luck(top, judged))


def _luck(accuracy: float, rows: int) -> str:
    """Twice the error of a difference, with a right and a wrong row added so that it is never 0."""
    p = (accuracy * rows + 1) / (rows + 2)
    gap = min(np.ceil(200 * np.sqrt(2 * p * (1 - p) / rows)) / 100, 1)
    return say_count(
        "With {n:,} row held out, a gap under {gap} may be luck.",
        "With {n:,} rows held out, a gap under {gap} may be luck.",
        rows,
        gap=percent(gap),
    )


def _by_heart(s: Settings, growth: Growth) -> Notice | None:
    """Said when σ is far too small for the distances between the rows."""
    fit, score = growth.fits["gaussian"][-1], growth.validation["gaussian"][-1]
    best = max(scores[-1] for scores in growth.validation.values())
    spread = spread_of(fit.train.X, s.scale)
    if not (s.sigma < spread / 4 and score < min(best, accuracy(fit, fit.train)) - 0.15):
        return None
    wider = float(f"{spread / 2:.1g}")
    text = say(
        "σ = {sigma} is small beside the distances between these rows, so the Gaussian SVM learns "
        "them by heart.",
        sigma=num(s.sigma),
    )
    return Notice(
        text, [Fix(say("Use σ = {sigma}", sigma=num(wider)), {"sigma": wider})], alert=False
    )
