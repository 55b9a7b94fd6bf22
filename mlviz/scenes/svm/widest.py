"""The SVM's line beside others that fit the same data, each with the empty band round it."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn.features import with_bias
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.logistic import Logistic
from mlviz.models.perceptron import KEEPING, Perceptron, update_work
from mlviz.models.svm import LAST, Machine
from mlviz.player.marks import Boxes, Color, Each, Line, Points, Text
from mlviz.player.scene import Axis, Changes, Fix, Notice, Panel, Scene, Timeline
from mlviz.scenes.drawing import along, halfplanes, svm_report
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.svm.picture import margin_plane
from mlviz.scenes.svm.settings import Settings
from mlviz.settings.kernels import BUDGET, svm_of
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num

BRISK = 2e8  # the work of each PLA line, where the number of updates is left to suit the data


@dataclass(frozen=True)
class Rival:
    key: str  # in the results
    name: str
    color: Color
    theta: Array  # in the solver's units
    errors: int
    width: float  # twice the distance to the nearest point; 0 if any is on the wrong side
    nearest: int


def suit_updates(s: Settings, data: Dataset) -> Changes:
    each = max(update_work(data.train.m, data.n + 1), KEEPING * (data.n + 1))
    return {"updates": min(s.updates, max(int(float(f"{BRISK / each:.1g}")), 1))}


def widest(s: Settings, data: Dataset) -> Scene:
    fit = training.fit(svm_of(s, kernel="linear", steps=s.steps, budget=BUDGET / 2), data.train)
    rivals, result = (
        _rivals(s, fit),
        svm_report.result_of(fit, data) | {"theta": fit.learned.thetas(LAST)[0]},
    )
    numbers, widths = np.arange(len(rivals)) + 1, np.array([rival.width for rival in rivals])
    captions = [_caption(rival) for rival in rivals]
    captions[-1] = sentences(captions[-1], svm_report.held_out(result.get("heldout_accuracy")))
    return Scene(
        [_lines_panel(s, data, fit.learned, rivals), _bars_panel(rivals)],
        "00000111",
        Timeline("line", numbers.tolist(), [rival.name for rival in rivals]),
        captions,
        result=result | {"widths": {rival.key: rival.width for rival in rivals}},
        history={"line": numbers, "width": widths, "errors": [rival.errors for rival in rivals]},
        notice=svm_report.notice_of(fit) or _soft_notice(s, fit, rivals),
        fit=fit,
    )


def _rivals(s: Settings, fit: Fit[Machine]) -> list[Rival]:
    machine = fit.learned
    X, y = with_bias(machine.X), machine.y

    def rival(key: str, name: str, color: Color, theta: Array) -> Rival:
        margins, length = y * (X @ theta), np.linalg.norm(theta[1:])
        width = 2 * max(margins.min(), 0) / length if length else 0.0
        errors = int((((X @ theta) >= 0) != (y > 0)).sum())
        return Rival(key, name, color, theta, errors, width, int(margins.argmin()))

    rows = replace(fit.train, X=machine.X)
    pocket = Perceptron("pocket", "random", steps=s.updates, seed=s.seed, stream=3, prove=False)
    lines = training.over(pocket, "run", range(s.lines), rows, say("Use fewer lines or updates."))
    smooth = training.fit(Logistic(lam=1 / s.c), rows)
    return [
        *(rival(f"PLA {k}", f"PLA {k}", "muted", f.learned.theta) for k, f in enumerate(lines, 1)),
        rival("Logistic", say("Logistic"), "model", smooth.learned.theta),
        rival("SVM", "SVM", "best", machine.weights(LAST)[0]),
    ]


def _along_panel(data: Dataset, machine: Machine, rivals: list[Rival], note: str) -> Panel:
    """Each frame looks along its own line's w, so that distances from the line are true."""
    thetas = np.array([r.theta / (np.linalg.norm(r.theta[1:]) or 1) for r in rivals])
    seen = along.Along(
        data, lambda X: thetas @ with_bias(machine.scaler(X)).T, say("distance from the boundary")
    )
    half, (low, high) = np.array([[rival.width / 2] for rival in rivals]), seen.y.range
    band = Boxes(Each(-half), low, Each(half), high, color="best", opacity=0.3, hover=None)
    return seen.panel(Each([rival.name for rival in rivals]), [band], note=note)


def _lines_panel(s: Settings, data: Dataset, machine: Machine, rivals: list[Rival]) -> Panel:
    note = say("Widths are in standardised units.") * s.scale
    if along.wanted(s.axes, data):
        return _along_panel(data, machine, rivals, note)
    plane, frames = margin_plane(data, 2, aspect=1.3), np.arange(len(rivals))
    bands, lines = [], []
    for k, rival in enumerate(rivals):
        theta = machine.scaler.to_own_units(rival.theta)
        reach = rival.width / 2 * float(np.linalg.norm(rival.theta[1:]))
        band = _band(plane, theta, reach)
        bands.append(replace(band, color=rival.color, shown=Each(frames == k)))
        line = halfplanes.line(plane, theta, color=rival.color, shown=Each(frames >= k))
        if rival.color == "muted":
            lines.append(replace(line, width=1.5, label="PLA" * (k == 0)))
        else:
            lines.append(replace(line, width=3.5, label=rival.name, pinnable=True))
    lines[-2:] = lines[-1], replace(lines[-2], dash="dash")  # the two nearly coincide
    nearest = plane.places[~data.held][[rival.nearest for rival in rivals]]
    x, y = np.where([[rival.width > 0] for rival in rivals], nearest, np.nan).T
    ring = Points(Each(x), Each(y), hollow=True, size=22, label=say("nearest point"), hover=None)
    return plane.panel("", bands + lines, [ring], note)


def _band(plane: Plane, theta: Array, reach: float) -> Line:
    """The strip where θᵀx is within `reach` of 0."""
    shift = reach * np.eye(len(theta))[0]
    one, other = (halfplanes.line(plane, theta + sign * shift) for sign in (1, -1))
    x, y = np.hstack([np.array([one.x, one.y]), np.array([other.x, other.y])[:, ::-1]])
    return Line(x, y, fill="tint", width=0, hover=None)


def _bars_panel(rivals: list[Rival]) -> Panel:
    """The width of each band, or where no line has one, its errors."""
    rows, lengths = -np.arange(len(rivals)), np.array([rival.width for rival in rivals])
    title, across = say("Width of the empty band"), say("twice the distance to the nearest point")
    if all(rival.errors for rival in rivals):
        lengths = np.array([rival.errors for rival in rivals])
        title, across = say("Points on the wrong side"), ""
    reached = np.tri(len(rivals))
    words = [
        say_count("{n:,} error", "{n:,} errors", r.errors) if r.errors else num(r.width, 3)
        for r in rivals
    ]
    colors = tuple(rival.color for rival in rivals)
    marks = [
        Boxes(
            0, rows - 0.33, lengths, rows + 0.33, color=colors, group=-rows, opacity=Each(reached)
        ),
        Text(lengths, rows, words, align="left", dx=0.4, opacity=Each(reached)),
    ]
    names = [(float(row), rival.name) for row, rival in zip(rows, rivals, strict=True)]
    x = Axis(across, (0, 1.45 * lengths.max() or 1), ticks=None if across else [])
    return Panel(title, marks, x, Axis("", (rows[-1] - 0.6, 0.6), ticks=names))


def _caption(rival: Rival) -> str:
    full = {"Logistic": say("Logistic regression with λ = 1/C"), "SVM": say("The SVM")}
    name = full.get(rival.key, rival.name)
    if rival.errors:
        return say_count(
            "{name} leaves {n:,} point on the wrong side: no band is empty.",
            "{name} leaves {n:,} points on the wrong side: no band is empty.",
            rival.errors,
            name=name,
        )
    return say(
        "{name} separates the points, with an empty band {width} wide.",
        name=name,
        width=num(rival.width, 3),
    )


def _soft_notice(s: Settings, fit: Fit[Machine], rivals: list[Rival]) -> Notice | None:
    if not fit.learned.last.loss:
        return None
    if not any(rival.width for rival in rivals):
        text = say("None of these lines separates the classes, so none has an empty band.")
        return Notice(text, alert=False)
    text = say(
        "At C = {c} the SVM accepts some slack, so its empty band need not be the widest.",
        c=num(s.c),
    )
    return Notice(text, [Fix(say("Use C = 1,000,000"), {"c": 1e6})] * (s.c < 1e6), alert=False)
