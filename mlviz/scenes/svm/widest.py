"""The SVM's line beside others that fit the same data, each with the empty band round it."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import perceptron
from mlviz.learn.features import with_bias
from mlviz.learn.run import Array
from mlviz.models import training
from mlviz.models.contract import Fit
from mlviz.models.logistic import Logistic
from mlviz.models.svm import LAST, Machine
from mlviz.player.marks import Boxes, Color, Each, Line, Points, Text
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene, Timeline
from mlviz.progress import part
from mlviz.scenes.drawing import halfplanes, svm_report
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.svm import report
from mlviz.scenes.svm.picture import margin_plane
from mlviz.scenes.svm.settings import Settings
from mlviz.settings.kernels import BUDGET, svm_of
from mlviz.words import say, say_count, sentences
from mlviz.words.numbers import num

MOST_UPDATES = 1000  # of each PLA line
PLA_WORK = 2e8  # updates × rows × features of each; large data gets fewer updates


@dataclass(frozen=True)
class Rival:
    key: str  # in the results
    name: str
    color: Color
    theta: Array  # in the solver's units
    errors: int
    width: float  # twice the distance to the nearest point; 0 if any is on the wrong side
    nearest: int


def widest(s: Settings, data: Dataset) -> Scene:
    fit = training.fit(svm_of(s, kernel="linear", steps=s.steps, budget=BUDGET / 2), data.train)
    rivals, result = _rivals(s, fit), report.result_of(fit, data)
    numbers, widths = np.arange(len(rivals)) + 1, np.array([rival.width for rival in rivals])
    captions = [_caption(rival) for rival in rivals]
    captions[-1] = sentences(captions[-1], svm_report.held_out(result.get("heldout_accuracy")))
    return Scene(
        [_lines_panel(s, data, fit.learned, rivals), _bars_panel(rivals, widths)],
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
    zero, updates = np.zeros(X.shape[1]), int(min(MOST_UPDATES, PLA_WORK / X.size))

    def rival(key: str, name: str, color: Color, theta: Array) -> Rival:
        margins, length = y * (X @ theta), np.linalg.norm(theta[1:])
        width = 2 * max(margins.min(), 0) / length if length else 0.0
        errors = int((((X @ theta) >= 0) != (y > 0)).sum())
        return Rival(key, name, color, theta, errors, width, int(margins.argmin()))

    rivals = []
    for k in range(s.lines):
        rng = np.random.default_rng([s.seed, 3, k])
        run = perceptron.pla(X, y, zero, updates, rng, part(k, s.lines))
        name = f"PLA {k + 1}"
        rivals.append(rival(name, name, "muted", run.weights[run.mistakes.argmin()]))
    smooth = training.fit(Logistic(lam=1 / s.c), replace(fit.train, X=machine.X))
    return [
        *rivals,
        rival("Logistic", say("Logistic"), "model", smooth.learned.theta),
        rival("SVM", "SVM", "best", machine.weights(LAST)[0]),
    ]


def _lines_panel(s: Settings, data: Dataset, machine: Machine, rivals: list[Rival]) -> Panel:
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
    note = say("Widths are in standardised units.") * s.scale
    return plane.panel("", bands + lines, [ring], note)


def _band(plane: Plane, theta: Array, reach: float) -> Line:
    """The strip where θᵀx is within `reach` of 0."""
    shift = reach * np.eye(len(theta))[0]
    one, other = (halfplanes.line(plane, theta + sign * shift) for sign in (1, -1))
    x, y = np.hstack([np.array([one.x, one.y]), np.array([other.x, other.y])[:, ::-1]])
    return Line(x, y, fill="tint", width=0, hover=None)


def _bars_panel(rivals: list[Rival], widths: Array) -> Panel:
    rows = -np.arange(len(rivals))
    reached = np.tri(len(rivals))
    words = [
        say_count("{n:,} error", "{n:,} errors", r.errors) if r.errors else num(r.width, 3)
        for r in rivals
    ]
    colors = tuple(rival.color for rival in rivals)
    marks = [
        Boxes(
            0, rows - 0.33, widths, rows + 0.33, color=colors, group=-rows, opacity=Each(reached)
        ),
        Text(widths, rows, words, align="left", dx=0.4, opacity=Each(reached)),
    ]
    names = [(float(row), rival.name) for row, rival in zip(rows, rivals, strict=True)]
    x = Axis(say("twice the distance to the nearest point"), (0, 1.3 * widths.max() or 1))
    return Panel(
        say("Width of the empty band"), marks, x, Axis("", (rows[-1] - 0.6, 0.6), ticks=names)
    )


def _caption(rival: Rival) -> str:
    name = say("Logistic regression with λ = 1/C") if rival.key == "Logistic" else rival.name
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
