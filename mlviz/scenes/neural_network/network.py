"""The network beside what it predicts."""

from dataclasses import replace

from mlviz.data.dataset import Dataset
from mlviz.models.repeats import repeat
from mlviz.player.scene import Panel, Scene
from mlviz.scenes.drawing import along
from mlviz.scenes.drawing.repeats import histogram_panel, measured
from mlviz.scenes.neural_network.diagram import MOST_SHOWN, diagram, plane_of
from mlviz.scenes.neural_network.outcome import Outcome, check_drawable
from mlviz.scenes.neural_network.panels import loss_panel, prediction_panel, scene_of
from mlviz.scenes.neural_network.settings import Settings, network_of
from mlviz.words import say


def network(s: Settings, data: Dataset) -> Scene:
    """A tall network takes the full height; otherwise the prediction does."""
    check_drawable(data)
    model = replace(network_of(s), diagnose=False)
    runs = repeat(lambda run: replace(model, run=run), s.repeats, data) if s.repeats > 1 else None
    outcome = Outcome.of(s, data)
    tall = max(outcome.wired.shape.sizes) > MOST_SHOWN - 2
    panels = [
        diagram(outcome, *((565, 510) if tall and not runs else (505, 355))),
        _output(outcome, 1.3 if tall or runs else 0.98),
        loss_panel(outcome),
    ]
    if runs:
        panels.append(histogram_panel(runs, measured(s.measure, runs, "cost"), s.run))
        scene = scene_of(outcome, panels, "/".join(["01"] * 6 + ["23"] * 4))
        return replace(scene, result={**scene.result, "repeats": runs})
    if tall:
        return scene_of(outcome, panels, "/".join(["000001111"] * 7 + ["000002222"] * 3))
    return scene_of(outcome, panels, "/".join(["01"] * 7 + ["21"] * 3))


def _output(outcome: Outcome, aspect: float) -> Panel:
    data = outcome.data
    if len(data.classes) == 2 and along.wanted(outcome.s.axes, data):
        scores = along.Along(data, lambda X: outcome.learned.outputs(X)[:, 0], say("output's z"))
        return scores.panel(say("Output"))
    return prediction_panel(outcome, plane_of(data, 60, aspect), say("Output"))
