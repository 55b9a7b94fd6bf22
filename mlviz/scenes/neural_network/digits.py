"""Reading handwritten digits: what the hidden units look for, and what is misclassified."""

from dataclasses import replace

import numpy as np

from mlviz.data.dataset import Dataset
from mlviz.data.sets import CATALOGUE
from mlviz.data.split import hold_out
from mlviz.learn.logistic import sigmoid
from mlviz.learn.metrics import confusion
from mlviz.learn.network_inputs import PLAIN
from mlviz.learn.run import Array
from mlviz.models.frames import Frames
from mlviz.player.marks import Boxes, Each, Field, Mark, Text
from mlviz.player.scene import Action, Axis, Changes, Panel, Scene
from mlviz.scenes.drawing.images import as_images, weights_tile
from mlviz.scenes.neural_network.settings import Settings
from mlviz.scenes.neural_network.training import loss_panel, train, training_scene
from mlviz.words import Spoiler, say, sentences

MOST_IMAGES = 25
MOST_MISTAKES = 80
ROW_HEIGHT = 1.28  # of a misclassified digit and its label, in widths
DIGITS = np.arange(10)


def digit_rows(s: Settings) -> Dataset:
    """Load the digits, with pixels from 0 to 1."""
    data = CATALOGUE["digits"].load(dict(s))
    return hold_out(replace(data, X=data.X / 16), s.holdout, s.seed)


def digits(s: Settings, _: Dataset) -> Scene:
    """Train on the digits, and show the mistakes on the validation set if there is one."""
    data = digit_rows(s)
    s = s.model_copy(update={"inputs": PLAIN})
    frames = train(s, data)
    judged = data.heldout if frames.has_validation else data
    predictions = frames.fit.predict(judged.X)
    wrong = np.flatnonzero(predictions != judged.y)
    panels = [
        _mistakes(frames, judged, wrong),
        _weights(s, frames),
        _outputs(frames, s.example),
        loss_panel(s, frames),
    ]
    layout = "/".join(["11122200000"] * 7 + ["33333300000"] * 3)
    result = {"confusion": confusion(judged.y, predictions, 10), "misread": judged.rows[wrong]}
    return training_scene(s, frames, panels, layout, result)


def _digit(pixels: Array, x: tuple[float, float], y: tuple[float, float]) -> Field:
    image = as_images(pixels, "rows")
    return Field(image, x, y, scale="heat", smooth=False, tile=True, hover=say("ink"))


def _weights(s: Settings, frames: Frames) -> Panel:
    """Draw the weights into each unit of the second layer as an image."""
    learned = frames.fit.learned
    first_Theta = learned.wired.shape.matrices(learned.thetas[frames.records])[0]
    images = as_images(first_Theta[..., 1:], "rows")
    units = images.shape[1]
    shown = min(units, MOST_IMAGES)
    columns = int(np.ceil(np.sqrt(shown)))
    marks = []
    for unit in range(shown):
        row, column = divmod(unit, columns)
        hover = say("weight into unit {unit}", unit=unit + 1)
        marks.append(weights_tile(images[:, unit], column, -row - 0.05, hover))
    title = say("Each hidden unit's weights") if s.layers else say("Each output's weights")
    note = say("Orange is positive, and blue negative.")
    if shown < units:
        note = sentences(note, say("The first {n} of {all}.", n=shown, all=units))
    x = Axis("", (0, columns))
    y = Axis("", (-np.ceil(shown / columns), 0))
    return Panel(title, marks, x, y, axes=False, equal=True, note=note)


def _outputs(frames: Frames, example: int) -> Panel:
    """Draw one digit, and a bar for each of its ten outputs."""
    data = frames.data
    scores = frames.scores(data.X[[example]])[:, 0]
    h = sigmoid(scores)
    predicted = scores.argmax(axis=1)
    verdict = np.where(predicted == data.y[example], 1, 2)  # the colour: right or wrong
    bar_colors = np.where(predicted[:, None] == DIGITS, verdict[:, None], 0)
    predictions = [say("predicted: {digit}", digit=digit) for digit in predicted]
    values = np.char.mod("%.2f", np.nan_to_num(h)).tolist()
    left = 5.3
    length = 3
    middles = 9 - DIGITS
    bottoms = middles - 0.38
    tops = middles + 0.38
    marks: list[Mark] = [
        _digit(data.X[example], (0.05, 4.1), (4.5, 9.4)),
        Text(2.1, 3.7, say("label: {digit}", digit=data.y[example]), size=1.15),
        Text(
            2.1,
            2.6,
            Each(predictions),
            color=("ink", "best", "alert"),
            group=Each(verdict),
            size=1.15,
            bold=True,
        ),
        Boxes(left, bottoms, left + length, tops, color="faint", opacity=0.25, hover=None),
        Boxes(
            left,
            bottoms,
            Each(left + length * h),
            tops,
            color=("model", "best", "alert"),
            group=Each(bar_colors),
            value=Each(h),
            hover=[say("output {digit}", digit=digit) for digit in DIGITS],
        ),
        Text(left, middles, list(data.classes), dx=-0.7, bold=True),
        Text(left + length, middles, Each(values), dx=0.3, align="left"),
    ]
    note = say("From the validation set.") if data.held[example] else say("From the training set.")
    x = Axis("", (0, 10))
    y = Axis("", (-0.5, 9.5))
    return Panel(say("One digit's ten outputs"), marks, x, y, axes=False, note=note)


def _mistakes(frames: Frames, judged: Dataset, wrong: Array) -> Panel:
    """Draw the digits that are `wrong` at the last step, each with its prediction at the frame."""
    counts = {"n": len(wrong), "m": judged.m}
    if frames.has_validation:
        title = say("Misclassified at the end: {n:,} of {m:,} validation digits", **counts)
    else:
        title = say("Misclassified at the end: {n:,} of {m:,} training digits", **counts)
    title = Spoiler(title, safe=say("Misclassified at the end"))
    if not len(wrong):
        return Panel(title, [], axes=False)

    first = wrong[:MOST_MISTAKES]
    shown = judged.take(first[np.argsort(judged.y[first], kind="stable")])
    columns = max(4, int(np.ceil(np.sqrt(1.2 * shown.m))))
    rows, lefts = np.divmod(np.arange(shown.m), columns)
    tops = -ROW_HEIGHT * rows
    marks: list[Mark] = []
    for pixels, left, top in zip(shown.X, lefts.tolist(), tops.tolist(), strict=True):
        marks.append(_digit(pixels, (left + 0.07, left + 0.93), (top - 0.9, top - 0.04)))
    predictions = frames.predict(shown.X)
    labels = []
    for row in predictions:
        labels.append([f"{y} → {predicted}" for y, predicted in zip(shown.y, row, strict=True)])
    marks.append(
        Text(
            lefts + 0.5,
            tops - 1.08,
            Each(labels),
            color=("best", "alert"),
            group=Each((predictions != shown.y).astype(int)),
            bold=True,
            size=1.25 if columns < 7 else 1.0,
        )
    )

    def choose(x: float, y: float, handle: int) -> Changes:
        nearest = np.hypot(lefts + 0.5 - x, tops - 0.5 - y).argmin()
        return {"example": int(shown.rows[nearest])}

    note = say("3 → 8 is a 3 that is read as an 8.")
    if shown.m < len(wrong):
        note = sentences(note, say("The first {n} are shown.", n=shown.m))
    note = Spoiler(note)
    action = Action(say("Click one to see its outputs."), choose, drag=False)
    x = Axis("", (0, columns))
    y = Axis("", (float(tops[-1]) - ROW_HEIGHT, 0))
    return Panel(title, marks, x, y, axes=False, equal=True, note=note, action=action, spoiler=True)
