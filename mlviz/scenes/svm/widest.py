"""The SVM's line beside others that fit the same data, each with the empty band round it."""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.learn import logistic, perceptron
from mlviz.learn.features import with_bias
from mlviz.learn.run import Array
from mlviz.player.marks import Boxes, Color, Each, Line, Points, Text
from mlviz.player.scene import Axis, Fix, Notice, Panel, Scene, Timeline
from mlviz.progress import part, tick
from mlviz.scenes.drawing import halfplanes
from mlviz.scenes.drawing.plane import Plane
from mlviz.scenes.svm import report
from mlviz.scenes.svm.model import Machine
from mlviz.scenes.svm.picture import margin_plane
from mlviz.scenes.svm.settings import Settings
from mlviz.scenes.svm.views import other_kernel
from mlviz.words.numbers import count, num

MOST_UPDATES = 1000  # of each PLA line
PLA_WORK = 2e8  # updates × rows × features of each; large data gets fewer updates


@dataclass(frozen=True)
class Rival:
    name: str
    color: Color
    theta: Array  # in the solver's units
    errors: int
    width: float  # twice the distance to the nearest point; 0 if any is on the wrong side
    nearest: int


def widest(s: Settings, data: Dataset) -> Scene:
    machine = Machine.of(s.model_copy(update={"kernel": "linear"}), data.train, fits=3)
    fit = machine.solve(s.c, steps=s.steps)
    rivals = _rivals(s, machine, np.r_[fit.last.bias, machine.w(fit.last)])
    frames = range(len(rivals))
    widths = np.array([rival.width for rival in rivals])
    return Scene(
        [_lines_panel(s, data, machine, rivals), _bars_panel(rivals, widths)],
        "00000111",
        Timeline("line", [k + 1 for k in frames], [rival.name for rival in rivals]),
        [_caption(rival) for rival in rivals],
        result=report.result_of(machine, fit, data, linear=True)
        | {"widths": {rival.name: rival.width for rival in rivals}},
        history={"line": np.add(frames, 1), "width": widths, "errors": [r.errors for r in rivals]},
        notice=report.notice_of(s, fit, s.steps)
        or other_kernel(s, "linear")
        or _soft_notice(s, soft=fit.last.loss > 0),
    )


def _rivals(s: Settings, machine: Machine, svm_theta: Array) -> list[Rival]:
    X, y = with_bias(machine.X), machine.y
    zero, updates = np.zeros(X.shape[1]), int(min(MOST_UPDATES, PLA_WORK / X.size))

    def rival(name: str, color: Color, theta: Array) -> Rival:
        margins, length = y * (X @ theta), np.linalg.norm(theta[1:])
        width = 2 * max(margins.min(), 0) / length if length else 0.0
        return Rival(name, color, theta, int((margins <= 0).sum()), width, int(margins.argmin()))

    rivals = []
    for k in range(s.lines):
        rng = np.random.default_rng([s.seed, 3, k])
        run = perceptron.pla(X, y, zero, updates, rng, part(k, s.lines))
        rivals.append(rival(f"PLA {k + 1}", "muted", run.weights[run.mistakes.argmin()]))
    smooth = logistic.minimise_whitened(X, (y + 1) / 2, 1 / s.c, zero, "newton", 50, tick)
    return [*rivals, rival("Logistic", "model", smooth.thetas[-1]), rival("SVM", "best", svm_theta)]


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
    ring = Points(Each(x), Each(y), hollow=True, size=22, label="nearest", hover=None)
    return plane.panel("", bands + lines, [ring], "Widths are in standardised units." * s.scale)


def _band(plane: Plane, theta: Array, reach: float) -> Line:
    """The strip where θᵀx is within `reach` of 0."""
    shift = reach * np.eye(len(theta))[0]
    one, other = (halfplanes.line(plane, theta + sign * shift) for sign in (1, -1))
    x, y = np.hstack([np.array([one.x, one.y]), np.array([other.x, other.y])[:, ::-1]])
    return Line(x, y, fill="tint", width=0, hover=None)


def _bars_panel(rivals: list[Rival], widths: Array) -> Panel:
    rows = -np.arange(len(rivals))
    reached = np.tri(len(rivals))
    words = [count(r.errors, "error") if r.errors else num(r.width, 3) for r in rivals]
    colors = tuple(rival.color for rival in rivals)
    marks = [
        Boxes(
            0, rows - 0.33, widths, rows + 0.33, color=colors, group=-rows, opacity=Each(reached)
        ),
        Text(widths, rows, words, align="left", dx=0.4, opacity=Each(reached)),
    ]
    names = [(float(row), rival.name) for row, rival in zip(rows, rivals, strict=True)]
    x = Axis("twice the distance to the nearest point", (0, 1.3 * widths.max() or 1))
    return Panel("Width of the empty band", marks, x, Axis("", (rows[-1] - 0.6, 0.6), ticks=names))


def _caption(rival: Rival) -> str:
    name = rival.name.replace("Logistic", "Logistic regression with λ = 1/C")
    if rival.errors:
        return f"{name} leaves {count(rival.errors, 'point')} on the wrong side: no band is empty."
    return f"{name} separates the points, with an empty band {num(rival.width)} wide."


def _soft_notice(s: Settings, soft: bool) -> Notice | None:
    if not soft:
        return None
    text = (
        f"At C = {num(s.c)} the SVM accepts some slack, so its empty band need not be the widest."
        " That takes a large C, and classes that a line can separate."
    )
    return Notice(text, [Fix("Use C = 1,000,000", {"c": 1e6})] * (s.c < 1e6), alert=False)
