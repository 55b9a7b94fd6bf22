"""Each class's weights as an image, for data whose features are the pixels of a square picture."""

from math import ceil, sqrt

from mlviz.learn.features import fit_scaler
from mlviz.models.frames import Frames
from mlviz.player.marks import Mark, Text
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.images import as_images, weights_tile
from mlviz.scenes.multiclass.probe import names_of
from mlviz.scenes.multiclass.settings import Settings
from mlviz.scenes.multiclass.window import class_weights
from mlviz.words import say, sentences

CELL_HEIGHT = 1.25  # of an image with its name, in widths


def images_panel(s: Settings, frames: Frames) -> Panel:
    """Draw each class's weights but the bias, on a scale of its own."""
    names = names_of(frames)
    weights = class_weights(frames)[..., 1:]
    notes = [say("Orange pixels count for the class, and blue ones against it.")]
    if s.scale:
        weights = weights * fit_scaler(frames.fit.train.X).deviation
        notes.append(say("On standardised features."))
    if s.strategy == "ovo":
        notes.append(say("Each is summed over the class's pairs."))
    images = as_images(weights, s.images)
    columns = ceil(sqrt(1.3 * len(names)))
    rows = ceil(len(names) / columns)
    marks: list[Mark] = []
    for k, name in enumerate(names):
        row, column = divmod(k, columns)
        top = 0.95 - (row + 1) * CELL_HEIGHT
        marks += [
            weights_tile(images[:, k], column, top, say("weight for {name}", name=name)),
            Text(column + 0.5, top, name, dy=0.7, bold=True, room=0.95, hover=None),
        ]
    return Panel(
        say("Each class's weights"),
        marks,
        Axis("", (0, columns)),
        Axis("", (-rows * CELL_HEIGHT, 0)),
        axes=False,
        equal=True,
        note=sentences(*notes),
    )
