"""The parts for a picture of your own: the same ones that the built-in pages are made of.

def panels(frames):
    return [data_panel(frames), chart("Mine", [Points([1, 2], [3, 4])], x="a", y="b")]

mlviz.animate(model, data, panels=panels)
"""

from mlviz.models.frames import Frames
from mlviz.player.marks import (
    Boxes,
    Each,
    Field,
    Line,
    Notes,
    Points,
    Segments,
    Surface,
    Table,
    Text,
)
from mlviz.player.scene import Axis, Panel
from mlviz.scenes.drawing.charts import Curve, chart
from mlviz.scenes.drawing.confusion import confusion_panel
from mlviz.scenes.drawing.curves import cost_panel, metric_panel, timeline_panel
from mlviz.scenes.drawing.data_panel import DataPicture, data_panel
from mlviz.scenes.drawing.weights import weights_panel
from mlviz.settings.exercises import Exercise, Predict, Reach, WorkOut

__all__ = [
    "Axis",
    "Boxes",
    "Curve",
    "DataPicture",
    "Each",
    "Exercise",
    "Field",
    "Frames",
    "Line",
    "Notes",
    "Panel",
    "Points",
    "Predict",
    "Reach",
    "Segments",
    "Surface",
    "Table",
    "Text",
    "WorkOut",
    "chart",
    "confusion_panel",
    "cost_panel",
    "data_panel",
    "metric_panel",
    "timeline_panel",
    "weights_panel",
]
