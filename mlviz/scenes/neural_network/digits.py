"""Reading handwritten digits: what the hidden units look for, and what is misread."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.sets import CATALOGUE
from mlviz.data.split import hold_out
from mlviz.learn.logistic import sigmoid
from mlviz.learn.metrics import confusion
from mlviz.learn.run import Array
from mlviz.player.marks import Boxes, Each, Field, Mark, Text
from mlviz.player.scene import Action, Axis, Changes, Panel, Scene
from mlviz.scenes.neural_network.inputs import PLAIN
from mlviz.scenes.neural_network.outcome import Outcome
from mlviz.scenes.neural_network.panels import loss_panel, scene_of
from mlviz.scenes.neural_network.settings import Settings
from mlviz.words.numbers import count

MOST_IMAGES = 25
MOST_MISREAD = 10
DIGITS = np.arange(10)
TICKS = [(float(k), str(k)) for k in range(10)]


def digits(s: Settings, _: Dataset) -> Scene:
    data = CATALOGUE["digits"].load(dict(s))
    data = hold_out(replace(data, X=data.X / 16), s.holdout, s.seed)
    outcome = Outcome.of(s.model_copy(update={"inputs": PLAIN}), data)
    judged = data.heldout if data.held.any() else data
    read = outcome.model.predictions(outcome.scores(judged.X))
    which = "held-out" if data.held.any() else "training"
    panels = [
        _weights(outcome, s.inputs != PLAIN),
        _outputs(outcome),
        _confusion(judged, read, which),
        _misread(judged, read, which),
        loss_panel(outcome),
    ]
    scene = scene_of(outcome, panels, "/".join(["012"] * 7 + ["334"] * 3))
    extra = {
        "confusion": confusion(judged.y, read[-1], 10),
        "misread": judged.rows[read[-1] != judged.y],
    }
    return replace(scene, result={**scene.result, **extra})


def _pictures(pixels: Array) -> Array:
    """(..., 64) -> (..., 8, 8), with the lowest row first."""
    return pixels.reshape(*pixels.shape[:-1], 8, 8)[..., ::-1, :]


def _digit(pixels: Array, x: tuple[float, float], y: tuple[float, float]) -> Field:
    return Field(_pictures(pixels), x, y, scale="heat", smooth=False, tile=True, hover="ink")


def _weights(outcome: Outcome, other_inputs: bool) -> Panel:
    weights = outcome.model.network.matrices(outcome.run.thetas)[0][..., 1:]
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
                hover=f"weight into unit {unit + 1}",
            )
        )
    title = "Weights into each " + ("hidden unit" if outcome.s.layers else "output")
    note = "Orange for ink there, blue against."
    note += f" The first {units} of {weights.shape[1]}." * (units < weights.shape[1])
    note += " The inputs here are always the pixels." * other_inputs
    x, y = Axis("", (0, across)), Axis("", (-np.ceil(units / across), 0))
    return Panel(title, marks, x, y, axes=False, equal=True, note=note)


def _outputs(outcome: Outcome) -> Panel:
    data, row = outcome.data, outcome.s.example
    scores = outcome.scores(data.X[[row]])[..., 0]
    h, read = sigmoid(scores), scores.argmax(axis=1)
    verdict = np.where(read == data.y[row], 1, 2)
    group = Each((read[:, None] == DIGITS) * verdict[:, None])
    left, top = 5.6, 9 - DIGITS
    marks: list[Mark] = [
        _digit(data.X[row], (0.05, 4.5), (4.5, 9.4)),
        Text(2.3, 3.7, f"written as {data.y[row]}", size=1.2),
        Text(
            2.3,
            2.6,
            Each([f"read as {digit}" for digit in read]),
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
            hover=[f"output {digit}" for digit in DIGITS],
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
    note = f"Row {row}, {'held out' if data.held[row] else 'trained on'}. Pixels run from 0 to 1."
    x, y = Axis("", (0, 10)), Axis("", (-0.5, 9.5))
    return Panel("One digit and its ten outputs", marks, x, y, axes=False, note=note)


def _confusion(judged: Dataset, read: Array, which: str) -> Panel:
    counts = np.array([confusion(judged.y, frame, 10).ravel() for frame in read])
    written, x = np.divmod(np.arange(100), 10)
    y, wrong = 9 - written, (written != x).astype(int)
    share = counts / np.bincount(judged.y, minlength=10)[written]
    cells = Boxes(
        x - 0.5,
        y - 0.5,
        x + 0.5,
        y + 0.5,
        color=("best", "alert"),
        group=wrong,
        opacity=Each(np.round(32 * np.sqrt(share)) / 64),
        value=Each(counts),
        hover=[f"{a} read as {b}" for a, b in zip(written, x, strict=True)],
    )
    numbers = Text(x, y, Each([[str(n or "") for n in frame] for frame in counts.tolist()]))
    blank = Boxes(-0.5, -0.5, 9.5, 9.5, color="paper", hover=None)  # hides the grid lines
    across = Axis("read as", (-0.5, 9.5), ticks=TICKS)
    down = Axis("written", (-0.5, 9.5), ticks=[(9 - place, name) for place, name in TICKS])
    return Panel(
        f"Confusion: {count(judged.m, f'{which} digit')}", [blank, cells, numbers], across, down
    )


def _misread(judged: Dataset, read: Array, which: str) -> Panel:
    """Those misread at the last step, each with how it is read at the frame."""
    wrong = np.flatnonzero(read[-1] != judged.y)
    shown, places = wrong[:MOST_MISREAD], np.arange(min(len(wrong), MOST_MISREAD))
    title = f"{count(len(wrong), f'{which} digit')} misread at the end"
    x, y = Axis("", (0, MOST_MISREAD)), Axis("", (-0.55, 1.15))
    if not len(wrong):
        return Panel(title, [], x, y, axes=False)

    def choose(across: float, up: float, handle: int) -> Changes:
        return {"example": int(judged.rows[shown[int(np.clip(across, 0, len(shown) - 1))]])}

    marks: list[Mark] = [
        _digit(judged.X[row], (k + 0.05, k + 0.95), (0, 1)) for k, row in enumerate(shown)
    ]
    said = [[f"{judged.y[row]} as {frame[row]}" for row in shown] for frame in read]
    group = Each((read[:, shown] != judged.y[shown]).astype(int))
    marks.append(
        Text(
            places + 0.5,
            -0.2,
            Each(said),
            color=("best", "alert"),
            group=group,
            bold=True,
            size=1.1,
        )
    )
    note = f"The first {len(shown)}." * (len(shown) < len(wrong))
    action = Action("Click one to see its outputs.", choose, drag=False)
    return Panel(title, marks, x, y, axes=False, equal=True, note=note, action=action)
