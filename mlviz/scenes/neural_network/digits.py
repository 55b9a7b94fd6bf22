"""Reading handwritten digits: what the hidden units look for, and what is misread."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.sets import CATALOGUE
from mlviz.data.split import hold_out
from mlviz.learn.logistic import sigmoid
from mlviz.learn.metrics import confusion
from mlviz.learn.network_inputs import PLAIN
from mlviz.learn.run import Array
from mlviz.player.marks import Boxes, Each, Field, Mark, Text
from mlviz.player.scene import Action, Axis, Changes, Panel, Scene
from mlviz.scenes.neural_network.outcome import Outcome
from mlviz.scenes.neural_network.panels import loss_panel, scene_of
from mlviz.scenes.neural_network.settings import Settings
from mlviz.words import say, sentences

MOST_IMAGES = 25
MOST_MISREAD = 80
ROW = 1.28  # the height of a misread digit and its label, in widths
DIGITS = np.arange(10)


def digit_rows(s: Settings) -> Dataset:
    """With pixels from 0 to 1."""
    data = CATALOGUE["digits"].load(dict(s))
    return hold_out(replace(data, X=data.X / 16), s.holdout, s.seed)


def digits(s: Settings, _: Dataset) -> Scene:
    data = digit_rows(s)
    outcome = Outcome.of(s.model_copy(update={"inputs": PLAIN}), data)
    judged = data.heldout if data.held.any() else data
    read = outcome.wired.predictions(outcome.learned.outputs(judged.X))
    panels = [_misread(judged, read), _weights(outcome), _outputs(outcome), loss_panel(outcome)]
    scene = scene_of(outcome, panels, "/".join(["11122200000"] * 7 + ["33333300000"] * 3))
    extra = {
        "confusion": confusion(judged.y, read[-1], 10),
        "misread": judged.rows[read[-1] != judged.y],
    }
    return replace(scene, result={**scene.result, **extra})


def _pictures(pixels: Array) -> Array:
    """(..., 64) -> (..., 8, 8), with the lowest row first."""
    return pixels.reshape(*pixels.shape[:-1], 8, 8)[..., ::-1, :]


def _digit(pixels: Array, x: tuple[float, float], y: tuple[float, float]) -> Field:
    return Field(_pictures(pixels), x, y, scale="heat", smooth=False, tile=True, hover=say("ink"))


def _weights(outcome: Outcome) -> Panel:
    weights = outcome.wired.shape.matrices(outcome.learned.thetas)[0][..., 1:]
    units = min(weights.shape[1], MOST_IMAGES)
    across = int(np.ceil(np.sqrt(units)))
    marks = []
    for unit in range(units):
        row, column = divmod(unit, across)
        reach = float(np.abs(weights[-1, unit]).max()) or 1.0
        marks.append(
            Field(
                Each(_pictures(weights[:, unit])),
                (column + 0.05, column + 0.95),
                (-row - 0.95, -row - 0.05),
                low=-reach,
                high=reach,
                smooth=False,
                tile=True,
                hover=say("weight into unit {unit}", unit=unit + 1),
            )
        )
    title = (
        say("What each hidden unit seeks") if outcome.s.layers else say("What each output seeks")
    )
    note = sentences(
        say("Orange: ink counts for it. Blue: against."),
        say("The first {n} of {all}.", n=units, all=weights.shape[1]) * (units < weights.shape[1]),
    )
    x, y = Axis("", (0, across)), Axis("", (-np.ceil(units / across), 0))
    return Panel(title, marks, x, y, axes=False, equal=True, note=note)


def _outputs(outcome: Outcome) -> Panel:
    data, row = outcome.data, outcome.s.example
    scores = outcome.learned.outputs(data.X[[row]])[..., 0]
    h, read = sigmoid(scores), scores.argmax(axis=1)
    verdict = np.where(read == data.y[row], 1, 2)
    group = Each((read[:, None] == DIGITS) * verdict[:, None])
    left, top = 5.3, 9 - DIGITS
    marks: list[Mark] = [
        _digit(data.X[row], (0.05, 4.1), (4.5, 9.4)),
        Text(2.1, 3.7, say("written: {digit}", digit=data.y[row]), size=1.2),
        Text(
            2.1,
            2.6,
            Each([say("read: {digit}", digit=digit) for digit in read]),
            color=("ink", "best", "alert"),
            group=Each(verdict),
            size=1.5,
            bold=True,
        ),
        Boxes(left, top - 0.38, left + 3, top + 0.38, color="faint", opacity=0.25, hover=None),
        Boxes(
            left,
            top - 0.38,
            Each(left + 3 * h),
            top + 0.38,
            color=("model", "best", "alert"),
            group=group,
            value=Each(h),
            hover=[say("output {digit}", digit=digit) for digit in DIGITS],
        ),
        Text(left, top, list(data.classes), dx=-0.7, bold=True),
        Text(
            left + 3,
            top,
            Each([[f"{v:.2f}" for v in frame] for frame in np.nan_to_num(h).tolist()]),
            dx=0.3,
            align="left",
        ),
    ]
    note = (
        say("Row {row}, held out.", row=row)
        if data.held[row]
        else say("Row {row}, trained on.", row=row)
    )
    x, y = Axis("", (0, 10)), Axis("", (-0.5, 9.5))
    return Panel(say("One digit's ten outputs"), marks, x, y, axes=False, note=note)


def _misread(judged: Dataset, read: Array) -> Panel:
    """Those misread at the last step, each with how it is read at the frame."""
    wrong = np.flatnonzero(read[-1] != judged.y)
    shown = (
        wrong[np.argsort(judged.y[wrong], kind="stable")]
        if len(wrong) <= MOST_MISREAD
        else wrong[:MOST_MISREAD]
    )
    if judged.held.any():
        title = say("Misread at the end: {n:,} of {m:,} held-out digits", n=len(wrong), m=judged.m)
    else:
        title = say("Misread at the end: {n:,} of {m:,} training digits", n=len(wrong), m=judged.m)
    if not len(wrong):
        return Panel(title, [], axes=False)
    across = max(4, int(np.ceil(np.sqrt(1.2 * len(shown)))))
    down, left = np.divmod(np.arange(len(shown)), across)
    top = -ROW * down

    def choose(x: float, y: float, handle: int) -> Changes:
        nearest = np.hypot(left + 0.5 - x, top - 0.5 - y).argmin()
        return {"example": int(judged.rows[shown[nearest]])}

    marks: list[Mark] = [
        _digit(judged.X[row], (x + 0.07, x + 0.93), (y - 0.9, y - 0.04))
        for row, x, y in zip(shown, left.tolist(), top.tolist(), strict=True)
    ]
    said = [[f"{judged.y[row]} → {frame[row]}" for row in shown] for frame in read]
    group = Each((read[:, shown] != judged.y[shown]).astype(int))
    size = 1.25 if across < 7 else 1.0
    marks.append(
        Text(
            left + 0.5,
            top - 1.08,
            Each(said),
            color=("best", "alert"),
            group=group,
            bold=True,
            size=size,
        )
    )
    note = sentences(
        say("3 → 8 is a 3 that is read as an 8."),
        say("The first {n} are shown.", n=len(shown)) * (len(shown) < len(wrong)),
    )
    action = Action(say("Click one to see its outputs."), choose, drag=False)
    x, y = Axis("", (0, across)), Axis("", (float(top[-1]) - ROW, 0))
    return Panel(title, marks, x, y, axes=False, equal=True, note=note, action=action)
