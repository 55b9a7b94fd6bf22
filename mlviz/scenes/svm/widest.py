"""The SVM's line beside others that fit the same data, each with the empty band round it."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.frames import Frames, of_fits
from mlviz.models.rivals import Rival, quick_updates, rivals_of
from mlviz.models.svm import Machine
from mlviz.player.marks import Boxes, Color, Each, Line, Points, Text
from mlviz.player.scene import Axis, Changes, Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.findings import notice_of
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.drawing.projection import Projection
from mlviz.scenes.drawing.scene import scene_of
from mlviz.scenes.drawing.svm_report import margin_results
from mlviz.scenes.svm.picture import margin_plane
from mlviz.scenes.svm.settings import Settings
from mlviz.settings.kernels import BUDGET, C_LIMITS, svm_of
from mlviz.words import say, say_count
from mlviz.words.numbers import num


def widest(s: Settings, data: Dataset) -> Scene:
    """Show one line a frame: those of the perceptron, of logistic regression, and the SVM's."""
    svm = training.fit(svm_of(s, kernel="linear", steps=s.steps, budget=BUDGET / 2), data.train)
    rivals = rivals_of(svm, s.lines, s.updates, s.seed, say("Use fewer lines or updates."))
    numbers = np.arange(1, len(rivals) + 1)
    frames = of_fits([rival.fit for rival in rivals], "line", numbers, data)
    shown = (frames.places - 1).tolist()

    perceptrons = [f"PLA {k}" for k in range(1, s.lines + 1)]
    names = [*perceptrons, say("Logistic"), "SVM"]
    subjects = [*perceptrons, say("Logistic regression with λ = 1/C"), say("The SVM")]
    widths = [rival.width for rival in rivals]

    note = say("Widths are in standardised units.") if s.scale else ""
    plane = margin_plane(data, 2, aspect=1.3)
    if s.axes == "along" and data.n > 2:
        titles = Each([names[k] for k in shown])
        main = _projected_panel(frames, plane, [rivals[k] for k in shown], titles, note)
    else:
        main = _lines_panel(plane, rivals, shown, note)

    def notice(fit: Fit[Any]) -> Notice | None:
        if fit is not svm:
            return None
        return notice_of(svm) or _soft_margin_notice(svm, rivals)

    def timeline(some: Frames) -> Timeline:
        places = some.places.tolist()
        return Timeline("line", places, [names[number - 1] for number in places])

    by_name = dict(zip([*perceptrons, "Logistic", "SVM"], widths, strict=True))
    return scene_of(
        frames,
        [main, _bars_panel(rivals, names, shown)],
        "00000111",
        captions=[_caption(rivals[k], subjects[k]) for k in shown],
        with_scores=frames.has_validation,
        result={**margin_results(svm), "widths": by_name},
        history={"width": widths, "errors": [rival.errors for rival in rivals]},
        notice=notice,
        timeline=timeline,
    )


def suit_updates(s: Settings, data: Dataset) -> Changes:
    """Allow the perceptron fewer updates where each is slow."""
    return {"updates": min(s.updates, quick_updates(data.train))}


def _colors(rivals: list[Rival]) -> tuple[Color, ...]:
    perceptrons: list[Color] = ["muted" for _ in rivals[:-2]]
    return (*perceptrons, "model", "best")


def _projected_panel(
    frames: Frames, plane: Plane, shown: list[Rival], titles: Each, note: str
) -> Panel:
    """Stand each example at its true distance from the frame's decision boundary."""
    norms = np.array([[rival.norm or 1] for rival in shown])
    label = say("distance from the boundary")
    projection = Projection(plane, lambda X: frames.scores(X) / norms, label)
    half_widths = np.array([[rival.width / 2] for rival in shown])
    low, high = projection.y.range
    band = Boxes(Each(-half_widths), low, Each(half_widths), high, color="best", opacity=0.3)
    return projection.panel(titles, [*projection.sides(), replace(band, hover=None)], note=note)


def _lines_panel(plane: Plane, rivals: list[Rival], shown: list[int], note: str) -> Panel:
    """Draw the lines so far, with the band of the latest and a ring on its nearest example."""
    latest = np.array(shown)
    bands = []
    lines = []
    for k, (rival, color) in enumerate(zip(rivals, _colors(rivals), strict=True)):
        bands.append(replace(_band(plane, rival), color=color, shown=Each(latest == k)))
        line = halfplanes.line(plane, rival.theta, color=color, width=1.5)
        lines.append(replace(line, shown=Each(latest >= k)))
    first, *other_perceptrons, logistic, svm = lines
    lines = [
        replace(first, label="PLA"),
        *other_perceptrons,
        replace(svm, width=3.5, label="SVM", pinnable=True),
        # It nearly coincides with the SVM's, so it is dashed and on top.
        replace(logistic, width=3.5, label=say("Logistic"), dash="dash", pinnable=True),
    ]
    training_places = plane.places[~plane.data.held]
    nearest = np.full((len(shown), 2), np.nan)
    for frame, k in enumerate(shown):
        if rivals[k].width:
            nearest[frame] = training_places[rivals[k].nearest]
    x, y = nearest.T
    ring = Points(Each(x), Each(y), hollow=True, size=22, label=say("nearest example"), hover=None)
    return plane.panel("", bands + lines, [ring], note)


def _band(plane: Plane, rival: Rival) -> Line:
    """Tint the strip round a line that reaches to its nearest example."""
    shift: Array = np.zeros(len(rival.theta))
    shift[0] = rival.norm * rival.width / 2
    one_edge = halfplanes.line(plane, rival.theta + shift)
    other_edge = halfplanes.line(plane, rival.theta - shift)
    x, y = np.hstack(
        [np.array([one_edge.x, one_edge.y]), np.fliplr(np.array([other_edge.x, other_edge.y]))]
    )
    return Line(x, y, fill="tint", width=0, hover=None)


def _bars_panel(rivals: list[Rival], names: list[str], shown: list[int]) -> Panel:
    """Draw the width of each band or, where no line has one, its mistakes."""
    if all(rival.errors for rival in rivals):
        title = say("Misclassified examples")
        lengths = np.array([rival.errors for rival in rivals])
        x = Axis("", ticks=[])
    else:
        title = say("Width of the empty band")
        lengths = np.array([rival.width for rival in rivals])
        x = Axis(say("twice the distance to the nearest example"))
    words = [
        say_count("{n:,} error", "{n:,} errors", r.errors) if r.errors else num(r.width, 3)
        for r in rivals
    ]
    index = np.arange(len(rivals))
    y = -index
    so_far = Each(np.tri(len(rivals))[shown])
    marks = [
        Boxes(0, y - 0.33, lengths, y + 0.33, color=_colors(rivals), group=index, opacity=so_far),
        Text(lengths, y, words, align="left", dx=0.4, opacity=so_far),
    ]
    up = Axis("", (y[-1] - 0.6, 0.6), ticks=list(zip(y.tolist(), names, strict=True)))
    return Panel(title, marks, replace(x, range=(0, 1.45 * lengths.max() or 1)), up)


def _caption(rival: Rival, name: str) -> str:
    if rival.errors:
        return say_count(
            "{name} misclassifies {n:,} example, so it has no empty band.",
            "{name} misclassifies {n:,} examples, so it has no empty band.",
            rival.errors,
            name=name,
        )
    return say(
        "{name} separates the classes, with an empty band {width} wide.",
        name=name,
        width=num(rival.width, 3),
    )


def _soft_margin_notice(svm: Fit[Machine], rivals: list[Rival]) -> Notice | None:
    """Say why the SVM's band is not the widest, if it has any slack."""
    if not svm.learned.last.loss:
        return None
    if not any(rival.width for rival in rivals):
        text = say("None of these lines separates the classes, so none has an empty band.")
        return Notice(text, alert=False)
    text = say(
        "At C = {c} the SVM accepts some slack, so its empty band need not be the widest.",
        c=num(svm.learned.model.c),
    )
    if svm.learned.model.c == C_LIMITS[1]:
        return Notice(text, alert=False)
    return Notice(text, [Fix(say("Use C = 1,000,000"), {"c": C_LIMITS[1]})], alert=False)
