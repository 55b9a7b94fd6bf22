"""The network beside what it predicts."""

from dataclasses import replace

from mlviz.data.dataset import Dataset
from mlviz.models.frames import Frames
from mlviz.models.repeats import repeat
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing.data_panel import DataPicture
from mlviz.scenes.drawing.repeats import histogram_panel, measured
from mlviz.scenes.neural_network.diagram import Diagram
from mlviz.scenes.neural_network.settings import Settings, network_of
from mlviz.scenes.neural_network.training import (
    loss_panel,
    plane_of,
    train,
    training_scene,
)
from mlviz.words import say

TALL = 7  # units in a layer, from which the diagram takes the full height


def network(s: Settings, data: Dataset) -> Scene:
    """Draw the network, its output and its loss. The first or the second takes the full height."""
    if s.repeats > 1:
        return _with_repeats(s, data)
    frames = train(s, data)
    if max(frames.fit.learned.wired.shape.sizes) >= TALL:
        diagram = Diagram(s, frames, 565, 510)
        output = _output(s, frames, aspect=1.3)
        layout = "/".join(["000001111"] * 7 + ["000002222"] * 3)
    else:
        diagram = Diagram(s, frames, 505, 355)
        output = _output(s, frames, aspect=0.98)
        layout = "/".join(["01"] * 7 + ["21"] * 3)
    return training_scene(s, frames, [diagram.panel(), output, loss_panel(s, frames)], layout)


def _with_repeats(s: Settings, data: Dataset) -> Scene:
    """Add a histogram of the same training from other starts."""
    model = replace(network_of(s), diagnose=False)
    runs = repeat(lambda run: replace(model, run=run), s.repeats, data)
    frames = train(s, data)
    panels = [
        Diagram(s, frames, 505, 355).panel(),
        _output(s, frames, aspect=1.3),
        loss_panel(s, frames),
        replace(histogram_panel(runs, measured(s.measure, runs, "cost"), s.run), spoiler=True),
    ]
    layout = "/".join(["01"] * 6 + ["23"] * 4)
    return training_scene(s, frames, panels, layout, {"repeats": runs})


def _output(s: Settings, frames: Frames, aspect: float) -> Panel:
    plane = plane_of(frames.data, 52, aspect)
    picture = DataPicture(frames, s.axes, plane=plane, score_name=say("output's z"))
    return picture.panel(say("Output"))
